"""Everything that the scene has loaded from one set of game data, or without any."""

from collections.abc import Callable
from concurrent.futures import wait as wait_for
from functools import partial

from resources.library import Library
from ui.scene.assets.daylight import Daylight, Moment, daylight_of, weather_of
from ui.scene.assets.detail import DetailTextures
from ui.scene.assets.geometry import Geometry
from ui.scene.assets.landblocks import Contents, Fixture
from ui.scene.assets.materials import MaterialLoader
from ui.scene.assets.sky import Sky, sky_models, sky_of
from ui.scene.effects.emitters import ParticleKinds
from ui.scene.effects.scene_effects import SceneEffects
from ui.scene.entities.instances import EntityInstances
from ui.scene.entities.model_cache import ModelCache
from ui.scene.gpu.allocator import GpuAllocator
from ui.scene.loader import Loader
from ui.scene.terrain.light_paths import LightPaths
from ui.scene.terrain.occlusion import Walls
from ui.scene.terrain.scenery import Scenery
from ui.scene.terrain.streaming import VIEW_DISTANCE, Streamer, Tier

LABEL_RANGE = 28.0

_BEFORE_ALL, _AFTER_MODELS = -1.0, 0.6
"""The priorities of loading the detail textures, which any landblock may need, and the sky."""


class Landscape:
    """The static world of one set of game data: streaming, culling, walls, light and the sky."""

    def __init__(self, library: Library, allocator: GpuAllocator, loader: Loader) -> None:
        self.streamer = Streamer(library, allocator, loader)
        self.scenery = Scenery(self.streamer)
        self.walls = Walls(self.streamer, LABEL_RANGE)
        self.light_paths = LightPaths(library)
        self.detail = DetailTextures(library, allocator.atlas)
        self.region, self._allocator = library.region, allocator
        loader.submit(_BEFORE_ALL, self.detail.load)
        self._loading_sky = loader.submit(_AFTER_MODELS, partial(_load_sky, library, allocator, loader))
        self._sky_models: dict[int, Geometry] | None = None
        self._sky: tuple[Moment, Daylight, Sky] | None = None

    @property
    def busy(self) -> bool:
        return self.streamer.busy or self._sky_models is None

    def wait(self) -> None:
        self.streamer.wait()
        wait_for([self._loading_sky])

    def take_loaded(self) -> None:
        self.streamer.take_loaded()
        if self._sky_models is None and self._loading_sky.done():
            models, upload_count = self._loading_sky.result()
            if self._allocator.can_upload(upload_count):
                self._sky_models, self._sky = models, None

    def sky_at(self, moment: Moment) -> tuple[Daylight, Sky]:
        """Returns the light and the sky objects. They are the same objects until the moment changes."""
        if self._sky is None or self._sky[0] != moment:
            daylight, weather = daylight_of(self.region, moment, VIEW_DISTANCE), weather_of(self.region, moment)
            self._sky = moment, daylight, sky_of(self._sky_models or {}, weather, moment.time_of_day, daylight)
        return self._sky[1:]

    def fixtures(self, of: Callable[[Contents], tuple[Fixture, ...]]) -> dict[int, tuple[int, Fixture]]:
        """Returns one list of each loaded landblock's fixtures, with their landblocks, keyed by unique negative ids."""
        return {
            -(number << 18 | tier << 16 | landblock): (landblock, fixture)
            for tier in (Tier.OUTDOORS, Tier.INDOORS)
            for landblock, prepared, _ in self.streamer.ready(tier)
            for number, fixture in enumerate(of(prepared.contents))
        }


def _load_sky(library: Library, allocator: GpuAllocator, loader: Loader) -> tuple[dict[int, Geometry], int]:
    """Returns the sky's models, and the number of the atlas's uploads that they wait for."""
    return sky_models(MaterialLoader(library, allocator.atlas, loader.pause)), allocator.atlas.upload_count


class SceneAssets:
    def __init__(self, library: Library | None, *, with_landscape: bool = True) -> None:
        self.library = library
        self.loader, self.allocator = Loader(), GpuAllocator()
        self.landscape = Landscape(library, self.allocator, self.loader) if library and with_landscape else None
        self._model_cache = ModelCache(library, self.allocator, self.loader)
        self.instances = EntityInstances(self.allocator, self._model_cache, has_data=library is not None)
        self.effects = (
            SceneEffects(library, self.instances, ParticleKinds(library, self.allocator, self.loader))
            if library
            else None
        )
        self.loading_screen = False
        """True from arriving where nothing is loaded until all that can be seen of that landblock has."""
        self._fixtures_version = -1

    @property
    def loading(self) -> bool:
        return any(each and each.busy for each in (self.instances.meshes, self.landscape, self._particle_kinds))

    @property
    def _particle_kinds(self) -> ParticleKinds | None:
        return self.effects.kinds if self.effects else None

    @property
    def backlog(self) -> bool:
        """Whether more has been loaded than the last frame could upload."""
        return self.instances.meshes.waiting or bool(self.allocator.atlas.uploads)

    def clear(self) -> None:
        """Removes all bodies. Loaded assets stay, since a replay resets the world at every seek."""
        self.instances.clear()
        if self.effects:
            self.effects.clear()
        self._fixtures_version = -1

    def stream(self, cell: int, *, wait: bool) -> None:
        """Loads around a cell and uploads one frame's worth. With `wait`, blocks until all is loaded."""
        self._take_loaded(cell, unlimited=wait or self.loading_screen)
        while wait and self.loading:
            for each in (self._model_cache, self.landscape, self._particle_kinds):
                if each:
                    each.wait()
            self._take_loaded(cell, unlimited=True)

    def _take_loaded(self, cell: int, *, unlimited: bool) -> None:
        self.allocator.begin_frame(unlimited=unlimited)
        if landscape := self.landscape:
            landscape.take_loaded()
            landscape.streamer.centre_on(cell)
            progress = landscape.streamer.progress(cell)
            self.loading_screen = not all(progress) if self.loading_screen else not any(progress)
            if self._fixtures_version != landscape.streamer.version:
                self._fixtures_version = landscape.streamer.version
                self.instances.set_fixtures(landscape.fixtures(lambda each: each.fixtures))
                if self.effects:
                    self.effects.set_scenery(landscape.fixtures(lambda each: each.scripted))
        self.instances.meshes.take_loaded()
        if self.effects:
            self.effects.kinds.take_loaded()
