"""Polygon tables as triangles, before they have been given their surfaces."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from resources.dat import DamagedRecordError
from resources.dat.interiors import Environment
from resources.dat.meshes import NO_FRONT_UVS, GfxObj, GfxObjDegradeInfo, Polygons, Sides, Vertices
from resources.drawing.geometry import VERTEX, packed
from resources.library import Library
from resources.world.placements import FARTHEST

CACHED_OUTLINES = 2048
PLACEHOLDER = 0x010001EC
"""What a Setup has in place of a part that only some wearers need."""


class Outline(NamedTuple):
    vertices: NDArray[np.void]
    places: NDArray[np.int64]
    """Each vertex's place in its owner's list of surfaces."""
    triangles: NDArray[np.int64]


_NOTHING = Outline(np.empty(0, VERTEX), np.empty(0, np.int64), np.empty((0, 3), np.int64))


@lru_cache(CACHED_OUTLINES)
def outline_of_mesh(library: Library, mesh_id: int, is_shell: bool) -> tuple[Outline, tuple[int, ...]]:
    """In its finest detail, with its surfaces. Raises a `DatError` if it is damaged."""
    mesh = None if mesh_id == PLACEHOLDER else _finest(library, library.load(GfxObj, mesh_id))
    if mesh is None or mesh.drawing is None:
        return _NOTHING, ()
    return _outline(mesh_id, mesh.vertices, mesh.drawing.polygons, has_openings=is_shell), mesh.surfaces


@lru_cache(CACHED_OUTLINES)
def outline_of_structure(library: Library, environment: int, key: int) -> Outline:
    structure = library.load(Environment, environment).structures[key]
    return _outline(environment, structure.vertices, structure.polygons, has_openings=True)


def _finest(library: Library, mesh: GfxObj) -> GfxObj | None:
    """None for a marker that is seen at no distance."""
    table = library.find(GfxObjDegradeInfo, mesh.degrade_info) if mesh.degrade_info else None
    nearest = next((level.model for level in table.levels if level.max_distance > 0), None) if table else None
    if nearest is None:
        return mesh
    return (library.find(GfxObj, nearest) or mesh) if nearest else None


def _outline(record_id: int, vertices: Vertices, polygons: Polygons, *, has_openings: bool) -> Outline:
    numbers: dict[tuple[int, int, int, int], int] = {}
    triangles: list[tuple[int, int, int]] = []

    def add_face(keys: list[int], uvs: list[int], place: int, facing: int) -> None:
        corners = zip(keys, uvs or [0] * len(keys), strict=True)
        fan = [numbers.setdefault((key, uv, place, facing), len(numbers)) for key, uv in corners][::facing]
        triangles.extend((fan[0], second, third) for second, third in pairwise(fan[1:]))

    rows = (_rows(each.starts, each.values) for each in (polygons.corners, polygons.front_uvs, polygons.back_uvs))
    columns = (polygons.stippling, polygons.sides, polygons.front_surfaces, polygons.back_surfaces)
    for keys, front_uvs, back_uvs, stippling, sides, front, back in zip(
        *rows, *(column.tolist() for column in columns), strict=True
    ):
        if has_openings and stippling & NO_FRONT_UVS:
            continue
        if front >= 0:
            add_face(keys, front_uvs, front, 1)
        if sides == Sides.BOTH and front >= 0:
            add_face(keys, front_uvs, front, -1)
        elif sides == Sides.SEPARATE and back >= 0:
            add_face(keys, back_uvs, back, -1)
    if not triangles:
        return _NOTHING
    corners = np.array(list(numbers))
    return Outline(_vertices(record_id, vertices, corners), corners[:, 2], np.array(triangles))


def _vertices(record_id: int, stored: Vertices, corners: NDArray[np.int64]) -> NDArray[np.void]:
    keys, uv_numbers, _, facings = corners.T
    row_of = {key: row for row, key in enumerate(stored.keys.tolist())}
    rows = np.array([row_of.get(key, -1) for key in keys.tolist()])
    if rows.min() < 0 or not (np.abs(stored.positions[rows]) < FARTHEST).all():
        raise DamagedRecordError(f"Record 0x{record_id:08X} has a polygon with a corner at no real position.")
    vertices = np.zeros(len(rows), VERTEX)
    vertices["position"] = stored.positions[rows]
    vertices["normal"][:, :3] = packed(np.nan_to_num(stored.normals[rows]).clip(-1, 1) * facings[:, None])
    at = stored.uvs.starts[rows] + uv_numbers
    has_uv = at < stored.uvs.starts[rows + 1]
    vertices["uv"][has_uv] = stored.uvs.values[at[has_uv]]
    return vertices


def _rows(starts: NDArray[np.int32], values: NDArray[np.integer]) -> list[list[int]]:
    bounds, flat = starts.tolist(), values.tolist()
    return [flat[start:end] for start, end in pairwise(bounds)]
