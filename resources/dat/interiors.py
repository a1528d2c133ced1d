"""Records of buildings and their cells. Frames are in landblock space, and 16-bit ids are expanded to full ones."""

import struct
from collections.abc import Mapping
from functools import partial
from types import MappingProxyType
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from resources.dat.arrays import frozen
from resources.dat.bsp import Tree, TreeKind, read_tree
from resources.dat.cursor import U16, Cursor, Frame, Id, reader_of
from resources.dat.meshes import Polygons, Shape, Vertices, read_polygons, read_shape, read_vertices

_OUTDOORS = 0xFFFF
_HAS_RESTRICTIONS = 1
_HAS_OBJECTS, _HAS_RESTRICTION = 2, 8
_SURFACES, _ENVIRONMENTS = 0x08000000, 0x0D000000
_CELL_HEAD, _TWO_SHORTS, _FOUR_SHORTS = struct.Struct("<2I2BH"), struct.Struct("<2H"), struct.Struct("<4H")

Ids = Annotated[NDArray[np.uint32], Id]


class Placed(NamedTuple):
    model: Id
    """A Setup or a bare GfxObj."""
    frame: Frame


class BuildingPortal(NamedTuple):
    flags: Id
    cell: Id | None
    other_portal: int
    visible_cells: Ids


class Building(NamedTuple):
    model: Id
    frame: Frame
    leaves: int
    portals: tuple[BuildingPortal, ...]


class LandBlockInfo(NamedTuple):
    cell_count: int
    objects: tuple[Placed, ...]
    flags: Id
    buildings: tuple[Building, ...]
    restrictions: Mapping[Id, Id]
    """Maps a cell's id to the object that restricts entry to it."""


class CellPortal(NamedTuple):
    flags: Id
    """Flag 2 is set when this cell lies on the polygon's positive side."""
    polygon: int
    cell: Id | None
    """The cell on the other side, or None for the outdoors."""
    other_portal: int


class EnvCell(NamedTuple):
    flags: Id
    surfaces: tuple[Id, ...]
    """The surfaces that its structure's polygons refer to by index."""
    environment: Id
    structure: int
    frame: Frame
    portals: tuple[CellPortal, ...]
    visible_cells: Ids
    objects: tuple[Placed, ...]
    restriction: Id | None

    @property
    def seen_from_outside(self) -> bool:
        return bool(self.flags & 1)


class CellStructure(NamedTuple):
    vertices: Vertices
    polygons: Polygons
    portal_polygons: NDArray[np.uint16]
    cell_tree: Tree
    physics: Shape
    drawing_tree: Tree | None


def _read_structure(cursor: Cursor) -> CellStructure:
    polygon_count, physics_count, portal_count = cursor.repeat(Cursor.u32, 3)
    head = read_vertices(cursor), read_polygons(cursor, polygon_count), cursor.array(U16, portal_count)
    cursor.align()
    structure = CellStructure(
        *head,
        cell_tree=read_tree(cursor, TreeKind.CELL),
        physics=read_shape(cursor, physics_count, TreeKind.PHYSICS),
        drawing_tree=read_tree(cursor, TreeKind.DRAWING) if cursor.boolean() else None,
    )
    cursor.align()
    return structure


class Environment(NamedTuple):
    structures: Mapping[int, Annotated[CellStructure, _read_structure]]


def _landblock_prefix(cursor: Cursor) -> int:
    """Returns the top 16 bits of the record's own id, still in position."""
    return int.from_bytes(cursor.data[:4], "little") & 0xFFFF0000


def _cell(prefix: int, short: int) -> int | None:
    return None if short == _OUTDOORS else prefix | short


def _read_cells(cursor: Cursor, prefix: int, count: int) -> NDArray[np.uint32]:
    return frozen(cursor.array(U16, count) | np.uint32(prefix))


def _read_building_portal(cursor: Cursor, prefix: int) -> BuildingPortal:
    flags, cell, other_portal, visible_count = cursor.unpack(_FOUR_SHORTS)
    portal = BuildingPortal(flags, _cell(prefix, cell), other_portal, _read_cells(cursor, prefix, visible_count))
    cursor.align()
    return portal


def _read_building(cursor: Cursor) -> Building:
    read_portal = partial(_read_building_portal, prefix=_landblock_prefix(cursor))
    return Building(cursor.u32(), cursor.frame(), cursor.u32(), cursor.counted(read_portal))


def read_land_block_info(cursor: Cursor) -> LandBlockInfo:
    cell_count, objects = cursor.u32(), cursor.counted(reader_of(Placed))
    building_count, flags = cursor.unpack(_TWO_SHORTS)
    buildings = cursor.repeat(_read_building, building_count)
    restriction_count, _buckets = cursor.unpack(_TWO_SHORTS) if flags & _HAS_RESTRICTIONS else (0, 0)
    restrictions = {cursor.u32(): cursor.u32() for _ in cursor.checked_range(restriction_count)}
    return LandBlockInfo(cell_count, objects, flags, buildings, MappingProxyType(restrictions))


def read_env_cell(cursor: Cursor) -> EnvCell:
    prefix = _landblock_prefix(cursor)
    flags, _id_again, surface_count, portal_count, visible_count = cursor.unpack(_CELL_HEAD)
    surfaces = tuple([_SURFACES | short for short in cursor.array(U16, surface_count).tolist()])
    environment, structure = cursor.unpack(_TWO_SHORTS)
    frame = cursor.frame()
    portals = [
        CellPortal(bits, polygon, _cell(prefix, cell), other_portal)
        for bits, polygon, cell, other_portal in _FOUR_SHORTS.iter_unpack(cursor.take(portal_count * _FOUR_SHORTS.size))
    ]
    return EnvCell(
        flags,
        surfaces,
        _ENVIRONMENTS | environment,
        structure,
        frame,
        tuple(portals),
        visible_cells=_read_cells(cursor, prefix, visible_count),
        objects=cursor.counted(reader_of(Placed)) if flags & _HAS_OBJECTS else (),
        restriction=cursor.u32() if flags & _HAS_RESTRICTION else None,
    )
