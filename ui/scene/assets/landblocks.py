"""Merges a landblock's static objects, outdoors and in its cells, for drawing. Positions are local to it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from resources.dat import DamagedRecordError, DatError
from resources.dat.interiors import Building
from resources.dat.meshes import Degrade
from resources.dat.models import Setup
from resources.world import Cell, Landblock, Part, Placement, load_cell, parts_of
from resources.world.placements import MAX_COORDINATE, is_setup, matrix_of, transformed
from ui.scene.assets.geometry import VERTEX, Floats, Geometry, GeometryBuilder, Mesh, RenderPass, simple_mesh
from ui.scene.assets.lamps import NO_LAMPS, lamps_of
from ui.scene.assets.levels import group_at, groups_of
from ui.scene.assets.materials import MaterialLoader
from ui.scene.assets.placeholders import rubble
from ui.scene.assets.scripts import changes_model, default_script_of
from ui.scene.assets.triangles import UntexturedMesh, levels_of, triangulate_cell, triangulate_level, triangulate_mesh

MAX_VERTICES = 3_000_000
"""The limit for one landblock's outdoors, and again for its cells. Meshes beyond it are left out."""

_SLICE = 40_000
"""Roughly the most vertices in one piece of geometry, so that no upload takes long."""
_SMALLEST_WALL = 0.15
"""The area, in square metres, below which a triangle does not count as a wall."""


class Fixture(NamedTuple):
    """Scenery whose Setup has a default animation or a default script."""

    placement: Placement
    cell: int
    """The cell that holds it, or 0 outdoors."""


class Contents(NamedTuple):
    pieces: tuple[Geometry, ...]
    """The static geometry, split up for uploading. `levels` says what a run's group holds."""
    fixtures: tuple[Fixture, ...] = ()
    """The objects that move or that hooks change, which are drawn as bodies."""
    lamps: Floats = NO_LAMPS
    scripted: tuple[Fixture, ...] = ()
    """The static objects that have default scripts."""


_Parts = list[tuple[Part, list[Degrade]]]
"""A model's parts, each with its levels of detail."""


class _Source(NamedTuple):
    mesh: UntexturedMesh
    surfaces: tuple[int, ...]
    detailed: bool


def outdoors_of(materials: MaterialLoader, block: Landblock) -> Contents:
    builder = _LandblockBuilder(materials, block.id)
    builder.add_objects([(Placement(each.model, each.frame), 0) for each in block.buildings], are_buildings=True)
    builder.add_objects([(placement, 0) for placement in (*block.objects, *block.scenery)])
    return builder.finish()


def indoors_of(
    materials: MaterialLoader, block: Landblock, cells: Sequence[Cell], built: Contents | None = None
) -> Contents:
    """Returns the contents of some cells, added to those that are already built."""
    builder = _LandblockBuilder(materials, block.id, built)
    for cell in cells:
        materials.pause()
        builder.add_cell(cell)
    builder.add_objects([(placement, cell.id) for cell in cells for placement in cell.objects])
    return builder.finish()


def cells_of(materials: MaterialLoader, cell_ids: Iterable[int]) -> Iterator[Cell]:
    for cell_id in cell_ids:
        materials.pause()
        if cell := load_cell(materials.library, cell_id):
            yield cell


def walls_of(materials: MaterialLoader, buildings: Iterable[Building], cells: Iterable[Cell]) -> NDArray[np.float32]:
    """Returns the larger triangles of buildings and cells, n x 3 x 3, leaving out damaged ones."""
    library, triangles = materials.library, [np.empty((0, 3))]
    larger = cache(_larger_triangles)

    def add(untextured: UntexturedMesh, matrix: Floats) -> None:
        materials.pause()
        triangles.append(transformed(matrix, larger(untextured)))

    for building in buildings:
        with suppress(DatError):
            for part in parts_of(library, building.model):
                add(triangulate_mesh(library, part.mesh, True)[0], matrix_of(building.frame) @ part.matrix)
    for cell in cells:
        with suppress(DatError):
            add(triangulate_cell(library, cell.record), cell.matrix)
    return np.concatenate(triangles).astype(np.float32).reshape(-1, 3, 3)


def _larger_triangles(untextured: UntexturedMesh) -> NDArray[np.float32]:
    corners = untextured.vertices["position"][untextured.triangles]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
    return corners.compress(areas > _SMALLEST_WALL, axis=0).reshape(-1, 3)


