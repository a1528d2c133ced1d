"""A list whose rows are updated in place, so that it keeps its selection and scroll position."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QIcon
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from ui.scrolling import holding_still
from ui.theme import Tone, color_of, plain_tip


class Row(NamedTuple):
    key: Hashable
    texts: tuple[str, ...]
    tone: Tone | None = None
    tip: str = ""


class KeyedList(QTreeWidget):
    def __init__(self, *titles: str, icon_of: Callable[[Any], QIcon] | None = None) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.rows: list[Row] = []
        self._icon_of = icon_of
        self.setHeaderLabels(list(titles))
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setResizeContentsPrecision(50)
        for column in range(1, len(titles)):
            self.headerItem().setTextAlignment(column, Qt.AlignmentFlag.AlignRight)

    @property
    def selected(self) -> Any:
        """The key of the selected row."""
        rows = self.selectionModel().selectedRows()
        return self.rows[rows[0].row()].key if rows else None

    def select(self, key: Hashable) -> None:
        for index, row in enumerate(self.rows):
            if row.key == key and (item := self.topLevelItem(index)):
                self.setCurrentItem(item)

    def show_rows(self, rows: Sequence[Row]) -> None:
        before, selected = self.rows, self.selected
        if [row.key for row in rows] != [row.key for row in before]:
            with holding_still(self, lambda: [row.key for row in self.rows]):
                self.clear()
                before, self.rows = [], list(rows)
                self.addTopLevelItems([QTreeWidgetItem() for _ in rows])
        self.rows = list(rows)
        for index, row in enumerate(rows):
            if (not before or row != before[index]) and (item := self.topLevelItem(index)):
                self._fill(item, row)
        if not before:
            self.setAutoScroll(False)
            self.select(selected)
            self.setAutoScroll(True)

    def recolor(self) -> None:
        for index, row in enumerate(self.rows):
            if row.tone and (item := self.topLevelItem(index)):
                self._fill(item, row)

    def _fill(self, item: QTreeWidgetItem, row: Row) -> None:
        for column, text in enumerate(row.texts):
            item.setText(column, text)
            item.setForeground(column, QBrush(color_of(row.tone)) if row.tone else QBrush())
            item.setToolTip(column, plain_tip(row.tip))
            if column:
                item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if self._icon_of:
            item.setIcon(0, self._icon_of(row.key))
