"""A landblock made ready for collision, in the world frame. One copy serves every character in the process."""

import threading
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from weakref import WeakValueDictionary

from physics.collision.hulls import Boxes, StaticSolids, obstacles_within
from physics.collision.obstacles import Bounds, Obstacle, overlap
from physics.collision.rooms import Room, furniture_in, load_room, solids_of
from physics.coordinates import Vector, landblock_origin
from resources.library import Library
from resources.world import Landblock, Placement, load_cell, load_landblock
from resources.world.terrain import Square, square_of

RECENT_BLOCKS = 32
"""How many recently loaded blocks stay cached. Any other block lives only while something refers to it."""


@dataclass(frozen=True, eq=False)
class Block:
    """Its rooms are built as they are asked for. No answer depends on which have been built, so replays are exact."""

    library: Library
    id: int
    is_dungeon: bool
    is_sea: bool
    """True if the block is all water, which cannot be entered."""
    squares: tuple[Square, ...]
    """The terrain squares, at index 8 * x + y. `depths` is indexed the same way."""
    depths: tuple[tuple[float, ...] | None, ...]
    """How far a body wades below each quarter of a square, at index 2 * x + y. None on dry land."""
    outside: StaticSolids
    """Buildings' shells, objects and scenery."""
    cell_ids: range
    building_rooms: tuple[Room, ...]
    """The rooms that its buildings list, which are the only ones that can be met from outdoors."""
    _building_boxes: Boxes

    def room(self, cell: int) -> Room | None:
        return load_room(self.library, cell) if cell in self.cell_ids else None

    def building_rooms_within(self, bounds: Bounds) -> list[Room]:
        rooms = self.building_rooms
        return [rooms[row] for row in self._building_boxes.overlapping(bounds)] if rooms else []

    def prepare(self, cell: int) -> None:
        """Builds what a body in a cell will need first, so that a thread can do that in advance."""
        for room in filter(None, [self.room(cell), *self.building_rooms]):
            furniture_in(self.library, room, self.cell_ids)

    def rooms_holding(self, point: Vector, near: int | None) -> list[Room]:
        """The rooms that contain a point. As on ACE, only the neighbours of the room `near` count, if it exists."""
        start = self.room(near) if near else None
        cells: Iterable[int] = [start.id, *start.cell.neighbours] if start else self.cell_ids
        east, north = landblock_origin(self.id)
        loaded = (load_cell(self.library, cell) for cell in cells if cell in self.cell_ids)
        holding = (cell.id for cell in loaded if cell and cell.holds(point[0] - east, point[1] - north, point[2]))
        return list(filter(None, map(self.room, holding)))

    def rooms_reached(self, first: Iterable[Room], bounds: Bounds) -> list[Room]:
        """The rooms `first`, then those that doorways within `bounds` lead to."""
        rooms = list(first)
        seen = {room.id for room in rooms}
        for room in rooms:  # A breadth-first search: the list grows during the loop.
            for cell, opening in room.openings:
                if cell and cell not in seen and overlap(opening, bounds) and (beyond := self.room(cell)):
                    seen.add(cell)
                    rooms.append(beyond)
        return rooms

    def obstacles_in(self, rooms: list[Room], bounds: Bounds) -> list[Obstacle]:
        """The walls, floors and furniture of some of its rooms, within `bounds`."""
        walls = obstacles_within((room.hull for room in rooms if room.hull), bounds)
        furniture = (each for room in rooms for each in furniture_in(self.library, room, self.cell_ids).within(bounds))
        return walls + list(dict.fromkeys(furniture))


_alive: WeakValueDictionary[tuple[Library, int], Block] = WeakValueDictionary()
_recent: deque[Block] = deque(maxlen=RECENT_BLOCKS)
_loading = threading.Lock()


def loaded_block(library: Library, landblock: int) -> Block | None:
    """Returns a block if it is already loaded, or None. It never waits."""
    return _alive.get((library, landblock))


def load_block(library: Library, landblock: int) -> Block | None:
    """Loads a block, or returns None where the files have no land. It can take a large part of a second."""
    if block := loaded_block(library, landblock):
        return block
    with _loading:  # Without the lock, characters that arrive together would each build it.
        block = loaded_block(library, landblock)
        if block is None and (land := load_landblock(library, landblock)):
            block = _alive[library, landblock] = _build(library, land)
            _recent.append(block)
        return block


def _build(library: Library, land: Landblock) -> Block:
    rooms = tuple(room for cell in land.building_cells if (room := load_room(library, cell)))
    shells = [Placement(each.model, each.frame) for each in land.buildings]
    heights, water = land.heights.ravel().tolist(), land.water
    places = list(product(range(8), repeat=2))
    return Block(
        library,
        land.id,
        land.is_dungeon,
        is_sea=bool(water.all()),
        squares=tuple(square_of(heights, 8 * (land.id >> 8) + x, 8 * (land.id & 0xFF) + y) for x, y in places),
        depths=tuple(_depths(water[x : x + 2, y : y + 2].ravel().tolist()) for x, y in places),
        outside=StaticSolids(solids_of(library, [*shells, *land.objects, *land.scenery], land.id)),
        cell_ids=land.cell_ids,
        building_rooms=rooms,
        _building_boxes=Boxes([room.bounds for room in rooms]),
    )


def _depths(corners_in_water: list[bool]) -> tuple[float, ...] | None:
    if not any(corners_in_water):
        return None
    wet = 0.9 if all(corners_in_water) else 0.45
    return tuple(wet if in_water else 0.1 for in_water in corners_in_water)
