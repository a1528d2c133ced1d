"""The Region record, which holds the settings of the whole world: height table, calendar, sky and terrain types."""

from enum import IntFlag
from typing import Annotated, NamedTuple

import numpy as np

from resources.dat.arrays import Floats
from resources.dat.cursor import Color, Cursor, Double, Id, Signed, reader_of
from resources.dat.errors import LayoutError

REGION_ID = 0x13000000

HAS_SOUNDS, HAS_SCENES, HAS_SKY, _HAS_EXTRAS = 1, 2, 0x10, 0x200
_HIGHEST = 100_000


def _read_heights(cursor: Cursor) -> Floats:
    heights = cursor.array(np.dtype("<f4"), 256)
    if not (np.abs(heights) < _HIGHEST).all():
        raise LayoutError(f"its table of heights holds something that is not a number below {_HIGHEST:,} m")
    return heights


class Land(NamedTuple):
    blocks_long: int
    blocks_wide: int
    square_size: float
    squares_per_block: int
    vertices_per_square: int
    max_object_height: float
    sky_height: float
    road_width: float
    heights: Annotated[Floats, _read_heights]


class TimeOfDay(NamedTuple):
    start: float
    is_night: bool
    name: str


class Season(NamedTuple):
    start: int
    name: str


class Calendar(NamedTuple):
    zero_time: Double
    zero_year: int
    day_length: float
    days_per_year: int
    year_name: str
    times_of_day: tuple[TimeOfDay, ...]
    weekdays: tuple[str, ...]
    seasons: tuple[Season, ...]


class SkyProperty(IntFlag):
    IN_FRONT = 1
    """It is drawn over the land."""
    RAIN = 4
    AT_EYE_HEIGHT = 8


class SkyObject(NamedTuple):
    """A model that turns about the north axis between two times of day. If they are equal, it is always there."""

    begin_time: float
    end_time: float
    begin_angle: float
    end_angle: float
    u_speed: float
    v_speed: float
    model: Id
    script: Id
    properties: Id
    """`SkyProperty` bits."""


class SkyObjectChange(NamedTuple):
    """A sky object at one time of day. The last three are percentages: unset if negative, and the last two if 0."""

    sky_object: int
    model: Id
    rotation: float
    transparency: float
    luminosity: float
    max_brightness: float


class SkyTime(NamedTuple):
    begin: float
    sun_brightness: float
    sun_heading: float
    sun_pitch: float
    sun_color: Color
    ambient_brightness: float
    ambient_color: Color
    fog_start: float
    fog_end: float
    fog_color: Color
    fog_mode: int
    changes: tuple[SkyObjectChange, ...]


class Weather(NamedTuple):
    chance: float
    name: str
    objects: tuple[SkyObject, ...]
    times: tuple[SkyTime, ...]


class Sky(NamedTuple):
    tick: Double
    light_tick: Double
    days: tuple[Weather, ...]


class AmbientSound(NamedTuple):
    sound: int
    volume: float
    chance: float
    min_rate: float
    max_rate: float


class Ambience(NamedTuple):
    sound_table: Id
    sounds: tuple[AmbientSound, ...]


class SceneType(NamedTuple):
    ambience: Signed
    """An index into the Region's ambiences, or -1."""
    scenes: tuple[Id, ...]


class TerrainType(NamedTuple):
    name: str
    color: Color
    scene_types: tuple[int, ...]
    """For each scenery slot, an index into the Region's scene types."""


class Mask(NamedTuple):
    code: int
    texture: Id


class TerrainTexture(NamedTuple):
    terrain_type: int
    texture: Id
    tiling: int
    max_brightness: int
    min_brightness: int
    max_saturation: int
    min_saturation: int
    max_hue: int
    min_hue: int
    detail_tiling: int
    detail_texture: Id


class Terrain(NamedTuple):
    types: tuple[TerrainType, ...]
    kind: int
    base_size: int
    corner_masks: tuple[Mask, ...]
    side_masks: tuple[Mask, ...]
    road_masks: tuple[Mask, ...]
    textures: tuple[TerrainTexture, ...]


class Extras(NamedTuple):
    version: int
    game_map: Id
    test_map: Id
    test_map_size: int
    clear_cell: Id
    clear_monster: Id


class Region(NamedTuple):
    number: int
    version: int
    name: str
    land: Land
    calendar: Calendar
    flags: Id
    sky: Sky | None
    ambiences: tuple[Ambience, ...]
    scene_types: tuple[SceneType, ...]
    terrain: Terrain
    extras: Extras | None


def read_region(cursor: Cursor) -> Region:
    head = cursor.u32(), cursor.u32(), cursor.text(), cursor.read(Land), cursor.read(Calendar)
    flags = cursor.u32()
    return Region(
        *head,
        flags,
        sky=cursor.read(Sky) if flags & HAS_SKY else None,
        ambiences=cursor.counted(reader_of(Ambience)) if flags & HAS_SOUNDS else (),
        scene_types=cursor.counted(reader_of(SceneType)) if flags & HAS_SCENES else (),
        terrain=cursor.read(Terrain),
        extras=cursor.read(Extras) if flags & _HAS_EXTRAS else None,
    )
