"""Passes key events to `Controls`, whichever widget of the window or its docks has the focus."""

import sys

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QMenuBar,
    QPlainTextEdit,
    QWidget,
)

from ui.input.controls import Controls

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_ARROWS: dict[int, str] = {_Key.Key_Left: "4", _Key.Key_Right: "6", _Key.Key_Up: "8", _Key.Key_Down: "2"}
_WITHOUT_NUM_LOCK: dict[int, str] = {**_ARROWS, _Key.Key_Insert: "0"}
_MODIFIER_NAMES: dict[int, str] = {_Key.Key_Shift: "Shift", _Key.Key_Alt: "Alt"}
_BROWSING = {*_ARROWS, _Key.Key_Home, _Key.Key_End, _Key.Key_PageUp, _Key.Key_PageDown, _Key.Key_Return}
"""Keys that are left to a focused list or slider."""
_REPEAT_MS = 15


class Keyboard(QObject):
    def __init__(self, window: QWidget, controls: Controls, home: QWidget) -> None:
        super().__init__(window)
        self._window, self._controls, self._home = window, controls, home
        self._rising: tuple[int, int] | None = None
        """The code and timestamp of a release that is held back, as it may be the first half of an auto-repeat."""
        self._timer = QTimer(self, singleShot=True, interval=_REPEAT_MS)
        self._timer.timeout.connect(self._finish_release)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.FocusOut:  # We would never hear of the releases.
            self._finish_release()
            self._controls.release_all()
        if not isinstance(event, QKeyEvent):
            return False
        if _is_typing(watched):
            if leaving := kind == QEvent.Type.KeyPress and event.key() == _Key.Key_Escape:
                self._home.activateWindow()
                self._home.setFocus()
            return leaving
        if kind == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() == _Key.Key_Alt)  # Or the menu bar would take the focus when Alt comes up.
            return event.isAccepted()
        name = key_name(event)
        commanding = event.modifiers() & (_Modifier.ControlModifier | _Modifier.MetaModifier)
        browsing = isinstance(watched, QAbstractItemView | QAbstractSlider) and event.key() in _BROWSING
        ours = self._controls.keymap.action_for(name) is not None and not (commanding or browsing)
        if not event.isAutoRepeat():
            stroke = (event.nativeScanCode() or event.nativeVirtualKey() or event.key(), event.timestamp())
            if kind == QEvent.Type.KeyRelease:
                self._release(stroke)
            elif ours:
                self._press(stroke, name)
        return ours

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        ancestor: QObject | None = new
        while ancestor is not None and not isinstance(ancestor, QDialog | QMenu | QMenuBar):
            if ancestor is self._window and new:
                new.installEventFilter(self)
            ancestor = ancestor.parent()

    def _press(self, stroke: tuple[int, int], name: str) -> None:
        # X11 repeats a key as a release and a press with one timestamp, and Qt fails to flag some of those pairs.
        if stroke == self._rising:
            self._rising = None
            return
        self._finish_release()
        self._controls.press(stroke[0], name)

    def _release(self, stroke: tuple[int, int]) -> None:
        self._finish_release()
        self._rising = stroke
        self._timer.start()

    def _finish_release(self) -> None:
        if self._rising:
            (code, _), self._rising = self._rising, None
            self._controls.release(code)


def _is_typing(widget: QObject) -> bool:
    if isinstance(widget, QLineEdit | QPlainTextEdit | QAbstractSpinBox):
        return not widget.isReadOnly()
    return isinstance(widget, QComboBox) and widget.isEditable()


def key_name(event: QKeyEvent) -> str:
    key = event.key()
    name = _MODIFIER_NAMES.get(key) or QKeySequence(key).toString()
    # macOS counts the arrow keys as part of the keypad.
    if event.modifiers() & _Modifier.KeypadModifier and not (sys.platform == "darwin" and key in _ARROWS):
        return f"Num {_WITHOUT_NUM_LOCK.get(key, name)}"
    return name


def spelled_key(written: str) -> str | None:
    """Returns a key's name as `key_name` spells it, from text in any letter case, or None if it is no key."""
    *keypad, last = written.split() or [""]
    if [word.lower() for word in keypad] not in ([], ["num"]):
        return None
    sequence = QKeySequence(last)
    plain = sequence.count() == 1 and sequence[0].keyboardModifiers() == _Modifier.NoModifier  # type: ignore[index]
    name = last.capitalize() if last.capitalize() in _MODIFIER_NAMES.values() else plain and sequence.toString()
    return f"{'Num ' * len(keypad)}{name}" if name else None
