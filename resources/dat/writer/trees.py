"""Builds the three kinds of BSP tree from convex polygons. A polygon's key is its index in the list."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from resources.dat.arrays import frozen, ragged
from resources.dat.bsp import LEAF, NO_NODE, PORT, Tree
from resources.dat.cursor import U16

Point = Sequence[float]
Outline = Sequence[Point]
Plane = tuple[float, float, float, float]
BoundingSphere = tuple[float, float, float, float]

_ON_PLANE = 1e-4
_ZEROS = (0.0, 0.0, 0.0, 0.0)
_SPLITTERS_TRIED = 4


@dataclass
class _Node:
    tag: bytes
    plane: Plane = _ZEROS
    positive: "_Node | None" = None
    negative: "_Node | None" = None
    sphere: BoundingSphere = _ZEROS
    polygons: Sequence[int] = ()
    portals: Sequence[tuple[int, int]] = ()
    solid: bool = False


class _Fragment(NamedTuple):
    """The part of a polygon that remains after the splits so far."""

    key: int
    plane: Plane
    outline: Outline
    has_split: bool = False


def plane_of(outline: Outline) -> Plane:
    """Returns a polygon's plane, whose front is the side from which the corners run anticlockwise."""
    x = y = z = 0.0
    for a, b in zip(outline, (*outline[1:], outline[0]), strict=True):
        x += (a[1] - b[1]) * (a[2] + b[2])
        y += (a[2] - b[2]) * (a[0] + b[0])
        z += (a[0] - b[0]) * (a[1] + b[1])
    length, corner = math.hypot(x, y, z), outline[0]
    return x / length, y / length, z / length, -(x * corner[0] + y * corner[1] + z * corner[2]) / length


def _bounding_sphere(points: Sequence[Point]) -> BoundingSphere:
    x, y, z = ((min(axis) + max(axis)) / 2 for axis in zip(*points, strict=True))
    return x, y, z, max(math.dist((x, y, z), point) for point in points) + _ON_PLANE


def cell_tree(planes: Sequence[Plane]) -> Tree:
    """Returns the tree for the convex space in front of all the planes."""
    node = _Node(LEAF)
    for plane in reversed(planes):
        node = _Node(b"BPnn", plane, node)
    return _flatten(node)


def physics_tree(outlines: Sequence[Outline], *, is_room: bool = False) -> Tree:
    """Returns a collision tree that lists each polygon in every leaf behind it. Those are solid, except in a room.

    Behind a wall with a doorway is the next room, and ACE tests a body that is near the doorway against both trees.
    """
    fragments = [_Fragment(key, plane_of(outline), outline) for key, outline in enumerate(outlines)]
    return _flatten(_partition(fragments, solid=False, is_room=is_room))


def drawing_tree(count: int, bounds: BoundingSphere, portals: Sequence[tuple[int, Outline]] = ()) -> Tree:
    """Returns a node per portal, above one node with all the other polygons, which a depth buffer must order."""
    openings = {key for key, _ in portals}
    node = _Node(b"BPOL", sphere=bounds, polygons=[key for key in range(count) if key not in openings])
    for number, (key, outline) in enumerate(portals):
        node = _Node(PORT, plane_of(outline), _Node(LEAF), node, bounds, [key], [(key, number)])
    return _flatten(node)


def _distances(plane: Plane, outline: Outline) -> list[float]:
    a, b, c, d = plane
    return [a * x + b * y + c * z + d for x, y, z in outline]


def _partition(fragments: list[_Fragment], *, solid: bool, is_room: bool) -> _Node:
    if not fragments:
        return _Node(LEAF)
    sphere = _bounding_sphere([point for fragment in fragments for point in fragment.outline])
    waiting = [fragment for fragment in fragments if not fragment.has_split]
    if not waiting:
        return _Node(LEAF, sphere=sphere, polygons=sorted({fragment.key for fragment in fragments}), solid=solid)
    tried = waiting[:: -(-len(waiting) // _SPLITTERS_TRIED)]
    plane = min((fragment.plane for fragment in tried), key=lambda plane: _cost(plane, waiting))
    front, back = [], []
    for fragment in fragments:
        distances = _distances(plane, fragment.outline)
        is_ahead, is_behind = max(distances) > _ON_PLANE, min(distances) < -_ON_PLANE
        if is_ahead and is_behind:
            front.append(fragment._replace(outline=_cut(fragment.outline, distances)))
            back.append(fragment._replace(outline=_cut(fragment.outline, [-each for each in distances])))
        elif is_ahead or is_behind:
            (front if is_ahead else back).append(fragment)
        elif math.dist(plane[:3], fragment.plane[:3]) < 1:
            back.append(fragment._replace(has_split=True))
        else:
            front.append(fragment)
    positive = _partition(front, solid=False, is_room=is_room)
    return _Node(b"BPnN", plane, positive, _partition(back, solid=not is_room, is_room=is_room), sphere)


def _cost(plane: Plane, fragments: list[_Fragment]) -> int:
    """Scores a splitting plane; lower is better. Cut polygons cost more than an unbalanced tree."""
    ahead = behind = cut = 0
    for fragment in fragments:
        distances = _distances(plane, fragment.outline)
        is_ahead, is_behind = max(distances) > _ON_PLANE, min(distances) < -_ON_PLANE
        ahead, behind, cut = ahead + is_ahead, behind + is_behind, cut + (is_ahead and is_behind)
    return abs(ahead - behind) + 4 * cut


def _cut(outline: Outline, distances: list[float]) -> Outline:
    """Returns the part of a polygon that is at a positive distance from a plane."""
    kept: list[Point] = []
    for index, (point, distance) in enumerate(zip(outline, distances, strict=True)):
        before, distance_before = outline[index - 1], distances[index - 1]
        if distance * distance_before < 0:
            share = distance_before / (distance_before - distance)
            kept.append([start + share * (end - start) for start, end in zip(before, point, strict=True)])
        if distance >= 0:
            kept.append(point)
    return kept


def _flatten(root: _Node) -> Tree:
    nodes, waiting = [], [root]
    while waiting:
        nodes.append(node := waiting.pop())
        waiting += [child for child in (node.negative, node.positive) if child]
    rows = {id(node): row for row, node in enumerate(nodes)}
    is_leaf = np.array([node.tag == LEAF for node in nodes])
    children = [[rows.get(id(child), NO_NODE) for child in (node.positive, node.negative)] for node in nodes]
    return Tree(
        tags=frozen([node.tag for node in nodes], "S4"),
        children=frozen(children, np.int32),
        planes=frozen([node.plane for node in nodes], np.float32),
        spheres=frozen([node.sphere for node in nodes], np.float32),
        leaf_numbers=frozen((is_leaf.cumsum() - 1) * is_leaf, np.int32),
        solid=frozen([node.solid for node in nodes], np.bool_),
        polygons=ragged([np.array(node.polygons, U16).tobytes() for node in nodes], U16),
        portals=ragged([np.array(node.portals, U16).tobytes() for node in nodes], np.dtype(("<u2", 2))),
    )
