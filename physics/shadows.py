"""The shadow registry: every obstacle, listed in each 24 m cell that it overlaps."""

from collections.abc import Iterator

from physics.body import Body, Cylinder
from physics.coordinates import CELL_SIZE, outdoor_cell

_Span = tuple[float, float, float, float]
"""First and last column, then first and last row."""


def _span(x: float, y: float, radius: float) -> _Span:
    return (x - radius) // CELL_SIZE, (x + radius) // CELL_SIZE, (y - radius) // CELL_SIZE, (y + radius) // CELL_SIZE


def _cells(span: _Span) -> Iterator[tuple[float, float]]:
    west, east, south, north = map(int, span)
    return ((column, row) for column in range(west, east + 1) for row in range(south, north + 1))


class ShadowRegistry:
    def __init__(self) -> None:
        self._listed: dict[tuple[float, float], list[Cylinder]] = {}
        self._spans: dict[Cylinder, _Span] = {}
        self._bodies: dict[int, Body] = {}

    def __len__(self) -> int:
        return len(self._spans)

    def add(self, obstacle: Cylinder) -> None:
        span = self._spans[obstacle] = _span(obstacle.x, obstacle.y, obstacle.radius)
        for cell in _cells(span):
            self._listed.setdefault(cell, []).append(obstacle)
        if isinstance(obstacle, Body):
            self._bodies[obstacle.guid] = obstacle

    def remove(self, obstacle: Cylinder) -> None:
        for cell in _cells(self._spans.pop(obstacle)):
            self._listed[cell].remove(obstacle)
            if not self._listed[cell]:
                del self._listed[cell]
        if isinstance(obstacle, Body):
            del self._bodies[obstacle.guid]

    def moved(self, body: Body) -> None:
        if self._spans[body] != _span(body.x, body.y, body.radius):
            self.remove(body)
            self.add(body)

    def body(self, guid: int) -> Body | None:
        return self._bodies.get(guid)

    def set_state(self, guid: int, state: int) -> None:
        """Every cell lists the same body, so all see the change at once. An unknown guid does nothing."""
        if body := self._bodies.get(guid):
            body.state = state

    def cells_of(self, obstacle: Cylinder) -> list[int]:
        return [outdoor_cell(column * CELL_SIZE, row * CELL_SIZE) for column, row in _cells(self._spans[obstacle])]

    def near(self, x: float, y: float, reach: float) -> list[Cylinder]:
        """The obstacles that may be within `reach` of a point."""
        span = west, east, south, north = _span(x, y, reach)
        if west == east and south == north:
            listed = self._listed.get((west, south), [])
        else:
            listed = list(dict.fromkeys(each for cell in _cells(span) for each in self._listed.get(cell, ())))
        return [
            each
            for each in listed
            if -reach - each.radius < each.x - x < reach + each.radius
            and -reach - each.radius < each.y - y < reach + each.radius
        ]
