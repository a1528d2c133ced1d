"""The Region and the landblocks: level grass among wooded hills, with a pond and two roads."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from app.sandbox.village.art import plants
from app.sandbox.village.art.materials import ROCK
from app.sandbox.village.art.sky import sky_of
from app.sandbox.village.ids import SOUND_TABLE
from app.sandbox.village.layout import DUNGEON, GROUND, LANDBLOCK, SPAWN
from protocol.names import SoundType
from resources.dat.cursor import Color
from resources.dat.land import ROAD, LandBlock, Scene, SceneObject
from resources.dat.region import (
    HAS_SCENES,
    HAS_SKY,
    HAS_SOUNDS,
    REGION_ID,
    Ambience,
    AmbientSound,
    Calendar,
    Land,
    Mask,
    Region,
    SceneType,
    Season,
    Terrain,
    TerrainTexture,
    TerrainType,
    TimeOfDay,
)
from resources.modelling.dat_builder import SCENES, DatBuilder
from resources.modelling.mesh import Mesh, frame_at
from resources.modelling.paint import Array, Rgb, grid, mix, noise, ramp, relief, shade, smoothstep, voronoi, with_alpha

POND = (144.0, 108.0)
_POND_DEPTH = 1.0

_LANDBLOCK_RADIUS = 3
"""How many landblocks lie on each side of the village's."""
_LEVEL_RADIUS = 58.0
_HEIGHTS = np.concatenate([[0], np.arange(88, 150, 0.5), 150 + np.arange(131)]).astype(np.float32)


class Ground(IntEnum):
    """Terrain types, numbered as the game's are."""

    ROCK = 0
    MEADOW = 1
    LUSH = 3
    MARSH = 4


class ScenerySlot(IntEnum):
    """What grows at a terrain vertex, as an index into the Region's scene types."""

    NOTHING = 0
    FIELD = 1
    WOOD = 2
    PINES = 3


def _turf(seed: int, *colors: Rgb) -> Array:
    blades = 0.6 * noise(seed, 96, 48, 2) + 0.4 * noise(seed + 1, 32)
    return shade(ramp(0.3 * noise(seed + 2, 5, octaves=4) + 0.7 * blades, *colors), relief(blades, 0.25))


def earth() -> Array:
    stones = voronoi(40, 28, 28)
    soil = ramp(0.5 * noise(41, 6, octaves=4) + 0.5 * noise(42, 64, octaves=2), (146, 120, 84), (196, 172, 128))
    raised = smoothstep(1.0, 2.4, stones.inset) * (stones.tone > 0.86)
    return shade(mix(soil, (190, 182, 164), 0.8 * raised), relief(raised, 0.25))


def _terrain(dat: DatBuilder) -> Terrain:
    pictures = {
        Ground.ROCK: (ROCK.pixels * 0.9, 2),
        Ground.MEADOW: (_turf(43, (92, 128, 52), (136, 166, 72), (178, 190, 100)), 5),
        Ground.LUSH: (_turf(46, (66, 112, 46), (106, 152, 62), (150, 184, 86)), 6),
        Ground.MARSH: (_turf(49, (60, 100, 50), (88, 132, 62), (124, 156, 80)), 6),
        ROAD: (earth(), 6),
    }
    across, down = grid(128)

    def mask(code: int, distance: Array, reach: float, seed: int, ragged: float) -> Mask:
        edge = distance + ragged * (noise(seed, 6, octaves=4, side=128) - 0.5)
        return Mask(code, dat.texture(255 * smoothstep(reach - ragged / 2, reach + ragged / 2, edge)[..., None]))

    corner = np.hypot(across, down)
    detail = dat.texture(with_alpha(ramp(noise(59, 48, side=128), (20, 20, 20), (60, 60, 60)), 0 * corner + 40 / 255))
    return Terrain(
        types=tuple(
            TerrainType(
                Ground(number).name.title() if number in pictures else "", Color(0, 0, 0, 255), tuple(ScenerySlot)
            )
            for number in range(32)
        ),
        kind=0,
        base_size=256,
        corner_masks=(mask(8, corner, 0.5, 50, 0.3), mask(8, corner, 0.5, 51, 0.3)),
        side_masks=(mask(9, across, 0.5, 52, 0.3),),
        road_masks=(
            mask(9, across, 0.085, 53, 0.04),
            mask(10, abs(across - down), 0.12, 54, 0.04),
            mask(8, corner, 0.085, 55, 0.04),
        ),
        textures=tuple(
            TerrainTexture(number, dat.texture(pixels, is_land=True), tiling, 100, 100, 100, 100, 0, 0, 4, detail)
            for number, (pixels, tiling) in pictures.items()
        ),
    )


