"""Turns pieces into triangles."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ui.scene.assets.stand_ins.shapes import Form, Piece

Floats = NDArray[np.float64]
Profile = Sequence[tuple[float, float]]
"""Radius and height, from the bottom up."""

VERTEX = np.dtype(
    [
        ("position", np.float32, 3),
        ("normal", np.float32, 3),
        ("color", np.float32, 3),
        ("glow", np.float32),
        ("varied", np.float32),  # 1 where it takes each entity's dye.
        ("part", np.float32),
    ]
)


class Mesh(NamedTuple):
    vertices: NDArray[np.void]
    indices: NDArray[np.uint32]
    """Three to a triangle, anticlockwise from outside."""


def rotations(heading: ArrayLike, pitch: ArrayLike, roll: ArrayLike) -> Floats:
    """A 3 x 3 matrix for each set of angles, as `Piece` means them."""
    return _about(2, -np.radians(heading)) @ _about(0, np.radians(pitch)) @ _about(1, np.radians(roll))


def mesh_of(pieces: Sequence[Piece], *, varied: bool = False, part: int = 0) -> Mesh:
    by_form: dict[Form, list[Piece]] = {}
    for piece in pieces:
        by_form.setdefault(piece.form, []).append(piece)
    mesh = joined([_copies(_unit(form), alike) for form, alike in by_form.items()])
    mesh.vertices["varied"], mesh.vertices["part"] = varied, part
    return mesh


def joined(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    indices = [mesh.indices + start for mesh, start in zip(meshes, starts, strict=False)]
    return Mesh(
        np.concatenate([np.empty(0, VERTEX), *(mesh.vertices for mesh in meshes)]),
        np.concatenate([np.empty(0, np.uint32), *indices]).astype(np.uint32),
    )


def repeated_indices(mesh: Mesh, copies: int) -> NDArray[np.uint32]:
    """For the mesh's vertices laid end to end that many times."""
    return (mesh.indices + len(mesh.vertices) * np.arange(copies)[:, None]).astype(np.uint32).ravel()


def face_normals(triangles: Floats) -> Floats:
    return _normalised(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]))


def _copies(unit: Mesh, pieces: Sequence[Piece]) -> Mesh:
    _, centres, sizes, colors, headings, pitches, rolls, glows = (np.array(each) for each in zip(*pieces, strict=True))
    turns = rotations(headings, pitches, rolls).transpose(0, 2, 1)
    vertices = np.zeros((len(pieces), len(unit.vertices)), VERTEX)
    vertices["position"] = unit.vertices["position"] * sizes[:, None] @ turns + centres[:, None]
    vertices["normal"] = _normalised(unit.vertices["normal"] / sizes[:, None] @ turns)
    vertices["color"], vertices["glow"] = colors[:, None] / 255, glows[:, None]
    return Mesh(vertices.ravel(), repeated_indices(unit, len(pieces)))


def _about(axis: int, angle: Floats) -> Floats:
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.zeros((*angle.shape, 3, 3))
    matrix[..., axis, axis] = 1
    matrix[..., first, first] = matrix[..., second, second] = np.cos(angle)
    matrix[..., second, first], matrix[..., first, second] = np.sin(angle), -np.sin(angle)
    return matrix


def _normalised(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return unit


def _lathe(profile: Profile, sides: int, twist: float = 0.0) -> Floats:
    """Triangles made by spinning a profile. Each ring is turned `twist` of a side past the one below."""
    radii, heights = np.array(profile).T[:, :, None]
    angles = 2 * np.pi / sides * (np.arange(sides + 1) + 0.5 + twist * np.arange(len(profile))[:, None])
    rings = np.stack([radii * np.cos(angles), radii * np.sin(angles), heights + 0 * angles], axis=-1)
    below, below_next, above, above_next = rings[:-1, :-1], rings[:-1, 1:], rings[1:, :-1], rings[1:, 1:]
    triangles = np.stack([below, below_next, above, above, below_next, above_next], axis=2).reshape(-1, 3, 3)
    areas = np.linalg.norm(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), axis=1)
    kept: Floats = triangles[areas > 1e-9]
    return kept


def _drum(bottom: float, top: float) -> Profile:
    return (0, -0.5), (bottom, -0.5), (top, 0.5), (0, 0.5)


def _globe(bands: int) -> Profile:
    return [(np.sin(angle) / 2, -np.cos(angle) / 2) for angle in np.linspace(0, np.pi, bands + 1)]


def _gable() -> Floats:
    corners = np.array([(x, y, z) for y in (-0.5, 0.5) for x, z in ((-0.5, -0.5), (0.5, -0.5), (0.0, 0.5))])
    faces = [(0, 1, 2), (4, 3, 5), (1, 4, 5), (1, 5, 2), (3, 0, 2), (3, 2, 5), (0, 3, 4), (0, 4, 1)]
    return np.take(corners, faces, axis=0)


def _box() -> Floats:
    lids = [np.add(_SQUARE, (0, 0, 0.5)), np.add(_SQUARE[:, ::-1], (0, 0, -0.5))]
    return np.concatenate([np.roll(lid, axis, axis=2) for lid in lids for axis in range(3)])


_SQUARE = np.array([[(-1, -1, 0), (1, -1, 0), (1, 1, 0)], [(-1, -1, 0), (1, 1, 0), (-1, 1, 0)]]) / 2
_TRIANGLES = {
    Form.BOX: _box(),
    Form.GABLE: _gable(),
    Form.CYLINDER: _lathe(_drum(0.5, 0.5), 10),
    Form.TAPER: _lathe(_drum(0.5, 0.34), 7),
    Form.CONE: _lathe(_drum(0.5, 0), 7),
    Form.SPIKE: _lathe(((0.5, -0.5), (0, 0.5)), 3),
    Form.BALL: _lathe(_globe(5), 8),
    Form.LUMP: _lathe(_globe(4), 7, twist=0.5),
    Form.GEM: _lathe(((0, -0.5), (0.5, -0.15), (0.4, 0.2), (0, 0.5)), 6, twist=0.5),
}
_ROUNDED = {Form.BALL: (1, 1, 1), Form.CYLINDER: (1, 1, 0), Form.TAPER: (1, 1, 0)}
"""The axes along which each is shaded as a curve."""


@cache
def _unit(form: Form) -> Mesh:
    positions = _TRIANGLES[form].reshape(-1, 3)
    normals = face_normals(_TRIANGLES[form]).repeat(3, axis=0)
    if axes := _ROUNDED.get(form):
        curved = np.abs(normals[:, 2]) < 0.999
        normals[curved] = _normalised(positions[curved] * axes)
    distinct, indices = np.unique(np.hstack([positions, normals]).round(5) + 0.0, axis=0, return_inverse=True)
    vertices = np.zeros(len(distinct), VERTEX)
    vertices["position"], vertices["normal"] = distinct[:, :3], distinct[:, 3:]
    return Mesh(vertices, indices.astype(np.uint32).ravel())
