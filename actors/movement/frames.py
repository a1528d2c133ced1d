"""Turns bodies into `Frame`s, rewriting only the rows that changed."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from actors.messages.movement import Frame
from physics.body import Body

_COLUMNS = 7


def _table_of(bodies: Iterable[Body]) -> NDArray[np.float64]:
    numbers: list[float] = []
    for body in bodies:
        numbers += body.x, body.y, body.z, body.heading, body.cell, body.motion.command, body.grounded
    return np.fromiter(numbers, float, len(numbers)).reshape(-1, _COLUMNS)


class FrameTable:
    """Frames share one `guids` array for as long as the same bodies are present."""

    def __init__(self) -> None:
        self._rows: dict[Body, int] = {}
        self._table = np.zeros((0, _COLUMNS))
        self._guids = np.zeros(0, np.uint32)

    def rebuild(self, bodies: Iterable[Body]) -> None:
        self._rows = {body: row for row, body in enumerate(bodies)}
        self._table = _table_of(self._rows)
        self._guids = np.array([body.guid for body in self._rows], np.uint32)

    def rewrite(self, bodies: list[Body]) -> None:
        """Without it counting as travel."""
        if bodies:
            self._table = self._table.copy()
            self._table[[self._rows[body] for body in bodies]] = _table_of(bodies)

    def frame(self, stepped: list[Body], seconds: float, player: int | None) -> Frame:
        before = self._table
        self.rewrite(stepped)
        table = self._table
        return Frame(
            step=seconds,
            player=player,
            guids=self._guids,
            cells=table[:, 4].astype(np.uint32),
            positions=table[:, :3],
            headings=table[:, 3],
            travel=table[:, :3] - before[:, :3],
            turned=(table[:, 3] - before[:, 3] + 180.0) % 360.0 - 180.0,
            commands=table[:, 5].astype(np.uint16),
            grounded=table[:, 6].astype(np.bool_),
        )
