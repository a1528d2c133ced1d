"""A grid of item icons that can be clicked, dragged and dropped on."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QMimeData, QModelIndex, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QDrag,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QFont,
    QKeyEvent,
    QPainter,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from actors.messages.entity import Entity
from actors.messages.naming import display_name
from protocol.messages.objects import GameDescription
from ui.docks.items.icons import ICON_SIZE, Icons
from ui.scrolling import holding_still
from ui.theme import Tone, color_of, plain_tip
from ui.widgets import Index

CELL = ICON_SIZE + 6
_COLUMNS = 7
_MIME_TYPE = "application/x-acdream-item"
_Align = Qt.AlignmentFlag


class Cell(NamedTuple):
    guid: int | None = None
    game: GameDescription | None = None
    label: str = ""
    """Text shown in an empty cell or, in list mode, at the end of the row."""
    tip: str = ""
    badge: str = ""
    fullness: float | None = None
    is_gap: bool = False


GAP = Cell(is_gap=True)
"""Leaves a cell's place blank."""


def cell_of(item: Entity, note: str = "") -> Cell:
    count = item.stack_size
    name = f"{item.display_name} ({count:,})" if count > 1 else item.display_name
    facts = ", ".join(
        f"{what} {number:,}" for what, number in (("value", item.value), ("burden", item.burden)) if number
    )
    badge = "" if count <= 1 else str(count) if count < 10_000 else f"{count // 1000}k"
    return Cell(item.guid, item.game, tip="\n".join(filter(None, (name, facts.capitalize(), note))), badge=badge)


def drag_data(guid: int) -> QMimeData:
    data = QMimeData()
    data.setData(_MIME_TYPE, guid.to_bytes(4))
    return data


def dragged_guid(event: QDropEvent) -> int | None:
    return int.from_bytes(event.mimeData().data(_MIME_TYPE).data()[:4]) or None


