"""Loads a landblock's terrain, objects, scenery and buildings."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from resources.dat.arrays import Floats, frozen
from resources.dat.interiors import Building, EnvCell, LandBlockInfo, Placed
from resources.dat.land import WATER_TYPES, LandBlock
from resources.library import Library
from resources.world.placements import Placement, is_valid_frame
from resources.world.scenery import scenery_of
from resources.world.terrain import CELL_SIZE, ground_at

P = TypeVar("P", Placed, Building)

CACHED_LANDBLOCKS = 256
FIRST_CELL, LAST_CELL = 0x100, 0xFFFD

_NO_INFO = LandBlockInfo(0, (), 0, (), {})


@dataclass(frozen=True, slots=True, eq=False)
class Landblock:
    id: int
    """0xXXYY."""
    heights: Floats
    """9 x 9, in metres, indexed east and then north."""
    terrain: NDArray[np.uint16]
    """9 x 9 words: the road in bits 0-1 and the terrain type in bits 2-6."""
    objects: tuple[Placement, ...]
    scenery: tuple[Placement, ...]
    buildings: tuple[Building, ...]
    cell_ids: range
    is_dungeon: bool
    """Whether it has only indoor cells. A dungeon's terrain is never seen."""

    @property
    def building_cells(self) -> list[int]:
        """Returns the ids of the cells that its buildings list, in order. From outdoors, no others are needed."""
        portals = [portal for building in self.buildings for portal in building.portals]
        listed = {cell for portal in portals for cell in (portal.cell or 0, *portal.visible_cells.tolist())}
        return sorted(cell for cell in listed if cell in self.cell_ids)

    @property
    def water(self) -> NDArray[np.bool_]:
        """Returns which of the 9 x 9 vertices lie in water."""
        return np.isin(self.terrain >> 2 & 31, WATER_TYPES)

    def height_at(self, x: float, y: float) -> float:
        """Returns the terrain's height at a point given in metres within the landblock."""
        return ground_at(self.heights.ravel().tolist(), self.id, x, y)[0]


def land_of(library: Library, landblock: int) -> LandBlock | None:
    """Returns a landblock's terrain record, or None. Absence is not damage: only retail files cover the whole map."""
    return library.optional(LandBlock, landblock << 16 | 0xFFFF)


@lru_cache(CACHED_LANDBLOCKS)
def load_landblock(library: Library, landblock: int) -> Landblock | None:
    """Returns a landblock's contents, or None where the files have no land."""
    land, info_id = land_of(library, landblock), landblock << 16 | 0xFFFE
    if land is None:
        return None
    info = (library.find if land.has_info else library.optional)(LandBlockInfo, info_id) or _NO_INFO
    heights = frozen(library.region.land.heights[land.height_indices])
    buildings = with_valid_frames(library, info_id, info.buildings)
    built_on = {(each.frame.origin[0] // CELL_SIZE, each.frame.origin[1] // CELL_SIZE) for each in buildings}
    is_dungeon = bool(info.cell_count) and not (buildings or land.height_indices.any() or _is_far_northwest(landblock))
    scenery = scenery_of(library, landblock, heights.ravel().tolist(), land.terrain.ravel().tolist(), built_on)
    first = landblock << 16 | FIRST_CELL
    return Landblock(
        landblock,
        heights,
        land.terrain,
        objects=tuple(Placement(*each) for each in with_valid_frames(library, info_id, info.objects)),
        scenery=() if is_dungeon else tuple(scenery),
        buildings=buildings,
        cell_ids=range(first, first + _cells_present(library, first, info.cell_count)),
        is_dungeon=is_dungeon,
    )


def with_valid_frames(library: Library, record_id: int, objects: Iterable[P]) -> tuple[P, ...]:
    """Returns the objects whose frames are valid, and reports the others as damage."""
    kept = []
    for each in objects:
        if is_valid_frame(each.frame):
            kept.append(each)
        else:
            library.report(f"Record 0x{record_id:08X} puts model 0x{each.model:08X} at no real position.")
    return tuple(kept)


def _is_far_northwest(landblock: int) -> bool:
    """Returns whether it is by the north-west island, whose level blocks have cells but are not dungeons to ACE."""
    return landblock >> 8 < 0x08 and landblock & 0xFF > 0xF7


def _cells_present(library: Library, first: int, claimed: int) -> int:
    """Returns a landblock's number of cells. If the last one claimed is missing, it counts those that exist."""
    if claimed <= LAST_CELL + 1 - FIRST_CELL and not (claimed and library.data.lacks(EnvCell, first + claimed - 1)):
        return claimed
    count = 0
    while count < min(claimed, LAST_CELL + 1 - FIRST_CELL) and not library.data.lacks(EnvCell, first + count):
        count += 1
    library.report(f"Landblock {first >> 16:04X} claims {claimed:,} cells, but has {count:,}.")
    return count
