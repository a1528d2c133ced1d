"""The dialog that says what a report will hold, and takes a note for it."""

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QLabel, QPlainTextEdit, QVBoxLayout, QWidget

from actors.messages.replay import SCRUBBED_REPORT_HOLDS, WHOLE_REPORT_HOLDS

_WIDTH = 480


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.note = QPlainTextEdit(self, tabChangesFocus=True)
        self.note.setPlaceholderText("What did you do, and what went wrong?")
        note_label = QLabel("&Note")
        note_label.setBuddy(self.note)
        self.keep_private = QCheckBox("&Keep private messages and names")
        self.contents = QLabel(wordWrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)

        layout = QVBoxLayout(self)
        layout.addWidget(QLabel("A report is a capture of your latest play, which anyone can replay.", wordWrap=True))
        for widget in (self.contents, self.keep_private, note_label, self.note, buttons):
            layout.addWidget(widget)
        self.setMinimumWidth(_WIDTH)

        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.keep_private.toggled.connect(self._describe)
        self._describe()
        self.note.setFocus()

    def _describe(self) -> None:
        self.contents.setText(WHOLE_REPORT_HOLDS if self.keep_private.isChecked() else SCRUBBED_REPORT_HOLDS)
