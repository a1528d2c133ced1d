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
from ui.docks.items.grid import Cell, Grid, cell_of
from ui.docks.items.parts import heading, row_of
from ui.theme import Tone, plain_label
from ui.widgets import hbox, panel, vbox

_WEAPON = Slot.MELEE_WEAPON | Slot.MISSILE_WEAPON | Slot.HELD | Slot.TWO_HANDED
_BODY = (
    *(("Main hand", _WEAPON), ("Off hand", Slot.SHIELD), ("Ammo", Slot.AMMUNITION), ("Head", Slot.HEAD)),
    *(("Shirt", Slot.CHEST_WEAR), ("Pants", Slot.UPPER_LEG_WEAR), ("Hands", Slot.HANDS), ("Feet", Slot.FEET)),
    *(("Chest", Slot.CHEST_ARMOR), ("Waist", Slot.ABDOMEN_ARMOR), ("Upper arm", Slot.UPPER_ARM_ARMOR)),
    *(("Lower arm", Slot.LOWER_ARM_ARMOR), ("Upper leg", Slot.UPPER_LEG_ARMOR), ("Lower leg", Slot.LOWER_LEG_ARMOR)),
    *(("Cloak", Slot.CLOAK), ("Neck", Slot.NECK), ("Left wrist", Slot.LEFT_WRIST), ("Right wrist", Slot.RIGHT_WRIST)),
    *(("Left ring", Slot.LEFT_FINGER), ("Right ring", Slot.RIGHT_FINGER), ("Trinket", Slot.TRINKET)),
)
"""The equipment grid's fixed cells. Anything else that is worn, such as a sigil, is shown after them."""


class InventoryDock(QDockWidget):
    def __init__(self, bus: UiBus, hands: ItemActions) -> None:
        super().__init__("Inventory")
        self._hands = hands
        self._showing: int | None = None
        self._load: float | None = None
        self.equipment = hands.grid(scrolls=False)
        self.packs = Grid(hands.icons, scrolls=False)
        self.items = hands.grid()
        self.pack_name, self.pack_room = heading(), plain_label(tone=Tone.MUTED)
        self.coins, self.burden = plain_label(tone=Tone.ACCENT), plain_label(tone=Tone.MUTED)
        self.splitter = Splitter(hands)

        title, totals = row_of(self.pack_name, self.pack_room), row_of(self.coins, self.burden)
        column = vbox(self.equipment, self.packs, title, (self.items, 1), self.splitter, totals, spacing=4)
        column.setContentsMargins(6, 6, 6, 4)
        column.insertSpacing(1, 6)
        self.setWidget(panel(column))

        self.equipment.dropped.connect(self._wear)
        self.packs.chosen.connect(self._turn_to)
        self.packs.dropped.connect(self._stow)
        self.packs.menu_wanted.connect(lambda guid, where: hands.offer_menu(self.packs, guid, where))
        self.items.dropped.connect(self._place)
        hands.changed.connect(self._refresh)
        bus.on(AbilitiesChanged, lambda news: self._show_load(news.abilities.load))
        bus.on(WorldReset, lambda _: self._show_load(None))
        self._refresh()

    @property
    def _pack(self) -> Pack | None:
        belongings = self._hands.belongings
        return belongings.pack(self._showing) or next(iter(belongings.packs), None)

    def _show_load(self, load: float | None) -> None:
        self._load = load
        self._refresh()

    def _refresh(self) -> None:
        belongings, pack = self._hands.belongings, self._pack
        self.equipment.show_cells(_body_cells(belongings.equipment))
        self.packs.show_cells(self._pack_cells())
        self.packs.mark(pack.guid if pack else None)
        items = [self._cell(item) for item in pack.items] if pack else []
        self.items.show_cells(items + [Cell()] * ((pack.capacity if pack else 0) - len(items)))
        self.pack_name.setText(pack.name if pack else "Not in the world")
        self.pack_room.setText(f"{len(pack.items)} / {pack.capacity}" if pack else "")
        load = "" if self._load is None else f" ({self._load:.0%})"
        self.coins.setText(f"{belongings.coins:,} pyreals" if pack else "")
        self.burden.setText(f"Burden {belongings.burden:,}{load}" if pack else "")

    def _cell(self, item: Entity) -> Cell:
        vendor = self._hands.vendor
        offer = vendor and vendor.offer(item)
        return cell_of(item, f"{vendor.name} pays {offer:,}" if vendor and offer else "")

    def _pack_cells(self) -> list[Cell]:
        belongings = self._hands.belongings
        if not belongings.packs:
            return []
        main = belongings.packs[0]
        picture = GameDescription(name=main.name, class_id=0, item_type=ItemType.CONTAINER)
        cells = [Cell(main.guid, picture, tip=main.name), *map(cell_of, main.packs)]
        for at, cell in enumerate(cells):
            if pack := belongings.pack(cell.guid):
                tip = f"{pack.name}\n{len(pack.items)} of {pack.capacity} slots used"
                cells[at] = cell._replace(tip=tip, fullness=len(pack.items) / pack.capacity)
        return cells + [Cell(tip="A slot for a pack")] * min(1, main.pack_capacity - len(main.packs))

    def _turn_to(self, row: int) -> None:
        if pack := self._hands.belongings.pack(self.packs.guid_at(row)):
            self._showing = pack.guid
            self._refresh()

    def _wear(self, guid: int, row: int) -> None:
        """Equips a dropped item, in the slot that it was dropped on if it fits there."""
        item = self._hands.world.entities.get(guid)
        fits = (item and item.game.valid_locations) or 0
        fits |= Slot.SHIELD if fits == Slot.MELEE_WEAPON else 0
        slots = _BODY[row][1] & fits if 0 <= row < len(_BODY) else 0
        self._hands.send(Equip(guid=guid, slots=slots or None))

    def _stow(self, guid: int, row: int) -> None:
        belongings, item = self._hands.belongings, self._hands.world.entities.get(guid)
        if item and belongings.packs and takes_pack_slot(item):
            position = row - 1 if row >= 0 else len(belongings.packs[0].packs)
            self._hands.send(Put(guid=guid, container=belongings.packs[0].guid, position=position))
        elif pack := belongings.pack(self.packs.guid_at(row)):
            self._hands.send(Put(guid=guid, container=pack.guid))

    def _place(self, guid: int, row: int) -> None:
        if pack := self._pack:
            self._hands.drop_in(pack, guid, row if row < len(pack.items) else -1)


