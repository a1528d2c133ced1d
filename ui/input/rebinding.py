"""The Keys dialog, which lists every action and lets the player rebind it."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QTreeWidget, QTreeWidgetItem, QWidget

from ui.input.keyboard import key_name
from ui.input.keymap import Action, Keymap
from ui.settings import Settings
from ui.theme import Tone, plain_label
from ui.widgets import add_group, vbox

_MOUSE = (
    ("Select", "Click"),
    ("Use, or pick up", "Double click"),
    ("Examine", "Right click"),
    ("Orbit the camera", "Right or middle drag"),
    ("Zoom", "Wheel"),
)
_HINT = "Double-click an action, then press its new key."


class KeysDialog(QDialog):
    def __init__(self, parent: QWidget, keymap: Keymap, settings: Settings) -> None:
        super().__init__(parent)
        self._keymap, self._settings = keymap, settings
        self._kept_keys: tuple[str, ...] | None = None
        """While the dialog waits for a key press, the keys that the action will keep. Otherwise None."""
        self._actions: dict[QTreeWidgetItem, Action] = {}
        self.tree = QTreeWidget()
        self.tree.setRootIsDecorated(False)
        self.tree.setHeaderLabels(["Action", "Keys"])
        self.hint = plain_label(_HINT, Tone.MUTED)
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
            ("Reset all", lambda: self._store({})),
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
            self.hint.setText(f"Press the key for: {action.title}")
            self.tree.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._kept_keys is None or not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.KeyPress and event.key() not in (Qt.Key.Key_Control, Qt.Key.Key_Meta):
            self._rebind(tuple(dict.fromkeys((*self._kept_keys, key_name(event)))))
        event.accept()
        return True

    def _rebind(self, keys: tuple[str, ...]) -> None:
        action = self._selected
        if action is None:
            return
        displaced = {other for key in keys if (other := self._keymap.action_for(key)) and other is not action}
        others = {name: tuple(key for key in own if key not in keys) for name, own in self._keymap.overrides.items()}
        self._store(others | {action.name: keys})
        if displaced:
            self.hint.setText(f"That key was taken from: {', '.join(each.title for each in displaced)}")

    def _store(self, overrides: dict[str, tuple[str, ...]]) -> None:
        self._kept_keys = None
        self._keymap.configure(self._keymap.preset, overrides)
        self._settings.change(lambda _: {"keys": overrides})
        self.hint.setText(_HINT)
        self._show_keys()

    def _show_keys(self) -> None:
        for item, action in self._actions.items():
            item.setText(1, " or ".join(self._keymap.keys_of(action)))
