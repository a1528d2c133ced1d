"""The docks for playing together, and the Trade panel."""

from functools import partial

from ui.context import WindowContext
from ui.docks.items.actions import ItemActions
from ui.docks.items.inventory import InventoryDock
from ui.docks.social.fellowship import FellowshipDock
from ui.docks.social.lists import AllegianceDock, FriendsDock, TitlesDock
from ui.docks.social.options import OptionsDock
from ui.docks.social.salvage import SalvageDock
from ui.docks.social.trade import TradePanel
from ui.input.keymap import Action
from ui.layout import Slot


def install(context: WindowContext) -> None:
    bus, world = context.bus, context.world
    (actions,) = context.window.findChildren(ItemActions)
    trade = context.add_panel(TradePanel(bus, actions))
    trade.opened.connect(partial(context.reveal, context.dock(InventoryDock)))
    context.bind("Panels", Action("show_trade", "The open trade", (), lambda: trade.open() if actions.trade else None))
    context.add_dock(FellowshipDock(bus, world), Slot.LEFT, key="F4")
    context.add_dock(AllegianceDock(bus, world), Slot.LEFT, key="F3")
    for dock in (FriendsDock(bus, world), TitlesDock(bus, world), SalvageDock(bus, actions), OptionsDock(bus)):
        context.add_dock(dock, Slot.LEFT)
