"""All that is loaded for one set of game data, or for none."""

import itertools
from functools import lru_cache, partial

from resources.library import Library
from ui.scene.assets.daylight import daylight_of
from ui.scene.assets.landblocks import Fixture
from ui.scene.entities.instances import EntityInstances
from ui.scene.entities.model_cache import ModelCache
from ui.scene.gpu.allocator import GpuAllocator
from ui.scene.loader import Loader
from ui.scene.terrain.scenery import Scenery
from ui.scene.terrain.sightlines import Walls
from ui.scene.terrain.streaming import SIGHT, Streamer, Tier

LABEL_RANGE = 28.0


class Landscape:
    def __init__(self, library: Library, store: GpuAllocator, loader: Loader) -> None:
        self.library = library
        self.streamer = Streamer(library, store, loader)
        self.scenery = Scenery(self.streamer)
        self.walls = Walls(self.streamer, LABEL_RANGE)
        self.daylight = lru_cache(1)(partial(daylight_of, library.region, farthest=SIGHT))

    def fixtures(self) -> dict[int, tuple[int, Fixture]]:
        """Each by a negative number of its own."""
        return {
            -(number << 18 | tier << 16 | landblock): (landblock, fixture)
            for tier in (Tier.OUTDOORS, Tier.INDOORS)
            for landblock, prepared, _ in self.streamer.ready(tier)
            for number, fixture in zip(itertools.count(), prepared.contents.fixtures)
        }


class SceneAssets:
    def __init__(self, library: Library | None) -> None:
        self.library = library
        self.loader, self.store = Loader(), GpuAllocator()
        self.landscape = Landscape(library, self.store, self.loader) if library else None
        self._wardrobe = ModelCache(library, self.store, self.loader)
        self.crowd = EntityInstances(self.store, self._wardrobe, has_data=library is not None)
        self.curtain = False
        """Down from arriving where nothing is loaded, until that landblock is whole."""
        self._furnished = -1

    @property
    def loading(self) -> bool:
        return self.crowd.dressing.busy or bool(self.landscape and self.landscape.streamer.busy)

    @property
    def backlog(self) -> bool:
        """More is ready than the last frame could upload."""
        return self.crowd.dressing.waiting or bool(self.store.shelf.uploads)

    def clear(self) -> None:
        """Of bodies. What is loaded stays, since a replay starts afresh at each seek."""
        self.crowd.clear()
        self._furnished = -1

    def stream(self, landblock: int, *, indoors: bool, wait: bool) -> None:
        """Takes in what has been prepared, as far as one frame allows; or with `wait`, all that is wanted."""
        self._take_arrivals(landblock, indoors, unlimited=wait or self.curtain)
        while wait and self.loading:
            self._wardrobe.wait()
            if self.landscape:
                self.landscape.streamer.wait()
            self._take_arrivals(landblock, indoors, unlimited=True)

    def census(self) -> dict[str, int]:
        residents = self.landscape.streamer.residents if self.landscape else {}
        return {
            "Landblocks drawn": len({landblock for (_, landblock), each in residents.items() if each.prepared}),
            "Models": len(self._wardrobe),
            "Textures": len(self.store.shelf),
            "Texture megabytes": sum(page.size for page in self.store.shelf.pages) >> 20,
            "Vertices": self.store.vertex_count,
        }

    def _take_arrivals(self, landblock: int, indoors: bool, *, unlimited: bool) -> None:
        self.store.begin_frame(unlimited=unlimited)
        if landscape := self.landscape:
            landscape.streamer.take_arrivals()
            landscape.streamer.centre_on(landblock, indoors=indoors)
            progress = landscape.streamer.progress(landblock)
            self.curtain = not all(progress) if self.curtain else not any(progress)
            if self._furnished != landscape.streamer.version:
                self._furnished = landscape.streamer.version
                self.crowd.furnish(landscape.fixtures())
        self.crowd.dressing.take_arrivals()
