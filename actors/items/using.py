"""Using, opening and closing. ACE ends each with the same UseDone, whatever happened, so each looks for an effect."""

from collections.abc import Callable

from actors.items.answers import answering_text, direct_answers, items_given, reply_of, unnamed_effects
from actors.items.policy import IN_TURN
from actors.messages.entity import Entity, Kind
from actors.messages.interaction import Request
from actors.messages.items import (
    LOCKED_SOUND,
    NEEDS_TARGET,
    NOT_USABLE,
    Close,
    Open,
    Reply,
    Use,
    UseOn,
    is_container,
    is_vendor,
)
from actors.messages.requests import Outcome
from actors.messages.session import Phase
from actors.messages.vendors import LeaveVendor, VendorChanged
from actors.requests.action import ServerAction
from actors.requests.policy import Steps, request_steps
from actors.requests.task import EFFECT_TIMEOUT, RequestError, RequestTask, not_sent
from protocol.enums import ChatType
from protocol.errors import TELEPORTED
from protocol.messages.chat import SystemChat, WeenieError
from protocol.messages.items import CloseGroundContainer, NoLongerViewingContents, UseItem, UseWithTarget, ViewContents
from protocol.messages.movement import UpdateMotion
from protocol.messages.objects import Sound

MAX_SWING = 2.0
"""Seconds that a door is given to finish opening. ACE ignores a Use until it has, and does not say when that is."""
REPLY_GAP = 2.0
"""Seconds of silence after which an NPC is taken to have finished. It pauses between lines, and marks no end."""
MAX_REPLY = 30.0

_PORTAL_REACH = 4.0
"""Metres beyond its use radius within which a teleport is a portal's doing."""
_ACE_HAS_NO_USE = ".ActOnUse("
"""Part of ACE's message about a type of object that does nothing."""


@request_steps(IN_TURN)
def _use(request: Use, task: RequestTask) -> Steps[Reply]:
    thing = task.entity(request.guid)
    usable = thing.game.usable or 0
    if thing.kind is Kind.PLAYER:
        raise not_sent("A player cannot be used.")
    if usable & NOT_USABLE:
        raise not_sent(f"{thing.name} cannot be used.")
    if usable & NEEDS_TARGET:
        raise not_sent(f"{thing.name} has to be used on something.")
    yield from use(task, thing)
    # An item's description follows its place in the pack.
    yield from task.look_for(lambda: all(map(task.world.inventory.find, items_given(task, thing))))
    return reply_of(task, thing)


def use(task: RequestTask, thing: Entity) -> Steps[None]:
    if thing.carried:
        yield from _use_carried(task, thing)
    elif thing.kind is Kind.DOOR:
        yield from _swing(task, thing)
    elif is_container(thing):
        yield from _use_container(task, thing)
    elif is_vendor(thing):
        yield from _use_for(task, thing, lambda: _has_shown_stock(task, thing))
    elif thing.kind is Kind.PORTAL:
        yield from _use_portal(task, thing)
    else:
        yield from _use_other(task, thing)
    while task.world.phase is Phase.PORTAL_SPACE:  # Session limits the stay.
        yield None


def _use_for(task: RequestTask, thing: Entity, effect: Callable[[], object]) -> Steps[None]:
    action = yield from task.send_action(UseItem(guid=thing.guid), thing.guid)
    yield from _judge(task, thing, action, effect)


def _judge(task: RequestTask, thing: Entity, action: ServerAction, effect: Callable[[], object]) -> Steps[None]:
    """Raises unless the effect comes. It outweighs any notice, since a notice may be about something else."""

    def lock_notices() -> list[str]:
        return [each for each in task.refusals() if "is locked" in each]

    def is_locked() -> bool:
        """Everyone near hears a lock. A door also tells the one who tried it, and may yet open for another."""
        has_rattled = any((each.guid, each.sound) == (thing.guid, LOCKED_SOUND) for each in task.received(Sound))
        return has_rattled and (thing.kind is not Kind.DOOR or bool(lock_notices()))

    def is_gone() -> bool:
        return thing.guid not in task.world.entities

    def is_in_doubt() -> bool:
        """A door swings at once or not at all, so a later swing is not ours. A lock's notice precedes its sound."""
        is_prompt = thing.kind is Kind.DOOR and isinstance(action.message, UseItem) and not _is_click(task)
        return is_prompt or len(task.refusals()) > len(lock_notices()) or is_gone()

    if action.outcome is Outcome.ANSWERED:
        yield from task.look_for(lambda: effect() or is_locked(), give_up=is_in_doubt)
    if action.outcome is not Outcome.REFUSED and effect():
        return
    if action.outcome is not Outcome.ANSWERED:
        raise (yield from task.failure(action))
    if is_locked():
        raise RequestError(Outcome.LOCKED, next(iter(lock_notices()), f"The {thing.name} is locked."))
    if refusals := task.refusals():
        raise RequestError(Outcome.REFUSED, refusals[-1])
    if is_gone() and not thing.carried:
        raise RequestError(Outcome.GONE, "It went away.")
    raise RequestError(Outcome.TIMED_OUT, "The server ended the Use, but nothing answered.", quiet=_is_click(task))


