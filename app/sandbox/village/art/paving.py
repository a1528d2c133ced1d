"""The square and the footpaths. They are too narrow for the terrain's own roads, so they are meshes just above it."""

import math
from collections.abc import Sequence

import numpy as np

from app.sandbox.village.art.land import earth
from app.sandbox.village.art.materials import stonework
from resources.dat.surfaces import SurfaceType
from resources.modelling.mesh import Mesh
from resources.modelling.paint import (
    Array,
    Material,
    Rgb,
    brickwork,
    grid,
    mix,
    noise,
    polar,
    ramp,
    shade,
    smoothstep,
    texture,
    with_alpha,
)

_ROWS = 8
_COBBLE = 0.25


def _cobbles(*colors: Rgb) -> Material:
    return Material(lambda: stonework(brickwork(81, _ROWS, 6, uneven=0.5, wobble=5), (112, 104, 82), *colors, moss=0.3))


_GREY = _cobbles((160, 152, 140), (192, 180, 158), (172, 168, 162), (208, 194, 168))
_RED = _cobbles((160, 104, 82), (190, 132, 102), (172, 122, 104))


@texture()
def _COMPASS() -> Array:
    radius, angle = polar()
    stone = ramp(noise(82, 8, octaves=5), (176, 166, 146), (212, 200, 174))
    for points, reach, turn in ((4, 0.62, math.pi / 4), (4, 0.86, 0.0)):
        off = (angle + turn + math.pi / points) % (math.tau / points) - math.pi / points
        inside = smoothstep(0.01, -0.01, radius * (np.cos(off) + 4.5 * abs(np.sin(off))) - reach)
        stone = mix(stone, ramp(1.0 * (off > 0), (98, 108, 126), (176, 112, 86)), 0.85 * inside)
    return shade(stone, 1 - 0.35 * smoothstep(0.025, 0.01, abs(radius - 0.9)))


@texture(blend=SurfaceType.ALPHA)
def _TRACK() -> Array:
    from_middle = 2 * abs(grid()[0] - 0.5)
    return with_alpha(earth(), smoothstep(0.86, 0.62, from_middle + 0.36 * (noise(83, 8, octaves=5) - 0.55)))


def square(radius: float) -> Mesh:
    mesh = Mesh().at(z=0.03)
    around = np.linspace(0, 1, 49)

    def band(material: Material, inner: float, outer: float, repeats: float, vs: tuple[float, float]) -> None:
        points = [
            [(r * math.sin(math.tau * u), -r * math.cos(math.tau * u), 0) for u in around] for r in (outer, inner)
        ]
        mesh.sheet(material, np.array(points), np.array([[(u * repeats, v) for u in around] for v in vs]), closed=True)

    inner = radius - 18 * _COBBLE
    mesh.disc(_COMPASS, inner, 48)
    for index, rows in enumerate((1, 2, 2, 2, 1, 4, 4, 2)):
        outer, first = inner + rows * _COBBLE, 3 * index / _ROWS
        material = _RED if index in (0, 4, 7) else _GREY
        band(material, inner, outer, round(math.pi * (inner + outer) / 2.1), (first, first + rows / _ROWS))
        inner = outer
    path(
        mesh.at(z=-0.009), [(radius * math.sin(math.tau * u), radius * math.cos(math.tau * u)) for u in around], 1.6, 0
    )
    return mesh


def path(mesh: Mesh, course: Sequence[tuple[float, float]], width: float, roundings: int = 2) -> Array:
    """Adds a footpath through the points of `course`. Returns circles that cover it, as x, y and radius."""
    line = np.array(course)
    for _ in range(roundings):
        cuts = np.stack([0.75 * line[:-1] + 0.25 * line[1:], 0.25 * line[:-1] + 0.75 * line[1:]], axis=1)
        line = np.concatenate([line[:1], cuts.reshape(-1, 2), line[-1:]])
    ahead = np.gradient(line, axis=0)
    right = ahead[:, ::-1] * (1, -1) / np.linalg.norm(ahead, axis=1, keepdims=True) * width / 2
    walked = np.linalg.norm(np.diff(line, axis=0, prepend=line[:1]), axis=1).cumsum()
    points = np.pad(np.stack([line - right, line + right], axis=1), ((0, 0), (0, 0), (0, 1)))
    mesh.sheet(_TRACK, points, np.array([[(0, -far / width), (1, -far / width)] for far in walked]))
    steps = np.arange(0, walked[-1], 0.5)
    return np.stack([*(np.interp(steps, walked, axis) for axis in line.T), 0 * steps + 0.4 * width], axis=1)
