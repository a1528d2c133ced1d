"""The dialog that says what a report will hold, and takes a note for it and, in a replay, its start and end."""

import math

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QLabel,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from actors.messages.replay import SCRUBBED_REPORT_HOLDS, WHOLE_REPORT_HOLDS
from ui.docks.traffic.timeline import clock_text
from ui.theme import Tone, plain_label
from ui.widgets import hbox

_WIDTH = 480
_OF_PLAY = "A report is a capture of your latest play, which anyone can replay."
_OF_A_REPLAY = "This saves a stretch of the replay as a capture of its own, which starts with the world as it then was."

Stretch = tuple[float, float]


class StretchFields(QWidget):
    """The start and end of a stretch, in seconds."""

    def __init__(self, chosen: Stretch, limits: Stretch) -> None:
        super().__init__()
        self.start, self.end = (QDoubleSpinBox(decimals=3, suffix=" s") for _ in chosen)
        self._clock = plain_label(tone=Tone.MUTED)
        self.setLayout(layout := hbox(margins=0, spacing=6))
        for title, field, time in (("&From", self.start, chosen[0]), ("&to", self.end, chosen[1])):
            # Rounded outwards, so that the first and last messages can be included.
            field.setRange(math.floor(limits[0] * 1000) / 1000, math.ceil(limits[1] * 1000) / 1000)
            field.setValue((math.floor if field is self.start else math.ceil)(time * 1000) / 1000)
            field.valueChanged.connect(self._show_clock)
            layout.addWidget(label := QLabel(title))
            label.setBuddy(field)
            layout.addWidget(field)
        layout.addWidget(self._clock, 1)
        self._show_clock()

    @property
    def stretch(self) -> Stretch:
        times = self.start.value(), self.end.value()
        return min(times), max(times)

    def _show_clock(self) -> None:
        self._clock.setText(" to ".join(map(clock_text, self.stretch)))


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget, times: StretchFields | None = None) -> None:
        super().__init__(parent)
        self.times = times
        self.note = QPlainTextEdit(self, tabChangesFocus=True)
        self.note.setPlaceholderText("What did you do, and what went wrong?")
        note_label = QLabel("&Note")
        note_label.setBuddy(self.note)
        self.keep_private = QCheckBox("&Keep private messages and names")
        self.contents = QLabel(wordWrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)

        layout = QVBoxLayout(self)
        layout.addWidget(QLabel(_OF_A_REPLAY if times else _OF_PLAY, wordWrap=True))
        if times:
            layout.addWidget(times)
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
