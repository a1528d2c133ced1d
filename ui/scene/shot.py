"""One picture, ready to draw."""

import math
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.rays import ZERO_RAY, Ray, ray_through
from resources.meshes import Floats, Mesh
from resources.shapes import Color
from ui.scene.camera import Viewpoint
from ui.scene.crowd import Batch
from ui.scene.indicator import WHITE, Point, Triangle
from ui.scene.landscape import Landscape
from ui.scene.sprites import SPRITE_VERTEX

_JUST_BEYOND = 0.001


class Pace(Enum):
    """How soon the picture will be out of date, if no news comes."""

    STILL = auto()
    IDLING = auto()
    MOVING = auto()


class Label(NamedTuple):
    text: str
    anchor: Point
    color: Color
    opacity: float


@dataclass(eq=False)
class Shot:
    viewport: Point
    view: Viewpoint
    landscape: Landscape
    ground: Mesh | None = None
    """The landscape's mesh as it was then; None when there is nothing to look at."""
    batches: list[Batch] = field(default_factory=list)
    sprites: NDArray[np.void] = field(default_factory=lambda: np.empty(0, SPRITE_VERTEX))
    labels: list[Label] = field(default_factory=list)
    """The most important first."""
    marks: list[Triangle] = field(default_factory=list)
    mark_color: Color = WHITE
    remark: str = ""
    """Explains a view that lacks what one would expect."""
    unseen: list[tuple[Floats, float]] = field(default_factory=list)
    """Pick spheres that hold the camera, of things that are out of its view: a door that we have just come through."""
    pace: Pace = Pace.STILL

    def ray(self, pixel: Point) -> Ray:
        """From the near plane, or from where it leaves the unseen spheres, which would otherwise take every click."""
        ray = ray_through(pixel, self.viewport, self.view.world_to_clip) if self.ground else ZERO_RAY
        if ray.is_zero or not self.unseen:
            return ray
        leaves = 0.0
        for centre, radius in self.unseen:
            offset = centre - ray.origin
            along = float(offset @ ray.direction)
            leaves = max(
                leaves, along + math.sqrt(max(radius**2 - float(offset @ offset) + along**2, 0)) + _JUST_BEYOND
            )
        x, y, z = np.add(ray.origin, np.multiply(ray.direction, leaves)).tolist()
        return Ray((x, y, z), ray.direction)

    def looks_like(self, other: "Shot") -> bool:
        return self.ground is other.ground and self._content() == other._content()

    def _content(self) -> tuple[object, ...]:
        arrays = (self.view.world_to_clip, self.sprites, *(batch.texels for batch in self.batches))
        flat = (self.viewport, self.labels, self.marks, self.mark_color, self.remark)
        return (*flat, [batch.figure for batch in self.batches], [array.tobytes() for array in arrays])
