"""What a drag to or from the HUD's bars carries."""

from enum import StrEnum

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QDropEvent


class Dragged(StrEnum):
    """The MIME types, each of which holds one number."""

    SPELL = "application/x-acdream-spell"
    """A spell's id."""
    PINNED_SPELL = "application/x-acdream-pinned-spell"
    """The id of a spell that comes from the spell bar."""
    SHORTCUT = "application/x-acdream-shortcut"
    """A slot's index. It is not dragged as its item, which would be dropped on the ground."""

    def holding(self, number: int) -> QMimeData:
        data = QMimeData()
        data.setData(self.value, number.to_bytes(4))
        return data

    def number_in(self, drop: QDropEvent) -> int | None:
        data = drop.mimeData()
        return int.from_bytes(data.data(self.value).data()[:4]) if data.hasFormat(self.value) else None
