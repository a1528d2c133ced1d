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

from physics.coordinates import LANDBLOCK_SIZE, LAST_LANDBLOCK, is_indoors
from resources.library import Library
from resources.world import load_landblock
from ui.scene.assets.landblocks import Contents, indoors_of, outdoors_of
from ui.scene.assets.materials import MaterialLoader
from ui.scene.assets.terrain import TerrainBuilder
from ui.scene.gpu.allocator import Allocation, GpuAllocator
from ui.scene.loader import Loader
from ui.scene.terrain.rooms import Rooms, next_batch, no_rooms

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

_IN_SPARE_TIME = 10.0
"""The priority of cells that cannot be seen yet."""

Key = tuple[Tier, int]


class PreparedBlock(NamedTuple):
    """One tier of a landblock, built and waiting for the atlas's first `upload_count` uploads."""

    contents: Contents
    upload_count: int
    rooms: Rooms | None = None


@dataclass(eq=False)
class StreamedBlock:
    future: Future[PreparedBlock | None]
    prepared: PreparedBlock | None = None
    """What is on the GPU. It stays None if the game data has nothing there. Each batch of cells adds to it."""
    has_failed: bool = False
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
                yield landblock, block.prepared, block.allocations[: len(block.prepared.contents.pieces)]

    def rooms(self, landblock: int) -> Rooms | None:
        block = self.blocks.get((Tier.INDOORS, landblock))
        return block.prepared.rooms if block and block.prepared else None

    def progress(self, cell: int) -> list[bool]:
        """Returns whether each requested tier of a cell's landblock can be shown. All wait for the cell itself."""
        keys = [(tier, cell >> 16) for tier in Tier if (tier, cell >> 16) in self.blocks]
        rooms = self.rooms(cell >> 16)
        if rooms and cell in rooms.unbuilt and (Tier.INDOORS, cell >> 16) in self._loading:
            return [False] * len(keys)
        return [key not in self._loading or self.blocks[key].prepared is not None for key in keys]

    def lacks(self, landblock: int) -> bool:
        """Returns whether loading has shown that the game data has no such landblock."""
        key = Tier.INDOORS, landblock
        return key in self.blocks and key not in self._loading and self.blocks[key].prepared is None

    def centre_on(self, cell: int) -> None:
        """Loads around a cell and unloads far landblocks. Indoors, neighbours wait until it proves not a dungeon."""
        landblock = cell >> 16
        rooms = self.rooms(landblock)
        if rooms:
            self._request_cells(rooms, cell)
        alone = is_indoors(cell) and (rooms is None or rooms.block.is_dungeon)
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
                future = self._loader.submit(priority, partial(self.prepare, *key, cell))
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
                block.has_failed = True
            prepared = block.prepared if error else block.future.result()
            for piece in prepared.contents.pieces[len(block.allocations) :] if prepared else ():
                if not (prepared and self._allocator.can_upload(prepared.upload_count)):
                    break
                block.allocations.append(self._allocator.allocate(piece))
            else:
                block.prepared = prepared
                del self._loading[key]
                self.version += 1

    def _request_cells(self, rooms: Rooms, viewer: int) -> None:
        """Asks for one batch at a time, so that each is chosen from where the viewer is by then."""
        key = Tier.INDOORS, viewer >> 16
        block = self.blocks[key]
        if key not in self._loading and not block.has_failed and rooms.wants_more(viewer):
            priority = 0.0 if rooms.lacks_sight_from(viewer) else _IN_SPARE_TIME
            block.future = self._loader.submit(priority, partial(self.prepare, *key, viewer, block.prepared))
            self._loading[key] = block

    def _drop(self, key: Key) -> None:
        block = self.blocks.pop(key)
        self._loading.pop(key, None)
        self.version += 1
        for allocation in block.allocations:
            self._allocator.free(allocation)
        block.future.cancel()
        block.future.add_done_callback(partial(self._release, block.prepared))

    def _release(self, earlier: PreparedBlock | None, future: Future[PreparedBlock | None]) -> None:
        if prepared := earlier if future.cancelled() or future.exception() else future.result():
            self._allocator.atlas.release(slot for piece in prepared.contents.pieces for slot in piece.textures)

    def prepare(
        self, tier: Tier, landblock: int, viewer: int = 0, earlier: PreparedBlock | None = None
    ) -> PreparedBlock | None:
        """Builds one tier of a landblock, or adds a batch of cells to `earlier`. Runs on the loader's thread."""
        atlas = self._allocator.atlas
        if tier is Tier.TERRAIN:
            terrain = self._terrain.of(landblock)
            return terrain and PreparedBlock(Contents((terrain,)), atlas.upload_count)
        block = load_landblock(self._library, landblock)
        if block is None:
            return None
        materials = MaterialLoader(self._library, atlas, self._loader.pause)
        if tier is Tier.OUTDOORS:
            return PreparedBlock(outdoors_of(materials, block), atlas.upload_count)
        rooms = earlier.rooms if earlier and earlier.rooms else no_rooms(materials, block)
        rooms, cells = next_batch(materials, rooms, viewer, is_first=earlier is None)
        contents = indoors_of(materials, block, cells, earlier.contents if earlier else None)
        return PreparedBlock(contents, atlas.upload_count, rooms)
