"""Passes key events to `Controls`, whichever widget of the window or its docks has the focus."""

import re
import sys
from collections.abc import Collection

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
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
    QTextEdit,
    QWidget,
)

from ui.input.controls import Controls

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_ARROWS: dict[int, str] = {_Key.Key_Left: "4", _Key.Key_Right: "6", _Key.Key_Up: "8", _Key.Key_Down: "2"}
"""Each arrow, and the digit that shares its key on the keypad."""
MOVEMENT_MODIFIERS: dict[int, str] = {_Key.Key_Shift: "Shift", _Key.Key_Alt: "Alt"}
"""The modifiers that are also keys of their own, held to walk and to sidestep."""

_WITHOUT_NUM_LOCK: dict[int, str] = {**_ARROWS, _Key.Key_Insert: "0"}
_MODIFIERS = {
    "Ctrl": _Modifier.ControlModifier,
    "Alt": _Modifier.AltModifier,
    "Shift": _Modifier.ShiftModifier,
    "Meta": _Modifier.MetaModifier,
}
_UNSHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True))
"""The US layout's. Qt reports Shift+1 as Shift+!."""
_CHORD = re.compile(rf"((?:(?:{'|'.join(_MODIFIERS)})\s*\+\s*)*)(num\s+)?(.+)", re.IGNORECASE)
_NAVIGATION_KEYS = {*_ARROWS, _Key.Key_Home, _Key.Key_End, _Key.Key_PageUp, _Key.Key_PageDown, _Key.Key_Return}
_NUMBER_KEYS = {*range(_Key.Key_0, _Key.Key_9 + 1), *_ARROWS, _Key.Key_Backspace, _Key.Key_Delete, _Key.Key_Shift}
"""The keys that a box for a number keeps. Any other game key leaves the box."""
_REPEAT_MS = 15


