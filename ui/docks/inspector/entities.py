"""The Entities dock: a live table of every known guid. Only the visible rows are formatted."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QTableView

from actors.messages.inspector import AbsenceChanged, Inspected
from actors.messages.interaction import Select
from actors.messages.movement import Frame
from actors.messages.replay import FilterMessages
from actors.messages.session import WorldReset
from actors.messages.world import EntityChanged, EntityRemoved
from ui.bus import UiBus
from ui.docks.inspector.copying import Copied, add_copying
from ui.docks.inspector.go_to import GoToBox
from ui.docks.inspector.roster import Column, Roster, Scope
from ui.docks.inspector.visibility import NO_OBSTACLE, Explain
from ui.docks.live import LiveDock
from ui.theme import Tone, color_of, plain_label, plain_tip
from ui.widgets import Index, add_action, hbox, panel, style_table, vbox
from ui.world_view import WorldView

_REFRESH_MS = 500
_WIDEST = ("Prismatic Taper", "never created", "0xDDDDDDDD", "lifestone", "8888888", "0xDDDDDDDD", "n" * 50)
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_DISPLAY, _FOREGROUND, _TIP = (role.value for role in (_Role.DisplayRole, _Role.ForegroundRole, _Role.ToolTipRole))


class _Rows(QAbstractTableModel):
    def __init__(self, world: WorldView, roster: Roster, explain: Explain) -> None:
        super().__init__()
        self._world, self._roster, self._explain = world, roster, explain
        self.guids: list[int] = []
        self._texts: dict[int, tuple[str, ...]] = {}
        """The cell texts last given to the view, by row."""

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.guids)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_WIDEST)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY and orientation is Qt.Orientation.Horizontal:
            return Column(section).name.title()
        return None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            row = index.row()
            if row not in self._texts:
                self._texts[row] = self._roster.texts(self.guids[row])
            return self._texts[row][index.column()]
        if role == _FOREGROUND and self.guids[index.row()] in self._world.absent:
            return color_of(Tone.MUTED)
        if role == _TIP:
            guid = self.guids[index.row()]
            return plain_tip("\n".join([self._world.label(guid), *(self._explain(guid) or [NO_OBSTACLE])]))
        return None

    def replace(self, guids: list[int], in_view: range) -> None:
        """Sets the rows. They are inserted or removed only at the end, and visible cells repaint only if changed."""
        before, after = len(self.guids), len(guids)
        told, self._texts = self._texts, {}
        if after > before:
            self.beginInsertRows(_ROOT, before, after - 1)
            self.guids = guids
            self.endInsertRows()
        elif after < before:
            self.beginRemoveRows(_ROOT, after, before - 1)
            self.guids = guids
            self.endRemoveRows()
        self.guids = guids
        self._texts = {row: self._roster.texts(guids[row]) for row in in_view if row < after}
        for row, texts in self._texts.items():
            for column, (old, new) in enumerate(zip(told.get(row, (None,) * len(texts)), texts, strict=True)):
                if old != new or (told[row][Column.STATE] != texts[Column.STATE]):
                    self.dataChanged.emit(self.index(row, column), self.index(row, column))


class EntitiesDock(LiveDock):
    def __init__(self, bus: UiBus, world: WorldView, explain: Explain, go_to: GoToBox) -> None:
        super().__init__("Entities", _REFRESH_MS)
        self._bus, self._world = bus, world
        self.roster = Roster(world)
        self.rows = _Rows(world, self.roster, explain)
        self.go_to = go_to
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True, maxLength=200)
        self.scope = QComboBox()
        self.scope.addItems(list(Scope))
        self.count = plain_label(tone=Tone.MUTED)
        self.table = self._make_table()
        self._marked: int | None = None
        self._marking = False
        search_bar = hbox((self.search, 1), self.scope, self.count, margins=(6, 6, 6, 0))
        self.setWidget(panel(vbox(search_bar, (self.table, 1), go_to, margins=0, spacing=4)))

        self.search.textChanged.connect(self._ask_anew)
        self.scope.currentTextChanged.connect(self._ask_anew)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._ask_anew)
        self.table.selectionModel().selectionChanged.connect(self._choose)
        self.table.doubleClicked.connect(self._fly)
        add_copying(self.table, self._copied)
        add_action(self.table, "Fly to it", self._fly)
        add_action(self.table, "Show its messages", self._filter_messages)
        self.follow(bus, Frame, EntityChanged, EntityRemoved, AbsenceChanged, WorldReset)
        bus.on(Inspected, lambda news: None if news.guid == self._marked else self.refresh_now())

    def _make_table(self) -> QTableView:
        table = QTableView(wordWrap=False)
        table.setModel(self.rows)
        style_table(table)
        table.setSelectionMode(table.SelectionMode.SingleSelection)
        table.setHorizontalScrollMode(table.ScrollMode.ScrollPerPixel)
        table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 5)
        header = table.horizontalHeader()
        header.setSectionsMovable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(Column.DISTANCE, Qt.SortOrder.AscendingOrder)
        for column, widest in enumerate(_WIDEST):
            table.setColumnWidth(column, table.fontMetrics().horizontalAdvance(widest) + 10)
        return table

    @property
    def current(self) -> int | None:
        chosen = self.table.selectionModel().selectedRows()
        return self.rows.guids[chosen[0].row()] if chosen else None

    def refresh(self) -> None:
        self.roster.measure()
        guids = self.roster.listed()
        if self.is_aimed_at(self.table.viewport()):
            listed = set(guids)
            guids = list(dict.fromkeys([*(guid for guid in self.rows.guids if guid in listed), *guids]))
        self._show(guids)

    def _show(self, guids: list[int]) -> None:
        top = max(self.table.rowAt(0), 0)
        room = self.table.viewport().height() // self.table.verticalHeader().defaultSectionSize() + 2
        self._marking = True
        self.rows.replace(guids, range(top, top + room))
        self._mark(self._world.inspected.guid)
        self._marking = False
        total = self.roster.total
        self.count.setText(f"{total:,}" if len(guids) >= total else f"{len(guids):,} of {total:,}")

    def _mark(self, guid: int | None) -> None:
        """Highlights the guid's row. It scrolls to a newly selected guid, but does not follow a row that moves."""
        is_new, self._marked = guid != self._marked, guid
        if guid not in self.rows.guids:
            self.table.selectionModel().clear()
        elif guid is not None and guid != self.current:
            self.table.setAutoScroll(is_new)
            self.table.selectRow(self.rows.guids.index(guid))
            self.table.setAutoScroll(True)

    def _ask_anew(self) -> None:
        header, roster = self.table.horizontalHeader(), self.roster
        roster.search, roster.scope = self.search.text(), Scope(self.scope.currentText())
        descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        roster.order = Column(header.sortIndicatorSection()), descending
        roster.measure()
        self._show(roster.listed())

    def _choose(self) -> None:
        if not self._marking and (guid := self.current) is not None:
            self._bus.send(Select(guid=guid))

    def _fly(self) -> None:
        if (guid := self.current) is not None:
            self.go_to.visit(guid)

    def _filter_messages(self) -> None:
        if (guid := self.current) is not None:
            self._bus.deliver(FilterMessages(text=f"guid == 0x{guid:08X}"))

    def _copied(self) -> Copied | None:
        guid = self.current
        return None if guid is None else Copied(self.roster.texts(guid), self.roster.data(guid))