class _CellModel(QAbstractListModel):
    cells: Sequence[Cell] = ()

    def show(self, cells: Sequence[Cell]) -> None:
        if len(cells) != len(self.cells):
            self.beginResetModel()
            self.cells = cells
            self.endResetModel()
        elif cells != self.cells:
            self.cells = cells
            self.dataChanged.emit(self.index(0), self.index(len(cells) - 1))

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.cells)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        cell = self.cells[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return cell.tip
        return plain_tip(cell.tip) if role == Qt.ItemDataRole.ToolTipRole else None


class Grid(QListView):
    """Shows the cells that it is given and reports input by signals. It never changes the cells itself."""

    cell_clicked = Signal(int)
    opened = Signal(int)
    """Emitted with the row on a double click or Enter."""
    menu_requested = Signal(object, QPoint)
    dropped = Signal(object, int)
    """Emitted with the dragged guid and the row that it was dropped on, or -1 for no row."""

    def __init__(self, icons: Icons, *, scrolls: bool = True, as_list: bool = False, most_rows: int = 3) -> None:
        """The grid asks for the height of its cells, up to `most_rows`."""
        super().__init__()
        self.icons, self.as_list = icons, as_list
        self.highlighted: int | None = None
        self._scrolls = scrolls
        self._most_rows = most_rows
        self._model = _CellModel(self)
        self.setModel(self._model)
        self.setItemDelegate(_CellDelegate(self))
        self.setFlow(self.Flow.TopToBottom if as_list else self.Flow.LeftToRight)
        self.setWrapping(not as_list)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # So that after a click the arrow keys still move the character.
        self.setDragDropMode(self.DragDropMode.DragDrop)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumSize(4 * CELL, CELL)
        if not scrolls:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(lambda index: self.cell_clicked.emit(index.row()))
        self.doubleClicked.connect(lambda index: self.opened.emit(index.row()))

    @property
    def cells(self) -> Sequence[Cell]:
        return self._model.cells

    def show_cells(self, cells: Sequence[Cell]) -> None:
        """A list keeps its top item in place. A grid keeps its scroll position, as its items move between rows."""
        with holding_still(self, lambda: [cell.guid for cell in self.cells]) if self.as_list else nullcontext():
            self._model.show(cells)
        self.updateGeometry()
        self._fit_height()

    def highlight(self, guid: int | None) -> None:
        self.highlighted = guid
        self.viewport().update()

    def guid_at(self, row: int) -> int | None:
        return self.cells[row].guid if 0 <= row < len(self.cells) else None

    def sizeHint(self) -> QSize:
        rows = len(self.cells) if self.as_list else -(-len(self.cells) // _COLUMNS)
        scroll_bar = self.verticalScrollBar().sizeHint().width() if rows > self._most_rows else 0
        return QSize(_COLUMNS * CELL + 2 + scroll_bar, min(max(rows, 1), self._most_rows) * CELL + 2)

    def minimumSizeHint(self) -> QSize:
        return self.minimumSize()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Opens the current cell on Enter. Some desktops emit Qt's `activated` for a single click, so it is unused."""
        if event.key() == Qt.Key.Key_Return:
            self.cell_clicked.emit(self.currentIndex().row())
            self.opened.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (guid := self.guid_at(self.indexAt(event.pos()).row())) is not None:
            self.menu_requested.emit(guid, event.globalPos())

    def startDrag(self, _: Qt.DropAction) -> None:
        cell = self.cells[self.currentIndex().row()]
        if cell.guid is not None and cell.game and not self.as_list:
            drag = QDrag(self)
            drag.setMimeData(drag_data(cell.guid))
            drag.setPixmap(self.icons.of(cell.game))
            drag.setHotSpot(QPoint(ICON_SIZE // 2, ICON_SIZE // 2))
            drag.exec(Qt.DropAction.MoveAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(dragged_guid(event) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if guid := dragged_guid(event):
            event.accept()
            self.dropped.emit(guid, self.indexAt(event.position().toPoint()).row())

    def _fit_height(self) -> None:
        if not self._scrolls:
            across = max(1, (self.viewport().width() - 1) // CELL)
            self.setFixedHeight(max(1, -(-len(self.cells) // across)) * CELL)


class _CellDelegate(QStyledItemDelegate):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(CELL, CELL)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid = self._grid
        cell, palette, box = grid.cells[index.row()], grid.palette(), option.rect.adjusted(1, 1, -1, -1)
        if cell.is_gap:
            return
        is_hovered = option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus)
        edge = color_of(Tone.MUTED)
        edge.setAlpha(200 if cell.game and is_hovered else 70 if cell.game or cell.label else 30)
        is_highlighted = cell.guid is not None and cell.guid == grid.highlighted
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(QPen(color_of(Tone.ACCENT), 2) if is_highlighted else QPen(edge))
        fill = palette.base() if cell.game else palette.alternateBase()
        painter.setBrush(Qt.BrushStyle.NoBrush if cell.label and not cell.game else fill)
        painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        picture = QRect(box.left() + 2, box.top() + 2, ICON_SIZE, ICON_SIZE)
        if cell.game:
            painter.drawPixmap(picture, grid.icons.of(cell.game))
        if grid.as_list:
            self._paint_row(painter, box.adjusted(CELL + 2, 0, -8, 0), cell)
        small = QFont(grid.font())
        small.setPixelSize(9)
        painter.setFont(small)
        if not cell.game:
            painter.setPen(color_of(Tone.MUTED))
            painter.drawText(box, _Align.AlignCenter | Qt.TextFlag.TextWordWrap, cell.label)
        if cell.badge:
            badge = painter.boundingRect(picture, _Align.AlignRight | _Align.AlignBottom, cell.badge)
            painter.fillRect(badge.adjusted(-2, 0, 1, 0), QColor(0, 0, 0, 170))
            painter.setPen(Qt.GlobalColor.white)
            painter.drawText(badge, cell.badge)
        if cell.fullness:
            bar = QRect(picture.left(), picture.bottom() - 2, round(ICON_SIZE * min(1.0, cell.fullness)), 3)
            painter.fillRect(bar, color_of(Tone.BAD if cell.fullness >= 1 else Tone.GOOD))
        painter.restore()

    def _paint_row(self, painter: QPainter, box: QRect, cell: Cell) -> None:
        metrics = painter.fontMetrics()
        room = box.width() - metrics.horizontalAdvance(cell.label) - 8
        name = metrics.elidedText(display_name(cell.game) if cell.game else "", Qt.TextElideMode.ElideRight, room)
        painter.setPen(self._grid.palette().text().color())
        painter.drawText(box, _Align.AlignVCenter, name)
        painter.setPen(color_of(Tone.ACCENT))
        painter.drawText(box, _Align.AlignVCenter | _Align.AlignRight, cell.label)
