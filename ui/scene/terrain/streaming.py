"""Keeps the landblocks around a point loaded, and lets go of those behind it."""

import logging
import math
from collections.abc import Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.coordinates import LANDBLOCK_SIZE, LAST_LANDBLOCK
from resources.library import Library
from resources.world import Cell, load_landblock
from ui.scene.assets.geometry import Floats
from ui.scene.assets.landblocks import Contents, cells_of, indoors_of, outdoors_of, walls_of
from ui.scene.assets.painter import Painter
from ui.scene.assets.terrain import Ground
from ui.scene.gpu.allocator import GpuAllocator, Lodging
from ui.scene.loader import Loader

log = logging.getLogger(__name__)


class Tier(IntEnum):
    """Each is loaded this many landblocks around, and kept for one more."""

    INDOORS = 1
    OUTDOORS = 2
    TERRAIN = 3


SIGHT = Tier.TERRAIN * LANDBLOCK_SIZE
"""Metres to which there is always ground."""

_AROUND = sorted(
    (math.hypot(east, north) + (Tier.TERRAIN - tier) / 10, tier, east, north)
    for tier in Tier
    for east, north in product(range(-tier, tier + 1), repeat=2)
)
"""With their ranks: the nearest first, and ground before what stands on it."""

Key = tuple[Tier, int]


class Rooms(NamedTuple):
    cells: dict[int, Cell]
    boxes: Floats
    """Cells x 2 x 3: the low and the high corner."""
    seen_from_outdoors: frozenset[int]
    is_dungeon: bool
    walls: NDArray[np.float32]


class Prepared(NamedTuple):
    contents: Contents
    stocked: int
    rooms: Rooms | None = None


@dataclass(eq=False)
class Resident:
    future: Future[Prepared | None]
    prepared: Prepared | None = None
    """Set once all of it is on the card; never, where the files have nothing."""
    lodgings: list[Lodging] = field(default_factory=list)


class Streamer:
    def __init__(self, library: Library, store: GpuAllocator, loader: Loader) -> None:
        self.residents: dict[Key, Resident] = {}
        self.version = 0
        """Rises when something has arrived or gone."""
        self._library, self._store, self._loader = library, store, loader
        self._ground = Ground(library, store.shelf, loader.pause)
        self._arriving: dict[Key, Resident] = {}
        self._centre: tuple[int, bool] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._arriving)

    def ready(self, tier: Tier) -> Iterator[tuple[int, Prepared, list[Lodging]]]:
        for (its_tier, landblock), resident in self.residents.items():
            if its_tier is tier and resident.prepared:
                yield landblock, resident.prepared, resident.lodgings

    def rooms(self, landblock: int) -> Rooms | None:
        resident = self.residents.get((Tier.INDOORS, landblock))
        return resident.prepared.rooms if resident and resident.prepared else None

    def progress(self, landblock: int) -> list[bool]:
        """For each of its tiers that is wanted, whether it has come."""
        return [(tier, landblock) not in self._arriving for tier in Tier if (tier, landblock) in self.residents]

    def lacks(self, landblock: int) -> bool:
        """It has been looked for, and the files have no such place."""
        key = Tier.INDOORS, landblock
        return key in self.residents and key not in self._arriving and self.residents[key].prepared is None

    def centre_on(self, landblock: int, *, indoors: bool) -> None:
        """Indoors, the neighbours wait until the landblock is known not to be a dungeon."""
        rooms = self.rooms(landblock)
        alone = indoors and (rooms is None or rooms.is_dungeon)
        if (landblock, alone) == self._centre:
            return
        self._centre, (column, row) = (landblock, alone), divmod(landblock, 256)
        for tier, other in list(self.residents):
            if max(abs(column - (other >> 8)), abs(row - (other & 0xFF))) > tier + 1:
                self._drop((tier, other))
        for rank, tier, east, north in [(0.0, Tier.INDOORS, 0, 0)] if alone else _AROUND:
            x, y = column + east, row + north
            key = tier, x << 8 | y
            if min(x, y) >= 0 and max(x, y) <= LAST_LANDBLOCK and key not in self.residents:
                future = self._loader.submit(rank, partial(self.prepare, *key))
                self.residents[key] = self._arriving[key] = Resident(future)

    def wait(self) -> None:
        wait([resident.future for resident in self._arriving.values()])

    def take_arrivals(self) -> None:
        """As many as this frame has room to upload."""
        for key, resident in list(self._arriving.items()):
            if not resident.future.done():
                continue
            if error := resident.future.exception():
                log.error("Landblock %04X could not be drawn", key[1], exc_info=error)
            prepared = None if error else resident.future.result()
            for piece in prepared.contents.pieces[len(resident.lodgings) :] if prepared else ():
                if not (prepared and self._store.can_lodge(prepared.stocked)):
                    break
                resident.lodgings.append(self._store.lodge(piece))
            else:
                resident.prepared = prepared
                del self._arriving[key]
                self.version += 1

    def _drop(self, key: Key) -> None:
        resident = self.residents.pop(key)
        self._arriving.pop(key, None)
        self.version += 1
        for lodging in resident.lodgings:
            self._store.evict(lodging)
        if not resident.future.cancel():
            resident.future.add_done_callback(self._release)

    def _release(self, future: Future[Prepared | None]) -> None:
        if not future.exception() and (prepared := future.result()):
            self._store.shelf.release(slot for piece in prepared.contents.pieces for slot in piece.textures)

    def prepare(self, tier: Tier, landblock: int) -> Prepared | None:
        """On the loader's thread."""
        shelf = self._store.shelf
        if tier is Tier.TERRAIN:
            terrain = self._ground.of(landblock)
            return terrain and Prepared(Contents((terrain,)), shelf.stocked)
        block, painter = load_landblock(self._library, landblock), Painter(self._library, shelf, self._loader.pause)
        if block is None:
            return None
        if tier is Tier.OUTDOORS:
            return Prepared(outdoors_of(painter, block), shelf.stocked)
        cells = {cell.id: cell for cell in cells_of(painter, block)}
        entrances = [portal for building in block.buildings for portal in building.portals]
        seen = frozenset(cell for portal in entrances for cell in (portal.cell, *portal.visible_cells.tolist()) if cell)
        boxes = np.array([(cell.low, cell.high) for cell in cells.values()]).reshape(-1, 2, 3)
        rooms = Rooms(cells, boxes, seen, block.is_dungeon, walls_of(painter, block, cells.values()))
        return Prepared(indoors_of(painter, block, cells.values()), shelf.stocked, rooms)