def _use_carried(task: RequestTask, item: Entity) -> Steps[None]:
    is_ours = task.world.inventory.find(item.guid) is not None
    action = yield from task.send_action(UseItem(guid=item.guid))
    if action.outcome is Outcome.ANSWERED and not is_ours:
        raise RequestError(Outcome.REFUSED, f"You do not have the {item.name}.")

    def is_answered() -> bool:
        if action.outcome is not Outcome.ANSWERED or _has_no_use(task):
            return False
        lines = [line for line in answering_text(task, item) if action.has_gestured or item.name in line.text]
        return bool(direct_answers(task, item) or (not task.refusals() and (lines or unnamed_effects(task))))

    yield from _judge(task, item, action, is_answered)


def _use_other(task: RequestTask, thing: Entity) -> Steps[None]:
    """An NPC, a lever or a lifestone can answer with nearly anything."""
    action = yield from task.send_action(UseItem(guid=thing.guid), thing.guid)

    def is_answered() -> bool:
        if action.outcome is not Outcome.ANSWERED or _has_no_use(task):
            return False
        has_text = action.was_found and not task.stop and not task.refusals() and answering_text(task, thing)
        return bool(direct_answers(task, thing) or unnamed_effects(task) or has_text)

    if action.outcome is Outcome.ANSWERED and thing.is_creature:
        # It may pause before its first line, and a notice about something else must not end the wait.
        yield from task.wait(lambda: is_answered() or task.stop, action.ended_at + REPLY_GAP)
    yield from _judge(task, thing, action, is_answered)
    if thing.is_creature and not _is_click(task):
        yield from hear_out(task, thing, EFFECT_TIMEOUT)


def hear_out(task: RequestTask, npc: Entity, first_within: float = REPLY_GAP) -> Steps[None]:
    """Waits for the rest of an NPC's reply, until which it is busy. Turning to face us only begins one."""

    def count() -> int:
        spoken = [each for each in direct_answers(task, npc) if not isinstance(each, UpdateMotion)]
        return len([*spoken, *unnamed_effects(task), *answering_text(task, npc), *items_given(task, npc)])

    def has_more() -> bool:
        return count() != heard or task.must_stop

    latest = task.world.now + MAX_REPLY
    while not task.must_stop and task.world.now < latest:
        heard = count()
        if not (yield from task.wait(has_more, task.world.now + (REPLY_GAP if heard else first_within))):
            yield from task.catch_up()
            if not has_more():
                return


def _use_portal(task: RequestTask, portal: Entity) -> Steps[None]:
    action = yield from task.send_action(UseItem(guid=portal.guid), portal.guid)
    if action.outcome is not Outcome.ANSWERED and not _has_gone_through(task, portal):
        yield from task.catch_up()  # Walking into it works too, even after the server has given the Use up.
    yield from _judge(task, portal, action, lambda: _has_gone_through(task, portal))


def _use_container(task: RequestTask, chest: Entity) -> Steps[None]:
    was_showing = _is_showing(task, chest)

    def has_opened() -> bool:
        return any(view.container == chest.guid for view in task.recorded(ViewContents))

    def is_closing() -> bool:
        """ACE says that it is closed only when its lid has come down."""
        has_closed = any(closed.container == chest.guid for closed in task.recorded(CloseGroundContainer))
        return has_closed or (was_showing and _has_swung(task, chest))

    yield from _use_for(task, chest, lambda: has_opened() or is_closing())
    yield from task.expect(lambda: _is_showing(task, chest) == has_opened(), "Its contents did not arrive.")


def _swing(task: RequestTask, door: Entity) -> Steps[None]:
    def is_at_rest() -> bool:
        """A door that is closing turns solid as it stops, unless someone stands in it."""
        return not _is_open(task, door) and not task.entity(door.guid).ethereal

    began = task.world.swung_at.get(door.guid)
    if began is not None and not _is_click(task):
        yield from task.wait(lambda: is_at_rest() or task.must_stop, began + MAX_SWING)
    action = yield from task.send_action(UseItem(guid=door.guid), door.guid)

    def has_answered() -> bool:
        """If the server did not find the door, or our walk was cut short, a swing was not our doing."""
        return action.outcome is Outcome.ANSWERED and action.was_found and _has_swung(task, door)

    yield from _judge(task, door, action, has_answered)
    if _is_open(task, door):
        yield from task.expect(lambda: task.entity(door.guid).ethereal, "It moved, but is still solid.")


