"""Builds interiors from box-shaped rooms. Wherever two touch there is a portal, and everywhere else a wall."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from resources.dat.cursor import Frame
from resources.dat.interiors import Building, BuildingPortal, CellPortal, CellStructure, EnvCell, Environment, Placed
from resources.dat.writer.trees import cell_tree, drawing_tree, plane_of
from resources.modelling.dat_builder import ENVIRONMENTS, DatBuilder, bounding_sphere
from resources.modelling.mesh import Mesh, Triple
from resources.modelling.paint import Material
from resources.modelling.tables import tabulate

Span = tuple[float, float]

_EXACT_MATCH, _OWNER_IN_FRONT, _EXIT = 1, 2, 4
_SEEN_FROM_OUTSIDE, _HAS_OBJECTS = 1, 2
_NO_PORTAL = 0xFFFF
_RISER = 0.25


class RoomMaterials(NamedTuple):
    floor: Material
    wall: Material
    ceiling: Material


class Side(NamedTuple):
    axis: int
    end: int


_FRONT = Side(1, 0)
_SIDES = (Side(0, 0), Side(0, 1), _FRONT, Side(1, 1))


@dataclass(frozen=True, eq=False)
class Cell:
    id: int
    x: Span
    y: Span
    z: Span
    materials: RoomMaterials
    rise: Span = (0.0, 0.0)
    """For a flight of stairs, how much higher it is at the far end of `x`, or of `y`."""
    furniture: Mesh = field(default_factory=Mesh)

    def span(self, axis: int) -> Span:
        return self.y if axis else self.x

    def point(self, x: float, y: float, z: float) -> Triple:
        """Returns the point, raised to follow the slope of any stairs."""
        spans = zip((x, y), (self.x, self.y), self.rise, strict=True)
        return x, y, z + sum(rise * (at - start) / (end - start) for at, (start, end), rise in spans)

    def on_wall(self, side: Side, along: Span, heights: Span) -> list[Triple]:
        """Returns the corners of a rectangle on a wall, facing inward."""
        left, right = along if side.axis == side.end else along[::-1]
        level = self.span(side.axis)[side.end]
        corners = ((left, heights[0]), (right, heights[0]), (right, heights[1]), (left, heights[1]))
        return [self.point(at, level, z) if side.axis else self.point(level, at, z) for at, z in corners]

    def level(self, z: float) -> list[Triple]:
        return [self.point(self.x[east], self.y[north], z) for east, north in ((0, 0), (1, 0), (1, 1), (0, 1))]


class _Opening(NamedTuple):
    side: Side
    along: Span
    heights: Span
    beyond: Cell | None


def add_building(dat: DatBuilder, shell: Mesh, cells: Sequence[Cell], frame: Frame) -> Building:
    """Adds a building's shell and cells. The first cell is its doorway, whose front is open to the outdoors."""
    doorway = cells[0]
    exit_number = len(_openings(doorway, cells))
    add_cells(dat, cells, frame, doorway)
    model = dat.part(shell, openings=[doorway.on_wall(_FRONT, doorway.x, doorway.z)[::-1]])
    seen = np.array([cell.id for cell in cells], np.uint32)
    return Building(model, frame, 1, (BuildingPortal(_EXACT_MATCH | _OWNER_IN_FRONT, doorway.id, exit_number, seen),))


def add_cells(dat: DatBuilder, cells: Sequence[Cell], frame: Frame, doorway: Cell | None = None) -> None:
    openings = {cell: _openings(cell, cells) for cell in cells}
    if doorway:
        openings[doorway].append(_Opening(_FRONT, doorway.x, doorway.z, None))
    built = [_structure(cell, openings[cell]) for cell in cells]
    environment = dat.add(ENVIRONMENTS, Environment({key: structure for key, (structure, _) in enumerate(built)}))
    for key, (cell, (_, materials)) in enumerate(zip(cells, built, strict=True)):
        portals = tuple(
            CellPortal(
                _EXACT_MATCH | _OWNER_IN_FRONT, polygon, beyond.id, [o.beyond for o in openings[beyond]].index(cell)
            )
            if beyond
            else CellPortal(_EXACT_MATCH | _OWNER_IN_FRONT | _EXIT, polygon, None, _NO_PORTAL)
            for polygon, (*_, beyond) in enumerate(openings[cell])
        )
        objects = (Placed(dat.model(cell.furniture), frame),) if cell.furniture.faces else ()
        flags = (_SEEN_FROM_OUTSIDE if doorway and cell.z[0] >= 0 else 0) | (_HAS_OBJECTS if objects else 0)
        others = np.array([other.id for other in cells if other is not cell], np.uint32)
        surfaces = tuple(dat.surface(material, textured=True) for material in materials)
        dat.add_to_cell_file(cell.id, EnvCell(flags, surfaces, environment, key, frame, portals, others, objects, None))


