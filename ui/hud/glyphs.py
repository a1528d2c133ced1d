"""The line drawings on the HUD's buttons."""

from enum import Enum
from functools import cache

from PySide6.QtGui import QImage, QPixmap

_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="72" height="72" viewBox="0 0 24 24"><path d="{}" fill="none"'
    ' stroke="{}" stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"/></svg>'
)


class Glyph(Enum):
    SWORDS = "M4 4h3l10 10-3 3L4 7zM13 19l6-6M16 16l4 4M12 9l5-5h3v3l-5 5M9 12l-2 2 3 3 2-2M5 13l6 6M8 16l-4 4"
    PACK = "M5 20v-8q0-5 7-5t7 5v8zM9 7q0-4 3-4t3 4M5 13h14M12 12v4"
    PERSON = "M12 4q4 0 4 4t-4 4-4-4 4-4zM4 20q1-5 8-5t8 5z"
    BOOK = "M12 7Q8 4 3 5v13q5-1 9 2 4-3 9-2V5q-5-1-9 2v13"
    MAP = "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14"
    VITAE = "M12 20Q2 13 4 7q3-5 8 0 5-5 8 0 2 6-8 13zM12 7l-2 4 4 2-2 4"


@cache
def picture_of(glyph: Glyph, color: str) -> QPixmap:
    return QPixmap.fromImage(QImage.fromData(_SVG.format(glyph.value, color).encode()))
