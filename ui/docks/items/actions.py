"""Turns clicks, drops and context menu choices on items into requests, for all the item docks."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from pydantic import BaseModel
from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from actors.messages.appraisals import Examine
from actors.messages.entity import Entity
from actors.messages.interaction import Select, SelectionChanged
from actors.messages.items import (
    ContainerChanged,
    Drop,
    Equip,
    Give,
    Inventory,
    Merge,
    Pack,
    Put,
    Use,
    UseOn,
    UseTool,
    can_use_on,
    is_tool,
    is_usable,
    room_to_merge,
    takes_pack_slot,
    usual_action,
)
from actors.messages.session import WorldReset
from actors.messages.trade import OfferItem, TradeChanged, TradeState
from actors.messages.vendors import Sell, Vendor, VendorChanged
from protocol.enums import DescriptionFlag, EquipSlot
from ui.bus import UiBus
from ui.docks.items.grid import Grid
from ui.docks.items.icons import Icons
from ui.world_view import WorldView

G = TypeVar("G", bound=Grid)
_MenuEntry = tuple[str, BaseModel | Callable[[], object]]


class ItemActions(QObject):
    changed = Signal()
    split_requested = Signal(object)

    def __init__(self, window: QWidget, bus: UiBus, world: WorldView) -> None:
        super().__init__(window)
        self.send = bus.send
        self.world = world
        self.icons = Icons(bus)
        self.inventory = Inventory()
        self.container: Pack | None = None
        self.vendor: Vendor | None = None
        self.trade: TradeState | None = None
        self._bus = bus
        for kind in (Inventory, ContainerChanged, VendorChanged, TradeChanged, WorldReset):
            bus.on(kind, self._on_message)

    def connect_grid(self, grid: G) -> G:
        """Makes a click select an item, a double click do its default action, and a right click open its menu."""
        grid.cell_clicked.connect(lambda row: self._select(grid.guid_at(row)))
        grid.opened.connect(lambda row: self._do_default_action(grid.guid_at(row)))
        grid.menu_requested.connect(partial(self.show_menu, grid))
        self._bus.on(SelectionChanged, lambda message: grid.highlight(message.guid))
        return grid

    def drop_in(self, pack: Pack, guid: int, row: int) -> None:
        """Handles a drop in a pack: merges onto a matching stack, uses on a valid target, or else moves the item."""
        item = self.world.entities.get(guid)
        under = pack.contents[row] if 0 <= row < len(pack.contents) else None
        if item is None or (under and under.guid == guid):
            return
        if under and room_to_merge(item, under):
            self.send(Merge(guid=guid, target=under.guid))
        elif not self.use_on(guid, under.guid if under else None):
            self.send(Put(guid=guid, container=pack.guid, position=row if row >= 0 else len(pack.items)))

    def use_on(self, guid: int, target: int | None) -> bool:
        """Uses one of our tools on a target that it suits. Returns whether it did."""
        tool, under = self.world.entities.get(guid), self.world.entities.get(target or 0)
        if tool and under and tool.class_id != under.class_id and self._can_use_on(tool, under):
            self.send(UseOn(guid=guid, target=under.guid))
            return True
        return False

    def show_menu(self, parent: QWidget, guid: int, where: QPoint) -> None:
        if (item := self.world.entities.get(guid)) is None or guid == self.world.player:
            return
        menu = QMenu(parent)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        choices = self._own_item_entries(item) if self.inventory.find(guid) else [("Take", Put(guid=guid))]
        for title, effect in (*choices, ("Examine", Examine(guid=guid))):
            callback = partial(self.send, effect) if isinstance(effect, BaseModel) else effect
            menu.addAction(title.replace("&", "&&")).triggered.connect(lambda _=False, callback=callback: callback())
        menu.popup(where)

    def _own_item_entries(self, item: Entity) -> Iterator[_MenuEntry]:
        guid, selected = item.guid, self.world.selected
        if item.wielder:
            yield "Remove", Put(guid=guid)
        elif item.game.valid_locations:
            yield "Equip", Equip(guid=guid)
            if item.game.valid_locations == EquipSlot.MELEE_WEAPON:
                yield "Equip in the off hand", Equip(guid=guid, slots=EquipSlot.SHIELD)
        elif is_tool(item):
            yield "Use on\N{HORIZONTAL ELLIPSIS}", UseTool(guid=guid)
        elif is_usable(item) and not takes_pack_slot(item):
            yield "Use", Use(guid=guid)
        if (us := self.world.entities.get(self.world.player or 0)) and can_use_on(item, us):
            yield "Use on yourself", UseOn(guid=guid, target=us.guid)
        if selected and selected.guid not in (guid, self.world.player):
            if self._can_use_on(item, selected):
                yield f"Use on {selected.display_name}", UseOn(guid=guid, target=selected.guid)
            if selected.is_creature:
                yield f"Give to {selected.name}", Give(guid=guid, target=selected.guid)
        if self.trade:
            yield f"Offer to {self.trade.partner_name}", OfferItem(trade=self.trade.number, guid=guid)
        if self.vendor and (offer := self.vendor.offer(item)):
            yield f"Sell for {offer:,}", Sell(guids=(guid,))
        for pack in self._destinations():
            if pack.guid not in (guid, item.container) and pack.has_room_for(item):
                yield f"Put in {pack.name}", Put(guid=guid, container=pack.guid)
        if item.stack_size > 1:
            yield "Split\N{HORIZONTAL ELLIPSIS}", partial(self.split_requested.emit, item)
        yield "Drop", Drop(guid=guid)

    def _destinations(self) -> Iterator[Pack]:
        yield from self.inventory.packs
        chest = self.world.entities.get(self.container.guid) if self.container else None
        if self.container and chest and not chest.flags & DescriptionFlag.CORPSE:
            yield self.container

    def _can_use_on(self, tool: Entity, target: Entity) -> bool:
        return self.inventory.find(tool.guid) is not None and can_use_on(tool, target)

    def _select(self, guid: int | None) -> None:
        if guid is not None:  # A click on an empty cell must not clear the combat target.
            self.send(Select(guid=guid))

    def _do_default_action(self, guid: int | None) -> None:
        if item := self.world.entities.get(guid or 0):
            self.send(usual_action(item, is_ours=self.inventory.find(item.guid) is not None))

    def _on_message(self, message: object) -> None:
        match message:
            case Inventory():
                self.inventory = message
            case ContainerChanged():
                self.container = message.container
            case VendorChanged():
                self.vendor = message.vendor
            case TradeChanged():
                self.trade = message.trade
            case WorldReset():
                self.inventory, self.container, self.vendor, self.trade = Inventory(), None, None, None
        self.changed.emit()
