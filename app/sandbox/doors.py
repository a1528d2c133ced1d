"""Doors: they swing, close by themselves, wait for the doorway to clear, and may be locked."""

from collections.abc import Callable

from app.sandbox import sounds
from app.sandbox.entity import USABLE_NEARBY, Entity, posture
from app.sandbox.player import Player
from app.sandbox.use import activate
from app.sandbox.world import World
from physics.coordinates import Pose
from protocol.enums import Command, DescriptionFlag, ItemType, PhysicsState
from protocol.messages.chat import TransientText
from protocol.messages.objects import GameDescription, Sound
from protocol.messages.properties import PublicUpdatePropertyBool
from resources.village import Model

SWING_TIME = 1.0
CLOSES_AFTER = 30.0
DOORWAY_CHECK_INTERVAL = 1.0
_LOCKED_KEY = 3


class Door(Entity):
    def __init__(self, guid: int, name: str, pose: Pose, *, locked: bool = False) -> None:
        game = GameDescription(
            name=name,
            class_id=0xF001,
            item_type=ItemType.MISC,
            description_flags=DescriptionFlag.DOOR | DescriptionFlag.STUCK,
            usable=USABLE_NEARBY,
            use_radius=2.0,
        )
        super().__init__(guid, game, Model.DOOR, pose, PhysicsState.REPORT_COLLISIONS)
        self.motion = posture(Command.OFF)
        self.is_locked = locked
        self.is_open = False
        self.is_swinging = False
        self.swings = 0
        """A timer that was set before the latest swing does nothing."""


@activate.register
def _use(door: Door, world: World, player: Player) -> None:
    if door.is_swinging:
        return
    if door.is_locked and door.angle_to(player) <= 90.0:
        player.send(TransientText(text="The door is locked!"))
        world.broadcast(door, Sound(guid=door.guid, sound=sounds.LOCKED))
        return
    _swing(world, door)
    _unless_it_swings(world, door, CLOSES_AFTER, reset)


def reset(world: World, door: Door) -> None:
    if door.is_open:
        _swing(world, door)
    if door.is_locked:
        stamp = door.property_stamp(PublicUpdatePropertyBool, _LOCKED_KEY)
        world.broadcast(door, PublicUpdatePropertyBool(stamp=stamp, guid=door.guid, key=_LOCKED_KEY, value=1))


def _swing(world: World, door: Door) -> None:
    door.is_open, door.is_swinging = not door.is_open, True
    door.swings += 1
    world.broadcast(door, door.motion_update(posture(Command.ON if door.is_open else Command.OFF)))
    if door.is_open:
        world.broadcast(door, door.state_update(add=PhysicsState.ETHEREAL))
    _unless_it_swings(world, door, SWING_TIME, _come_to_rest)


def _come_to_rest(world: World, door: Door) -> None:
    door.is_swinging = False
    if door.is_open:
        return
    if any(each.body.is_creature and door.body.gap_to(each.body) < 0 for each in world.entities.values()):
        _unless_it_swings(world, door, DOORWAY_CHECK_INTERVAL, _come_to_rest)
    else:
        world.broadcast(door, door.state_update(clear=PhysicsState.ETHEREAL))


def _unless_it_swings(world: World, door: Door, seconds: float, action: Callable[[World, Door], None]) -> None:
    swings = door.swings
    world.after(seconds, door, lambda: action(world, door) if door.swings == swings else None)
