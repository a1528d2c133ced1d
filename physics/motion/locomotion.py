"""Converts held keys to the raw motion that we report, that to interpreted motion, and that to speeds."""

import math
from typing import NamedTuple

from protocol.enums import Command, HoldKey
from protocol.messages.movement import Interpreted, RawMotion

WALK_SPEED = 3.12
RUN_SPEED = 4.0
SIDESTEP_SPEED = 1.25
TURN_RATE = math.degrees(1.5)
BACKWARD_FACTOR = 0.65
RUN_TURN_FACTOR = 1.5
_SIDESTEP_FACTOR = 0.5 * WALK_SPEED / SIDESTEP_SPEED
_MAX_SIDESTEP_FACTOR = 3.0

READY = Command.READY.short
WALKING = Command.WALK_FORWARD.short
RUNNING = Command.RUN_FORWARD.short
_BACKING = Command.WALK_BACKWARDS.short
_DIRECTIONS: dict[int | None, int] = {
    Command.SIDESTEP_RIGHT.short: 1,
    Command.SIDESTEP_LEFT.short: -1,
    Command.TURN_RIGHT.short: 1,
    Command.TURN_LEFT.short: -1,
}


class Gait(NamedTuple):
    """A model's speeds in metres and degrees a second, at a speed factor of 1."""

    walk: float = WALK_SPEED
    run: float = RUN_SPEED
    sidestep: float = SIDESTEP_SPEED
    turn: float = TURN_RATE

    def forward(self, command: int) -> float:
        if command == _BACKING:
            return -self.walk * BACKWARD_FACTOR
        return self.walk if command == WALKING else self.run if command == RUNNING else 0.0


NOMINAL = Gait()


class Keys(NamedTuple):
    """The movement keys that are held. Each axis is -1, 0 or 1; forward and right are positive."""

    forward: int = 0
    sidestep: int = 0
    turn: int = 0
    run: bool = True

    @property
    def moving(self) -> bool:
        return bool(self.forward or self.sidestep or self.turn)


class Motion(NamedTuple):
    """A body's own movement: the 16-bit command that it shows, and its speeds in metres and degrees a second."""

    command: int = READY
    forward: float = 0.0
    right: float = 0.0
    turn: float = 0.0


STILL = Motion()


def raw_motion(keys: Keys) -> RawMotion:
    return RawMotion(
        hold_key=HoldKey.RUN if keys.run else None,
        forward={1: Command.WALK_FORWARD, -1: Command.WALK_BACKWARDS}.get(keys.forward),
        sidestep={1: Command.SIDESTEP_RIGHT, -1: Command.SIDESTEP_LEFT}.get(keys.sidestep),
        turn={1: Command.TURN_RIGHT, -1: Command.TURN_LEFT}.get(keys.turn),
    )


def interpret(raw: RawMotion, run_rate: float) -> Interpreted:
    """Interprets raw motion: left and backward become right and forward at a negative speed, scaled when running."""

    def runs(hold_key: int | None) -> bool:
        return (hold_key or raw.hold_key) == HoldKey.RUN

    forward = sidestep = turn = None
    forward_speed = sidestep_speed = turn_speed = None
    if raw.forward:
        forward, forward_speed = raw.forward & 0xFFFF, _or_one(raw.forward_speed)
        if raw.forward == Command.WALK_BACKWARDS:
            forward, forward_speed = WALKING, -BACKWARD_FACTOR * forward_speed
        if forward == WALKING and runs(raw.forward_hold_key):
            forward, forward_speed = RUNNING if forward_speed > 0 else WALKING, forward_speed * run_rate
    if raw.sidestep:
        sidestep = Command.SIDESTEP_RIGHT.short
        sidestep_speed = _signed(raw.sidestep & 0xFFFF, raw.sidestep_speed) * _SIDESTEP_FACTOR
        if runs(raw.sidestep_hold_key):
            sidestep_speed = min(max(sidestep_speed * run_rate, -_MAX_SIDESTEP_FACTOR), _MAX_SIDESTEP_FACTOR)
    if raw.turn:
        turn = Command.TURN_RIGHT.short
        turn_speed = _signed(raw.turn & 0xFFFF, raw.turn_speed) * (RUN_TURN_FACTOR if runs(raw.turn_hold_key) else 1)
    return Interpreted(
        forward=forward,
        forward_speed=forward_speed,
        sidestep=sidestep,
        sidestep_speed=sidestep_speed,
        turn=turn,
        turn_speed=turn_speed,
    )


def motion_of(state: Interpreted, gait: Gait = NOMINAL) -> Motion:
    command = state.forward or READY
    return Motion(
        command,
        gait.forward(command) * _or_one(state.forward_speed),
        gait.sidestep * _signed(state.sidestep, state.sidestep_speed),
        gait.turn * _signed(state.turn, state.turn_speed),
    )


def takeoff_velocity(motion: Motion, run_rate: float) -> tuple[float, float]:
    """A jump's horizontal velocity as (right, forward) in the body's own frame, capped at running speed."""
    speed = math.hypot(motion.right, motion.forward)
    share = min(1.0, RUN_SPEED * run_rate / speed) if speed else 0.0
    return motion.right * share, motion.forward * share


def _or_one(speed: float | None) -> float:
    return 1.0 if speed is None else speed


def _signed(command: int | None, speed: float | None) -> float:
    return _DIRECTIONS.get(command, 0) * _or_one(speed)
