"""Stances, attacks, spells and recalls."""

from enum import StrEnum
from typing import NamedTuple

from pydantic import Field

from actors.messages.base import ActorMessage
from actors.messages.requests import Intent
from protocol.enums import AttackHeight, CombatMode


class ChangeStance(Intent):
    """Answered within 10 s of its turn."""

    mode: CombatMode | None = None
    """None for the one that suits what we wield."""


class ToggleStance(ActorMessage):
    """Between peace and the stance that suits what we wield."""


class StanceChanged(ActorMessage):
    mode: CombatMode


class Attack(Intent):
    """Takes the place of any other, and takes up a stance first. It ends after 30 s with no sign of a blow."""

    target: int | None
    """None when nothing is selected."""
    height: AttackHeight = AttackHeight.MEDIUM
    power: float = Field(default=0.5, ge=0, le=1)
    """For a missile, the accuracy."""
    repeat: bool = True
    """Until the target dies, rather than once."""


class StopAttacking(ActorMessage):
    pass


class Fight(NamedTuple):
    """What came of an attack."""

    target: int
    killed: bool = False
    """It died, though perhaps not by our hand."""
    final_blow: bool = False
    """It was by our hand."""
    hits: tuple[int, ...] = ()
    """The damage of each. The server gives none for a blow that kills."""
    evaded: int = 0
    corpse: int | None = None


class AttackStarted(ActorMessage):
    request: Attack


class AttackEnded(ActorMessage):
    """Comes just before the request's `RequestFinished`, if it had started."""

    request: Attack
    fight: Fight


class MeasureHealth(Intent):
    """Asks the server how a creature is. Answered within 10 s."""

    guid: int


class HealthMeasured(ActorMessage):
    guid: int
    fraction: float


class SelectLastAttacker(ActorMessage):
    pass


class LeaderChanged(ActorMessage):
    """Of our fellowship."""

    guid: int | None


class Cast(Intent):
    """Takes up the magic stance first. Answered within 40 s of its turn."""

    spell: int
    target: int | None = None


class Place(StrEnum):
    LIFESTONE = "lifestone"
    MARKETPLACE = "marketplace"


class Recall(Intent):
    """Answered on arrival. The server has 10 s to begin, and then 30 s to send us off."""

    place: Place
