"""An object as the server holds it, and the stamped messages that describe it to clients."""

import math
import zlib
from collections import Counter
from typing import Any, Literal, TypeVar

from app.sandbox.village import Model, Motions
from app.sandbox.village.ids import EFFECT_TABLE, SOUND_TABLE
from app.sandbox.village.looks import Look
from physics.body import Body
from physics.coordinates import Pose, bearing, shortest_turn, to_wire
from protocol.codec import ServerMessage
from protocol.enums import Command, DescriptionFlag, ItemType, PhysicsState
from protocol.messages.movement import GROUNDED, Interpreted, Movement, OneShot, UpdateMotion, UpdatePosition
from protocol.messages.objects import (
    Appearance,
    CreateObject,
    GameDescription,
    ObjDescEvent,
    ObjectStamps,
    PhysicsDescription,
    PickupEvent,
    Script,
    SetState,
    Sound,
)
from protocol.messages.properties import PrivateUpdate, PublicUpdate

DEFAULT_USE_RADIUS = 0.6
USABLE_NEARBY = 0x20
CREATURE_STATE = PhysicsState.GRAVITY | PhysicsState.REPORT_COLLISIONS
ALWAYS_ON_RADAR = 4
_FIRST_GENERATED_CLASS = 0x100000
RESTING = 101
"""The placement of a thing that lies on the ground."""

Stamp = Literal[
    "position", "movement", "state", "vector", "teleport", "server_control", "force_position", "appearance", "instance"
]
Public = TypeVar("Public", bound=PublicUpdate)


def class_id_for(name: str) -> int:
    """Returns a stable class id derived from a name."""
    return _FIRST_GENERATED_CLASS + zlib.crc32(name.encode()) % _FIRST_GENERATED_CLASS


def fixture(name: str, item_type: ItemType, flags: int = 0, **fields: Any) -> GameDescription:
    """Returns the description of an object that is fixed in place and used where it stands."""
    return GameDescription(
        name=name,
        class_id=class_id_for(name),
        item_type=item_type,
        description_flags=DescriptionFlag.STUCK | flags,
        usable=USABLE_NEARBY,
        radar_behavior=ALWAYS_ON_RADAR if "radar_color" in fields else None,
        **fields,
    )


def posture(command: int, stance: int = Command.NON_COMBAT) -> Interpreted:
    """Returns a server-issued motion that holds `command` in `stance`."""
    return Interpreted(stance=stance & 0xFFFF, style=stance & 0xFFFF, forward=command & 0xFFFF)


