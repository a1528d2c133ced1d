"""Using, opening and closing. ACE ends each with the same UseDone, whatever happened, so each looks for an effect."""

from collections.abc import Callable
from typing import get_args

from actors.items.request_task import EFFECT_TIMEOUT, Guids, RequestError, RequestTask, Steps, not_sent, run_request
from actors.messages.entity import Entity, Kind
from actors.messages.interaction import Request, ServerActionEnded
from actors.messages.items import Close, LeaveVendor, Open, Use, UseOn, VendorChanged, is_container, is_vendor
from actors.messages.requests import Outcome
from actors.messages.session import Phase, PhaseChanged, Send
from actors.messages.world import EntityChanged
from protocol.enums import ChatType
from protocol.messages.character import ConfirmationRequest
from protocol.messages.chat import SystemChat
from protocol.messages.items import (
    CloseGroundContainer,
    InventoryRemoveObject,
    NoLongerViewingContents,
    UseItem,
    UseWithTarget,
    ViewContents,
)
from protocol.messages.movement import Interpreted, UpdateMotion
from protocol.messages.objects import DeleteObject, Script, Sound, UpdateObject
from protocol.messages.properties import PublicUpdatePropertyBool, PublicUpdatePropertyInt, SetStackSize

MAX_DOOR_SWING = 2.0
"""Seconds that a door is given to finish opening. ACE ignores a Use until it has, and does not say when that is."""

_LOCKED_SOUND = 0x94
_Update = SetStackSize | PublicUpdatePropertyBool | PublicUpdatePropertyInt | UpdateObject
_Change = _Update | Sound | Script | InventoryRemoveObject | DeleteObject
UseEffect = _Change | ConfirmationRequest | ViewContents | CloseGroundContainer
"""The messages that may show that a Use was carried out."""


@run_request.register
def _use(request: Use, task: RequestTask) -> Steps[Guids]:
    yield from use(task, task.entity(request.guid))
    return ()


def use(task: RequestTask, thing: Entity) -> Steps[None]:
    if thing.carried:
        yield from _use_carried(task, thing)
    elif thing.kind is Kind.DOOR:
        yield from _toggle_door(task, thing)
    elif is_container(thing):
        yield from _use_container(task, thing)
    elif is_vendor(thing):
        yield from _use_for(task, thing, lambda: _has_shown_stock(task, thing))
    elif thing.kind is Kind.PORTAL:
        yield from _use_for(task, thing, lambda: _has_teleported(task))
    else:
        yield from _use_other(task, thing)
    while task.world.phase is Phase.PORTAL_SPACE:  # Session has a timeout for this.
        yield None


def _use_for(task: RequestTask, thing: Entity, effect: Callable[[], object]) -> Steps[None]:
    ended = yield from task.send_action(UseItem(guid=thing.guid), thing.guid)
    yield from _check_outcome(task, thing, ended, effect)


def _check_outcome(
    task: RequestTask, thing: Entity, ended: ServerActionEnded, effect: Callable[[], object]
) -> Steps[None]:
    """Waits for a Use's effect, and raises `RequestError` if it does not come.

    The effect can follow the reply: a vendor first turns to us, and ACE sends sounds at the end of a tick.
    """

    def is_locked() -> bool:
        return any((sound.guid, sound.sound) == (thing.guid, _LOCKED_SOUND) for sound in task.received(Sound))

    def is_gone() -> bool:
        return thing.guid not in task.world.entities

    def is_refused() -> bool:
        # The "is locked" text comes before the lock's sound.
        return any("is locked" not in each for each in task.refusals())

    if ended.outcome is Outcome.ANSWERED:
        until = task.world.now + EFFECT_TIMEOUT
        yield from task.wait(lambda: effect() or is_locked() or is_refused() or is_gone(), until)
    if ended.outcome is not Outcome.REFUSED and effect():
        return
    if is_locked():
        raise RequestError(Outcome.LOCKED, next(iter(task.refusals()), f"The {thing.name} is locked."))
    if ended.outcome is not Outcome.ANSWERED:
        raise task.failure(ended)
    if refusals := task.refusals():
        raise RequestError(Outcome.REFUSED, refusals[-1])
    if is_gone():
        raise RequestError(Outcome.GONE, "It went away.")
    is_from_window = isinstance(task.request, Request)
    raise RequestError(Outcome.TIMED_OUT, "The server answered, but nothing happened.", quiet=is_from_window)


def _use_carried(task: RequestTask, item: Entity) -> Steps[None]:
    """Uses a carried item. No walk can be cancelled, so it worked if we have the item and nothing was refused."""
    is_ours = task.world.inventory.find(item.guid) is not None
    ended = yield from task.send_action(UseItem(guid=item.guid))
    if ended.outcome is not Outcome.ANSWERED:
        raise task.failure(ended)
    if not is_ours:
        raise RequestError(Outcome.REFUSED, f"You do not have the {item.name}.")
    if ended.reason and not _has_changed(task, item.guid):
        raise RequestError(Outcome.REFUSED, ended.reason)


