"""Places trees and rocks. They are not stored: each client and the server compute the same ones from the terrain."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import product

from resources.dat.cursor import Frame
from resources.dat.land import Scene, SceneObject
from resources.dat.meshes import GfxObj
from resources.dat.models import Setup, Sphere
from resources.library import Library
from resources.world.placements import Placement, is_setup, is_valid_frame, matrix_of, rotation_of
from resources.world.terrain import CELL_SIZE, LANDBLOCK_SIZE, ground_at

ROAD_WIDTH = 5.0

_KEEP, _SHIFT_X, _SHIFT_Y, _HEADING, _SCALE = 23399, 45773, 72719, 63127, 32593
_CORNERS = ((0, 0), (0, 1), (1, 0), (1, 1))


def _fraction(number: int) -> float:
    return (number & 0xFFFFFFFF) / 2**32


class _VertexRandom:
    """The pseudo-random numbers of one terrain vertex, derived from its position on the whole map."""

    def __init__(self, x: int, y: int) -> None:
        self.scene = _fraction(y * (712977289 * x + 1813693831) - 1109124029 * x + 2139937281)
        self.quarter_turns = int(4 * _fraction(1813693831 * y - x * (1870387557 * y + 1109124029) - 402451965))
        self._base, self._stride = 1813693831 * y - 1109124029 * x, 1360117743 * x * y + 1888038839

    def roll(self, purpose: int, number: int) -> float:
        return _fraction(self._base - (purpose + number) * self._stride)

    def offset(self, kind: SceneObject, number: int) -> tuple[float, float]:
        east = kind.frame.origin[0] + max(kind.shift_x, 0.0) * self.roll(_SHIFT_X, number)
        north = kind.frame.origin[1] + max(kind.shift_y, 0.0) * self.roll(_SHIFT_Y, number)
        for _ in range(self.quarter_turns):
            east, north = -north, east
        return east, north

    def scale(self, kind: SceneObject, number: int) -> float:
        low, high = kind.min_scale, kind.max_scale
        return low * math.pow(high / low, self.roll(_SCALE, number)) if low > 0 and high > 0 else high


def scenery_of(
    library: Library,
    landblock: int,
    heights: Sequence[float],
    words: Sequence[int],
    built_on: Collection[tuple[float, float]],
) -> Iterator[Placement]:
    """Yields a landblock's scenery. `built_on` has the column and row, within it, of each square with a building."""
    for column, row in product(range(9), repeat=2):
        vertex = _VertexRandom(8 * (landblock >> 8) + column, 8 * (landblock & 0xFF) + row)
        for number, kind in enumerate(_scene_at(library, words[9 * column + row], vertex)):
            if kind.weenie or not vertex.roll(_KEEP, number) < kind.frequency:
                continue
            east, north = vertex.offset(kind, number)
            x, y = column * CELL_SIZE + east, row * CELL_SIZE + north
            if not _in_block(x, y) or (x // CELL_SIZE, y // CELL_SIZE) in built_on or _is_on_road(words, x, y):
                continue
            z, eastward, northward = ground_at(heights, landblock, x, y)
            if not kind.min_slope <= 1 / math.hypot(eastward, northward, 1.0) <= kind.max_slope:
                continue
            rotation = kind.frame.rotation
            if kind.align:
                rotation = rotation_of(math.degrees(math.atan2(eastward, northward)))
            elif 0 < kind.max_rotation < math.inf:
                rotation = rotation_of(kind.max_rotation * vertex.roll(_HEADING, number))
            frame, scale = Frame((x, y, z), rotation), vertex.scale(kind, number)
            if is_valid_frame(frame) and 0 < scale < LANDBLOCK_SIZE and _fits_in_block(library, kind.model, frame):
                yield Placement(kind.model, frame, scale)


def _is_on_road(words: Sequence[int], x: float, y: float) -> bool:
    (column, east), (row, north) = divmod(x, CELL_SIZE), divmod(y, CELL_SIZE)
    roads = [(dx, dy) for dx, dy in _CORNERS if words[9 * (int(column) + dx) + int(row) + dy] & 3]
    if not roads or len(roads) == len(_CORNERS):
        return bool(roads)
    from_column, from_row = (east, CELL_SIZE - east), (north, CELL_SIZE - north)
    to_edges = [from_column[side] for side in (0, 1) if (side, 0) in roads and (side, 1) in roads]
    to_edges += [from_row[side] for side in (0, 1) if (0, side) in roads and (1, side) in roads]
    if to_edges:
        return min(to_edges) < ROAD_WIDTH
    across, along = from_column[roads[0][0]], from_row[roads[0][1]]
    return (across + along if len(roads) == 1 else abs(across - along)) < ROAD_WIDTH


def _scene_at(library: Library, word: int, vertex: _VertexRandom) -> tuple[SceneObject, ...]:
    region = library.region
    try:
        scenes = region.scene_types[region.terrain.types[word >> 2 & 31].scene_types[word >> 11]].scenes
    except IndexError:  # The Region gives this terrain no scenery.
        return ()
    scene = library.find(Scene, scenes[int(len(scenes) * vertex.scene)]) if scenes else None
    return scene.objects if scene else ()


def _in_block(x: float, y: float, margin: float = 0.0) -> bool:
    return margin <= x < LANDBLOCK_SIZE - margin and margin <= y < LANDBLOCK_SIZE - margin


def _fits_in_block(library: Library, model: int, frame: Frame) -> bool:
    """Returns whether a model lies within the landblock. Like the server, it uses the size before scaling."""
    bounds = _bounds_of(library, model)
    if not all(math.isfinite(number) for centre, radius in bounds for number in (*centre, radius)):
        return False
    matrix = matrix_of(frame)[:2]
    placed = [(*(matrix @ (*centre, 1.0)).tolist(), radius) for centre, radius in bounds]
    return all(_in_block(*each) for each in placed)


def _bounds_of(library: Library, model: int) -> list[Sphere]:
    if not is_setup(model):
        mesh = library.find(GfxObj, model)
        if mesh is None or mesh.physics is None:
            return []
        x, y, z, radius = mesh.physics.tree.spheres[0].tolist()
        return [Sphere((x, y, z), radius)]
    setup = library.find(Setup, model)
    if setup is None:
        return []
    has_tree = any(mesh.physics for part in setup.parts if (mesh := library.find(GfxObj, part)))
    if has_tree or (setup.spheres and not setup.cylinders):
        return [setup.sorting_sphere]
    return [Sphere(each.base, each.radius) for each in setup.cylinders]
