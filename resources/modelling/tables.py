"""Converts a mesh to the vertex and polygon tables that a GfxObj or a cell stores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from resources.dat.arrays import Ragged
from resources.dat.meshes import NO_FRONT_UVS, REPEATS, Polygons, Shape, Vertices
from resources.dat.writer.trees import Outline, physics_tree
from resources.modelling.mesh import Faces, Mesh
from resources.modelling.paint import Array, Material

OPENING = Material((0, 0, 0))
"""As in the game's files, only its lack of a texture shows that it is not drawn."""


class Tables(NamedTuple):
    materials: list[Material]
    vertices: Vertices
    polygons: Polygons
    """The drawn polygons, with the openings first."""
    physics: Shape


def tabulate(mesh: Mesh, openings: Sequence[Outline] = (), *, is_room: bool = False) -> Tables:
    drawn = [*(Faces(OPENING, _untextured(outline)) for outline in openings), *mesh.faces]
    materials = list(dict.fromkeys(faces.material for faces in drawn))
    corners = np.concatenate(
        [each.reshape(-1, 8) for each in (*(f.corners for f in drawn), *map(_untextured, mesh.solids))]
    )
    corners[:, 3:6] /= np.maximum(np.linalg.norm(corners[:, 3:6], axis=1, keepdims=True), 1e-12)
    rounded = (corners.round(4) + 0.0).astype(np.float32)  # the sum makes -0 into 0
    unique, keys = np.unique(rounded.view("V32").ravel(), return_inverse=True)
    rows = unique.view(np.float32).reshape(-1, 8)
    uvs = Ragged(np.arange(len(rows) + 1, dtype=np.int32), rows[:, 6:])
    vertices = Vertices(np.arange(len(rows), dtype=np.uint16), rows[:, :3], rows[:, 3:6], uvs)

    attributes = [
        (each.shape[1], materials.index(material), material.two_sided, _stippling(material, each, is_room))
        for material, each in drawn
    ]
    polygons = _polygons(np.repeat(attributes, [len(faces.corners) for faces in drawn], axis=0), keys)
    solid_attributes = np.array([(len(outline), -1, 0, NO_FRONT_UVS) for outline in mesh.solids], int).reshape(-1, 4)
    tree = physics_tree(mesh.solids, is_room=is_room)
    physics = Shape(_polygons(solid_attributes, keys[len(polygons.corners.values) :]), tree)
    return Tables(materials, vertices, polygons, physics)


def _stippling(material: Material, corners: Array, is_room: bool) -> int:
    if material is OPENING and not is_room:
        return NO_FRONT_UVS
    return REPEATS if material.tile_size or np.abs(corners[..., 6:] - 0.5).max() > 0.501 else 0


def _untextured(outline: Outline) -> Array:
    return np.array([[(*point, 0, 0, 1, 0, 0) for point in outline]], float)


def _polygons(attributes: Array, keys: Array) -> Polygons:
    sizes, surfaces, two_sided, stippling = attributes.T
    textured = stippling != NO_FRONT_UVS

    def starts(lengths: Array) -> Array:
        return np.concatenate([[0], lengths.cumsum()]).astype(np.int32)

    return Polygons(
        keys=np.arange(len(sizes), dtype=np.uint16),
        stippling=stippling.astype(np.uint8),
        sides=two_sided.astype(np.int32),
        front_surfaces=surfaces.astype(np.int16),
        back_surfaces=np.full(len(sizes), -1, np.int16),
        corners=Ragged(starts(sizes), keys[: sizes.sum()].astype(np.uint16)),
        front_uvs=Ragged(starts(sizes * textured), np.zeros((sizes * textured).sum(), np.uint8)),
        back_uvs=Ragged(starts(0 * sizes), np.zeros(0, np.uint8)),
    )
