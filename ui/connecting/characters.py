"""The dialog page that lists an account's characters, to enter the world with, delete or restore."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QPushButton, QWidget

from actors.messages.lobby import CharactersListed, DeleteCharacter, EnterAs, RestoreCharacter
from protocol.messages.login import Character
from ui.bus import Send
from ui.connecting.parts import heading, paragraph
from ui.theme import Tone, color_of
from ui.widgets import hbox, vbox

DELETION_WORD = "DELETE"


class CharactersPage(QWidget):
    def __init__(self, request: Send) -> None:
        super().__init__()
        self._request = request
        self._characters: tuple[Character, ...] = ()
        self.title = heading("")
        self.names = QListWidget()
        self.hint, self.problem = paragraph(Tone.MUTED), paragraph(Tone.BAD)
        self.confirmation = QLineEdit()
        self.leave, self.new = QPushButton("Disconnect"), QPushButton("New character…")
        self.delete, self.enter = QPushButton("Delete…"), QPushButton("Enter the world")
        buttons = hbox(self.leave, None, self.delete, self.new, self.enter)
        self.setLayout(vbox(self.title, (self.names, 1), self.hint, self.confirmation, self.problem, buttons))

        self.names.currentRowChanged.connect(lambda _: self.update_controls())
        self.names.itemActivated.connect(lambda _: self._enter())
        self.enter.clicked.connect(self._enter)
        self.delete.clicked.connect(self._delete_or_restore)
        self.confirmation.returnPressed.connect(self._delete_or_restore)

    def show_list(self, listed: CharactersListed) -> None:
        known, selected = {each.guid for each in self._characters}, self._selected
        self._characters = listed.characters
        self.title.setText(f"Characters of {listed.account}")
        self.names.clear()
        for character in listed.characters:
            item = QListWidgetItem(character.name, self.names)
            item.setSizeHint(QSize(0, 2 * self.fontMetrics().height()))
            if character.seconds_until_deletion:
                item.setText(f"{character.name} (deleted, but can still be restored)")
                item.setForeground(color_of(Tone.MUTED))
        guids = [each.guid for each in listed.characters]
        wanted = [guid for guid in guids if guid not in known]
        if selected and selected.guid in guids:
            wanted.append(selected.guid)
        self.names.setCurrentRow(guids.index(wanted[0]) if wanted else 0)
        self.new.setEnabled(len(guids) < listed.slots)
        self.problem.setText(listed.refusal)
        self.update_controls()

    @property
    def _selected(self) -> Character | None:
        index = self.names.currentRow()
        return self._characters[index] if 0 <= index < len(self._characters) else None

    def update_controls(self) -> None:
        selected = self._selected
        is_deleted = bool(selected and selected.seconds_until_deletion)
        self.enter.setEnabled(selected is not None and not is_deleted)
        self.delete.setEnabled(selected is not None)
        self.delete.setText("Restore" if is_deleted else "Delete…")
        self.hint.setText("" if self._characters else "This account has no characters yet.")
        self.confirmation.clear()
        self.confirmation.hide()

    def _enter(self) -> None:
        if self._selected and self.enter.isEnabled():
            self._request(EnterAs(guid=self._selected.guid))

    def _delete_or_restore(self) -> None:
        if (selected := self._selected) is None:
            return
        if selected.seconds_until_deletion:
            self._request(RestoreCharacter(guid=selected.guid))
        elif self.confirmation.text().strip().upper() == DELETION_WORD:
            self._request(DeleteCharacter(guid=selected.guid))
        else:
            self.hint.setText(f"To delete {selected.name}, type {DELETION_WORD} and press Enter.")
            self.confirmation.show()
            self.confirmation.setFocus()
