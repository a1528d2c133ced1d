"""Chooses the motion that each body in a movement frame shows, and its speed."""

import numpy as np
from numpy.typing import NDArray

from actors.messages.movement import Frame
from protocol.enums import Command
from ui.scene.assets.geometry import Floats

_READY, _WALK, _BACKWARDS, _RUN, _SIDESTEP, _TURN, _FALLING, _DEAD = (
    Command[name].short
    for name in (
        *("READY", "WALK_FORWARD", "WALK_BACKWARDS", "RUN_FORWARD"),
        *("SIDESTEP_RIGHT", "TURN_RIGHT", "FALLING", "DEAD"),
    )
)
_SLOWEST, _FASTEST_WALK = 0.5, 3.6
"""The least speed that counts as moving, and the most that counts as walking, in metres a second."""
_FASTEST_CYCLE = 8.0
_LAST_STRIDE = Command.SIDESTEP_LEFT.short

_Choice = NDArray[np.bool_]
_Speed = Floats | float


def is_stride(gaits: NDArray[np.int64]) -> _Choice:
    """Returns which gaits are walking, running, turning or stepping aside."""
    commands = gaits & 0xFFFF
    return (commands >= _WALK) & (commands <= _LAST_STRIDE)


def gaits_of(frame: Frame, creatures: _Choice, *, travelling: bool) -> tuple[NDArray[np.int64], Floats]:
    """Returns each body's gait (a stance and a command in one number) and the speed of that cycle.

    A creature that travels while its command says that it stands gets a gait too: a capture may hold only positions.
    """
    forward, sidestep, turn = np.fmax(np.fmin(frame.speeds, _FASTEST_CYCLE), -_FASTEST_CYCLE).T
    commands, speeds = frame.commands.astype(np.int64), np.where(forward == 0, 1.0, forward)
    standing = creatures & (commands == _READY)

    def show(chosen: _Choice, command: int, speed: _Speed) -> None:
        np.copyto(commands, command, where=chosen)
        np.copyto(speeds, speed, where=chosen)

    anyone_stands = standing.any()
    show(commands == _BACKWARDS, _WALK, -speeds)
    if travelling and frame.step > 0 and anyone_stands:
        angles, (east, north, _) = np.radians(frame.headings), frame.travel.T / frame.step
        ahead, right = east * np.sin(angles) + north * np.cos(angles), east * np.cos(angles) - north * np.sin(angles)
        show(standing & (frame.turned != 0), _TURN, np.sign(frame.turned))
        show(standing & (np.abs(right) > _SLOWEST), _SIDESTEP, np.sign(right))
        show(standing & (np.abs(ahead) > _SLOWEST), _WALK, np.sign(ahead))
        show(standing & (ahead > _FASTEST_WALK), _RUN, 1.0)
    if anyone_stands:
        show(standing & (turn != 0) & (commands != _WALK) & (commands != _RUN), _TURN, turn)
        show(standing & (sidestep != 0), _SIDESTEP, sidestep)
    show(creatures & ~frame.grounded & (commands != _DEAD), _FALLING, 1.0)
    return frame.stances.astype(np.int64) << 16 | commands, speeds
