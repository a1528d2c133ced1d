"""An object as the server holds it, and the stamped messages that tell of it."""

from collections import Counter
from typing import Literal

from physics.body import Body, Shape
from physics.coordinates import Pose, bearing, shortest_turn, to_wire
from protocol.enums import Command, ItemType
from protocol.messages.movement import GROUNDED, Interpreted, Movement, UpdateMotion, UpdatePosition
from protocol.messages.objects import (
    Appearance,
    CreateObject,
    GameDescription,
    ObjectStamps,
    PhysicsDescription,
    SetState,
)
from protocol.messages.properties import PrivateUpdate, PublicUpdate
from resources.village import MODEL_SIZES, Model

DEFAULT_USE_RADIUS = 0.6
USABLE_NEARBY = 0x20
RESTING = 101
"""The placement of a thing that lies on the ground."""

Stamp = Literal["position", "movement", "state", "vector", "teleport", "server_control", "force_position", "instance"]


def posture(command: int, stance: int = Command.NON_COMBAT) -> Interpreted:
    """A motion of the server's own making."""
    return Interpreted(stance=stance & 0xFFFF, style=stance & 0xFFFF, forward=command & 0xFFFF)


class Entity:
    """The methods that end in `_update` advance a stamp, so what they return has to be sent."""

    def __init__(self, guid: int, game: GameDescription, model: Model, pose: Pose, state: int) -> None:
        self.guid = guid
        self.game = game
        self.model = model
        self.body = Body.at(guid, pose, Shape(MODEL_SIZES[model].radius, MODEL_SIZES[model].height))
        self.body.state = int(state)
        self.body.flags = game.description_flags
        self.body.is_creature = bool(game.item_type & ItemType.CREATURE)
        self.stamps: Counter[Stamp] = Counter()
        self.stance = Command.NON_COMBAT.short
        self.motion = posture(Command.READY) if self.body.is_creature else None
        """What a newcomer sees it doing."""
        self._property_updates: Counter[tuple[type, int]] = Counter()

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def use_radius(self) -> float:
        return DEFAULT_USE_RADIUS if self.game.use_radius is None else self.game.use_radius

    def bearing_to(self, other: "Entity") -> float:
        return bearing(other.body.x - self.body.x, other.body.y - self.body.y)

    def angle_to(self, other: "Entity") -> float:
        """How far it would have to turn, either way, to face the other."""
        return abs(shortest_turn(self.body.heading, self.bearing_to(other)))

    def advance(self, stamp: Stamp) -> int:
        self.stamps[stamp] = (self.stamps[stamp] + 1) & 0xFFFF
        return self.stamps[stamp]

    def property_stamp(self, update: type[PrivateUpdate | PublicUpdate], key: int) -> int:
        self._property_updates[update, key] += 1
        return (self._property_updates[update, key] - 1) & 0xFF

    def description(self) -> CreateObject:
        physics = PhysicsDescription(
            state=self.body.state,
            movement=self.motion,
            autonomous=0 if self.motion else None,
            placement=None if self.motion else RESTING,
            position=None if self.game.container else to_wire(self.body.pose),
            setup=self.model,
            stamps=ObjectStamps.model_validate(dict(self.stamps)),
        )
        return CreateObject(guid=self.guid, appearance=Appearance(), physics=physics, game=self.game)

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
            position_stamp=self.advance("position"),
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
            movement_stamp=self.advance("movement"),
            server_control_stamp=self.stamps["server_control"] if autonomous else self.advance("server_control"),
            autonomous=int(autonomous),
            movement=movement,
        )

    def state_update(self, *, add: int = 0, clear: int = 0) -> SetState:
        self.body.state = self.body.state & ~int(clear) | int(add)
        return SetState(
            guid=self.guid,
            state=self.body.state,
            instance_stamp=self.stamps["instance"],
            state_stamp=self.advance("state"),
        )
