"""BSP trees, as flat arrays. Neither reading one nor walking it needs recursion."""

import struct
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from resources.dat.arrays import Floats, Ragged, frozen, joined, ragged
from resources.dat.cursor import U16, Cursor
from resources.dat.errors import LayoutError

NO_NODE = -1
LEAF, PORT = b"LEAF", b"PORT"

_POSITIVE, _NEGATIVE = 0, 1
_CHILDREN = {
    b"BPIN": (_POSITIVE, _NEGATIVE),
    b"BPnN": (_POSITIVE, _NEGATIVE),
    PORT: (_POSITIVE, _NEGATIVE),
    b"BPIn": (_POSITIVE,),
    b"BPnn": (_POSITIVE,),
    b"BpIN": (_NEGATIVE,),
    b"BpnN": (_NEGATIVE,),
    b"BpIn": (),
    b"Bpnn": (),
    b"BPOL": (),
    b"BPFL": (),
}
_FOUR_FLOATS, _PAIR, _TAG = np.dtype(("<f4", 4)), np.dtype(("<u2", 2)), np.dtype("S4")
_ZEROS = bytes(_FOUR_FLOATS.itemsize)
_TWO_COUNTS = struct.Struct("<2I")


class TreeKind(Enum):
    CELL = auto()
    PHYSICS = auto()
    DRAWING = auto()


class Tree(NamedTuple):
    """A BSP tree with a row per node. The root is row 0, children follow their parent, and absent fields are zero."""

    tags: NDArray[np.bytes_]
    children: NDArray[np.int32]
    """The rows of the positive and the negative child, or `NO_NODE`."""
    planes: Floats
    """A normal and d. The positive side is where n . p + d > 0."""
    spheres: Floats
    """A centre and a radius."""
    leaf_numbers: NDArray[np.int32]
    solid: NDArray[np.bool_]
    polygons: Ragged[np.uint16]
    """Polygon keys."""
    portals: Ragged[np.uint16]
    """Pairs of a polygon key and a portal's number."""


class _Node:
    __slots__ = ("children", "leaf_number", "plane", "polygons", "portals", "solid", "sphere", "tag")

    def __init__(self, tag: bytes) -> None:
        self.tag = tag
        self.children = [NO_NODE, NO_NODE]
        self.plane = self.sphere = _ZEROS
        self.polygons = self.portals = b""
        self.leaf_number, self.solid = 0, False


def read_tree(cursor: Cursor, kind: TreeKind) -> Tree:
    nodes: list[_Node] = []
    # A node's children lie between its plane and the rest of it, so it stays open until they have been read.
    unfinished: list[tuple[_Node, list[int]]] = []
    while True:
        node = _Node(cursor.take(4)[::-1])
        nodes.append(node)
        if node.tag == LEAF:
            _read_leaf(cursor, kind, node)
        elif node.tag in _CHILDREN:
            node.plane = cursor.take(_FOUR_FLOATS.itemsize)
            unfinished.append((node, list(_CHILDREN[node.tag])))
        else:
            raise LayoutError(f"it has a tree node with the unknown tag {node.tag!r} at offset {cursor.offset - 4:,}")
        while unfinished and not unfinished[-1][1]:
            _finish_branch(cursor, kind, unfinished.pop()[0])
        if not unfinished:
            return _flatten(nodes)
        parent, sides = unfinished[-1]
        parent.children[sides.pop(0)] = len(nodes)


def _read_leaf(cursor: Cursor, kind: TreeKind, node: _Node) -> None:
    node.leaf_number = cursor.i32()
    if kind is TreeKind.PHYSICS:
        node.solid = cursor.boolean()
        node.sphere = cursor.take(_FOUR_FLOATS.itemsize)
        node.polygons = cursor.take(cursor.u32() * U16.itemsize)


def _finish_branch(cursor: Cursor, kind: TreeKind, node: _Node) -> None:
    if kind is not TreeKind.CELL:
        node.sphere = cursor.take(_FOUR_FLOATS.itemsize)
    if kind is TreeKind.DRAWING:
        polygons, portals = cursor.unpack(_TWO_COUNTS) if node.tag == PORT else (cursor.u32(), 0)
        node.polygons = cursor.take(polygons * U16.itemsize)
        node.portals = cursor.take(portals * _PAIR.itemsize)


def _flatten(nodes: list[_Node]) -> Tree:
    return Tree(
        tags=joined([node.tag for node in nodes], _TAG),
        children=frozen([node.children for node in nodes], np.int32),
        planes=joined([node.plane for node in nodes], _FOUR_FLOATS),
        spheres=joined([node.sphere for node in nodes], _FOUR_FLOATS),
        leaf_numbers=frozen([node.leaf_number for node in nodes], np.int32),
        solid=frozen([node.solid for node in nodes], np.bool_),
        polygons=ragged([node.polygons for node in nodes], U16),
        portals=ragged([node.portals for node in nodes], _PAIR),
    )
