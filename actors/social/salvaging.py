"""Salvaging: turning items into bags of their material."""

from actors.messages.requests import Outcome
from actors.messages.social import Salvage, why_not_salvage
from actors.requests.policy import ACTIONS, Policy, Steps, Stop, request_steps
from actors.requests.task import RequestError, RequestTask, not_sent
from protocol.enums import ItemType
from protocol.messages.items import InventoryPutObjInContainer, InventoryRemoveObject
from protocol.messages.vendors import SalvageItems

_UST = 20646
"""The class of the only tool with which ACE salvages."""


@request_steps(Policy(ACTIONS, stops_on=(Stop.DIED,), receives=(InventoryPutObjInContainer, InventoryRemoveObject)))
def _salvage(request: Salvage, task: RequestTask) -> Steps[tuple[int, ...]]:
    world = task.world
    items = [task.own(guid) for guid in dict.fromkeys(request.guids)]
    tool = next((each for each in world.inventory.inventory if each.class_id == _UST), None)
    if tool is None:
        raise not_sent("Salvaging needs an Ust in your packs.")
    for item in items:  # ACE would pass over it in silence, and destroy the rest.
        if reason := why_not_salvage(item):
            raise not_sent(reason)
        if world.trade and any(each.guid in (item.guid, item.container) for each in world.trade.mine):
            raise not_sent(f"The {item.name} is on offer in a trade.")
    if not items:
        return ()
    task.send(SalvageItems(tool=tool.guid, items=tuple(item.guid for item in items)))
    yield from task.catch_up()
    used = {each.guid for each in task.recorded(InventoryRemoveObject)}
    placed = [each.guid for each in task.recorded(InventoryPutObjInContainer) if world.inventory.pack(each.container)]
    yield from task.look_for(lambda: all(map(world.inventory.find, placed)))
    if kept := [item.name for item in items if item.guid not in used]:
        task.done += (f"The {item.name} was salvaged." for item in items if item.guid in used)
        raise RequestError(Outcome.REFUSED, " ".join((f"The server passed over: {', '.join(kept)}.", *task.refusals())))
    materials = {item.game.material for item in items}
    made = (each for each in map(world.inventory.find, placed) if each and each.game.material in materials)
    return tuple(each.guid for each in made if each.game.item_type & ItemType.TINKERING_MATERIAL)
