"""Salvaging. Everything here that has a material is iron."""

from app.sandbox.features.handlers import in_world
from app.sandbox.features.items.inventory import consume, receive
from app.sandbox.model import errors
from app.sandbox.model.catalog import SALVAGE, UST
from app.sandbox.model.item import Item
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.messages.chat import WeenieError
from protocol.messages.vendors import Salvage, SalvageItems, SalvageOperationsResult

_SALVAGING_SKILL = 40


@in_world(SalvageItems)
def _salvage(world: World, player: Player, request: SalvageItems) -> None:
    tool, units = player.pack.find(request.tool), 0
    if tool is None or tool.template is not UST:
        player.send(WeenieError(error=errors.NO_SALVAGE_TOOL))
        return
    for item in map(player.pack.find, request.items):  # As on ACE, what does not suit is passed over in silence.
        if item and item.template.material and not item.slot and not (player.offer and item.guid in player.offer.items):
            units += item.uses or 1
            consume(player, item)
    if units:
        bag = Item(next(world.dynamic_guids), SALVAGE)
        bag.uses = min(units, SALVAGE.uses)
        receive(player, bag)
        result = Salvage(material=SALVAGE.material, workmanship=1.0, units=units)
        player.send(SalvageOperationsResult(skill=_SALVAGING_SKILL, results=(result,)))