class Keyboard(QObject):
    def __init__(self, window: QWidget, controls: Controls, default_focus: QWidget) -> None:
        super().__init__(window)
        self._window, self._controls, self._default_focus = window, controls, default_focus
        self._pending_release: tuple[int, int] | None = None
        """The code and timestamp of a release that is held back, as it may be the first half of an auto-repeat."""
        self._timer = QTimer(self, singleShot=True, interval=_REPEAT_MS)
        self._timer.timeout.connect(self._finish_release)
        window.setFocusProxy(default_focus)
        window.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # So that a click on a button or a label ends typing too.
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._on_focus_changed)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            return self._filter_key(watched, event)
        if isinstance(event, QFocusEvent) and event.lostFocus() and event.reason() != Qt.FocusReason.MouseFocusReason:
            self._release_all()
        return False

    def _filter_key(self, watched: QObject, event: QKeyEvent) -> bool:
        kind, key, names = event.type(), event.key(), _matching_names(event)
        bound = next((name for name in names if self._controls.keymap.action_for(name)), None)
        if _is_typing(watched):
            is_number = isinstance(watched, QAbstractSpinBox)
            ends_typing = key == _Key.Key_Escape or (is_number and key in (_Key.Key_Return, _Key.Key_Enter))
            if kind != QEvent.Type.KeyPress or not (ends_typing or (is_number and bound and key not in _NUMBER_KEYS)):
                return False
            if isinstance(watched, QAbstractSpinBox) and ends_typing:
                watched.keyPressEvent(event)
                event.accept()  # Or Enter would go on to the view, and open the chat box.
            self._default_focus.activateWindow()
            self._default_focus.setFocus()
            if ends_typing:
                return True
        if kind == QEvent.Type.ShortcutOverride:
            # Or the menu bar would take a chord with Alt, and take the focus when Alt comes up.
            event.setAccepted(key == _Key.Key_Alt or (bound == names[0] and names[0].startswith("Alt+")))
            return event.isAccepted()
        if isinstance(watched, QAbstractItemView | QAbstractSlider) and key in _NAVIGATION_KEYS:
            if self._controls.watching:
                bound = None
            elif bound is None and kind == QEvent.Type.KeyPress and event.modifiers() & _Modifier.ControlModifier:
                watched.keyPressEvent(QKeyEvent(kind, key, _Modifier.NoModifier))
                return True
        if not event.isAutoRepeat():
            keystroke = (event.nativeScanCode() or event.nativeVirtualKey() or key, event.timestamp())
            if kind == QEvent.Type.KeyRelease:
                self._release(keystroke)
            elif bound:
                self._press(keystroke, bound)
        return bound is not None

    def _on_focus_changed(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new is None:
            if QApplication.activeWindow() is self._window and self._default_focus.isVisible():
                self._default_focus.setFocus()
        elif not self._is_in_window(new):
            self._release_all()
        else:
            new.installEventFilter(self)
            if old and not (old.isVisible() and old.isEnabled()):
                self._default_focus.setFocus()  # Qt passed the focus on from a widget that went away.
            elif _is_typing(new):
                self._release_all()

    def _is_in_window(self, widget: QObject | None) -> bool:
        while not (widget is None or widget is self._window or isinstance(widget, QDialog | QMenu | QMenuBar)):
            widget = widget.parent()
        return widget is self._window

    def _release_all(self) -> None:
        """Releases the held keys, whose own releases would never arrive."""
        self._finish_release()
        self._controls.release_all()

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
    if isinstance(widget, QLineEdit | QPlainTextEdit | QTextEdit | QAbstractSpinBox):
        return not widget.isReadOnly()
    return isinstance(widget, QComboBox) and widget.isEditable()


def chord(modifiers: Collection[str], key: str) -> str:
    return "+".join([*(each for each in _MODIFIERS if each in modifiers), key])


def chord_name(event: QKeyEvent) -> str:
    """Returns Qt's name for the key, after `Num ` on the keypad, and after any modifiers, as in `Ctrl+Num 1`."""
    return chord(_modifiers_of(event), _key_name(event))


def _matching_names(event: QKeyEvent) -> list[str]:
    """Returns the bindings that a key press could mean, best first. Shift and Alt may be held just for moving."""
    held, key = _modifiers_of(event), _key_name(event)
    names = [chord(held, key)]
    if "Shift" in held and key in _UNSHIFTED:
        names.append(chord(held, _UNSHIFTED[key]))
    return names + [chord(held - ignored, key) for ignored in ({"Shift"}, {"Alt"}, {"Shift", "Alt"})]


def normalize_key(written: str) -> str | None:
    """Returns a key or chord as `chord_name` spells it, from text in any letter case, or None if it is no key."""
    match = _CHORD.fullmatch(written.strip())
    if match is None:
        return None
    modifiers, keypad, last = match.groups()
    sequence = QKeySequence(last)
    plain = sequence.count() == 1 and sequence[0].keyboardModifiers() == _Modifier.NoModifier  # type: ignore[index]
    name = last.capitalize() if last.capitalize() in MOVEMENT_MODIFIERS.values() else plain and sequence.toString()
    return chord(re.findall(r"\w+", modifiers.title()), f"Num {name}" if keypad else name) if name else None


def _modifiers_of(event: QKeyEvent) -> set[str]:
    if event.key() in MOVEMENT_MODIFIERS:
        return set()
    return {name for name, modifier in _MODIFIERS.items() if event.modifiers() & modifier}


def _key_name(event: QKeyEvent) -> str:
    key = _Key.Key_Tab if event.key() == _Key.Key_Backtab else event.key()
    name = MOVEMENT_MODIFIERS.get(key) or QKeySequence(key).toString()
    # macOS counts the arrow keys as part of the keypad.
    if event.modifiers() & _Modifier.KeypadModifier and not (sys.platform == "darwin" and key in _ARROWS):
        return f"Num {_WITHOUT_NUM_LOCK.get(key, name)}"
    return name