def _openings(cell: Cell, cells: Sequence[Cell]) -> list[_Opening]:
    found = []
    for side in _SIDES:
        axis, end = side
        for other in cells:
            if other.span(axis)[1 - end] == cell.span(axis)[end] and not (cell.rise[1 - axis] or other.rise[1 - axis]):
                lift = other.rise[axis] * (1 - end) - cell.rise[axis] * end
                along = _overlap(cell.span(1 - axis), other.span(1 - axis))
                heights = _overlap(cell.z, (other.z[0] + lift, other.z[1] + lift))
                if along[0] < along[1] and heights[0] < heights[1]:
                    found.append(_Opening(side, along, heights, other))
    return found


def _overlap(one: Span, other: Span) -> Span:
    return max(one[0], other[0]), min(one[1], other[1])


def _structure(cell: Cell, openings: list[_Opening]) -> tuple[CellStructure, list[Material]]:
    mesh, floor, ceiling = Mesh(), cell.level(cell.z[0]), cell.level(cell.z[1])[::-1]
    walls = [wall for side in _SIDES for wall in _wall(cell, side, [each for each in openings if each.side == side])]
    for wall in walls:
        uvs = [(x + y, -z) for x, y, z in wall]  # so that the courses stay level beside a stair
        mesh.face(cell.materials.wall, *wall, uvs=np.array(uvs) / cell.materials.wall.tile_size)
    mesh.face(cell.materials.ceiling, *ceiling)
    if any(cell.rise):
        _steps(mesh, cell)
    else:
        mesh.face(cell.materials.floor, *floor)
    mesh.solids.extend([floor, ceiling, *walls])

    outlines = [cell.on_wall(*each[:3]) for each in openings]
    materials, vertices, polygons, physics = tabulate(mesh, outlines, is_room=True)
    bounds = [floor, ceiling, *(cell.on_wall(side, cell.span(1 - side.axis), cell.z) for side in _SIDES)]
    portal_polygons = np.arange(len(openings), dtype=np.uint16)
    inside, drawing = (
        cell_tree(list(map(plane_of, bounds))),
        drawing_tree(len(polygons.keys), bounding_sphere(mesh.points)),
    )
    return CellStructure(vertices, polygons, portal_polygons, inside, physics, drawing), materials


def _wall(cell: Cell, side: Side, openings: list[_Opening]) -> Iterator[list[Triple]]:
    cuts = sorted({*cell.span(1 - side.axis), *(edge for each in openings for edge in each.along)})
    levels = sorted({*cell.z, *(edge for each in openings for edge in each.heights)})
    for along in pairwise(cuts):
        for heights in pairwise(levels):
            if not any(_overlap(along, o.along) == along and _overlap(heights, o.heights) == heights for o in openings):
                yield cell.on_wall(side, along, heights)


def _steps(mesh: Mesh, cell: Cell) -> None:
    """Adds the visible steps. Collision uses the ramp, which passes through the middle of every tread."""
    axis = int(bool(cell.rise[1]))
    (start, end), (left, right), rise = cell.span(axis), cell.span(1 - axis), cell.rise[axis]
    count = round(abs(rise) / _RISER)
    tread = (end - start) / count
    for step in range(count + 1):
        near, far = max(start, start + (step - 0.5) * tread), min(end, start + (step + 0.5) * tread)
        along, across, z = (near + far) / 2, (left + right) / 2, cell.z[0] + rise * step / count - _RISER / 2
        if axis:
            mesh.box(cell.materials.floor, (across, along, z), (right - left, far - near, _RISER))
        else:
            mesh.box(cell.materials.floor, (along, across, z), (far - near, right - left, _RISER))