class _LandblockBuilder:
    """Collects the instances of each mesh, so that they can be transformed in batches.

    It takes all the meshes through one step before the next, which is quicker than one mesh through every step.
    """

    def __init__(self, materials: MaterialLoader, landblock: int, built: Contents | None = None) -> None:
        self._materials, self._library, self._landblock = materials, materials.library, landblock
        self._sources: dict[object, _Source | Mesh] = {"rubble": rubble()}
        self._instances: defaultdict[object, list[tuple[Floats, int]]] = defaultdict(list)
        """The matrix and the culling group of each instance, by the key of its mesh in `_sources`."""
        built = built or Contents(())
        self._pieces, self._fixtures, self._lamps = list(built.pieces), list(built.fixtures), [built.lamps]
        self._scripted = list(built.scripted)

    def add_objects(self, objects: Sequence[tuple[Placement, int]], *, are_buildings: bool = False) -> None:
        """Adds objects, each with its cell. One whose model is damaged becomes rubble."""
        models = {model: self._read_parts(model) for model in dict.fromkeys(each.model for each, _ in objects)}
        whole = {
            model: parts
            for model, parts in models.items()
            if parts is not None and self._triangulate(parts, are_buildings)
        }
        for placement, cell in objects:
            self._place(placement, cell, whole.get(placement.model), are_buildings)

    def _place(self, placement: Placement, cell: int, parts: _Parts | None, is_building: bool) -> None:
        matrix, place = placement.matrix, group_at(cell, *placement.frame.origin[:2])
        if parts is None:
            self._instances["rubble"].append((matrix, place))
            return
        setup = self._library.find(Setup, placement.model) if is_setup(placement.model) else None
        script = default_script_of(self._library, setup)
        if (
            setup
            and not is_building
            and (setup.defaults.animation or (script and changes_model(self._library, script)))
        ):
            self._fixtures.append(Fixture(placement, cell))
            return
        if setup and setup.lights and cell:
            self._lamps.append(lamps_of(setup, matrix, cell))
        if script:
            self._scripted.append(Fixture(placement, cell))
        for part, levels in parts:
            placed = matrix @ part.matrix
            for level, group in groups_of(levels, math.hypot(*placed[:3, 2].tolist()), place):
                self._instances[level.model, level.mode, is_building].append((placed, group))

    def add_cell(self, cell: Cell) -> None:
        record, group = cell.record, group_at(cell.id)
        key = record.environment, record.structure, record.surfaces
        try:
            self._sources[key] = _Source(triangulate_cell(self._library, record), record.surfaces, detailed=True)
            self._instances[key].append((cell.matrix, group))
        except DatError as error:
            self._library.report(error)
            self._instances["rubble"].append((cell.matrix, group))
        for number, doorway in enumerate(cell.doorways):
            if doorway.leads_to is None and len(doorway.corners) > 2:
                self._sources[cell.id, "exit", number] = _exit(cell, doorway.corners)
                self._instances[cell.id, "exit", number].append((np.eye(4), group))

    def finish(self) -> Contents:
        pieces, builder = self._pieces, GeometryBuilder()
        budget = MAX_VERTICES - sum(len(piece.vertices) for piece in pieces)
        for mesh, instances in zip(self._meshes(), self._instances.values(), strict=True):
            matrices, groups = zip(*instances, strict=True)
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
        return Contents(tuple(pieces), tuple(self._fixtures), np.vstack(self._lamps), tuple(self._scripted))

    def _meshes(self) -> list[Mesh]:
        sources, materials = [self._sources[key] for key in self._instances], self._materials
        for source in sources:
            if isinstance(source, _Source):
                materials.load(source.mesh, source.surfaces)
        return [
            each if isinstance(each, Mesh) else materials.apply(each.mesh, each.surfaces, detailed=each.detailed)
            for each in sources
        ]

    def _read_parts(self, model: int) -> _Parts | None:
        """Returns None if any part is damaged."""
        self._materials.pause()
        try:
            parts = parts_of(self._library, model)
            if not all((np.abs(part.matrix) < MAX_COORDINATE).all() for part in parts):
                raise DamagedRecordError(f"Setup 0x{model:08X} puts a part at no real position.")
            return [(part, list(levels_of(self._library, part.mesh))) for part in parts]
        except DatError as error:
            self._library.report(error)
            return None

    def _triangulate(self, parts: _Parts, is_building: bool) -> bool:
        """Triangulates every level of a model's parts. Returns whether all are sound."""
        try:
            for level in (level for _, levels in parts for level in levels):
                self._materials.pause()
                key = level.model, level.mode, is_building
                self._sources[key] = _Source(*triangulate_level(self._library, *key), detailed=is_building)
        except DatError as error:
            self._library.report(error)
            return False
        return True


def outward_normal(cell: Cell, corners: Floats) -> Floats:
    """Returns a normal of a doorway that points out of its cell. The stored polygon may face either way."""
    inside, normal = cell.matrix[:3] @ (*cell.structure.vertices.positions.mean(axis=0), 1.0), _normal(corners)
    return normal if normal @ (corners[0] - inside) > 0 else -normal


def _normal(corners: Floats) -> Floats:
    return np.asarray(np.cross(corners, np.roll(corners, -1, axis=0)).sum(axis=0))


def _exit(cell: Cell, corners: Floats) -> Mesh:
    """Returns a doorway's polygon as a mesh that faces outdoors."""
    vertices = np.zeros(len(corners), VERTEX)
    vertices["position"] = corners if outward_normal(cell, corners) @ _normal(corners) > 0 else corners[::-1]
    return simple_mesh(vertices, [(0, at, at + 1) for at in range(1, len(corners) - 1)], RenderPass.EXIT)
