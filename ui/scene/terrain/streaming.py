"""Keeps the landblocks around a point loaded, and unloads those left behind."""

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
from ui.scene.assets.materials import MaterialLoader
from ui.scene.assets.terrain import TerrainBuilder
from ui.scene.gpu.allocator import Allocation, GpuAllocator
from ui.scene.loader import Loader

log = logging.getLogger(__name__)


class Tier(IntEnum):
    """A part of a landblock that loads separately. The value is its radius in landblocks; it is kept for one more."""

    INDOORS = 1
    OUTDOORS = 2
    TERRAIN = 3


VIEW_DISTANCE = Tier.TERRAIN * LANDBLOCK_SIZE
"""The distance, in metres, to which terrain is always loaded."""

_AROUND = sorted(
    (math.hypot(east, north) + (Tier.TERRAIN - tier) / 10, tier, east, north)
    for tier in Tier
    for east, north in product(range(-tier, tier + 1), repeat=2)
)
"""The priority, tier and offset of each load: nearest first, and terrain before what stands on it."""

Key = tuple[Tier, int]


class Rooms(NamedTuple):
    """A landblock's indoor cells, with what visibility and occlusion tests need."""

    cells: dict[int, Cell]
    boxes: Floats
    """The bounding box of each cell, as cells x 2 x 3: the low and the high corner."""
    seen_from_outdoors: frozenset[int]
    is_dungeon: bool
    walls: NDArray[np.float32]


class PreparedBlock(NamedTuple):
    """One tier of a landblock, built and waiting for the atlas's first `upload_count` uploads."""

    contents: Contents
    upload_count: int
    rooms: Rooms | None = None


@dataclass(eq=False)
class StreamedBlock:
    future: Future[PreparedBlock | None]
    prepared: PreparedBlock | None = None
    """Set once the whole tier is on the GPU. It stays None if the game data has nothing there."""
    allocations: list[Allocation] = field(default_factory=list)


class Streamer:
    def __init__(self, library: Library, allocator: GpuAllocator, loader: Loader) -> None:
        self.blocks: dict[Key, StreamedBlock] = {}
        self.version = 0
        """Increases whenever a tier of a landblock is loaded or unloaded."""
        self._library, self._allocator, self._loader = library, allocator, loader
        self._terrain = TerrainBuilder(library, allocator.atlas, loader.pause)
        self._loading: dict[Key, StreamedBlock] = {}
        self._centre: tuple[int, bool] | None = None

    @property
    def busy(self) -> bool:
        return bool(self._loading)

    def ready(self, tier: Tier) -> Iterator[tuple[int, PreparedBlock, list[Allocation]]]:
        for (its_tier, landblock), block in self.blocks.items():
            if its_tier is tier and block.prepared:
                yield landblock, block.prepared, block.allocations

    def rooms(self, landblock: int) -> Rooms | None:
        block = self.blocks.get((Tier.INDOORS, landblock))
        return block.prepared.rooms if block and block.prepared else None

    def progress(self, landblock: int) -> list[bool]:
        """Returns, for each requested tier of a landblock, whether it has finished loading."""
        return [(tier, landblock) not in self._loading for tier in Tier if (tier, landblock) in self.blocks]

    def lacks(self, landblock: int) -> bool:
        """Returns whether loading has shown that the game data has no such landblock."""
        key = Tier.INDOORS, landblock
        return key in self.blocks and key not in self._loading and self.blocks[key].prepared is None

    def centre_on(self, landblock: int, *, indoors: bool) -> None:
        """Loads around a landblock and unloads far ones. Indoors, neighbours wait until it proves not a dungeon."""
        rooms = self.rooms(landblock)
        alone = indoors and (rooms is None or rooms.is_dungeon)
        if (landblock, alone) == self._centre:
            return
        self._centre, (column, row) = (landblock, alone), divmod(landblock, 256)
        for tier, other in list(self.blocks):
            if max(abs(column - (other >> 8)), abs(row - (other & 0xFF))) > tier + 1:
                self._drop((tier, other))
        for priority, tier, east, north in [(0.0, Tier.INDOORS, 0, 0)] if alone else _AROUND:
            x, y = column + east, row + north
            key = tier, x << 8 | y
            if min(x, y) >= 0 and max(x, y) <= LAST_LANDBLOCK and key not in self.blocks:
                future = self._loader.submit(priority, partial(self.prepare, *key))
                self.blocks[key] = self._loading[key] = StreamedBlock(future)

    def wait(self) -> None:
        wait([block.future for block in self._loading.values()])

    def take_loaded(self) -> None:
        """Uploads the landblocks that the loader has finished, as far as this frame's budget allows."""
        for key, block in list(self._loading.items()):
            if not block.future.done():
                continue
            if error := block.future.exception():
                log.error("Landblock %04X could not be drawn", key[1], exc_info=error)
            prepared = None if error else block.future.result()
            for piece in prepared.contents.pieces[len(block.allocations) :] if prepared else ():
                if not (prepared and self._allocator.can_upload(prepared.upload_count)):
                    break
                block.allocations.append(self._allocator.allocate(piece))
            else:
                block.prepared = prepared
                del self._loading[key]
                self.version += 1

    def _drop(self, key: Key) -> None:
        block = self.blocks.pop(key)
        self._loading.pop(key, None)
        self.version += 1
        for allocation in block.allocations:
            self._allocator.free(allocation)
        if not block.future.cancel():
            block.future.add_done_callback(self._release)

    def _release(self, future: Future[PreparedBlock | None]) -> None:
        if not future.exception() and (prepared := future.result()):
            self._allocator.atlas.release(slot for piece in prepared.contents.pieces for slot in piece.textures)

    def prepare(self, tier: Tier, landblock: int) -> PreparedBlock | None:
        """Builds the geometry of one tier of a landblock. Runs on the loader's thread."""
        atlas = self._allocator.atlas
        if tier is Tier.TERRAIN:
            terrain = self._terrain.of(landblock)
            return terrain and PreparedBlock(Contents((terrain,)), atlas.upload_count)
        block, materials = (
            load_landblock(self._library, landblock),
            MaterialLoader(self._library, atlas, self._loader.pause),
        )
        if block is None:
            return None
        if tier is Tier.OUTDOORS:
            return PreparedBlock(outdoors_of(materials, block), atlas.upload_count)
        cells = {cell.id: cell for cell in cells_of(materials, block)}
        entrances = [portal for building in block.buildings for portal in building.portals]
        seen = frozenset(cell for portal in entrances for cell in (portal.cell, *portal.visible_cells.tolist()) if cell)
        boxes = np.array([(cell.low, cell.high) for cell in cells.values()]).reshape(-1, 2, 3)
        rooms = Rooms(cells, boxes, seen, block.is_dungeon, walls_of(materials, block, cells.values()))
        return PreparedBlock(indoors_of(materials, block, cells.values()), atlas.upload_count, rooms)
