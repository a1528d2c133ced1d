"""Merges a landblock's static objects, outdoors and in its cells, for drawing. Positions are local to it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from resources.dat import DamagedRecordError, DatError
from resources.dat.models import Setup
from resources.world import Cell, Landblock, Part, Placement, load_cell, parts_of
from resources.world.placements import MAX_COORDINATE, is_setup, matrix_of, transformed
from ui.scene.assets.geometry import VERTEX, Floats, Geometry, GeometryBuilder, Mesh, RenderPass, simple_mesh
from ui.scene.assets.lamps import NO_LAMPS, lamps_of
from ui.scene.assets.materials import MaterialLoader
from ui.scene.assets.placeholders import rubble
from ui.scene.assets.triangles import UntexturedMesh, triangulate_mesh, triangulate_structure

MAX_VERTICES = 3_000_000
"""The limit for one landblock's outdoors, and again for its cells. Meshes beyond it are left out."""

_TILE = 48.0
"""The side, in metres, of the squares by which outdoor objects are culled."""
_SLICE = 40_000
"""Roughly the most vertices in one piece of geometry, so that no upload takes long."""
_SMALLEST_WALL = 0.15
"""The area, in square metres, below which a triangle does not count as a wall."""
_UPRIGHT = 0.01


class Fixture(NamedTuple):
    """Animated scenery: an object whose Setup has a default animation, and which is therefore drawn as a body."""

    placement: Placement
    cell: int
    """The cell that holds it, or 0 outdoors."""


class Contents(NamedTuple):
    pieces: tuple[Geometry, ...]
    """The static geometry, split up for uploading. Indoors, a run's group is its cell id."""
    fixtures: tuple[Fixture, ...] = ()
    lamps: Floats = NO_LAMPS
    lamp_cells: tuple[int, ...] = ()


def outdoors_of(materials: MaterialLoader, block: Landblock) -> Contents:
    builder = _LandblockBuilder(materials, block.id)
    for building in block.buildings:
        builder.place(Placement(building.model, building.frame), 0, is_building=True)
    for placement in (*block.objects, *block.scenery):
        builder.place(placement, 0)
    return builder.finish()


def indoors_of(materials: MaterialLoader, block: Landblock, cells: Iterable[Cell]) -> Contents:
    builder = _LandblockBuilder(materials, block.id)
    for cell in cells:
        builder.add_cell(cell)
        for placement in cell.objects:
            builder.place(placement, cell.id)
    return builder.finish()


def cells_of(materials: MaterialLoader, block: Landblock) -> Iterator[Cell]:
    for cell_id in block.cell_ids:
        materials.pause()
        if cell := load_cell(materials.library, cell_id):
            yield cell


def walls_of(materials: MaterialLoader, block: Landblock, cells: Iterable[Cell]) -> NDArray[np.float32]:
    """Returns the larger triangles of a landblock's buildings and cells, n x 3 x 3, leaving out damaged ones."""
    library, triangles = materials.library, [np.empty((0, 3))]
    larger = cache(_larger_triangles)

    def add(untextured: UntexturedMesh, matrix: Floats) -> None:
        materials.pause()
        triangles.append(transformed(matrix, larger(untextured)))

    for building in block.buildings:
        with suppress(DatError):
            for part in parts_of(library, building.model):
                add(triangulate_mesh(library, part.mesh, True)[0], matrix_of(building.frame) @ part.matrix)
    for cell in cells:
        with suppress(DatError):
            add(triangulate_structure(library, cell.record.environment, cell.record.structure), cell.matrix)
    return np.concatenate(triangles).astype(np.float32).reshape(-1, 3, 3)


def _larger_triangles(untextured: UntexturedMesh) -> NDArray[np.float32]:
    corners = untextured.vertices["position"][untextured.triangles]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
    return corners.compress(areas > _SMALLEST_WALL, axis=0).reshape(-1, 3)


