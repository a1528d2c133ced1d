"""The messages that WorldState publishes."""

from pydantic import Field

from actors.messages.base import ActorMessage
from actors.messages.entity import Entity
from actors.messages.entity_table import EntityTable
from physics.motion.abilities import Abilities
from protocol.messages.movement import PlayerTeleport, UpdateMotion, UpdatePosition, VectorUpdate
from protocol.messages.objects import ParentEvent, PhysicsDescription, PickupEvent


class PlayerKnown(ActorMessage):
    """Which entity is ours; None after logging off."""

    guid: int | None


class Effect(ActorMessage):
    cause: int | None = None
    """The number of the `Traffic` that caused it; None if the client inferred it."""


class TableChanged(Effect):
    entities: EntityTable = Field(default_factory=EntityTable, repr=False, exclude=True)
    """WorldState's whole table, just after this change."""


class EntityChanged(TableChanged):
    """An entity is new, or one of its properties or their stamps changed."""

    entity: Entity


class EntityRemoved(TableChanged):
    guid: int
    reason: str


class EntitySpawned(Effect):
    """The server described the entity's body. Follows its `EntityChanged`."""

    guid: int
    physics: PhysicsDescription
    in_place: bool
    """Whether it updates a known instance, rather than starting a new one."""


class BodyUpdate(Effect):
    """An update to a known entity's body. It goes through WorldState so that it cannot overtake the creation."""

    update: UpdatePosition | UpdateMotion | VectorUpdate | PickupEvent | ParentEvent | PlayerTeleport


class Ignored(Effect):
    """A message changed nothing, because it was stale or impossible or named an entity that is not known."""

    guid: int
    reason: str
    unknown: bool = False
    """No entity has this guid."""


class AbilitiesChanged(ActorMessage):
    abilities: Abilities
