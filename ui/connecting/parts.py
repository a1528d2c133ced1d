"""Labels that the connect dialog's pages share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from ui.theme import Tone, plain_label, wrapping_label


def heading(text: str) -> QLabel:
    label = plain_label(text)
    font = label.font()
    font.setPointSizeF(font.pointSizeF() * 1.35)
    font.setBold(True)
    label.setFont(font)
    return label


def paragraph(tone: Tone) -> QLabel:
    label = wrapping_label(tone=tone)
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    return label
