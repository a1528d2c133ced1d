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
_NAVIGATION_KEYS = {*_ARROWS, _Key.Key_Home, _Key.Key_End, _Key.Key_PageUp, _Key.Key_PageDown, _Key.Key_Return}
"""Keys that are left to a focused list or slider."""
_REPEAT_MS = 15


class Keyboard(QObject):
    def __init__(self, window: QWidget, controls: Controls, default_focus: QWidget) -> None:
        super().__init__(window)
        self._window, self._controls, self._default_focus = window, controls, default_focus
        self._pending_release: tuple[int, int] | None = None
        """The code and timestamp of a release that is held back, as it may be the first half of an auto-repeat."""
        self._timer = QTimer(self, singleShot=True, interval=_REPEAT_MS)
        self._timer.timeout.connect(self._finish_release)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._on_focus_changed)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.FocusOut:  # The key releases would never arrive.
            self._finish_release()
            self._controls.release_all()
        if not isinstance(event, QKeyEvent):
            return False
        if _is_typing(watched):
            if leaving := kind == QEvent.Type.KeyPress and event.key() == _Key.Key_Escape:
                self._default_focus.activateWindow()
                self._default_focus.setFocus()
            return leaving
        if kind == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() == _Key.Key_Alt)  # Or the menu bar would take the focus when Alt comes up.
            return event.isAccepted()
        name = key_name(event)
        is_shortcut = event.modifiers() & (_Modifier.ControlModifier | _Modifier.MetaModifier)
        navigating = isinstance(watched, QAbstractItemView | QAbstractSlider) and event.key() in _NAVIGATION_KEYS
        is_bound = self._controls.keymap.action_for(name) is not None and not (is_shortcut or navigating)
        if not event.isAutoRepeat():
            keystroke = (event.nativeScanCode() or event.nativeVirtualKey() or event.key(), event.timestamp())
            if kind == QEvent.Type.KeyRelease:
                self._release(keystroke)
            elif is_bound:
                self._press(keystroke, name)
        return is_bound

    def _on_focus_changed(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        ancestor: QObject | None = new
        while ancestor is not None and not isinstance(ancestor, QDialog | QMenu | QMenuBar):
            if ancestor is self._window and new:
                new.installEventFilter(self)
            ancestor = ancestor.parent()

    def _press(self, keystroke: tuple[int, int], name: str) -> None:
        # X11 repeats a key as a release and a press with one timestamp, and Qt fails to flag some of those pairs.
        if keystroke == self._pending_release:
            self._pending_release = None
            return
        self._finish_release()
        self._controls.press(keystroke[0], name)

    def _release(self, keystroke: tuple[int, int]) -> None:
        self._finish_release()
        self._pending_release = keystroke
        self._timer.start()

    def _finish_release(self) -> None:
        if self._pending_release:
            (code, _), self._pending_release = self._pending_release, None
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


def normalize_key(written: str) -> str | None:
    """Returns a key's name as `key_name` spells it, from text in any letter case, or None if it is no key."""
    *keypad, last = written.split() or [""]
    if [word.lower() for word in keypad] not in ([], ["num"]):
        return None
    sequence = QKeySequence(last)
    plain = sequence.count() == 1 and sequence[0].keyboardModifiers() == _Modifier.NoModifier  # type: ignore[index]
    name = last.capitalize() if last.capitalize() in _MODIFIER_NAMES.values() else plain and sequence.toString()
    return f"{'Num ' * len(keypad)}{name}" if name else None
