"""Everything that the scene has loaded from one set of game data, or without any."""

from functools import lru_cache, partial

from resources.library import Library
from ui.scene.assets.daylight import daylight_of
from ui.scene.assets.landblocks import Fixture
from ui.scene.entities.instances import EntityInstances
from ui.scene.entities.model_cache import ModelCache
from ui.scene.gpu.allocator import GpuAllocator
from ui.scene.loader import Loader
from ui.scene.terrain.occlusion import Walls
from ui.scene.terrain.scenery import Scenery
from ui.scene.terrain.streaming import VIEW_DISTANCE, Streamer, Tier

LABEL_RANGE = 28.0


class Landscape:
    """The static world of one set of game data: streaming, culling, walls and daylight."""

    def __init__(self, library: Library, allocator: GpuAllocator, loader: Loader) -> None:
        self.streamer = Streamer(library, allocator, loader)
        self.scenery = Scenery(self.streamer)
        self.walls = Walls(self.streamer, LABEL_RANGE)
        self.daylight = lru_cache(1)(partial(daylight_of, library.region, farthest=VIEW_DISTANCE))

    def fixtures(self) -> dict[int, tuple[int, Fixture]]:
        """Returns the loaded fixtures with their landblocks, keyed by unique negative ids."""
        return {
            -(number << 18 | tier << 16 | landblock): (landblock, fixture)
            for tier in (Tier.OUTDOORS, Tier.INDOORS)
            for landblock, prepared, _ in self.streamer.ready(tier)
            for number, fixture in enumerate(prepared.contents.fixtures)
        }


class SceneAssets:
    def __init__(self, library: Library | None) -> None:
        self.library = library
        self.loader, self.allocator = Loader(), GpuAllocator()
        self.landscape = Landscape(library, self.allocator, self.loader) if library else None
        self._model_cache = ModelCache(library, self.allocator, self.loader)
        self.instances = EntityInstances(self.allocator, self._model_cache, has_data=library is not None)
        self.loading_screen = False
        """True from arriving where nothing is loaded until that landblock has fully loaded."""
        self._fixtures_version = -1

    @property
    def loading(self) -> bool:
        return self.instances.meshes.busy or bool(self.landscape and self.landscape.streamer.busy)

    @property
    def backlog(self) -> bool:
        """Whether more has been loaded than the last frame could upload."""
        return self.instances.meshes.waiting or bool(self.allocator.atlas.uploads)

    def clear(self) -> None:
        """Removes all bodies. Loaded assets stay, since a replay resets the world at every seek."""
        self.instances.clear()
        self._fixtures_version = -1

    def stream(self, landblock: int, *, indoors: bool, wait: bool) -> None:
        """Loads around a landblock and uploads one frame's worth. With `wait`, blocks until all is loaded."""
        self._take_loaded(landblock, indoors, unlimited=wait or self.loading_screen)
        while wait and self.loading:
            self._model_cache.wait()
            if self.landscape:
                self.landscape.streamer.wait()
            self._take_loaded(landblock, indoors, unlimited=True)

    def _take_loaded(self, landblock: int, indoors: bool, *, unlimited: bool) -> None:
        self.allocator.begin_frame(unlimited=unlimited)
        if landscape := self.landscape:
            landscape.streamer.take_loaded()
            landscape.streamer.centre_on(landblock, indoors=indoors)
            progress = landscape.streamer.progress(landblock)
            self.loading_screen = not all(progress) if self.loading_screen else not any(progress)
            if self._fixtures_version != landscape.streamer.version:
                self._fixtures_version = landscape.streamer.version
                self.instances.set_fixtures(landscape.fixtures())
        self.instances.meshes.take_loaded()
