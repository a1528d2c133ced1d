"""Brings a summary's messages up to the moment at which they will be replayed."""

import math
from typing import Any

from actors.messages.movement import Frame
from app.capture.recording.summary import KeptMessage
from physics.coordinates import from_wire, to_wire
from protocol.codec import Message, Struct
from protocol.messages import decode, magic
from protocol.messages.movement import (
    AutonomousPosition,
    Interpreted,
    MoveToState,
    Position,
    UpdateMotion,
    UpdatePosition,
)
from protocol.messages.objects import ObjectDescription
from protocol.messages.player import PlayerDescription

_MOVED = 0.25
"""Metres across the ground beyond which a body has moved. Any other keeps the exact position that the server gave."""


def replay_order(
    kept: list[KeptMessage], now: float | None = None, frame: Frame | None = None, player: int | None = None
) -> list[KeptMessage]:
    """Sorts the messages, and brings them up to `now`, which by default is the time of the latest.

    Enchantments grow older. Each description moves to the entity's last position, which a walk might miss, or to its
    place in `frame` if it has gone on from there.
    """
    ordered = sorted(kept)
    now = max((each.time for each in kept), default=0.0) if now is None else now
    places: dict[int, Position] = {}
    for index, each in reversed(list(enumerate(ordered))):
        changed = message = decode(each.body, each.direction)
        match message:
            case UpdatePosition(guid=guid):
                place = places.setdefault(guid, _place_now(guid, message.position, frame))
                if place != message.position:
                    rotation = {f"rotation_{axis}": part for axis, part in zip("wxyz", place.rotation, strict=True)}
                    changed = message.replace(cell=place.cell, origin=place.origin, **rotation)
            case UpdateMotion(movement=order) if not isinstance(order, Interpreted) and _is_still(message.guid, frame):
                changed = message.replace(movement=Interpreted(stance=order.stance))  # Or the order would start again.
            case AutonomousPosition() | MoveToState() if player:
                place = places.setdefault(player, _place_now(player, message.position, frame))
                changed = message.model_copy(update={"position": place})
            case ObjectDescription(guid=guid, physics=physics) if physics.position:
                place = places.get(guid) or _place_now(guid, physics.position, frame)
                changed = message.model_copy(update={"physics": physics.model_copy(update={"position": place})})
            case magic.MagicUpdateEnchantment() | magic.MagicUpdateMultipleEnchantments() | PlayerDescription():
                changed = _aged(message, now - each.time)
        if changed != message and isinstance(changed, Message):
            ordered[index] = each._replace(body=changed.encode())
    return ordered


def _is_still(guid: int, frame: Frame | None) -> bool:
    row = frame.row(guid) if frame else None
    return bool(frame and row is not None and not frame.travel[row].any() and not frame.turned[row])


def _place_now(guid: int, last: Position, frame: Frame | None) -> Position:
    pose = frame.pose(guid) if frame else None
    has_moved = pose and math.dist(pose.point[:2], from_wire(last).point[:2]) > _MOVED
    return to_wire(pose) if pose and has_moved else last


def _aged(value: Any, seconds: float) -> Any:
    """Returns a value in which every enchantment began that much earlier."""
    if isinstance(value, magic.Enchantment):
        return value.model_copy(update={"start_time": value.start_time - seconds})
    if isinstance(value, Struct):
        return value.model_copy(update={name: _aged(part, seconds) for name, part in value})
    return tuple(_aged(part, seconds) for part in value) if isinstance(value, tuple) else value
