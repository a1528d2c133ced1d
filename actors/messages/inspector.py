"""What the Inspector remembers of each guid, and how busy the actors are."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from pydantic import Field, InstanceOf

from actors.messages.base import ActorMessage
from actors.messages.entity import Entity
from physics.coordinates import Pose, Vector
from protocol.codec.cursor import FieldPath
from protocol.messages.movement import Movement

EXISTENCE = "existence"
IGNORED = "ignored"
MENTIONS = "mentions"
CORRECTIONS = "corrections"
LOCK = "lock"
EVENTS = (EXISTENCE, CORRECTIONS, LOCK, IGNORED, MENTIONS)
"""The histories that list events, where an entry does not replace the one before it."""


class Cause(NamedTuple):
    time: float
    """Seconds since the connection, or the capture, began."""
    number: int | None = None
    """The number of the `Traffic`; None if no message caused it."""
    name: str = ""


class Change(NamedTuple):
    cause: Cause
    path: FieldPath
    """The path of the field in the message that caused it."""
    old: Any
    new: Any


class Place(NamedTuple):
    """A position as the server gave it."""

    cell: int
    origin: Vector
    rotation: tuple[float, float, float, float]


class Correction(NamedTuple):
    """A body was snapped to the server's position, rather than moved there."""

    before: Pose
    after: Pose
    reason: str


class AbsenceKind(StrEnum):
    REMOVED = "removed"
    NEVER_CREATED = "never created"


@dataclass(frozen=True, slots=True)
class Absence:
    kind: AbsenceKind
    reason: str
    cause: Cause
    entity: Entity | None = None
    """The entity's last known state."""


Histories = Mapping[str, tuple[Change, ...]]


class Inspected(ActorMessage):
    """All that is known of the inspected guid. Unlike the selection, it may be hidden, removed or never created."""

    guid: int | None
    entity: Entity | None = None
    absence: InstanceOf[Absence] | None = None
    histories: InstanceOf[Histories] = Field(default_factory=dict, repr=False)
    """Oldest first, by field: `state`, `position`, `game.value`, `stamps.teleport`, `ints.12` and so on."""

    def value(self, field: str) -> Any:
        history = self.histories.get(field)
        return history[-1].new if history else None


class AbsenceChanged(ActorMessage):
    guid: int
    absence: InstanceOf[Absence] | None
    """None when it exists after all, or has been forgotten."""


class ServerPosition(NamedTuple):
    """The latest position and movement that the server sent for a body."""

    place: Place | None
    movement: Movement | None
    corrections: tuple[Change, ...]
    """The recent corrections."""


class ServerPositionsWanted(ActorMessage):
    guids: tuple[int, ...]


class ServerPositionsKnown(ActorMessage):
    positions: InstanceOf[Mapping[int, ServerPosition]]


class QueuesMeasured(ActorMessage):
    """The depths of the actors' inboxes. Sent each second, while someone listens."""

    depths: Mapping[str, int]
    """By actor, the most messages that waited for it at once."""