@request_steps(IN_TURN)
def _use_on(request: UseOn, task: RequestTask) -> Steps[None]:
    tool, target = task.own(request.guid), task.entity(request.target)
    is_near = target.carried or target.guid == task.world.player
    action = yield from task.send_action(
        UseWithTarget(guid=tool.guid, target=target.guid), None if is_near else target.guid
    )

    def was_tried() -> bool:
        has_changed = direct_answers(task, tool) or (not target.is_creature and direct_answers(task, target))
        has_begun = (action.has_gestured or unnamed_effects(task)) and not task.refusals() and not task.stop
        return action.outcome is Outcome.ANSWERED and bool(has_changed or has_begun)

    no_recipe = [line.text for line in task.received(SystemChat) if line.chat_type == ChatType.CRAFT]
    if action.outcome is Outcome.ANSWERED and no_recipe and not (yield from task.look_for(was_tried, lambda: True)):
        raise RequestError(Outcome.REFUSED, no_recipe[0])
    yield from _judge(task, target, action, was_tried)


@request_steps(IN_TURN)
def _open(request: Open, task: RequestTask) -> Steps[None]:
    yield from open_up(task, task.entity(request.guid))


def open_up(task: RequestTask, thing: Entity) -> Steps[None]:
    if thing.kind is Kind.DOOR:
        yield from _set_door(task, thing, opened=True)
    elif not (is_container(thing) or is_vendor(thing)):
        raise not_sent(f"{thing.name} is not a door, a container or a vendor.")
    elif thing.carried:
        task.own(thing.guid)
    elif not _is_showing(task, thing):
        yield from use(task, thing)
        if not _is_showing(task, thing):
            raise RequestError(Outcome.REFUSED, "It was closing.")


@request_steps(IN_TURN)
def _close(request: Close, task: RequestTask) -> Steps[None]:
    thing = task.entity(request.guid)
    if thing.kind is Kind.DOOR:
        yield from _set_door(task, thing, opened=False)
        yield from task.expect(lambda: not task.entity(thing.guid).ethereal, "Someone is standing in the doorway.")
    elif not (is_container(thing) or is_vendor(thing)):
        raise not_sent(f"{thing.name} is not a door, a container or a vendor.")
    elif _is_showing(task, thing):
        if is_vendor(thing):
            task.world.emit(LeaveVendor())
        else:
            task.send(NoLongerViewingContents(container=thing.guid))
        yield from task.expect(lambda: not _is_showing(task, thing), "The server did not close it.")


def _set_door(task: RequestTask, door: Entity, *, opened: bool) -> Steps[None]:
    if (door.is_open and door.ethereal) == opened:
        return
    yield from _swing(task, door)
    if _is_open(task, door) != opened:  # Someone moved it while we were on our way, and we have moved it back.
        yield from _swing(task, door)
    if _is_open(task, door) != opened:
        raise RequestError(Outcome.REFUSED, "Someone else keeps moving it.")


def _is_click(task: RequestTask) -> bool:
    return isinstance(task.request, Request)


def _is_open(task: RequestTask, door: Entity) -> bool:
    latest = task.world.entities.get(door.guid)
    return latest is not None and latest.is_open


def _has_swung(task: RequestTask, door: Entity) -> bool:
    action, swung_at = task.action, task.world.swung_at.get(door.guid, 0.0)
    return action is not None and swung_at > action.sent_at and swung_at >= action.acted_from


def _is_showing(task: RequestTask, thing: Entity) -> bool:
    return any(each and each.guid == thing.guid for each in (task.world.container, task.world.vendor))


def _has_shown_stock(task: RequestTask, vendor: Entity) -> bool:
    return any(each.vendor and each.vendor.guid == vendor.guid for each in task.recorded(VendorChanged))


def _has_gone_through(task: RequestTask, portal: Entity) -> bool:
    """Whether we were teleported by a portal, as ACE's notice shows, while we stood at this one."""
    reach = (portal.game.use_radius or 0.0) + _PORTAL_REACH
    distances = (frame.distance(task.world.player, portal.guid) if frame else None for frame in task.teleported_from)
    was_near = any(distance is None or distance <= reach for distance in distances)
    return was_near and any(each.error == TELEPORTED for each in task.recorded(WeenieError))


def _has_no_use(task: RequestTask) -> bool:
    return any(_ACE_HAS_NO_USE in line.text for line in task.received(SystemChat))
