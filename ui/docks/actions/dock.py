"""The Actions dock: a list of what the player asked for and what went wrong, above the chosen row's story."""

from itertools import islice

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QListView, QSplitter

from actors.messages.actions import MAX_ROWS, ActionRow, ActionsChanged
from actors.messages.session import WorldReset
from ui.bus import UiBus
from ui.docks.actions.rows import RowDelegate, RowList, extent_of
from ui.docks.actions.story import StoryView
from ui.docks.inspector.copying import CopyData, add_copy_actions
from ui.docks.live import LiveDock
from ui.scrolling import holding_still
from ui.widgets import hbox, panel, vbox
from ui.world_view import WorldView

_INTERVAL_MS = 200


class ActionsDock(LiveDock):
    problems_counted = Signal(int)

    def __init__(self, bus: UiBus, world: WorldView) -> None:
        super().__init__("Actions", _INTERVAL_MS)
        self._rows: dict[int, ActionRow] = {}
        self._problems: set[int] = set()
        self._chosen: tuple[int, float | None] | None = None
        """The key and time of the opened row. It outlasts a seek, after which the same row may come again."""
        self._must_scroll = self._is_refreshing = False
        self.search = QLineEdit(placeholderText="Words or a guid", clearButtonEnabled=True)
        self.only_problems = QCheckBox("Problems only")
        self.model, self.list = RowList(), QListView()
        self.story = StoryView(bus, world.label)
        self._lay_out()

        self.search.textChanged.connect(self.refresh_now)
        self.only_problems.toggled.connect(self.refresh_now)
        self.list.selectionModel().currentChanged.connect(self._choose)
        add_copy_actions(self.list, self._copy_data)
        bus.on(ActionsChanged, self._take)
        bus.on(WorldReset, lambda _: self._take(ActionsChanged(rows=(), withdrawn=tuple(self._rows))))

    def _lay_out(self) -> None:
        self.list.setModel(self.model)
        self.list.setItemDelegate(RowDelegate(self.model))
        self.list.setUniformItemSizes(True)
        self.list.setAlternatingRowColors(True)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setMinimumHeight(40)
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._splitter.addWidget(self.list)
        self._splitter.addWidget(self.story)
        self._splitter.setSizes([350, 650])
        self.story.hide()
        top = hbox((self.search, 1), self.only_problems, margins=(4, 3, 4, 3), spacing=6)
        self.setWidget(panel(vbox(top, (self._splitter, 1), margins=0, spacing=0)))

    def open_problem(self, key: int | None) -> None:
        """Opens the row with this key, as soon as there is one. None is the latest problem."""
        key = max(self._problems, default=None) if key is None else key
        self._chosen, self._must_scroll = None if key is None else (key, None), True
        self.search.clear()
        self.refresh_now()

    def refresh(self) -> None:
        bar = self.list.verticalScrollBar()
        is_following = bar.value() == bar.maximum()
        rows = sorted(filter(self._is_wanted, self._rows.values()), key=lambda row: (row.time, row.key))
        at = next((at for at, row in enumerate(rows) if self._chosen in ((row.key, row.time), (row.key, None))), None)
        self._is_refreshing = True
        with holding_still(self.list, lambda: [row.key for row in self.model.rows]):
            self.model.show_rows(rows)
        self.list.setAutoScroll(False)
        self.list.setCurrentIndex(QModelIndex() if at is None else self.model.index(at))
        self.list.setAutoScroll(True)
        self._is_refreshing = False
        if at is not None and (self._must_scroll or rows[at] is not self.story.row):
            self._chosen = rows[at].key, rows[at].time
            self.story.show_row(rows[at])
        was_hidden = self.story.isHidden()
        self.story.setVisible(at is not None)
        if at is not None and (self._must_scroll or was_hidden):
            self._must_scroll = False
            self._splitter.refresh()
            self.list.scrollTo(self.model.index(at))
        elif is_following and at is None:
            self.list.scrollToBottom()

    def recolor(self) -> None:
        self.story.show_row(self.story.row)

    def _is_wanted(self, row: ActionRow) -> bool:
        if self.only_problems.isChecked() and not row.problem:
            return False
        words = self.search.text().casefold().split()
        return not words or all(word in f"{row.text} 0x{row.guid or 0:08x}".casefold() for word in words)

    def _take(self, changed: ActionsChanged) -> None:
        count = len(self._problems)
        for row in changed.rows:
            self._rows[row.key] = row
            (self._problems.add if row.problem else self._problems.discard)(row.key)
        for key in (*changed.withdrawn, *islice(self._rows, max(len(self._rows) - MAX_ROWS, 0))):
            self._rows.pop(key, None)
            self._problems.discard(key)
        if len(self._problems) != count:
            self.problems_counted.emit(len(self._problems))
        self.refresh_soon()

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_refreshing:
            row = self.model.rows[index.row()]
            self._chosen = row.key, row.time
            self.refresh_soon()  # Not now: the list would scroll in the middle of the click.

    def _copy_data(self) -> CopyData | None:
        row = None if self.story.isHidden() else self.story.row
        return CopyData((f"{row.time:.3f}", extent_of(row), row.text), row.as_json()) if row else None