def _scene_types(dat: DatBuilder) -> tuple[SceneType, ...]:
    flowers, thicket = Mesh(), plants.bush(Mesh(), plants.DEEP_GREEN, 1.8)
    for index, material in enumerate((*plants.FLOWERS, plants.GRASS)):
        plants.tuft(flowers.at(turn=100 * index).at(0, 0.7, -0.05), material, 0.7)
    green, deep, gold = (dat.model(plants.distant_oak(each)) for each in (plants.GREEN, plants.DEEP_GREEN, plants.GOLD))
    pine, boulder, patch, bush = map(dat.model, (plants.pine(3, 5), plants.boulder(), flowers, thicket))

    def scene(*chances: tuple[int, float]) -> SceneType:
        objects = tuple(
            SceneObject(model, frame_at((-11, -11, 0)), rng, 22, 22, 0.9, 1.6, 360, 0.7, 1, 0, 0, 0)
            for model, rng in chances
        )
        return SceneType(1, (dat.add(SCENES, Scene(objects)),))

    return (
        SceneType(0, ()),
        scene((green, 0.12), (boulder, 0.12), (patch, 0.12), (bush, 0.08)),
        scene((green, 0.8), (deep, 0.7), (gold, 0.15), (pine, 0.5)),
        scene((pine, 0.5), (pine, 0.3)),
    )


def add_region(dat: DatBuilder) -> None:
    wind, birds = AmbientSound(SoundType.AMBIENT_1, 1, 0, 2, 2), AmbientSound(SoundType.AMBIENT_2, 1, 0.9, 1, 4)
    region = Region(
        number=1,
        version=1,
        name="Sandbox",
        land=Land(255, 255, 24.0, 8, 1, 200.0, 1000.0, 5.0, _HEIGHTS),
        calendar=Calendar(
            3600.0, 1, 7200.0, 360, "", (TimeOfDay(0.0, False, "Day"),), ("Today",), (Season(0, "Summer"),)
        ),
        flags=HAS_SKY | HAS_SOUNDS | HAS_SCENES,
        sky=sky_of(dat),
        ambiences=(Ambience(SOUND_TABLE, (wind,)), Ambience(SOUND_TABLE, (wind, birds))),
        scene_types=_scene_types(dat),
        terrain=_terrain(dat),
        extras=None,
    )
    dat.add(REGION_ID, region)


def _vertices() -> tuple[Array, Array]:
    """Returns the terrain words and height indices of all the land, indexed east and then north."""
    steps = 24.0 * np.arange(-8 * _LANDBLOCK_RADIUS, 8 * _LANDBLOCK_RADIUS + 9)
    x, y = np.meshgrid(steps, steps, indexing="ij")
    away, from_pond = np.hypot(x - SPAWN[0], y - SPAWN[1]), np.hypot(x - POND[0], y - POND[1])
    hills, patches, woods = (noise(seed, 12, octaves=2, side=len(steps)) for seed in (56, 57, 58))
    wild = np.minimum(away - _LEVEL_RADIUS, from_pond - 44)
    heights = GROUND + smoothstep(0, 110, wild) * (3 + 22 * hills) + smoothstep(130, 480, away) * (30 + 75 * hills)
    is_pond, is_road = from_pond < 13, ((x == 96) & (y <= 24)) | ((y == 24) & (x >= 96))
    heights[is_pond] -= _POND_DEPTH
    ground = np.select(
        [is_pond, heights > 185, (away > 80) & (patches > 0.5)], [Ground.MARSH, Ground.ROCK, Ground.MEADOW], Ground.LUSH
    )
    slots = np.select(
        [(away < _LEVEL_RADIUS) | (from_pond < 36) | (away > 350), away > 230, (woods > 0.52) | (away < 95)],
        [ScenerySlot.NOTHING, ScenerySlot.PINES, ScenerySlot.WOOD],
        ScenerySlot.FIELD,
    )
    words = (slots << 11 | ground << 2 | (is_road & (away < 260))).astype(np.uint16)
    return words, np.abs(heights[..., None] - _HEIGHTS).argmin(axis=-1).astype(np.uint8)


def landblocks() -> Iterator[tuple[int, LandBlock]]:
    words, heights = _vertices()
    for east in range(2 * _LANDBLOCK_RADIUS + 1):
        for north in range(2 * _LANDBLOCK_RADIUS + 1):
            landblock = LANDBLOCK + 0x100 * (east - _LANDBLOCK_RADIUS) + north - _LANDBLOCK_RADIUS
            square = np.s_[8 * east : 8 * east + 9, 8 * north : 8 * north + 9]
            yield landblock, LandBlock(landblock == LANDBLOCK, words[square], heights[square])
    yield DUNGEON, LandBlock(True, np.zeros((9, 9), np.uint16), np.zeros((9, 9), np.uint8))
