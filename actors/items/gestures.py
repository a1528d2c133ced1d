"""Turns a key, a double click or a drag onto the landscape into the request that suits its target."""

from actors.items.moving import put
from actors.items.policy import AT_ONCE, IN_TURN
from actors.items.using import use
from actors.messages.entity import Entity, Kind
from actors.messages.interaction import HoldTool, Request, Verb
from actors.messages.items import (
    NOT_USABLE,
    Drop,
    DropOn,
    Equip,
    Give,
    ItemIntent,
    Put,
    UseOn,
    UseTool,
    can_use_on,
    is_container,
    is_tool,
    usual_action,
)
from actors.messages.reading import Read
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
    elif thing.kind is Kind.SIGN and (thing.game.usable or 0) & NOT_USABLE:
        yield from task.require(Read(guid=thing.guid))
    elif thing.kind is Kind.PLAYER:
        yield from task.require(StartTrade(partner=thing.guid))
    else:
        yield from use(task, thing)


@request_steps(AT_ONCE)
def _use_tool(request: UseTool, task: RequestTask) -> Steps[None]:
    task.world.emit(HoldTool(guid=task.own(request.guid).guid))
    yield from ()


@request_steps(IN_TURN)
def _drop_on(request: DropOn, task: RequestTask) -> Steps[None]:
    if request.target == task.world.player and not task.world.inventory.find(request.guid):
        yield from task.run(Put(guid=request.guid))
    else:
        target = None if request.target is None else task.entity(request.target)
        yield from task.run(_intent_of_drop(task.own(request.guid), target, task.world.player))


def _intent_of_drop(item: Entity, target: Entity | None, player: int | None) -> ItemIntent:
    """Only a drag onto the ground drops an item, and not a tool, which more likely just missed its target."""
    if target and can_use_on(item, target):
        return UseOn(guid=item.guid, target=target.guid)
    if target is None or target.loose:
        if is_tool(item):
            raise not_sent(f"Drag the {item.name} onto its target. To drop it, right-click it and choose Drop.")
        return Drop(guid=item.guid)
    if target.guid == player:
        if not item.game.valid_locations:
            raise not_sent(f"The {item.name} cannot be worn or used on yourself.")
        return Equip(guid=item.guid)
    if target.is_creature:
        return Give(guid=item.guid, target=target.guid)
    if is_container(target) and not target.flags & DescriptionFlag.CORPSE:
        return Put(guid=item.guid, container=target.guid)
    raise not_sent(f"The {item.name} cannot be used on the {target.name}.")
