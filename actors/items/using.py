"""Using, opening and closing. ACE ends each with the same UseDone, whatever happened, so each looks for an effect."""

from collections.abc import Callable
from typing import get_args

from actors.items.request_task import EFFECT_TIMEOUT, Guids, RequestError, RequestTask, Steps, carry_out, not_sent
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

LONGEST_SWING = 2.0
"""Seconds that a door is given to finish opening. ACE ignores a Use until it has, and does not say when that is."""

_LOCKED_SOUND = 0x94
_Update = SetStackSize | PublicUpdatePropertyBool | PublicUpdatePropertyInt | UpdateObject
_Change = _Update | Sound | Script | InventoryRemoveObject | DeleteObject
Sign = _Change | ConfirmationRequest | ViewContents | CloseGroundContainer
"""What may show that a Use was carried out."""


@carry_out.register
def _use(request: Use, errand: RequestTask) -> Steps[Guids]:
    yield from use(errand, errand.entity(request.guid))
    return ()


def use(errand: RequestTask, thing: Entity) -> Steps[None]:
    if thing.carried:
        yield from _use_carried(errand, thing)
    elif thing.kind is Kind.DOOR:
        yield from _swing(errand, thing)
    elif is_container(thing):
        yield from _use_container(errand, thing)
    elif is_vendor(thing):
        yield from _use_for(errand, thing, lambda: _has_shown_stock(errand, thing))
    elif thing.kind is Kind.PORTAL:
        yield from _use_for(errand, thing, lambda: _has_teleported(errand))
    else:
        yield from _use_other(errand, thing)
    while errand.world.phase is Phase.PORTAL_SPACE:  # Session limits the stay.
        yield None


def _use_for(errand: RequestTask, thing: Entity, effect: Callable[[], object]) -> Steps[None]:
    ended = yield from errand.ask(UseItem(guid=thing.guid), thing.guid)
    yield from _judge(errand, thing, ended, effect)


def _judge(errand: RequestTask, thing: Entity, ended: ServerActionEnded, effect: Callable[[], object]) -> Steps[None]:
    """The effect can follow the reply: a vendor first turns to us, and ACE sends sounds after the rest of a tick."""

    def is_locked() -> bool:
        return any((sound.guid, sound.sound) == (thing.guid, _LOCKED_SOUND) for sound in errand.heard(Sound))

    def is_gone() -> bool:
        return thing.guid not in errand.world.entities

    def is_refused() -> bool:
        # A lock's words come before its sound.
        return any("is locked" not in each for each in errand.complaints())

    if ended.outcome is Outcome.ANSWERED:
        until = errand.world.now + EFFECT_TIMEOUT
        yield from errand.wait(lambda: effect() or is_locked() or is_refused() or is_gone(), until)
    if ended.outcome is not Outcome.REFUSED and effect():
        return
    if is_locked():
        raise RequestError(Outcome.LOCKED, next(iter(errand.complaints()), f"The {thing.name} is locked."))
    if ended.outcome is not Outcome.ANSWERED:
        raise errand.failure(ended)
    if complaints := errand.complaints():
        raise RequestError(Outcome.REFUSED, complaints[-1])
    if is_gone():
        raise RequestError(Outcome.GONE, "It went away.")
    is_old_news = isinstance(errand.request, Request)
    raise RequestError(Outcome.TIMED_OUT, "The server answered, but nothing happened.", quiet=is_old_news)


def _use_carried(errand: RequestTask, item: Entity) -> Steps[None]:
    """There is no walk to cancel, so if the server has the item and makes no complaint, it has used it."""
    is_ours = errand.world.belongings.find(item.guid) is not None
    ended = yield from errand.ask(UseItem(guid=item.guid))
    if ended.outcome is not Outcome.ANSWERED:
        raise errand.failure(ended)
    if not is_ours:
        raise RequestError(Outcome.REFUSED, f"You do not have the {item.name}.")
    if ended.reason and not _has_changed(errand, item.guid):
        raise RequestError(Outcome.REFUSED, ended.reason)


def _use_other(errand: RequestTask, thing: Entity) -> Steps[None]:
    """An NPC or a lever may show nothing. But ACE turns or walks us to whatever it has found, and then uses it."""
    ended = yield from errand.ask(UseItem(guid=thing.guid), thing.guid)

    def was_used() -> bool:
        was_found = any(getattr(each.movement, "target", None) == thing.guid for each in _own_motions(errand))
        return ended.outcome is Outcome.ANSWERED and was_found and not errand.complaints()

    yield from _judge(errand, thing, ended, was_used)


def _use_container(errand: RequestTask, chest: Entity) -> Steps[None]:
    def has_opened() -> bool:
        return any(view.container == chest.guid for view in errand.heard(ViewContents))

    def has_closed() -> bool:
        return any(closed.container == chest.guid for closed in errand.heard(CloseGroundContainer))

    yield from _use_for(errand, chest, lambda: has_opened() or has_closed())
    yield from errand.expect(lambda: _is_showing(errand, chest) == has_opened(), "Its contents did not arrive.")


