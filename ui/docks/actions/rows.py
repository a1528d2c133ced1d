"""The list of actions and problems: its model, and how a row is drawn."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from actors.messages.actions import ActionRow, Status
from ui.docks.traffic.timeline import clock_text
from ui.theme import Tone, color_of, plain_tip
from ui.widgets import Index

_TONES = {Status.DONE: Tone.GOOD, Status.UNDER_WAY: Tone.LINK, Status.SENT: Tone.MUTED, Status.UNFINISHED: Tone.MUTED}
_PADDING, _DOT = 4, 8
_ROOT = QModelIndex()


def tone_of(row: ActionRow) -> Tone:
    return Tone.BAD if row.problem or row.status is None else _TONES.get(row.status, Tone.WARNING)


def extent_of(row: ActionRow) -> str:
    """Returns how often a problem came up, or how long an action took."""
    if row.count > 1:
        return f"{row.count:,} times"
    return "" if row.duration is None else f"{row.duration:.2f} s"


class RowList(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[ActionRow] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(self.rows[index.row()].text)
        return self.rows[index.row()].text if role == Qt.ItemDataRole.DisplayRole else None

    def show_rows(self, rows: list[ActionRow]) -> None:
        """Shows the rows. Usually only the last few are new, and the view then keeps its place."""
        known = len(self.rows)
        if [row.key for row in rows[:known]] != [row.key for row in self.rows]:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()
            return
        self.rows = rows[:known]
        if known:
            self.dataChanged.emit(self.index(0), self.index(known - 1))
        if len(rows) > known:
            self.beginInsertRows(_ROOT, known, len(rows) - 1)
            self.rows = rows
            self.endInsertRows()


class RowDelegate(QStyledItemDelegate):
    """Draws a row as two lines: what was asked for, with its time, and how it ended, with how long it took."""

    def __init__(self, model: RowList) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, palette, height = self._model.rows[index.row()], option.palette, option.fontMetrics.height()
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_selected:
            painter.fillRect(option.rect, palette.highlight())
        area = option.rect.adjusted(_DOT + 3 * _PADDING, _PADDING, -2 * _PADDING, -_PADDING)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color_of(tone_of(row)))
        painter.drawEllipse(option.rect.left() + _PADDING + 2, area.top() + (height - _DOT) // 2, _DOT, _DOT)
        bold, muted = QFont(option.font), color_of(Tone.MUTED)
        bold.setBold(True)
        lines = (
            (row.title, bold, palette.text().color(), clock_text(row.time)),
            (row.outcome, option.font, color_of(Tone.BAD) if row.problem else muted, extent_of(row)),
        )
        for number, (text, font, color, aside) in enumerate(lines):
            line = QRect(area.left(), area.top() + number * height, area.width(), height)
            room = line.width() - option.fontMetrics.horizontalAdvance(aside) - 2 * _PADDING
            painter.setFont(option.font)
            painter.setPen(palette.highlightedText().color() if is_selected else muted)
            painter.drawText(line, Qt.AlignmentFlag.AlignRight, aside)
            painter.setFont(font)
            painter.setPen(palette.highlightedText().color() if is_selected else color)
            painter.drawText(line, QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, room))
        painter.restore()
