"""What a key, a double click or a drag onto the landscape means for the thing that it lands on."""

from actors.items.moving import put
from actors.items.request_task import Guids, RequestTask, Steps, carry_out, not_sent
from actors.items.using import use
from actors.messages.entity import Entity
from actors.messages.interaction import Request, Verb
from actors.messages.items import Drop, DropOn, Give, ItemIntent, Put, UseOn, is_container, usual_action
from protocol.enums import DescriptionFlag


@carry_out.register
def _act(request: Request, errand: RequestTask) -> Steps[Guids]:
    if request.guid is None:
        raise not_sent("Nothing selected")
    thing = errand.entity(request.guid)
    is_ours = errand.world.belongings.find(thing.guid) is not None
    if request.verb is Verb.INTERACT and (is_ours or thing.container):
        return (yield from carry_out(usual_action(thing, is_ours=is_ours), errand))
    if request.verb is Verb.PICK_UP or (request.verb is Verb.INTERACT and thing.loose):
        yield from put(errand, thing)
    else:
        yield from use(errand, thing)
    return ()


@carry_out.register
def _toss(toss: DropOn, errand: RequestTask) -> Steps[Guids]:
    meant = _meaning(errand.own(toss.guid), errand.world.entities.get(toss.target or 0))
    return (yield from carry_out(meant, errand))


def _meaning(item: Entity, target: Entity | None) -> ItemIntent:
    if target is None or target.loose:
        return Drop(guid=item.guid)
    if target.is_creature:
        return Give(guid=item.guid, target=target.guid)
    if (item.game.target_type or 0) & target.game.item_type:
        return UseOn(guid=item.guid, target=target.guid)
    if is_container(target) and not target.flags & DescriptionFlag.CORPSE:
        return Put(guid=item.guid, container=target.guid)
    return Drop(guid=item.guid)
