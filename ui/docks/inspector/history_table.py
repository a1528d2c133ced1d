"""One field's history, newest first. Each entry is a link to the message that caused it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from actors.messages.inspector import Change
from actors.messages.replay import ShowMessage
from ui.docks.inspector.copying import CopyData, add_copy_actions
from ui.docks.inspector.field_rows import Row
from ui.docks.inspector.formatting import Label, change_text, title_of
from ui.scrolling import holding_still
from ui.theme import Tone, color_of
from ui.widgets import style_table

_WHEN, _WHAT = range(2)


class HistoryTable(QTableWidget):
    def __init__(self, show: Callable[[ShowMessage], None], label: Label) -> None:
        super().__init__(0, 2)
        self._show, self._label = show, label
        self._row: Row | None = None
        self.changes: list[Change] = []
        style_table(self)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setMinimumHeight(60)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        header = self.horizontalHeader()
        header.setSectionResizeMode(_WHAT, QHeaderView.ResizeMode.Stretch)
        header.sectionResized.connect(self.resizeRowsToContents)
        self.setColumnWidth(_WHEN, self.fontMetrics().horizontalAdvance("UpdatePosition") + 22)
        self.cellClicked.connect(self._open)
        self.cellActivated.connect(self._open)
        add_copy_actions(self, self._copy_data)

    def show_history(self, row: Row, history: tuple[Change, ...]) -> None:
        """Shows the field's history. Usually only a few entries at the top are new, and only those are formatted."""
        assert row.history
        if self._row is None or row.history != self._row.history:
            self.reset_history()
            self.setHorizontalHeaderLabels(["History", title_of(row.history)])
        self._row, changes = row, list(reversed(history))
        known = [(change.cause, change.new) for change in self.changes]
        wanted = [(change.cause, change.new) for change in changes]
        new_count = next(at for at in range(len(wanted) + 1) if wanted[at:] == known[: len(wanted) - at])
        with holding_still(self, lambda: [change.cause for change in self.changes]):
            self.changes = changes
            self.setRowCount(len(changes) - new_count)
            for at, change in enumerate(changes[:new_count]):
                self._insert(at, row.history, change)

    def reset_history(self) -> None:
        self._row, self.changes = None, []
        self.setRowCount(0)

    def _insert(self, at: int, field: str, change: Change) -> None:
        cause = change.cause
        number = "" if cause.number is None else f"  #{cause.number}"
        when = QTableWidgetItem(f"{cause.time:.2f} s{number}\n{cause.name or 'no message'}")
        when.setForeground(color_of(Tone.MUTED if cause.number is None else Tone.LINK))
        self.insertRow(at)
        self.setItem(at, _WHEN, when)
        self.setItem(at, _WHAT, QTableWidgetItem(change_text(field, change.old, change.new, self._label)))
        self.resizeRowToContents(at)

    def _open(self, at: int) -> None:
        change = self.changes[at]
        if change.cause.number is not None and self._row:
            inside = self._row.field != self._row.history  # One entry of an appraisal.
            path = tuple(int(part) if part.isdigit() else part for part in self._row.field.split("."))
            self._show(ShowMessage(number=change.cause.number, field=path if inside else change.path))

    def _copy_data(self) -> CopyData | None:
        at = self.currentRow()
        if self._row is None or at < 0:
            return None
        (time, number, name), _, old, new = self.changes[at]
        cells = tuple(item.text() for column in (_WHEN, _WHAT) if (item := self.item(at, column)))
        data = {"field": self._row.history, "time": time, "number": number, "message": name, "old": old, "new": new}
        return CopyData(cells, data)
