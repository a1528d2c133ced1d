"""Guesses the height of the ground where there is no game data for it."""

import math
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from physics.body import Body
from physics.coordinates import Pose, Vector, is_indoors, outdoor_cell
from resources.world.terrain import Slope

_LEVEL = 1e-9


class Ground(ABC):
    @abstractmethod
    def under(self, body: Body, x: float, y: float) -> Slope:
        """The ground that a body would find on moving to a point."""

    def indoor_cell(self, body: Body) -> int:
        """The cell that a body is in after moving from an indoor one."""
        return body.cell


class LevelGround(Ground):
    """Keeps a body at the height where it last stood."""

    def under(self, body: Body, x: float, y: float) -> Slope:
        return body.floor, 0.0, 0.0


def inferred_heights(footing: NDArray[np.float64], points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Estimates heights at `points` (n x 2) from known standing points (m x 3), weighting the nearest most."""
    squared = ((points[:, None, :] - footing[None, :, :2]) ** 2).sum(axis=2)
    weights = 1.0 / (squared + 0.01) ** 2
    heights: NDArray[np.float64] = weights @ footing[:, 2] / weights.sum(axis=1)
    return heights


def on_same_storey(footing: NDArray[np.float64], point: Vector, *, indoors: bool = False) -> NDArray[np.float64]:
    """Keeps the rows near enough to a point's height to share its floor. Outdoors the limit grows with distance."""
    offset = footing[:, :3] - point
    allowed = 2.0 if indoors else 1.5 + 0.5 * np.hypot(offset[:, 0], offset[:, 1])
    return footing[np.abs(offset[:, 2]) <= allowed]


class InferredGround(Ground):
    """Infers the ground from the positions at which the server says that objects stand."""

    def __init__(self) -> None:
        self.goal: Body | None = None
        """The goal of an ordered walk, if any. The ground slopes straight to it, since the server knows a way there."""
        self._footing: dict[int, tuple[float, float, float, int]] = {}
        self._array: NDArray[np.float64] | None = None

    def note(self, guid: int, pose: Pose) -> None:
        self._footing[guid] = (pose.x, pose.y, pose.z, pose.cell)
        self._array = None

    def forget(self, guid: int) -> None:
        if self._footing.pop(guid, None):
            self._array = None

    def under(self, body: Body, x: float, y: float) -> Slope:
        moved = math.hypot(x - body.x, y - body.y)
        if self.goal and moved:
            ahead = math.hypot(self.goal.x - body.x, self.goal.y - body.y)
            rise, limit = (self.goal.z - body.floor) * moved / max(ahead, moved), body.shape.step_up
        elif self._is_level_at(body.floor):
            rise = limit = 0.0
        elif len(footing := self._around(body)):
            # The estimate jumps as objects appear and vanish. Follow it no more steeply than a body can walk.
            rise, limit = float(inferred_heights(footing, np.array([[x, y]]))[0]) - body.floor, moved
        else:
            rise = limit = 0.0
        return body.floor + min(max(rise, -limit), limit), 0.0, 0.0

    def indoor_cell(self, body: Body) -> int:
        """The cell of the nearest object. ACE trusts the reported cell, and sends only what is visible from it."""
        footing = self._around(body)
        if len(footing) == 0:
            return body.cell
        cell = int(footing[np.hypot(footing[:, 0] - body.x, footing[:, 1] - body.y).argmin(), 3])
        if not is_indoors(cell):
            return outdoor_cell(body.x, body.y)
        # ACE drops a report that goes from indoors to another landblock's indoors.
        return cell if cell >> 16 == body.cell >> 16 else body.cell

    def _is_level_at(self, height: float) -> bool:
        """Whether everything known stands at this height, so that there is nothing to estimate."""
        return all(abs(z - height) < _LEVEL for _, _, z, _ in self._footing.values())

    def _around(self, body: Body) -> NDArray[np.float64]:
        if self._array is None:
            self._array = np.array(list(self._footing.values()), float).reshape(-1, 4)
        return on_same_storey(self._array, (body.x, body.y, body.floor), indoors=is_indoors(body.cell))