def _use_other(task: RequestTask, thing: Entity) -> Steps[None]:
    """Uses something with no visible effect, such as an NPC. ACE turns or walks us to it only if it will use it."""
    ended = yield from task.send_action(UseItem(guid=thing.guid), thing.guid)

    def was_used() -> bool:
        was_found = any(getattr(each.movement, "target", None) == thing.guid for each in _own_motions(task))
        return ended.outcome is Outcome.ANSWERED and was_found and not task.refusals()

    yield from _check_outcome(task, thing, ended, was_used)


def _use_container(task: RequestTask, chest: Entity) -> Steps[None]:
    def has_opened() -> bool:
        return any(view.container == chest.guid for view in task.received(ViewContents))

    def has_closed() -> bool:
        return any(closed.container == chest.guid for closed in task.received(CloseGroundContainer))

    yield from _use_for(task, chest, lambda: has_opened() or has_closed())
    yield from task.expect(lambda: _is_showing(task, chest) == has_opened(), "Its contents did not arrive.")


def _toggle_door(task: RequestTask, door: Entity) -> Steps[None]:
    def now() -> Entity:
        return task.entity(door.guid)

    began = task.world.swung_at.get(door.guid)
    if began is not None and not isinstance(task.request, Request):
        # A door that is closing turns solid as it stops, unless someone stands in it.
        yield from task.wait(lambda: not now().is_open and not now().ethereal, began + MAX_DOOR_SWING)
    ended = yield from task.send_action(UseItem(guid=door.guid), door.guid)

    def has_moved() -> bool:
        """Returns whether our Use moved the door. After an interrupted walk, any movement was someone else's."""
        was_open = (task.entities_before.get(door.guid) or door).is_open
        states = (each.entity.is_open for each in task.received(EntityChanged) if each.entity.guid == door.guid)
        return ended.outcome is Outcome.ANSWERED and (not was_open) in states

    yield from _check_outcome(task, door, ended, has_moved)
    if _is_open(task, door):
        yield from task.expect(lambda: now().ethereal, "It moved, but is still solid.")


@run_request.register
def _use_on(request: UseOn, task: RequestTask) -> Steps[Guids]:
    tool, target = task.own(request.guid), task.entity(request.target)
    is_near = target.carried or target.guid == task.world.player
    ended = yield from task.send_action(
        UseWithTarget(guid=tool.guid, target=target.guid), None if is_near else target.guid
    )

    def has_worked() -> bool:
        gestured = any(isinstance(each.movement, Interpreted) for each in _own_motions(task))
        changed = _has_changed(task, tool.guid) or (not target.is_creature and _has_changed(task, target.guid))
        is_clean = ended.outcome is Outcome.ANSWERED and not ended.reason
        return is_clean and (changed or gestured or bool(task.received(ConfirmationRequest)))

    no_recipe = [line.text for line in task.received(SystemChat) if line.chat_type == ChatType.CRAFT]
    if ended.outcome is Outcome.ANSWERED and no_recipe and not has_worked():
        raise RequestError(Outcome.REFUSED, no_recipe[0])
    yield from _check_outcome(task, target, ended, has_worked)
    return ()


@run_request.register
def _open(request: Open, task: RequestTask) -> Steps[Guids]:
    yield from open_up(task, task.entity(request.guid))
    return ()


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


@run_request.register
def _close(request: Close, task: RequestTask) -> Steps[Guids]:
    thing = task.entity(request.guid)
    if thing.kind is Kind.DOOR:
        yield from _set_door(task, thing, opened=False)
        yield from task.expect(lambda: not task.entity(thing.guid).ethereal, "Someone is standing in the doorway.")
    elif not (is_container(thing) or is_vendor(thing)):
        raise not_sent(f"{thing.name} is not a door, a container or a vendor.")
    elif _is_showing(task, thing):
        leave = LeaveVendor() if is_vendor(thing) else Send(message=NoLongerViewingContents(container=thing.guid))
        task.world.emit(leave)
        yield from task.expect(lambda: not _is_showing(task, thing), "The server did not close it.")
    return ()


def _set_door(task: RequestTask, door: Entity, *, opened: bool) -> Steps[None]:
    if (_is_open(task, door) and door.ethereal) == opened:
        return
    yield from _toggle_door(task, door)
    if _is_open(task, door) != opened:  # Someone moved it while we were on our way, and we have moved it back.
        yield from _toggle_door(task, door)
    if _is_open(task, door) != opened:
        raise RequestError(Outcome.REFUSED, "Someone else keeps moving it.")


def _is_open(task: RequestTask, door: Entity) -> bool:
    latest = task.world.entities.get(door.guid)
    return latest is not None and latest.is_open


def _is_showing(task: RequestTask, thing: Entity) -> bool:
    return any(each and each.guid == thing.guid for each in (task.world.container, task.world.vendor))


def _has_shown_stock(task: RequestTask, vendor: Entity) -> bool:
    return any(each.vendor and each.vendor.guid == vendor.guid for each in task.received(VendorChanged))


def _has_changed(task: RequestTask, guid: int) -> bool:
    return any(each.guid == guid for kind in get_args(_Change) for each in task.received(kind))


def _has_teleported(task: RequestTask) -> bool:
    return any(changed.phase is Phase.PORTAL_SPACE for changed in task.received(PhaseChanged))


def _own_motions(task: RequestTask) -> list[UpdateMotion]:
    return [each for each in task.received(UpdateMotion) if each.guid == task.world.player and not each.autonomous]
