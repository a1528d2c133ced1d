"""Turns figures into `Frame`s, rewriting only the rows that changed."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from actors.messages.movement import Frame
from actors.movement.figure import Figure

_COLUMNS = 9


def _table_of(figures: Iterable[Figure]) -> NDArray[np.float64]:
    numbers: list[float] = []
    for figure in figures:
        body = figure.body
        numbers += body.x, body.y, body.z, body.heading, body.cell, figure.shown, body.grounded, figure.pace, figure.stance
    return np.fromiter(numbers, float, len(numbers)).reshape(-1, _COLUMNS)


class FrameTable:
    """Frames share one `guids` array for as long as the same figures are present."""

    def __init__(self) -> None:
        self._rows: dict[Figure, int] = {}
        self._table = np.zeros((0, _COLUMNS))
        self._guids = np.zeros(0, np.uint32)

    def rebuild(self, figures: Iterable[Figure]) -> None:
        self._rows = {figure: row for row, figure in enumerate(figures)}
        self._table = _table_of(self._rows)
        self._guids = np.array([figure.body.guid for figure in self._rows], np.uint32)

    def rewrite(self, figures: list[Figure]) -> None:
        """Without it counting as travel."""
        if figures := [figure for figure in figures if figure in self._rows]:
            self._table = self._table.copy()
            self._table[[self._rows[figure] for figure in figures]] = _table_of(figures)

    def frame(self, stepped: list[Figure], seconds: float, player: int | None) -> Frame:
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
            speeds=table[:, 7],
            stances=table[:, 8].astype(np.uint16),
            grounded=table[:, 6].astype(np.bool_),
        )
