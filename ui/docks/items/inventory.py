"""The Inventory dock: equipment, packs and their contents."""

from PySide6.QtWidgets import QDockWidget, QPushButton, QSpinBox, QWidget

from actors.messages.entity import Entity
from actors.messages.items import Equip, Pack, Put, Split, takes_pack_slot
from actors.messages.session import WorldReset
from actors.messages.world import AbilitiesChanged
from protocol.enums import EquipSlot as Slot
from protocol.enums import ItemType
from protocol.messages.objects import GameDescription
from ui.bus import UiBus
from ui.docks.items.actions import ItemActions
from ui.docks.items.equipment import EquipmentGrid
from ui.docks.items.grid import Cell, Grid, cell_of
from ui.docks.items.parts import heading, row_of
from ui.theme import Tone, plain_label
from ui.widgets import hbox, panel, vbox


class InventoryDock(QDockWidget):
    def __init__(self, bus: UiBus, actions: ItemActions) -> None:
        super().__init__("Inventory")
        self._actions = actions
        self._shown_pack: int | None = None
        self._load: float | None = None
        self.equipment = actions.connect_grid(EquipmentGrid(actions.icons))
        self.packs = Grid(actions.icons, scrolls=False)
        self.items = actions.connect_grid(Grid(actions.icons))
        self.pack_name, self.pack_room = heading(), plain_label(tone=Tone.MUTED)
        self.coins, self.burden = plain_label(tone=Tone.ACCENT), plain_label(tone=Tone.MUTED)
        self.split_bar = SplitStackBar(actions)

        title, totals = row_of(self.pack_name, self.pack_room), row_of(self.coins, self.burden)
        column = vbox(
            hbox(None, self.equipment, None), self.packs, title, (self.items, 1), self.split_bar, totals, spacing=4
        )
        column.setContentsMargins(6, 6, 6, 4)
        column.insertSpacing(1, 6)
        self.setWidget(panel(column))

        self.equipment.dropped.connect(self._on_drop_on_equipment)
        self.packs.cell_clicked.connect(self._show_pack)
        self.packs.dropped.connect(self._on_drop_on_packs)
        self.packs.menu_requested.connect(lambda guid, where: actions.show_menu(self.packs, guid, where))
        self.items.dropped.connect(self._on_drop_on_items)
        actions.changed.connect(self._refresh)
        bus.on(AbilitiesChanged, lambda message: self._show_load(message.abilities.load))
        bus.on(WorldReset, lambda _: self._show_load(None))
        self._refresh()

    @property
    def _pack(self) -> Pack | None:
        inventory = self._actions.inventory
        return inventory.pack(self._shown_pack) or next(iter(inventory.packs), None)

    def _show_load(self, load: float | None) -> None:
        self._load = load
        self._refresh()

    def _refresh(self) -> None:
        inventory, pack = self._actions.inventory, self._pack
        self.equipment.show_equipment(inventory.equipment)
        self.packs.show_cells(self._pack_cells())
        self.packs.highlight(pack.guid if pack else None)
        items = [self._cell(item) for item in pack.items] if pack else []
        self.items.show_cells(items + [Cell()] * ((pack.capacity if pack else 0) - len(items)))
        self.pack_name.setText(pack.name if pack else "Not in the world")
        self.pack_room.setText(f"{len(pack.items)} / {pack.capacity}" if pack else "")
        load = "" if self._load is None else f" ({self._load:.0%})"
        self.coins.setText(f"{inventory.coins:,} pyreals" if pack else "")
        self.burden.setText(f"Burden {inventory.burden:,}{load}" if pack else "")

    def _cell(self, item: Entity) -> Cell:
        vendor = self._actions.vendor
        offer = vendor and vendor.offer(item)
        return cell_of(item, f"{vendor.name} pays {offer:,}" if vendor and offer else "")

    def _pack_cells(self) -> list[Cell]:
        inventory = self._actions.inventory
        if not inventory.packs:
            return []
        main = inventory.packs[0]
        picture = GameDescription(name=main.name, class_id=0, item_type=ItemType.CONTAINER)
        cells = [Cell(main.guid, picture, tip=main.name), *map(cell_of, main.packs)]
        for at, cell in enumerate(cells):
            if pack := inventory.pack(cell.guid):
                tip = f"{pack.name}\n{len(pack.items)} of {pack.capacity} slots used"
                cells[at] = cell._replace(tip=tip, fullness=len(pack.items) / pack.capacity)
        return cells + [Cell(tip="A slot for a pack")] * min(1, main.pack_capacity - len(main.packs))

    def _show_pack(self, row: int) -> None:
        if pack := self._actions.inventory.pack(self.packs.guid_at(row)):
            self._shown_pack = pack.guid
            self._refresh()

    def _on_drop_on_equipment(self, guid: int, row: int) -> None:
        """Uses a tool on what is worn there or on us. Equips anything else, in that slot if it fits there."""
        if any(self._actions.use_on(guid, each) for each in (self.equipment.guid_at(row), self._actions.world.player)):
            return
        item = self._actions.world.entities.get(guid)
        fits = (item and item.game.valid_locations) or 0
        fits |= Slot.SHIELD if fits == Slot.MELEE_WEAPON else 0
        self._actions.send(Equip(guid=guid, slots=self.equipment.slots_at(row) & fits or None))

    def _on_drop_on_packs(self, guid: int, row: int) -> None:
        inventory, item = self._actions.inventory, self._actions.world.entities.get(guid)
        if item and inventory.packs and takes_pack_slot(item):
            position = row - 1 if row >= 0 else len(inventory.packs[0].packs)
            self._actions.send(Put(guid=guid, container=inventory.packs[0].guid, position=position))
        elif pack := inventory.pack(self.packs.guid_at(row)):
            self._actions.send(Put(guid=guid, container=pack.guid))

    def _on_drop_on_items(self, guid: int, row: int) -> None:
        if pack := self._pack:
            self._actions.drop_in(pack, guid, row if row < len(pack.items) else -1)


class SplitStackBar(QWidget):
    """An inline form that asks how many to split from a stack, without blocking the game."""

    def __init__(self, actions: ItemActions) -> None:
        super().__init__()
        self._actions = actions
        self._stack = 0
        self.name = heading()
        self.amount = QSpinBox()
        self.split, self.cancel = QPushButton("Split"), QPushButton("Cancel")
        self.setLayout(hbox((self.name, 1), self.amount, self.split, self.cancel, margins=0))
        self.hide()
        self.split.clicked.connect(self._split)
        self.amount.lineEdit().returnPressed.connect(self._split)
        self.cancel.clicked.connect(self.hide)
        actions.changed.connect(self._hide_if_gone)

    def open_for(self, stack: Entity) -> None:
        self._stack = stack.guid
        self.name.setText(stack.display_name)
        self.amount.setRange(1, stack.stack_size - 1)
        self.amount.setValue(stack.stack_size // 2)
        self.show()
        self.amount.setFocus()
        self.amount.selectAll()

    def _hide_if_gone(self) -> None:
        if not self._actions.inventory.find(self._stack):
            self.hide()

    def _split(self) -> None:
        if self.isVisible():
            self._actions.send(Split(guid=self._stack, amount=self.amount.value()))
            self.hide()