class Entity:
    """An object in the world. Methods ending in `_update` advance a stamp, so their result must be sent."""

    def __init__(
        self, guid: int, game: GameDescription, model: Model, pose: Pose, state: int, look: Look | None = None
    ) -> None:
        self.guid = guid
        self.game = game
        self.model = model
        self.look = look
        self.motion_table = Motions.__members__.get(model.name)
        self.body = Body.at(guid, pose)
        """The physics body. It gets its model's shape when it is added to the world."""
        self.body.state = int(state)
        self.body.flags = game.description_flags
        self.body.is_creature = bool(game.item_type & ItemType.CREATURE)
        self.stamps: Counter[Stamp] = Counter()
        self.stance = Command.NON_COMBAT.short
        self.motion = posture(Command.READY) if self.body.is_creature else None
        """The motion in its CreateObject, which a player gets on first seeing it."""
        self._property_updates: Counter[tuple[type, int]] = Counter()

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def use_radius(self) -> float:
        return DEFAULT_USE_RADIUS if self.game.use_radius is None else self.game.use_radius

    @property
    def level(self) -> int:
        return 1

    @property
    def max_health(self) -> int:
        return 5

    @property
    def health(self) -> int:
        return self.max_health

    @property
    def health_fraction(self) -> float:
        return self.health / self.max_health

    @property
    def is_alive(self) -> bool:
        return self.health > 0

    @property
    def appearance(self) -> Appearance:
        return self.look.appearance if self.look else Appearance()

    def distance_to(self, other: "Entity") -> float:
        return math.dist(self.body.pose.point, other.body.pose.point)

    def bearing_to(self, other: "Entity") -> float:
        return bearing(other.body.x - self.body.x, other.body.y - self.body.y)

    def angle_to(self, other: "Entity") -> float:
        """Returns the degrees that it would have to turn, either way, to face `other`."""
        return abs(shortest_turn(self.body.heading, self.bearing_to(other)))

    def next_stamp(self, stamp: Stamp) -> int:
        self.stamps[stamp] = (self.stamps[stamp] + 1) & 0xFFFF
        return self.stamps[stamp]

    def property_stamp(self, update: type[PrivateUpdate | PublicUpdate], key: int) -> int:
        self._property_updates[update, key] += 1
        return (self._property_updates[update, key] - 1) & 0xFF

    def public_update(self, update: type[Public], key: int, value: int) -> Public:
        fields = {"stamp": self.property_stamp(update, key), "guid": self.guid, "key": key, "value": value}
        return update.model_validate(fields)

    def sound(self, sound: int, volume: float = 1.0) -> Sound:
        return Sound(guid=self.guid, sound=sound, volume=volume)

    def effect(self, script: int) -> Script:
        return Script(guid=self.guid, script=script)

    def create_messages(self) -> list[ServerMessage]:
        """Returns the messages that another player gets on first seeing it."""
        return [self.description()]

    def description(self) -> CreateObject:
        physics = PhysicsDescription(
            state=self.body.state,
            movement=self.motion,
            autonomous=0 if self.motion else None,
            placement=None if self.motion else RESTING,
            position=to_wire(self.body.pose),
            motion_table=self.motion_table,
            sound_table=SOUND_TABLE if self.body.is_creature else None,
            effect_table=EFFECT_TABLE if self.body.is_creature else None,
            setup=self.model,
            stamps=ObjectStamps.model_validate(dict(self.stamps)),
        )
        return CreateObject(guid=self.guid, appearance=self.appearance, physics=physics, game=self.game)

    def position_update(self) -> UpdatePosition:
        position = to_wire(self.body.pose)
        update = UpdatePosition(
            guid=self.guid,
            cell=position.cell,
            origin=position.origin,
            rotation_w=position.rotation[0],
            rotation_z=position.rotation[3],
            placement=None if self.motion else RESTING,
            instance_stamp=self.stamps["instance"],
            position_stamp=self.next_stamp("position"),
            teleport_stamp=self.stamps["teleport"],
            force_position_stamp=self.stamps["force_position"],
        )
        return update if self.body.grounded else update.replace(flags=update.flags & ~GROUNDED)

    def motion_update(self, movement: Movement, *, autonomous: bool = False) -> UpdateMotion:
        if isinstance(movement, Interpreted):
            self.motion = movement
        elif self.body.is_creature:
            self.motion = posture(Command.READY, movement.stance)
        return UpdateMotion(
            guid=self.guid,
            instance_stamp=self.stamps["instance"],
            movement_stamp=self.next_stamp("movement"),
            server_control_stamp=self.stamps["server_control"] if autonomous else self.next_stamp("server_control"),
            autonomous=int(autonomous),
            movement=movement,
        )

    def posture_update(self, command: int) -> UpdateMotion:
        return self.motion_update(posture(command, self.stance))

    def gesture_update(self, command: int) -> UpdateMotion:
        """Returns an UpdateMotion that plays `command` once, on top of standing ready."""
        gesture = OneShot(command=command, stamp=(self.stamps["movement"] + 1) & 0x7FFF)
        return self.transient_update(posture(Command.READY, self.stance).replace(commands=(gesture,)))

    def strike_update(self, command: int, target: "Entity") -> UpdateMotion:
        """Returns the UpdateMotion of a melee strike, during which the attacker sticks to its target."""
        return self.transient_update(posture(command, self.stance).replace(turn_speed=2.25, sticky_target=target.guid))

    def transient_update(self, motion: Interpreted) -> UpdateMotion:
        """Returns an UpdateMotion that is not kept, so later CreateObjects show the entity standing ready."""
        update = self.motion_update(motion)
        self.motion = posture(Command.READY, self.stance)
        return update

    def appearance_update(self) -> ObjDescEvent:
        return ObjDescEvent(
            guid=self.guid,
            appearance=self.appearance,
            instance_stamp=self.stamps["instance"],
            appearance_stamp=self.next_stamp("appearance"),
        )

    def pickup_update(self) -> PickupEvent:
        return PickupEvent(guid=self.guid, instance_stamp=0, position_stamp=self.next_stamp("position"))

    def state_update(self, *, add: int = 0, clear: int = 0) -> SetState:
        self.body.state = self.body.state & ~int(clear) | int(add)
        return SetState(
            guid=self.guid,
            state=self.body.state,
            instance_stamp=self.stamps["instance"],
            state_stamp=self.next_stamp("state"),
        )


class Lockable(Entity):
    is_locked = False

    @property
    def is_open(self) -> bool:
        raise NotImplementedError
