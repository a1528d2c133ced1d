"""Positions, motions and server-ordered walks."""

from typing import Annotated, Any, Literal

from protocol.codec import (
    ALIGN_AFTER,
    F32,
    HEX,
    MINOR,
    U8,
    U16,
    U32,
    Counted,
    GameAction,
    Guid,
    Id,
    IfFlag,
    Named,
    Quaternion,
    Queue,
    ServerMessage,
    Struct,
    UnlessFlag,
    Vector,
)
from protocol.codec.primitives import Number
from protocol.enums import Command, HoldKey, MoveFlag, MovementType
from protocol.messages.named import PlacementName, ShortCommand, WholeCommand

DEFAULT_MOVE_FLAGS = 0x1EE0F
LARGEST_F32 = 3.4028234663852886e38

Hold = Annotated[U32, Named(HoldKey)]
MoveFlags = Annotated[U32, Named(MoveFlag)]
_TAG = Number("B")


class Position(Struct):
    """A cell, a point in metres from the south-west corner of the cell's landblock, and a rotation."""

    cell: Id
    origin: Vector
    rotation: Quaternion = (1.0, 0.0, 0.0, 0.0)


class OneShot(Struct):
    """A motion that plays once, such as an emote."""

    command: ShortCommand
    stamp: U16
    """A 15-bit counter. The top bit marks a motion that the player started."""
    speed: F32 = 1.0


class _Movement(Struct):
    type: U8
    motion_flags: Annotated[U8, HEX] = 0
    stance: ShortCommand = Command.NON_COMBAT.short


class Interpreted(_Movement):
    """A body's current motion commands and speeds. An absent speed is 1; an absent command is no motion."""

    type: Annotated[Literal[0], _TAG, Named(MovementType)] = 0
    flags: Id = 0
    style: Annotated[ShortCommand | None, IfFlag(0x1), MINOR] = None
    forward: Annotated[ShortCommand | None, IfFlag(0x2)] = None
    sidestep: Annotated[ShortCommand | None, IfFlag(0x8)] = None
    turn: Annotated[ShortCommand | None, IfFlag(0x20)] = None
    forward_speed: Annotated[F32 | None, IfFlag(0x4)] = None
    sidestep_speed: Annotated[F32 | None, IfFlag(0x10)] = None
    turn_speed: Annotated[F32 | None, IfFlag(0x40)] = None
    commands: Annotated[tuple[OneShot, ...], Counted("flags", shift=7), ALIGN_AFTER] = ()
    sticky_target: Annotated[Guid | None, IfFlag(0x1, "motion_flags")] = None


class MoveParameters(Struct):
    flags: Annotated[MoveFlags, MINOR] = DEFAULT_MOVE_FLAGS
    distance_to_object: F32 = 0.6
    min_distance: F32 = 0.0
    fail_distance: F32 = LARGEST_F32
    speed: F32 = 1.0
    walk_run_threshold: F32 = 15.0
    desired_heading: F32 = 0.0


class TurnParameters(Struct):
    flags: Annotated[MoveFlags, MINOR] = DEFAULT_MOVE_FLAGS
    speed: F32 = 1.0
    desired_heading: F32 = 0.0


class MoveToObject(_Movement):
    type: Annotated[Literal[6], _TAG, Named(MovementType)] = 6
    target: Guid
    cell: Id
    origin: Vector
    parameters: MoveParameters
    run_rate: F32 = 0.0


class MoveToPosition(_Movement):
    type: Annotated[Literal[7], _TAG, Named(MovementType)] = 7
    cell: Id
    origin: Vector
    parameters: MoveParameters
    run_rate: F32 = 0.0


class TurnToObject(_Movement):
    type: Annotated[Literal[8], _TAG, Named(MovementType)] = 8
    target: Guid
    heading: F32 = 0.0
    """Where to turn if the target is unknown."""
    parameters: TurnParameters


class TurnToHeading(_Movement):
    type: Annotated[Literal[9], _TAG, Named(MovementType)] = 9
    parameters: TurnParameters


Movement = Interpreted | MoveToObject | MoveToPosition | TurnToObject | TurnToHeading


class UpdateMotion(ServerMessage, opcode=0xF74C, queue=Queue.WORLD):
    guid: Guid
    instance_stamp: U16
    movement_stamp: U16
    server_control_stamp: U16
    autonomous: Annotated[U8, ALIGN_AFTER, MINOR]
    """1 if the update only repeats what the body's own client reported."""
    movement: Movement


GROUNDED = 0x4


