"""Builds meshes. Axes are right, forward and up; angles are degrees; polygons run anticlockwise from the front."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from resources.dat.cursor import Color, Frame
from resources.dat.meshes import DegradeMode
from resources.dat.models import Cylinder, Light
from resources.dat.writer.trees import Outline, plane_of
from resources.modelling.paint import Array, Material, Rgb

Pair = tuple[float, float]
Triple = tuple[float, float, float]
Ring = tuple[float, ...]
"""A cross-section for `Mesh.lathe`: height, radius, and optionally a front-to-back radius and a forward offset."""

NO_ROTATION = (1.0, 0.0, 0.0, 0.0)
_FULL_UVS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)], float)
_BOX_AXES = np.array([
    [(1, 0, 0), (0, 0, 1), (0, -1, 0)], [(0, 1, 0), (0, 0, 1), (1, 0, 0)], [(-1, 0, 0), (0, 0, 1), (0, 1, 0)],
    [(0, -1, 0), (0, 0, 1), (-1, 0, 0)], [(1, 0, 0), (0, 1, 0), (0, 0, 1)], [(-1, 0, 0), (0, 1, 0), (0, 0, -1)],
], float)  # fmt: skip
"""The right, up and outward directions of each side of a box."""
_BOX = np.array([(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)]) @ _BOX_AXES / 2
_BATTEN_SIDES = [0, 1, 3]
_BOX_UV_AXES = _BOX_AXES[:, :2].transpose(0, 2, 1) * (1, -1)


class Faces(NamedTuple):
    material: Material
    corners: Array
    """Polygons x corners x 8: a position, a normal and a UV."""


@dataclass(frozen=True)
class Mesh:
    """A mesh being built. `at` returns views with their own origin and axes, which all add to the same mesh."""

    faces: list[Faces] = field(default_factory=list)
    solids: list[Outline] = field(default_factory=list)
    cylinders: list[Cylinder] = field(default_factory=list)
    lights: list[Light] = field(default_factory=list)
    levels: list[tuple[float, "Mesh", DegradeMode]] = field(default_factory=list)
    """Its coarser levels of detail, each with the distance at which it takes over."""
    origin: Array = field(default_factory=lambda: np.zeros(3))
    axes: Array = field(default_factory=lambda: np.eye(3))

    def at(
        self, x: float = 0, y: float = 0, z: float = 0, turn: float = 0, pitch: float = 0, roll: float = 0,
        scale: float = 1,
    ) -> "Mesh":  # fmt: skip
        """Returns a moved view. `turn` is clockwise from above, `pitch` raises the front, `roll` lowers the right."""
        (a, b), (c, d), (e, f) = ((math.cos(each), math.sin(each)) for each in map(math.radians, (turn, pitch, roll)))
        axes = np.array([
            (a * e + b * d * f, a * d * f - b * e, -c * f),
            (b * c, a * c, d),
            (a * f - b * d * e, -b * f - a * d * e, c * e),
        ])  # fmt: skip
        return replace(self, origin=self.place((x, y, z)), axes=scale * axes @ self.axes)

    def along(self, start: Triple, end: Triple) -> "Mesh":
        """Returns a view at `start` whose up axis points at `end`."""
        x, y, z = (to - since for since, to in zip(start, end, strict=True))
        return self.at(*start, math.degrees(math.atan2(x, y)), -math.degrees(math.atan2(math.hypot(x, y), z)))

    def place(self, points: ArrayLike) -> Array:
        """Transforms points from this view's space to the mesh's."""
        return np.asarray(np.asarray(points) @ self.axes + self.origin)

    def add(self, material: Material, points: Array, normals: ArrayLike, uvs: ArrayLike) -> None:
        corners = np.empty((*points.shape[:-1], 8))
        corners[..., :3], corners[..., 3:6], corners[..., 6:] = self.place(points), normals @ self.axes, uvs
        self.faces.append(Faces(material, corners.reshape(-1, *corners.shape[-2:])))

    def face(self, material: Material, *outline: Triple, uvs: ArrayLike | None = None) -> None:
        """Adds a flat polygon. The texture stands upright on its first edge."""
        points, (x, y, z, _) = np.array(outline, float), plane_of(outline)
        if uvs is None and material.tile_size:
            a, b, c = (points[1] - points[0]) / math.dist(*outline[:2])
            uvs = points @ np.array([(a, b * z - c * y), (b, c * x - a * z), (c, a * y - b * x)]) / material.tile_size
        self.add(material, points, (x, y, z), _FULL_UVS[: len(outline)] if uvs is None else uvs)

    def quad(self, material: Material, width: float, height: float, normal: Triple = (0, -1, 0)) -> None:
        """Adds an upright rectangle about the origin, facing backward, with the whole texture. `normal` lights it."""
        self.add(material, _BOX[0] * (width, 0, height), normal, _FULL_UVS)

    def decal(self, material: Material, width: float, depth: float) -> None:
        """Adds a horizontal rectangle about the origin, facing up, with the whole texture."""
        self.add(material, _BOX[4] * (width, depth, 0), (0, 0, 1), _FULL_UVS)

    def box(self, material: Material, centre: Triple, size: Triple, *, solid: bool = False) -> None:
        points = _BOX * size + centre
        uvs = points @ _BOX_UV_AXES / material.tile_size if material.tile_size else _FULL_UVS
        self.add(material, points, _BOX_AXES[:, None, 2], uvs)
        if solid:
            self.obstacle(centre, size)

    def beam(self, material: Material, start: Triple, end: Triple, width: float, depth: float = 0.0) -> None:
        """Adds a box between two points, with the grain along it. `width` is level, or sideways if it is upright."""
        length = math.dist(start, end)
        self.along(start, end).box(material, (0, 0, length / 2), (width, depth or width, length))

    def batten(self, material: Material, start: Pair, end: Pair, width: float, depth: float) -> None:
        """Adds the three visible sides of a beam set in the wall ahead, between points given as right and up."""
        length, lean = math.dist(start, end), math.atan2(end[0] - start[0], end[1] - start[1])
        points = _BOX[_BATTEN_SIDES] * (width, 2 * depth, length) + (0, 0, length / 2)
        uvs = points @ _BOX_UV_AXES[_BATTEN_SIDES] / material.tile_size
        self.at(start[0], 0, start[1], roll=math.degrees(lean)).add(
            material, points, _BOX_AXES[_BATTEN_SIDES, None, 2], uvs
        )

    def sheet(self, material: Material, points: Array, uvs: Array, *, closed: bool = False) -> None:
        """Adds a smooth surface through rows of points, which run left to right and are listed from the bottom up."""
        upward, rightward = _slope(points), _slope(points.swapaxes(0, 1)).swapaxes(0, 1)
        if closed:
            rightward[:, 0] = rightward[:, -1] = points[:, 1] - points[:, -2]
        normals = (
            rightward[..., [1, 2, 0]] * upward[..., [2, 0, 1]] - rightward[..., [2, 0, 1]] * upward[..., [1, 2, 0]]
        )
        self.add(material, _quads(points), _quads(normals), _quads(uvs))

    def lathe(
        self, material: Material, *rings: Ring, sides: int = 10, faceted: bool = False, capped: bool = False
    ) -> None:
        """Adds a surface through rings listed from the bottom up. The middle of the texture is at the front."""
        if capped:
            rings = ((rings[0][0], 0), *rings, (rings[-1][0], 0))
        table = np.array([(*ring, ring[1], 0)[:4] if len(ring) == 2 else (*ring, 0)[:4] for ring in rings])
        heights, widths, depths, forward = table.T[..., None]
        around = np.linspace(0, 1, sides + 1)
        points, uvs = np.empty((len(rings), sides + 1, 3)), np.empty((len(rings), sides + 1, 2))
        points[..., 0] = np.maximum(widths, 1e-3) * np.sin(math.tau * around)
        points[..., 1] = forward - np.maximum(depths, 1e-3) * np.cos(math.tau * around)
        points[..., 2] = heights
        if material.tile_size:
            uvs[..., 0] = around * max(1, round(math.tau * widths.max() / material.tile_size))
            uvs[..., 1] = -np.hypot(*np.diff(table[:, :2], axis=0, prepend=0).T).cumsum()[:, None] / material.tile_size
        else:
            uvs[..., 0], uvs[..., 1] = around, (heights.max() - heights) / (np.ptp(heights) or 1)
        if faceted:
            quads = _quads(points)
            normals = np.cross(quads[:, :, 2] - quads[:, :, 0], quads[:, :, 3] - quads[:, :, 1])
            self.add(material, quads, normals[:, :, None], _quads(uvs))
        else:
            self.sheet(material, points, uvs, closed=True)

    def ball(
        self, material: Material, centre: Triple, radii: Triple | float, sides: int = 8, *, faceted: bool = False
    ) -> None:
        width, depth, height = radii if isinstance(radii, tuple) else (radii, radii, radii)
        angles = np.linspace(0, math.pi, sides // 2 + 2).tolist()
        rings = [(-height * math.cos(each), width * math.sin(each), depth * math.sin(each)) for each in angles]
        self.at(*centre).lathe(material, *rings, sides=sides, faceted=faceted)

    def rod(self, material: Material, start: Triple, end: Triple, *radii: float, sides: int = 6) -> None:
        """Adds an open cylinder between two points. With two radii it tapers."""
        self.along(start, end).lathe(material, (0, radii[0]), (math.dist(start, end), radii[-1]), sides=sides)

    def disc(self, material: Material, radius: float, sides: int = 10) -> None:
        angles = np.arange(sides) * math.tau / sides
        points = np.stack([np.sin(angles), -np.cos(angles), 0 * angles], axis=-1)
        span = radius / material.tile_size if material.tile_size else 0.5
        self.add(material, radius * points, (0, 0, 1), 0.5 + points[:, :2] * (span, -span))

    def drum(self, material: Material, bottom: float, top: float, radius: float, sides: int = 10) -> None:
        """Adds an upright cylinder that is closed at the top."""
        self.lathe(material, (bottom, radius), (top, radius), sides=sides)
        self.at(z=top).disc(material, radius, sides)

    def obstacle(self, centre: Triple, size: Triple) -> None:
        """Adds an invisible collision box."""
        self.solids.extend(self.place(_BOX * size + centre).tolist())

    def round_obstacle(self, radius: float, height: float) -> None:
        corners = [(radius * math.cos(math.tau * k / 8), radius * math.sin(math.tau * k / 8)) for k in range(8)]
        low, high = (self.place([(x, y, z) for x, y in corners]).tolist() for z in (0, height))
        self.solids.extend([high, low[::-1], *([low[k - 1], low[k], high[k], high[k - 1]] for k in range(8))])

    def light(self, color: Rgb, reach: float, intensity: float = 100.0) -> None:
        x, y, z = self.origin.tolist()
        self.lights.append(Light(Frame((x, y, z), NO_ROTATION), Color(*color, 255), intensity, reach, 0.0))

    @property
    def points(self) -> Array:
        return np.concatenate([faces.corners[..., :3].reshape(-1, 3) for faces in self.faces])


def _slope(rows: Array) -> Array:
    padded = np.concatenate([rows[:1], rows, rows[-1:]])
    return np.asarray(padded[2:] - padded[:-2])


def _quads(rows: Array) -> Array:
    return np.stack([rows[:-1, :-1], rows[:-1, 1:], rows[1:, 1:], rows[1:, :-1]], axis=2)


def spaced(length: float, gap: float) -> list[float]:
    """Divides a length centred on 0 into equal parts of about `gap`, and returns their middles."""
    count = max(1, round(length / gap))
    return [length * ((index + 0.5) / count - 0.5) for index in range(count)]


def frame_at(origin: Sequence[float], heading: float = 0.0) -> Frame:
    half = math.radians(heading) / 2
    return Frame((origin[0], origin[1], origin[2]), (math.cos(half), 0.0, 0.0, -math.sin(half)))
