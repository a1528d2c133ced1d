"""Stances, attacks, spells and recalls."""

from enum import StrEnum
from typing import NamedTuple

from pydantic import Field

from actors.messages.base import ActorMessage
from actors.messages.requests import Intent
from protocol.enums import AttackHeight, CombatMode


class ChangeStance(Intent):
    """Changes the combat stance."""

    mode: CombatMode | None = None
    """None for the one that suits what we wield."""


class ToggleStance(Intent):
    """Switches between peace and the stance that suits what we wield."""


class StanceChanged(ActorMessage):
    mode: CombatMode


class Attack(Intent):
    """Attacks a target, changing stance first. It replaces any other attack, and ends after 30 s without a blow."""

    target: int | None
    """None when nothing is selected."""
    height: AttackHeight = AttackHeight.MEDIUM
    power: float = Field(default=0.5, ge=0, le=1)
    """For a missile, the accuracy."""
    repeat: bool = True
    """Whether to attack until the target dies, rather than once."""


class StopAttacking(ActorMessage):
    pass


class Fight(NamedTuple):
    """The result of an attack."""

    target: int
    killed: bool = False
    """Whether the target died, whoever killed it."""
    final_blow: bool = False
    """Whether we killed it."""
    hits: tuple[int, ...] = ()
    """The damage of each hit. The server gives none for a blow that kills."""
    evaded: int = 0
    corpse: int | None = None


class AttackStarted(ActorMessage):
    request: Attack


class AttackEnded(ActorMessage):
    """Comes just before the request's `RequestFinished`, if it had started."""

    request: Attack
    fight: Fight


class MeasureHealth(Intent):
    """Asks the server for a creature's health."""

    guid: int


class HealthWanted(ActorMessage):
    """Asks Targets to query a creature's health."""

    guid: int


class HealthMeasured(ActorMessage):
    guid: int
    fraction: float


class Attacked(ActorMessage):
    """A creature struck at us, or cast a harmful spell on us."""

    attacker: int


class SelectLastAttacker(ActorMessage):
    pass


class Cast(Intent):
    """Casts a spell, changing to the magic stance first."""

    spell: int
    target: int | None = None


class Place(StrEnum):
    LIFESTONE = "lifestone"
    MARKETPLACE = "marketplace"


class Recall(Intent):
    """Recalls to a place. Answered on arrival."""

    place: Place
