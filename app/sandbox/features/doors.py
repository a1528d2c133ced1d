"""Doors: they swing, close by themselves, wait for the doorway to clear, and may be locked."""

from collections.abc import Callable

from app.sandbox.features.use import activate
from app.sandbox.model import sounds
from app.sandbox.model.entity import Lockable, fixture, posture
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from app.sandbox.village import Model
from physics.coordinates import Pose
from protocol.enums import Command, DescriptionFlag, ItemType, PhysicsState
from protocol.messages.chat import TransientText
from protocol.messages.properties import PublicUpdatePropertyBool
from protocol.properties import BoolKey

SWING_TIME = 1.0
CLOSES_AFTER = 30.0
DOORWAY_CHECK_INTERVAL = 1.0


class Door(Lockable):
    def __init__(self, guid: int, name: str, pose: Pose, *, locked: bool = False, model: Model = Model.DOOR) -> None:
        game = fixture(name, ItemType.MISC, DescriptionFlag.DOOR, use_radius=2.0)
        super().__init__(guid, game, model, pose, PhysicsState.REPORT_COLLISIONS | PhysicsState.HAS_PHYSICS_BSP)
        self.motion = posture(Command.OFF)
        self.is_locked = self.locks_itself = locked
        self.is_swinging = False
        self.swings = 0
        """How often it has swung. A timer that was set before the latest swing does nothing."""

    @property
    def is_open(self) -> bool:
        return self.swings % 2 == 1


@activate.register
def _use(door: Door, world: World, player: Player) -> None:
    if door.is_swinging:
        return
    if door.is_locked and door.angle_to(player) <= 90.0:
        player.send(TransientText(text="The door is locked!"))
        world.broadcast(door, door.sound(sounds.LOCKED))
        return
    _swing(world, door)
    _set_timer(world, door, CLOSES_AFTER, reset)


def reset(world: World, door: Door) -> None:
    if door.is_open:
        _swing(world, door)
    if door.locks_itself:
        door.is_locked = True
        world.broadcast(door, door.public_update(PublicUpdatePropertyBool, BoolKey.LOCKED, 1))


def _swing(world: World, door: Door) -> None:
    door.is_swinging = True
    door.swings += 1
    world.broadcast(door, door.motion_update(posture(Command.ON if door.is_open else Command.OFF)))
    if door.is_open:
        world.broadcast(door, door.state_update(add=PhysicsState.ETHEREAL))
    _set_timer(world, door, SWING_TIME, _end_swing)


def _end_swing(world: World, door: Door) -> None:
    door.is_swinging = False
    if door.is_open:
        return
    if any(each.body.is_creature and door.body.gap_to(each.body) < 0 for each in world.entities.values()):
        _set_timer(world, door, DOORWAY_CHECK_INTERVAL, _end_swing)
    else:
        world.broadcast(door, door.state_update(clear=PhysicsState.ETHEREAL))


def _set_timer(world: World, door: Door, seconds: float, action: Callable[[World, Door], None]) -> None:
    swings = door.swings
    world.after(seconds, door, lambda: action(world, door) if door.swings == swings else None)
