"""Turns a key, a double click or a drag onto the landscape into the request that suits its target."""

from actors.items.moving import put
from actors.items.policy import AT_ONCE, IN_TURN
from actors.items.using import use
from actors.messages.entity import Entity, Kind
from actors.messages.interaction import Request, Verb
from actors.messages.items import Drop, DropOn, Give, ItemIntent, Put, UseOn, is_container, usual_action
from actors.messages.requests import Outcome
from actors.messages.session import Phase
from actors.messages.trade import StartTrade
from actors.requests.policy import State, Steps, request_steps
from actors.requests.task import RequestError, RequestTask, not_sent
from protocol.enums import DescriptionFlag


@request_steps(AT_ONCE)
def _act(request: Request, task: RequestTask) -> Steps[None]:
    world = task.world
    if world.phase is not Phase.IN_WORLD:
        raise not_sent("Not in world")
    if request.guid is None:
        raise not_sent("Nothing selected")
    others = (each for each in world.tasks if each is not task and each.state is not State.QUEUED)
    if any(getattr(each.request, "guid", None) == request.guid and world.holds_queue(each) for each in others):
        # ACE would carry out both, and so shut a door again.
        raise RequestError(Outcome.NOT_SENT, "The last request for it is still waiting.", quiet=True)
    thing = task.entity(request.guid)
    is_ours = task.world.inventory.find(thing.guid) is not None
    if request.verb is Verb.INTERACT and (is_ours or thing.container):
        yield from task.run(usual_action(thing, is_ours=is_ours))
    elif request.verb is Verb.PICK_UP or (request.verb is Verb.INTERACT and thing.loose):
        yield from put(task, thing)
    elif thing.kind is Kind.PLAYER:
        yield from task.require(StartTrade(partner=thing.guid))
    else:
        yield from use(task, thing)


@request_steps(IN_TURN)
def _drop_on(request: DropOn, task: RequestTask) -> Steps[None]:
    intent = _intent_of_drop(task.own(request.guid), task.world.entities.get(request.target or 0))
    yield from task.run(intent)


def _intent_of_drop(item: Entity, target: Entity | None) -> ItemIntent:
    if target is None or target.loose:
        return Drop(guid=item.guid)
    if target.is_creature:
        return Give(guid=item.guid, target=target.guid)
    if (item.game.target_type or 0) & target.game.item_type:
        return UseOn(guid=item.guid, target=target.guid)
    if is_container(target) and not target.flags & DescriptionFlag.CORPSE:
        return Put(guid=item.guid, container=target.guid)
    return Drop(guid=item.guid)
