"""Each entity's model: from the game data if it can be, or else a simple figure for its kind."""

import logging
import zlib
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Future, wait
from functools import partial
from typing import NamedTuple

from actors.messages.entity import Entity, Kind
from protocol.enums import DescriptionFlag
from resources.library import Library
from ui.scene.assets.models import Held, Look, Model, model_of
from ui.scene.assets.painter import Painter
from ui.scene.assets.stand_ins import StandIn, creatures, fixtures, model_of_stand_in
from ui.scene.gpu.allocator import GpuAllocator
from ui.scene.loader import Loader

SPARE_MODELS = 128
"""Kept although nobody wears them."""
MOST_HELD = 8

_RANK = 0.5
"""After the landblock underfoot, and before its neighbours."""
_SCALES = (0.01, 100.0)
_CLOTHES = ((58, 110, 190), (186, 62, 58), (66, 142, 96), (142, 90, 176), (214, 148, 56), (52, 148, 160))
_HIDES = ((160, 108, 70), (132, 134, 146), (120, 140, 80), (176, 92, 68), (196, 168, 116))
_STAND_INS = {
    Kind.PLAYER: [StandIn(creatures.adventurer, dye) for dye in _CLOTHES],
    Kind.NPC: [StandIn(creatures.villager, dye) for dye in _CLOTHES],
    Kind.MONSTER: [StandIn(creatures.beast, dye) for dye in _HIDES],
    Kind.DOOR: [StandIn(fixtures.door)],
    Kind.PORTAL: [StandIn(fixtures.portal, idle_rate=0.12)],
    Kind.LIFESTONE: [StandIn(fixtures.lifestone, idle_rate=0.1)],
    Kind.SIGN: [StandIn(fixtures.sign)],
    Kind.ITEM: [StandIn(fixtures.item, dye) for dye in _CLOTHES],
    Kind.OTHER: [StandIn(fixtures.chest)],
}

log = logging.getLogger(__name__)


class Outfit(NamedTuple):
    look: Look | None
    stand_in: StandIn


class Tailored(NamedTuple):
    model: Model
    stocked: int


def scale_of(entity: Entity) -> float:
    return min(max(entity.scale, _SCALES[0]), _SCALES[1]) if entity.scale > 0 else 1.0


def outfit_of(entity: Entity, held: Iterable[Entity], *, has_data: bool) -> Outfit:
    kind = Kind.OTHER if entity.kind is Kind.ITEM and entity.flags & DescriptionFlag.STUCK else entity.kind
    stand_in = _STAND_INS[kind][zlib.crc32(entity.name.encode(errors="replace")) % len(_STAND_INS[kind])]
    if not (has_data and entity.setup):
        return Outfit(None, stand_in)
    items = [
        Held(item.parent_location, Look(item.setup, item.appearance, None, item.placement), relative_scale)
        for item in held
        if item.setup and item.drawn and item.parent_location is not None
        for relative_scale in [scale_of(item) / scale_of(entity)]
    ]
    look = Look(entity.setup, entity.appearance, entity.motion_table, entity.placement, tuple(items[:MOST_HELD]))
    return Outfit(look, stand_in)


def scenery_outfit(setup: int) -> Outfit:
    return Outfit(Look(setup), StandIn(fixtures.rubble))


class ModelCache:
    """Models are made on the loader's thread, and shared by all who wear the same outfit."""

    def __init__(self, library: Library | None, store: GpuAllocator, loader: Loader) -> None:
        self._library, self._shelf, self._loader = library, store.shelf, loader
        self._models: dict[Outfit, Future[Tailored]] = {}
        self._wearers: Counter[Outfit] = Counter()
        self._spare: dict[Outfit, None] = {}

    def __len__(self) -> int:
        return len(self._models)

    def borrow(self, outfit: Outfit) -> Future[Tailored]:
        self._wearers[outfit] += 1
        self._spare.pop(outfit, None)
        if outfit not in self._models:
            self._models[outfit] = self._loader.submit(_RANK, partial(self._tailor, outfit))
        return self._models[outfit]

    def give_back(self, outfit: Outfit) -> None:
        self._wearers[outfit] -= 1
        if self._wearers[outfit]:
            return
        del self._wearers[outfit]
        self._spare[outfit] = None
        if len(self._spare) > SPARE_MODELS:
            oldest = next(iter(self._spare))
            del self._spare[oldest]
            future = self._models.pop(oldest)
            if not future.cancel():
                future.add_done_callback(lambda done: self._shelf.release(done.result().model.geometry.textures))

    def wait(self) -> None:
        wait(self._models.values())

    def _tailor(self, outfit: Outfit) -> Tailored:
        model = None
        if self._library and outfit.look:
            try:
                model = model_of(Painter(self._library, self._shelf, self._loader.pause), outfit.look)
            except Exception:
                log.exception("Model 0x%08X could not be drawn", outfit.look.setup)
        # The game's portals are made of particles, which are not drawn.
        if model is None or (outfit.stand_in.build is fixtures.portal and not len(model.geometry.indices)):
            return Tailored(model_of_stand_in(outfit.stand_in), 0)
        return Tailored(model, self._shelf.stocked)