def _body_cells(equipment: tuple[Entity, ...]) -> list[Cell]:
    cells = []
    for name, slots in _BODY:
        worn = next((item for item in equipment if (item.wielded_location or 0) & slots), None)
        cells.append(cell_of(worn) if worn else Cell(label=name, tip=name))
    shown = {cell.guid for cell in cells}
    return cells + [cell_of(item) for item in equipment if item.guid not in shown]


class Splitter(QWidget):
    """An inline form that asks how many to split from a stack, without blocking the game."""

    def __init__(self, hands: ItemActions) -> None:
        super().__init__()
        self._hands = hands
        self._stack = 0
        self.name = heading()
        self.amount = QSpinBox()
        self.split, self.cancel = QPushButton("Split"), QPushButton("Cancel")
        self.setLayout(hbox((self.name, 1), self.amount, self.split, self.cancel, margins=0))
        self.hide()
        self.split.clicked.connect(self._split)
        self.amount.lineEdit().returnPressed.connect(self._split)
        self.cancel.clicked.connect(self.hide)
        hands.changed.connect(self._give_up_if_gone)

    def ask_about(self, stack: Entity) -> None:
        self._stack = stack.guid
        self.name.setText(stack.name)
        self.amount.setRange(1, stack.stack_size - 1)
        self.amount.setValue(stack.stack_size // 2)
        self.show()
        self.amount.setFocus()
        self.amount.selectAll()

    def _give_up_if_gone(self) -> None:
        if not self._hands.belongings.find(self._stack):
            self.hide()

    def _split(self) -> None:
        if self.isVisible():
            self._hands.send(Split(guid=self._stack, amount=self.amount.value()))
            self.hide()