class _LandblockBuilder:
    """Collects the instances of each mesh, so that they can be transformed in batches."""

    def __init__(self, materials: MaterialLoader, landblock: int) -> None:
        self._materials, self._library, self._landblock = materials, materials.library, landblock
        self._sources: dict[object, tuple[UntexturedMesh, tuple[int, ...]] | Mesh] = {"rubble": rubble()}
        self._instances: defaultdict[object, list[tuple[Floats, int]]] = defaultdict(list)
        """The matrix and the culling group of each instance, by the key of its mesh in `_sources`."""
        self._models: dict[tuple[int, bool], list[Part] | None] = {}
        self._fixtures: list[Fixture] = []
        self._lamps: list[Floats] = [NO_LAMPS]
        self._lamp_cells: list[int] = []

    def place(self, placement: Placement, cell: int, *, is_building: bool = False) -> None:
        matrix, (east, north, _) = placement.matrix, placement.frame.origin
        group = cell or int(east // _TILE) % 256 << 8 | int(north // _TILE) % 256
        parts = self._parts(placement.model, is_building)
        if parts is None:
            self._instances["rubble"].append((matrix, group))
            return
        setup = self._library.find(Setup, placement.model) if is_setup(placement.model) else None
        if setup and setup.lights and cell:
            self._lamps.append(lamps_of(setup, matrix))
            self._lamp_cells += [cell] * len(self._lamps[-1])
        if setup and setup.defaults.animation and abs(matrix[2, :2]).max() < _UPRIGHT and not is_building:
            self._fixtures.append(Fixture(placement, cell))
            return
        for part in parts:
            self._instances[part.mesh, is_building].append((matrix @ part.matrix, group))

    def add_cell(self, cell: Cell) -> None:
        record = cell.record
        key = record.environment, record.structure, record.surfaces
        try:
            self._sources[key] = triangulate_structure(self._library, *key[:2]), record.surfaces
            self._instances[key].append((cell.matrix, cell.id))
        except DatError as error:
            self._library.report(error)
            self._instances["rubble"].append((cell.matrix, cell.id))
        for number, doorway in enumerate(cell.doorways):
            if doorway.leads_to is None and len(doorway.corners) > 2:
                self._sources[cell.id, "exit", number] = _exit(cell, doorway.corners)
                self._instances[cell.id, "exit", number].append((np.eye(4), cell.id))

    def finish(self) -> Contents:
        pieces, builder, budget = [], GeometryBuilder(), MAX_VERTICES
        for key, instances in self._instances.items():
            source, (matrices, groups) = self._sources[key], zip(*instances, strict=True)
            mesh = source if isinstance(source, Mesh) else self._materials.apply(*source)
            if len(mesh.vertices) * len(groups) > budget:
                self._library.report(f"Landblock {self._landblock:04X} has over {MAX_VERTICES:,} vertices to draw.")
                continue
            budget -= len(mesh.vertices) * len(groups)
            batch_size = max(1, _SLICE // 4 // max(1, len(mesh.vertices)))
            for start in range(0, len(groups) if len(mesh.triangles) else 0, batch_size):
                self._materials.pause()
                if builder.vertex_count > _SLICE:
                    pieces.append(builder.finish())
                    builder = GeometryBuilder()
                batch = slice(start, start + batch_size)
                builder.add(mesh, matrices[batch], groups[batch], divmod(self._landblock, 256))
        self._materials.pause()
        pieces.append(builder.finish(self._materials.take_textures()))
        return Contents(tuple(pieces), tuple(self._fixtures), np.vstack(self._lamps), tuple(self._lamp_cells))

    def _parts(self, model: int, is_building: bool) -> list[Part] | None:
        """Returns a model's parts and triangulates their meshes, or returns None if any is damaged."""
        if (model, is_building) not in self._models:
            self._models[model, is_building] = None
            try:
                parts = parts_of(self._library, model)
                for part in parts:
                    self._materials.pause()
                    if not (np.abs(part.matrix) < MAX_COORDINATE).all():
                        raise DamagedRecordError(f"Setup 0x{model:08X} puts a part at no real position.")
                    self._sources[part.mesh, is_building] = triangulate_mesh(self._library, part.mesh, is_building)
                self._models[model, is_building] = parts
            except DatError as error:
                self._library.report(error)
        return self._models[model, is_building]


def _exit(cell: Cell, corners: Floats) -> Mesh:
    """Returns a doorway's polygon as a mesh that faces outdoors. The stored polygon may face either way."""
    inside = cell.matrix[:3] @ (*cell.structure.vertices.positions.mean(axis=0), 1.0)
    normal = np.cross(corners, np.roll(corners, -1, axis=0)).sum(axis=0)
    vertices = np.zeros(len(corners), VERTEX)
    vertices["position"] = corners if normal @ (corners[0] - inside) > 0 else corners[::-1]
    return simple_mesh(vertices, [(0, at, at + 1) for at in range(1, len(corners) - 1)], RenderPass.EXIT)
