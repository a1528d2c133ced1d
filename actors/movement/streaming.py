"""Keeps the land around the player loaded, and the models that entities are made of."""

from functools import partial
from typing import NamedTuple

from pydantic import InstanceOf

from actors.messages.base import ActorMessage
from actors.messages.entity import Entity
from actors.movement.loading import Loader
from physics.collision.blocks import Block, load_block
from physics.collision.land import Land
from physics.collision.shapes import Shape, shape_of
from physics.coordinates import LAST_LANDBLOCK, landblocks_apart
from physics.motion.gaits import gait_of
from physics.motion.locomotion import NOMINAL, Gait
from resources.dat.models import Setup
from resources.library import Library
from resources.world.placements import RESTING, is_setup

KEPT_WITHIN = 2
"""Landblocks. Those next to ours are loaded; keeping one more ring spares reloads along a border."""
REMEMBERED_BUILDS = 1024

_AROUND = sorted(((x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)), key=lambda step: abs(step[0]) + abs(step[1]))


class Design(NamedTuple):
    """All that decides an entity's shape and speeds."""

    setup: int
    scale: float
    placement: int
    motion_table: int | None

    @classmethod
    def of(cls, entity: Entity) -> "Design | None":
        placement = RESTING if entity.placement is None else entity.placement
        return cls(entity.setup, entity.scale, placement, entity.motion_table) if entity.setup else None


class BlockLoaded(ActorMessage):
    landblock: int
    block: InstanceOf[Block] | None


class Built(ActorMessage):
    design: Design
    shape: InstanceOf[Shape] | None
    """None if its records are damaged."""
    gait: Gait


class Streamer:
    """Its methods return what an inline loader has finished already, for the caller to take as if it had been sent."""

    def __init__(self, loader: Loader) -> None:
        self.land = Land()
        self.library: Library | None = None
        self._loader = loader
        self._centre: int | None = None
        self._queue: list[int] = []
        self._loading: int | None = None
        self._builds: dict[Design, Built] = {}
        self._building: set[Design] = set()

    def follow(self, cell: int) -> None:
        if self.library is None or cell >> 16 == self._centre:
            return
        self._centre, land = cell >> 16, self.land
        land.blocks = {
            key: block for key, block in land.blocks.items() if landblocks_apart(key << 16, cell) <= KEPT_WITHIN
        }
        self._choose_blocks()

    def load_next(self) -> BlockLoaded | None:
        """One at a time, ours first."""
        if self.library is None or self._loading is not None or not self._queue:
            return None
        self._loading = self._queue[0]
        return self._loader(partial(_load, self.library, self._loading))

    def take_block(self, loaded: BlockLoaded) -> None:
        self._loading = None
        if loaded.landblock in self._queue:  # Otherwise we have been teleported since.
            self.land.blocks[loaded.landblock] = loaded.block
            self._choose_blocks()

    def build(self, design: Design) -> Built | None:
        if self.library and design not in self._builds and design not in self._building:
            self._building.add(design)
            if built := self._loader(partial(_build, self.library, design)):
                self.take_build(built)
        return self._builds.get(design)

    def take_build(self, built: Built) -> None:
        self._building.discard(built.design)
        if len(self._builds) >= REMEMBERED_BUILDS:
            del self._builds[next(iter(self._builds))]
        self._builds[built.design] = built

    def is_building(self, design: Design | None) -> bool:
        return design in self._building

    def _choose_blocks(self) -> None:
        land, centre = self.land, self._centre or 0
        own = land.block(centre)
        places = [((centre >> 8) + x, (centre & 0xFF) + y) for x, y in _AROUND[: 1 if own and own.is_dungeon else None]]
        wanted = [x << 8 | y for x, y in places if 0 <= x <= LAST_LANDBLOCK and 0 <= y <= LAST_LANDBLOCK]
        self._queue = [landblock for landblock in wanted if landblock not in land.blocks]
        land.awaited = set(self._queue)
        land.version += 1


def _load(library: Library, landblock: int) -> BlockLoaded:
    return BlockLoaded(landblock=landblock, block=load_block(library, landblock))


def _build(library: Library, design: Design) -> Built:
    shape = shape_of(library, design.setup, design.scale, design.placement)
    table = design.motion_table
    if table is None and shape and is_setup(design.setup):
        table = library.load(Setup, design.setup).defaults.motion_table
    return Built.model_construct(design=design, shape=shape, gait=gait_of(library, table) if table else NOMINAL)
