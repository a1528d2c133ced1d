"""The text box for the message filter, which underlines and explains syntax errors."""

from PySide6.QtCore import QCoreApplication, QTimer, Signal
from PySide6.QtGui import QInputMethodEvent, QTextCharFormat
from PySide6.QtWidgets import QLineEdit

from protocol.filter import MAX_LENGTH, Filter, FilterError, parse_filter
from ui.theme import Tone, color_of, plain_label, plain_tip

_DEBOUNCE_MS = 300
_EXAMPLES = """SetState or Update*
c2s and not AutonomousPosition
guid == 0x7A9B4001   (anywhere in the message)
wcid == 278   (anything about an object of that class)
landblock == A9B4
state & ETHEREAL
error == YoureTooBusy or ints.ArmorLevel > 100
entity contains door or text matches "^You (hit|miss)"
origin.z > 94 and time < 60
"any text"
unknown or malformed"""


class FilterBox(QLineEdit):
    """Parses its text into `filter`. While the text has an error, the last valid filter stays in force."""

    changed = Signal()

    def __init__(self, *, knows_stale: bool = True) -> None:
        super().__init__(placeholderText="Filter, as in: SetState and state & ETHEREAL", clearButtonEnabled=True)
        self.setMaxLength(MAX_LENGTH + 1)
        self.setToolTip(plain_tip(f"{_EXAMPLES} or stale" if knows_stale else _EXAMPLES))
        self.filter: Filter | None = None
        self._applied = ""
        self._knows_stale = knows_stale
        self.error_label = plain_label(tone=Tone.BAD, wrap=True)
        self.error_label.hide()
        self._timer = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._timer.timeout.connect(self.apply)
        self.textChanged.connect(lambda: self._timer.start())
        self.returnPressed.connect(self.apply)

    def set_filter(self, text: str) -> None:
        self.setText(text)
        self.apply()

    def narrow(self, condition: str) -> None:
        before = f"({self._applied})" if " " in self._applied else self._applied
        self.set_filter(f"{before} and {condition}" if before else condition)

    def apply(self) -> bool:
        """Parses the text now, and returns whether it is free of errors."""
        self._timer.stop()
        text = self.text()
        try:
            predicate = parse_filter(text, knows_stale=self._knows_stale)
        except FilterError as error:
            self._show_error(error.reason, range(error.start, error.end))
            return False
        self._show_error("", range(0))
        if text.strip() != self._applied:
            self._applied, self.filter = text.strip(), predicate if text.strip() else None
            self.changed.emit()
        return True

    def _show_error(self, reason: str, span: range) -> None:
        """Shows the error and underlines its span, by an input method event: a line edit takes no other formatting."""
        self.error_label.setText(reason)
        self.error_label.setVisible(bool(reason))
        text_format = QTextCharFormat()
        text_format.setForeground(color_of(Tone.BAD))
        text_format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        kind, start = QInputMethodEvent.AttributeType.TextFormat, span.start - self.cursorPosition()
        if not self.hasSelectedText():
            QCoreApplication.sendEvent(
                self, QInputMethodEvent("", [QInputMethodEvent.Attribute(kind, start, len(span), text_format)])
            )
