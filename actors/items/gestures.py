"""Turns a key, a double click or a drag onto the landscape into the request that suits its target."""

from actors.items.moving import put
from actors.items.request_task import Guids, RequestTask, Steps, not_sent, run_request
from actors.items.using import use
from actors.messages.entity import Entity
from actors.messages.interaction import Request, Verb
from actors.messages.items import Drop, DropOn, Give, ItemIntent, Put, UseOn, is_container, usual_action
from protocol.enums import DescriptionFlag


@run_request.register
def _act(request: Request, task: RequestTask) -> Steps[Guids]:
    if request.guid is None:
        raise not_sent("Nothing selected")
    thing = task.entity(request.guid)
    is_ours = task.world.inventory.find(thing.guid) is not None
    if request.verb is Verb.INTERACT and (is_ours or thing.container):
        return (yield from run_request(usual_action(thing, is_ours=is_ours), task))
    if request.verb is Verb.PICK_UP or (request.verb is Verb.INTERACT and thing.loose):
        yield from put(task, thing)
    else:
        yield from use(task, thing)
    return ()


@run_request.register
def _drop_on(request: DropOn, task: RequestTask) -> Steps[Guids]:
    intent = _intent_of_drop(task.own(request.guid), task.world.entities.get(request.target or 0))
    return (yield from run_request(intent, task))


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
