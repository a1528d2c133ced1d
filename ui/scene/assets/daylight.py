"""Sunlight and fog at a time of day, from the Region's first kind of weather."""

import math
from typing import NamedTuple

import numpy as np

from resources.dat.region import Region, SkyTime
from ui.scene.assets.geometry import Floats

_CLEAR_DAY = np.array([0.55, 220.0, 42.0, 1.0, 0.9, 0.64, 0.62, 0.94, 0.96, 1.0, 60.0, 600.0, 0.78, 0.86, 0.93])
_OVERHEAD = np.array([0.3, 0.58, 1.03])
"""The colour of the zenith when the horizon is at full brightness."""
_LOWEST_SUN = 8.0
_BOUNCE = 0.6
"""The fraction of sunlight above the ambient level that moves to ambient light, so that shade keeps its colours."""


class Daylight(NamedTuple):
    sun: Floats
    """A unit vector toward the sun."""
    sunlight: Floats
    ambient: Floats
    fog: tuple[float, float]
    """The distances, in metres, at which fog begins and at which it hides everything."""
    horizon: Floats
    zenith: Floats
    clouds: float


def daylight_of(region: Region, time_of_day: float, farthest: float) -> Daylight:
    """Returns the lighting at a time of day (0 is midnight, 0.5 noon). The fog is opaque by `farthest` metres."""
    times = [each for day in region.sky.days[:1] for each in day.times] if region.sky else []
    rows = np.array([(each.begin, *_numbers(each)) for each in times])
    if not len(rows) or not np.isfinite(rows).all():
        return _daylight(_CLEAR_DAY, farthest)
    rows[:, 2] = np.unwrap(rows[:, 2], period=360)
    return _daylight(np.array([np.interp(time_of_day, rows[:, 0], row, period=1) for row in rows.T[1:]]), farthest)


def _numbers(time: SkyTime) -> tuple[float, ...]:
    sun, ambient, fog = (np.divide(color[:3], 255) for color in (time.sun_color, time.ambient_color, time.fog_color))
    head = time.sun_brightness, time.sun_heading, time.sun_pitch
    return (*head, *sun, time.ambient_brightness, *ambient, time.fog_start, time.fog_end, *fog)


def _daylight(numbers: Floats, farthest: float) -> Daylight:
    heading, pitch = math.radians(numbers[1]), math.radians(min(max(numbers[2], _LOWEST_SUN), 89.0))
    sun = np.array([math.sin(heading) * math.cos(pitch), math.cos(heading) * math.cos(pitch), math.sin(pitch)])
    end = min(numbers[11], farthest) if numbers[11] > 1 else farthest
    fog, horizon = (min(max(numbers[10], 0.0), end / 2), end), numbers[12:15]
    sunlight, ambient = numbers[0] * numbers[3:6], numbers[6] * numbers[7:10]
    bounced = _BOUNCE * np.maximum(sunlight - ambient, 0)
    return Daylight(sun, sunlight - bounced, ambient + bounced, fog, horizon, horizon.mean() * _OVERHEAD, 1.0)


UNKNOWN_WORLD = _daylight(_CLEAR_DAY, 130.0)._replace(
    fog=(10.0, 130.0), horizon=np.array([0.25, 0.31, 0.41]), zenith=np.array([0.07, 0.1, 0.18]), clouds=0.0
)
"""The lighting without game data: a dull dusk that nobody will mistake for the real sky."""
