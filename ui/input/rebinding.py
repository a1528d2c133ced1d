"""The Keys dialog, which lists every action and lets the player rebind it."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QStandardPaths, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QHBoxLayout,
    QMessageBox,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from ui.input.keyboard import MOVEMENT_MODIFIERS, chord_name, normalize_key
from ui.input.keymap import Action, Keymap
from ui.input.original_keymap import KeymapError, import_keymap
from ui.settings import Settings
from ui.theme import Tone, wrapping_label
from ui.widgets import add_group, vbox

_MOUSE = (
    ("Select", "Click"),
    ("Use, or pick up", "Double click"),
    ("Examine", "Right click"),
    ("Orbit the camera", "Right or middle drag"),
    ("Zoom", "Wheel"),
)
_HINT = "Double-click an action, then press its new key, with Ctrl, Alt or Shift if you like."
_Button = QMessageBox.StandardButton


class KeysDialog(QDialog):
    def __init__(self, parent: QWidget, keymap: Keymap, settings: Settings) -> None:
        super().__init__(parent)
        self._keymap, self._settings = keymap, settings
        self._kept_keys: tuple[str, ...] | None = None
        """While the dialog waits for a key press, the keys that the action will keep. Otherwise None."""
        self._held_modifier: int | None = None
        self._menu_keys = _menu_keys(parent)
        self._actions: dict[QTreeWidgetItem, Action] = {}
        self.tree = QTreeWidget()
        self.tree.setRootIsDecorated(False)
        self.tree.setHeaderLabels(["Action", "Keys"])
        self.hint = wrapping_label(_HINT, Tone.MUTED)
        for heading, actions in keymap.headings.items():
            group = add_group(self.tree, heading)
            self._actions |= {QTreeWidgetItem(group, [action.title]): action for action in actions}
        add_group(self.tree, "Mouse").addChildren([QTreeWidgetItem(list(each)) for each in _MOUSE])
        self._show_keys()
        self.tree.resizeColumnToContents(0)
        self.tree.itemDoubleClicked.connect(lambda *_: self.capture_key(adding=False))
        self.tree.installEventFilter(self)

        buttons = QHBoxLayout()
        for title, callback in (
            ("Change", lambda: self.capture_key(adding=False)),
            ("Add a key", lambda: self.capture_key(adding=True)),
            ("No key", lambda: self._rebind(())),
            ("Import…", self._choose_file),
            ("Reset all", self._confirm_reset),
            ("Close", self.reject),
        ):
            button = QPushButton(title, autoDefault=False)
            button.clicked.connect(callback)
            buttons.addWidget(button)
        self.setLayout(vbox(self.tree, self.hint, buttons))
        self.resize(600, 640)

    @property
    def _selected(self) -> Action | None:
        item = self.tree.currentItem()
        return self._actions.get(item) if item else None

    def capture_key(self, *, adding: bool) -> None:
        if action := self._selected:
            self._kept_keys = self._keymap.keys_of(action) if adding else ()
            self._held_modifier = None
            self.hint.setText(f"Press the key for: {action.title}")
            self.tree.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._kept_keys is None or not isinstance(event, QKeyEvent):
            return False
        key = event.key()
        if key not in MOVEMENT_MODIFIERS:
            is_complete = event.type() == QEvent.Type.KeyPress and key not in (Qt.Key.Key_Control, Qt.Key.Key_Meta)
            self._held_modifier = None
        else:  # Shift or Alt is a key of its own only if it comes up with no other key pressed.
            is_complete = event.type() == QEvent.Type.KeyRelease and key == self._held_modifier
            self._held_modifier = key if event.type() == QEvent.Type.KeyPress else None
        if is_complete and (name := chord_name(event)) in self._menu_keys:
            self.hint.setText(f"{name} belongs to the menu entry {self._menu_keys[name]}. Press another key.")
        elif is_complete and normalize_key(name):
            self._rebind(tuple(dict.fromkeys((*self._kept_keys, name))))
        event.accept()
        return True

    def import_file(self, path: Path) -> None:
        """Takes the bindings of one of the original client's keymap files. A bad file changes nothing."""
        try:
            imported = import_keymap(path, {action.name: action.keys for action in self._keymap}, self._menu_keys)
        except KeymapError as error:
            self._message(f"{path.name} was not imported: {error}. Your keys are unchanged.").open()
            return
        self._assign(imported.keys)
        box = self._message(f"Bindings imported from {path.name}: {imported.taken}. Left out: {len(imported.skipped)}.")
        box.setDetailedText("\n".join(imported.skipped))
        box.open()

    def _choose_file(self) -> None:
        documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
        folder = str(documents / "Asheron's Call")
        dialog = QFileDialog(self, "Import the original client's keys", folder, "Keymaps (*.keymap);;All files (*)")
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(lambda name: self.import_file(Path(name)))
        dialog.open()

    def _confirm_reset(self) -> None:
        box = self._message("Put every key back to its default? Your own bindings will be lost.")
        box.setStandardButtons(_Button.Reset | _Button.Cancel)
        box.setDefaultButton(_Button.Cancel)
        box.button(_Button.Reset).clicked.connect(lambda: self._store({}))
        box.open()

    def _message(self, text: str) -> QMessageBox:
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Keys", text, _Button.Ok, self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return box

    def _rebind(self, keys: tuple[str, ...]) -> None:
        action = self._selected
        if action is None:
            return
        displaced = {other for key in keys if (other := self._keymap.action_for(key)) and other is not action}
        self._assign({action.name: keys})
        if displaced:
            self.hint.setText(f"That key was taken from: {', '.join(each.title for each in displaced)}")

    def _assign(self, bindings: dict[str, tuple[str, ...]]) -> None:
        """Gives some actions their keys, and takes those from the player's other bindings."""
        taken = {key for keys in bindings.values() for key in keys}
        others = {name: tuple(key for key in own if key not in taken) for name, own in self._keymap.overrides.items()}
        self._store(others | bindings)

    def _store(self, overrides: dict[str, tuple[str, ...]]) -> None:
        self._kept_keys = None
        self._keymap.configure(self._keymap.preset, overrides)
        self._settings.change(lambda _: {"keys": overrides})
        self.hint.setText(_HINT)
        self._show_keys()

    def _show_keys(self) -> None:
        for item, action in self._actions.items():
            item.setText(1, " or ".join(self._keymap.keys_of(action)))


def _menu_keys(window: QWidget) -> dict[str, str]:
    """Returns the title of the menu entry for each fixed shortcut."""
    return {
        shortcut.toString(): action.text().replace("&", "")
        for action in window.findChildren(QAction)
        if action.shortcutContext() != Qt.ShortcutContext.WidgetShortcut
        for shortcut in action.shortcuts()
    }
