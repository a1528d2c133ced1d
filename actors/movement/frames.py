"""Turns tracked bodies into `Frame`s, rewriting only the rows that changed."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from actors.messages.movement import Action, Frame
from actors.movement.tracked_body import TrackedBody
from physics.motion.locomotion import RUNNING, WALKING

KEPT_ACTIONS = 8

_HEADING, _CELL, _COMMAND, _GROUNDED, _MOTION = 3, 4, 5, 6, slice(7, 10)
_PER_STEP = 10
_STANCE, _COMMAND_SPEED, _GAIT = 10, 11, slice(12, 16)
"""Columns that change only when a body is marked dirty."""


def _stepped_rows(bodies: Iterable[TrackedBody]) -> NDArray[np.float64]:
    numbers: list[float] = []
    for tracked in bodies:
        body = tracked.body
        command, forward, right, turn = body.motion
        shown = tracked.shown if tracked.gesture_left > 0 else command
        numbers += body.x, body.y, body.z, body.heading, body.cell, shown, body.grounded, forward, right, turn
    return np.fromiter(numbers, float, len(numbers)).reshape(-1, _PER_STEP)


def _whole_rows(bodies: list[TrackedBody]) -> NDArray[np.float64]:
    rest = np.array([(tracked.stance, tracked.command_speed, *tracked.body.gait) for tracked in bodies], float)
    return np.hstack([_stepped_rows(bodies), rest.reshape(-1, _GAIT.stop - _PER_STEP)])


def _speeds(table: NDArray[np.float64]) -> NDArray[np.float64]:
    (forward, right, turning), (walk, run, sidestep, turn) = table[:, _MOTION].T, table[:, _GAIT].T
    commands = table[:, _COMMAND]
    pace = np.where(
        commands == RUNNING, forward / run, np.where(commands == WALKING, forward / walk, table[:, _COMMAND_SPEED])
    )
    return np.column_stack([pace, right / sidestep, turning / turn])


class FrameTable:
    """The rows from which frames are built. Frames share one `guids` array while the same bodies are present."""

    def __init__(self) -> None:
        self._rows: dict[TrackedBody, int] = {}
        self._table = _whole_rows([])
        self._guids = np.zeros(0, np.uint32)
        self._actions: dict[int, tuple[Action, ...]] = {}
        """Frames share this dict, so it is replaced rather than changed."""
        self._actions_played = 0

    def rebuild(self, bodies: Iterable[TrackedBody]) -> None:
        self._rows = {tracked: row for row, tracked in enumerate(bodies)}
        self._table = _whole_rows(list(self._rows))
        self._guids = np.array([tracked.body.guid for tracked in self._rows], np.uint32)

    def rewrite(self, bodies: Iterable[TrackedBody]) -> None:
        """Updates the bodies' rows, without counting the change as travel."""
        if shown := [tracked for tracked in bodies if tracked in self._rows]:
            self._table = self._table.copy()
            self._table[[self._rows[tracked] for tracked in shown]] = _whole_rows(shown)

    def play(self, guid: int, command: int, speed: float) -> None:
        self._actions_played += 1
        actions = (*self._actions.get(guid, ()), Action(self._actions_played, command, speed))
        self._actions = self._actions | {guid: actions[-KEPT_ACTIONS:]}

    def forget(self, guid: int) -> None:
        if guid in self._actions:
            self._actions = {other: actions for other, actions in self._actions.items() if other != guid}

    def frame(self, stepped: list[TrackedBody], seconds: float, player: int | None) -> Frame:
        before, table = self._table, self._table.copy()
        shown = [tracked for tracked in stepped if tracked in self._rows]
        table[[self._rows[tracked] for tracked in shown], :_PER_STEP] = _stepped_rows(shown)
        self._table = table
        return Frame(
            step=seconds,
            player=player,
            guids=self._guids,
            cells=table[:, _CELL].astype(np.uint32),
            positions=table[:, :3],
            headings=table[:, _HEADING],
            travel=table[:, :3] - before[:, :3],
            turned=(table[:, _HEADING] - before[:, _HEADING] + 180.0) % 360.0 - 180.0,
            commands=table[:, _COMMAND].astype(np.uint16),
            speeds=_speeds(table),
            stances=table[:, _STANCE].astype(np.uint16),
            grounded=table[:, _GROUNDED].astype(np.bool_),
            actions=self._actions,
        )
