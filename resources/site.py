"""A place to build on, with axes of its own."""

import math
import random
from dataclasses import dataclass, field, replace

from resources.scenery import Block, Column
from resources.shapes import Color, Form, Piece, Triple, shade


@dataclass(frozen=True)
class Site:
    """Its x is right, y forward and z up. The sites made with `at` all add to the same two lists."""

    origin: Triple
    heading: float = 0.0
    solids: list[Block | Column] = field(default_factory=list)
    decorations: list[Piece] = field(default_factory=list)
    chance: random.Random = field(default_factory=lambda: random.Random(1))

    def at(self, x: float, y: float, turn: float = 0.0, z: float = 0.0) -> "Site":
        return replace(self, origin=self._place((x, y, z)), heading=(self.heading + turn) % 360)

    def block(self, base: Triple, size: Triple, color: Color) -> None:
        """A solid, by the middle of its underside."""
        self.solids.append(Block(*self._place(base), *size, color, self.heading))

    def column(self, base: Triple, radius: float, height: float, color: Color) -> None:
        self.solids.append(Column(*self._place(base), radius, height, color))

    def add(
        self,
        form: Form,
        centre: Triple,
        size: Triple,
        color: Color,
        *,
        turn: float = 0.0,
        pitch: float = 0.0,
        roll: float = 0.0,
        glow: float = 0.0,
    ) -> None:
        self.decorations.append(Piece(form, self._place(centre), size, color, self.heading + turn, pitch, roll, glow))

    def beam(self, start: Triple, end: Triple, thickness: float, color: Color) -> None:
        x, y, z = (to - since for since, to in zip(start, end, strict=True))
        self.add(
            Form.BOX,
            (start[0] + x / 2, start[1] + y / 2, start[2] + z / 2),
            (thickness, math.hypot(x, y, z), thickness),
            color,
            turn=math.degrees(math.atan2(x, y)),
            pitch=math.degrees(math.atan2(z, math.hypot(x, y))),
        )

    def weathered(self, color: Color, spread: float = 0.1) -> Color:
        return shade(color, 1 + self.jitter(spread))

    def jitter(self, reach: float) -> float:
        return self.chance.uniform(-reach, reach)

    def _place(self, point: Triple) -> Triple:
        sin, cos = math.sin(math.radians(self.heading)), math.cos(math.radians(self.heading))
        x, y, z = point
        return self.origin[0] + x * cos + y * sin, self.origin[1] - x * sin + y * cos, self.origin[2] + z


def spaced(length: float, gap: float) -> list[float]:
    """The middles of equal shares of a length centred on 0, each about `gap` long."""
    count = max(1, round(length / gap))
    return [length * ((index + 0.5) / count - 0.5) for index in range(count)]