class _PositionUpdate(ServerMessage, queue=Queue.WORLD):
    guid: Guid
    flags: Id = GROUNDED
    cell: Id
    origin: Vector
    rotation_w: Annotated[F32, UnlessFlag(0x8)] = 0.0
    rotation_x: Annotated[F32, UnlessFlag(0x10)] = 0.0
    rotation_y: Annotated[F32, UnlessFlag(0x20)] = 0.0
    rotation_z: Annotated[F32, UnlessFlag(0x40)] = 0.0
    velocity: Annotated[Vector | None, IfFlag(0x1)] = None
    placement: Annotated[PlacementName | None, IfFlag(0x2)] = None
    instance_stamp: U16
    position_stamp: U16
    teleport_stamp: U16
    force_position_stamp: U16

    @property
    def grounded(self) -> bool:
        return bool(self.flags & GROUNDED)

    @property
    def position(self) -> Position:
        rotation = (self.rotation_w, self.rotation_x, self.rotation_y, self.rotation_z)
        return Position(cell=self.cell, origin=self.origin, rotation=rotation)


class UpdatePosition(_PositionUpdate, opcode=0xF748):
    pass


class PositionAndMovement(_PositionUpdate, opcode=0xF619):
    """An UpdatePosition and an UpdateMotion in one. Only the original servers send it."""

    movement_stamp: U16
    server_control_stamp: U16
    autonomous: Annotated[U8, ALIGN_AFTER, MINOR]
    movement: Movement

    def split(self) -> tuple[UpdatePosition, UpdateMotion]:
        return UpdatePosition(**self._values_of(UpdatePosition)), UpdateMotion(**self._values_of(UpdateMotion))

    def _values_of(self, part: type[ServerMessage]) -> dict[str, Any]:
        return {name: self.__dict__[name] for name in part.model_fields}


class VectorUpdate(ServerMessage, opcode=0xF74E, queue=Queue.WORLD):
    """Sets an object's velocity, as when it jumps."""

    guid: Guid
    velocity: Vector
    angular_velocity: Vector = (0.0, 0.0, 0.0)
    instance_stamp: U16
    vector_stamp: U16


class PlayerTeleport(ServerMessage, opcode=0xF751, queue=Queue.WORLD):
    teleport_stamp: Annotated[U16, ALIGN_AFTER]


class ReportStamps(Struct):
    """The latest stamps received for the player, which every position report sends back."""

    instance: U16 = 0
    server_control: U16 = 0
    teleport: U16 = 0
    force_position: U16 = 0


class RawMotion(Struct):
    """The movement keys that are held, before the run rate is applied."""

    flags: Id = 0
    hold_key: Annotated[Hold | None, IfFlag(0x1)] = None
    stance: Annotated[WholeCommand | None, IfFlag(0x2)] = None
    forward: Annotated[WholeCommand | None, IfFlag(0x4)] = None
    forward_hold_key: Annotated[Hold | None, IfFlag(0x8)] = None
    forward_speed: Annotated[F32 | None, IfFlag(0x10)] = None
    sidestep: Annotated[WholeCommand | None, IfFlag(0x20)] = None
    sidestep_hold_key: Annotated[Hold | None, IfFlag(0x40)] = None
    sidestep_speed: Annotated[F32 | None, IfFlag(0x80)] = None
    turn: Annotated[WholeCommand | None, IfFlag(0x100)] = None
    turn_hold_key: Annotated[Hold | None, IfFlag(0x200)] = None
    turn_speed: Annotated[F32 | None, IfFlag(0x400)] = None
    commands: Annotated[tuple[OneShot, ...], Counted("flags", shift=11)] = ()


class MoveToState(GameAction, sub_opcode=0xF61C):
    """Reports a change of the movement keys. On ACE this cancels any action that is waiting for a walk."""

    motion: RawMotion
    position: Position
    stamps: ReportStamps
    contact: Annotated[U8, ALIGN_AFTER] = 1
    """0x1 on the ground, 0x2 charging a jump from a standstill."""


class AutonomousPosition(GameAction, sub_opcode=0xF753):
    """Reports the player's position to the server."""

    position: Position
    stamps: ReportStamps
    contact: Annotated[U8, ALIGN_AFTER] = 1


class Jump(GameAction, sub_opcode=0xF61B):
    extent: F32
    velocity: Vector
    """The take-off velocity in the player's own frame: right, forward, up."""
    position: Position
    stamps: ReportStamps


PositionReport = AutonomousPosition | MoveToState | Jump
"""The messages in which a client says where it stands."""