def _swing(errand: RequestTask, door: Entity) -> Steps[None]:
    def now() -> Entity:
        return errand.entity(door.guid)

    began = errand.world.swung_at.get(door.guid)
    if began is not None and not isinstance(errand.request, Request):
        # A door that is closing turns solid as it stops, unless someone stands in it.
        yield from errand.wait(lambda: not now().is_open and not now().ethereal, began + LONGEST_SWING)
    ended = yield from errand.ask(UseItem(guid=door.guid), door.guid)

    def has_moved() -> bool:
        """After a walk that was cut short, it was not our doing."""
        was_open = (errand.entities_before.get(door.guid) or door).is_open
        states = (each.entity.is_open for each in errand.heard(EntityChanged) if each.entity.guid == door.guid)
        return ended.outcome is Outcome.ANSWERED and (not was_open) in states

    yield from _judge(errand, door, ended, has_moved)
    if _is_open(errand, door):
        yield from errand.expect(lambda: now().ethereal, "It moved, but is still solid.")


@carry_out.register
def _use_on(request: UseOn, errand: RequestTask) -> Steps[Guids]:
    tool, target = errand.own(request.guid), errand.entity(request.target)
    is_near = target.carried or target.guid == errand.world.player
    ended = yield from errand.ask(UseWithTarget(guid=tool.guid, target=target.guid), None if is_near else target.guid)

    def has_worked() -> bool:
        gestured = any(isinstance(each.movement, Interpreted) for each in _own_motions(errand))
        changed = _has_changed(errand, tool.guid) or (not target.is_creature and _has_changed(errand, target.guid))
        is_clean = ended.outcome is Outcome.ANSWERED and not ended.reason
        return is_clean and (changed or gestured or bool(errand.heard(ConfirmationRequest)))

    no_recipe = [line.text for line in errand.heard(SystemChat) if line.chat_type == ChatType.CRAFT]
    if ended.outcome is Outcome.ANSWERED and no_recipe and not has_worked():
        raise RequestError(Outcome.REFUSED, no_recipe[0])
    yield from _judge(errand, target, ended, has_worked)
    return ()


@carry_out.register
def _open(request: Open, errand: RequestTask) -> Steps[Guids]:
    yield from open_up(errand, errand.entity(request.guid))
    return ()


def open_up(errand: RequestTask, thing: Entity) -> Steps[None]:
    if thing.kind is Kind.DOOR:
        yield from _set_door(errand, thing, opened=True)
    elif not (is_container(thing) or is_vendor(thing)):
        raise not_sent(f"{thing.name} is not a door, a container or a vendor.")
    elif thing.carried:
        errand.own(thing.guid)
    elif not _is_showing(errand, thing):
        yield from use(errand, thing)
        if not _is_showing(errand, thing):
            raise RequestError(Outcome.REFUSED, "It was closing.")


@carry_out.register
def _close(request: Close, errand: RequestTask) -> Steps[Guids]:
    thing = errand.entity(request.guid)
    if thing.kind is Kind.DOOR:
        yield from _set_door(errand, thing, opened=False)
        yield from errand.expect(lambda: not errand.entity(thing.guid).ethereal, "Someone is standing in the doorway.")
    elif not (is_container(thing) or is_vendor(thing)):
        raise not_sent(f"{thing.name} is not a door, a container or a vendor.")
    elif _is_showing(errand, thing):
        leave = LeaveVendor() if is_vendor(thing) else Send(message=NoLongerViewingContents(container=thing.guid))
        errand.world.emit(leave)
        yield from errand.expect(lambda: not _is_showing(errand, thing), "The server did not close it.")
    return ()


def _set_door(errand: RequestTask, door: Entity, *, opened: bool) -> Steps[None]:
    if (_is_open(errand, door) and door.ethereal) == opened:
        return
    yield from _swing(errand, door)
    if _is_open(errand, door) != opened:  # Someone moved it while we were on our way, and we have moved it back.
        yield from _swing(errand, door)
    if _is_open(errand, door) != opened:
        raise RequestError(Outcome.REFUSED, "Someone else keeps moving it.")


def _is_open(errand: RequestTask, door: Entity) -> bool:
    latest = errand.world.entities.get(door.guid)
    return latest is not None and latest.is_open


def _is_showing(errand: RequestTask, thing: Entity) -> bool:
    return any(each and each.guid == thing.guid for each in (errand.world.container, errand.world.vendor))


def _has_shown_stock(errand: RequestTask, vendor: Entity) -> bool:
    return any(each.vendor and each.vendor.guid == vendor.guid for each in errand.heard(VendorChanged))


def _has_changed(errand: RequestTask, guid: int) -> bool:
    return any(each.guid == guid for kind in get_args(_Change) for each in errand.heard(kind))


def _has_teleported(errand: RequestTask) -> bool:
    return any(changed.phase is Phase.PORTAL_SPACE for changed in errand.heard(PhaseChanged))


def _own_motions(errand: RequestTask) -> list[UpdateMotion]:
    return [each for each in errand.heard(UpdateMotion) if each.guid == errand.world.player and not each.autonomous]
