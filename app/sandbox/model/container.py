"""Chests and corpses: containers that stand in the landscape."""

from collections.abc import Iterator

from app.sandbox.model.catalog import ItemCounts
from app.sandbox.model.entity import Entity, Lockable, fixture, posture
from app.sandbox.model.item import Pack, make_stacks
from app.sandbox.village import Icon, Model
from physics.coordinates import Pose
from protocol.enums import Command, DescriptionFlag, ItemType, PhysicsState

SLOTS = 120
_FROM_NEARBY_OR_OPEN = 0x30


class Container(Entity):
    def __init__(self, guid: int, name: str, model: Model, pose: Pose, state: int, flags: int = 0) -> None:
        flags |= DescriptionFlag.OPENABLE
        game = fixture(name, ItemType.CONTAINER, flags, use_radius=1.5, icon=Icon[model.name]).replace(
            usable=_FROM_NEARBY_OR_OPEN, item_capacity=SLOTS, container_capacity=10
        )
        super().__init__(guid, game, model, pose, state)
        self.contents: Pack = Pack(guid, SLOTS, 10)
        self.viewer: Entity | None = None

    @property
    def is_open(self) -> bool:
        return self.viewer is not None


class Chest(Container, Lockable):
    def __init__(
        self, guid: int, name: str, pose: Pose, goods: ItemCounts, item_guids: Iterator[int], *, locked: bool = False
    ) -> None:
        super().__init__(guid, name, Model.CHEST, pose, PhysicsState.GRAVITY | PhysicsState.REPORT_COLLISIONS)
        self.motion = posture(Command.OFF)
        self.is_locked = locked
        self.goods = goods
        self.is_closing = False
        self.contents.fill(make_stacks(item_guids, goods))


class Corpse(Container):
    pass
