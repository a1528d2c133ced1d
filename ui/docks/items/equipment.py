"""The grid of what the character wears and wields, laid out as a body."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen

from actors.messages.entity import Entity
from protocol.enums import EquipSlot as Slot
from ui.docks.items.grid import CELL, GAP, Cell, Grid, cell_of
from ui.docks.items.icons import Icons
from ui.theme import is_dark

_COLUMNS, _ROWS = 7, 5
_WEAPON = Slot.MELEE_WEAPON | Slot.MISSILE_WEAPON | Slot.HELD | Slot.TWO_HANDED
_PLACES = {
    row * _COLUMNS + column: (name, slots)
    for name, slots, column, row in (
        *(("Head", Slot.HEAD, 3, 0), ("Chest", Slot.CHEST_ARMOR, 3, 1), ("Waist", Slot.ABDOMEN_ARMOR, 3, 2)),
        *(("Upper arm", Slot.UPPER_ARM_ARMOR, 2, 1), ("Lower arm", Slot.LOWER_ARM_ARMOR, 4, 1)),
        *(("Upper leg", Slot.UPPER_LEG_ARMOR, 2, 3), ("Lower leg", Slot.LOWER_LEG_ARMOR, 4, 3)),
        *(("Hands", Slot.HANDS, 1, 1), ("Feet", Slot.FEET, 4, 4)),
        *(("Main hand", _WEAPON, 1, 2), ("Off hand", Slot.SHIELD, 5, 2), ("Ammo", Slot.AMMUNITION, 0, 2)),
        *(("Neck", Slot.NECK, 0, 0), ("Trinket", Slot.TRINKET, 0, 1)),
        *(("Cloak", Slot.CLOAK, 6, 0), ("Shirt", Slot.CHEST_WEAR, 6, 1), ("Pants", Slot.UPPER_LEG_WEAR, 6, 2)),
        *(("Right wrist", Slot.RIGHT_WRIST, 0, 3), ("Left wrist", Slot.LEFT_WRIST, 6, 3)),
        *(("Right ring", Slot.RIGHT_FINGER, 0, 4), ("Left ring", Slot.LEFT_FINGER, 6, 4)),
    )
}
"""By the cell's index. Anything else that is worn, such as a sigil, is shown in a row below."""
_LIMBS = (((1, 2), (2, 1), (4, 1), (5, 2)), ((2, 4), (2, 3), (3, 2), (4, 3), (4, 4)))
_TORSO, _HEAD = ((2.7, 1.1), (3.3, 1.1), (3.15, 2.1), (2.85, 2.1), (2.7, 1.1)), (3, 0)
"""The figure behind the cells, in columns and rows."""


class EquipmentGrid(Grid):
    def __init__(self, icons: Icons) -> None:
        super().__init__(icons, scrolls=False)
        self.setFixedWidth(_COLUMNS * CELL + 2)

    def show_equipment(self, equipment: tuple[Entity, ...]) -> None:
        cells = [GAP] * (_COLUMNS * _ROWS)
        for at, (name, slots) in _PLACES.items():
            worn = next((item for item in equipment if item.wielded_location & slots), None)
            cells[at] = cell_of(worn) if worn else Cell(label=name, tip=name)
        shown = {cell.guid for cell in cells}
        self.show_cells(cells + [cell_of(item) for item in equipment if item.guid not in shown])

    def slots_at(self, row: int) -> int:
        return _PLACES[row][1] if row in _PLACES else 0

    def paintEvent(self, event: QPaintEvent) -> None:
        color = self.palette().button().color().darker(100 if is_dark() else 108)
        pen = QPen(color, 0.72 * CELL, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen)
            for line in (*_LIMBS, _TORSO):
                painter.drawPolyline([_centre(*point) for point in line])
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color)
            painter.drawEllipse(_centre(*_HEAD), 0.46 * CELL, 0.46 * CELL)
        super().paintEvent(event)


def _centre(column: float, row: float) -> QPointF:
    return QPointF(column + 0.5, row + 0.5) * CELL
