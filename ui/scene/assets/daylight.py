"""Sunlight and fog at a time of day, and the weather and time that a server's clock stands for."""

import math
from typing import NamedTuple

import numpy as np

from resources.dat.region import Region, SkyTime, Weather
from ui.scene.assets.geometry import Floats

_CLEAR_DAY = np.array([0.55, 220.0, 42.0, 1.0, 0.9, 0.64, 0.62, 0.94, 0.96, 1.0, 60.0, 600.0, 0.78, 0.86, 0.93])
_OVERHEAD = np.array([0.3, 0.58, 1.03])
"""The colour of the zenith when the horizon is at full brightness."""
_LOWEST_SUN = 8.0
_DIMMEST_AMBIENT = 0.2
_STEPS_A_DAY = 512
"""How often the light changes. In the game's day, that is every 15 seconds."""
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
    """1 to paint a sun and clouds, for weather that has no sky objects, or else 0."""


class Moment(NamedTuple):
    weather: int = 0
    """An index into the Region's kinds of weather."""
    time_of_day: float = 0.5
    """0 is midnight, and 0.5 is noon."""


def moment_at(region: Region, server_time: float | None) -> Moment:
    """Returns the weather and time of day at a time on the server's clock. Without one, it is noon."""
    calendar = region.calendar
    if server_time is None or not calendar.day_length > 0:
        return Moment()
    days = (server_time + calendar.zero_time) / calendar.day_length
    if not math.isfinite(days):
        return Moment()
    # Every client hashes the date in this way, so all see the same weather without a message about it.
    roll = (1782775218 * (math.floor(days) + calendar.days_per_year * calendar.zero_year) - 1967253934) % 2**32
    kinds = len(region.sky.days) if region.sky else 0
    return Moment(roll * kinds >> 32, math.floor(days % 1 * _STEPS_A_DAY) / _STEPS_A_DAY)


def weather_of(region: Region, moment: Moment) -> Weather:
    return region.sky.days[moment.weather] if region.sky and region.sky.days else Weather(0.0, "", (), ())


def daylight_of(region: Region, moment: Moment, farthest: float) -> Daylight:
    """Returns the lighting at a moment. The fog is opaque by `farthest` metres."""
    weather = weather_of(region, moment)
    rows, numbers = np.array([(each.begin, *_numbers(each)) for each in weather.times]), _CLEAR_DAY
    if len(rows) and np.isfinite(rows).all():
        rows[:, 2] = np.unwrap(rows[:, 2], period=360)
        numbers = np.array([np.interp(moment.time_of_day, rows[:, 0], row, period=1) for row in rows.T[1:]])
    return _daylight(numbers, farthest)._replace(clouds=float(not weather.objects))


def _numbers(time: SkyTime) -> tuple[float, ...]:
    sun, ambient, fog = (np.divide(color[:3], 255) for color in (time.sun_color, time.ambient_color, time.fog_color))
    head = time.sun_brightness, time.sun_heading, time.sun_pitch
    return (*head, *sun, time.ambient_brightness, *ambient, time.fog_start, time.fog_end, *fog)


def _daylight(numbers: Floats, farthest: float) -> Daylight:
    heading, pitch = math.radians(numbers[1]), math.radians(min(max(numbers[2], _LOWEST_SUN), 89.0))
    sun = np.array([math.sin(heading) * math.cos(pitch), math.cos(heading) * math.cos(pitch), math.sin(pitch)])
    end = min(numbers[11], farthest) if numbers[11] > 1 else farthest
    fog, horizon = (min(max(numbers[10], 0.0), end / 2), end), numbers[12:15]
    sunlight, ambient = numbers[0] * numbers[3:6], max(numbers[6], _DIMMEST_AMBIENT) * numbers[7:10]
    bounced = _BOUNCE * np.maximum(sunlight - ambient, 0)
    return Daylight(sun, sunlight - bounced, ambient + bounced, fog, horizon, horizon.mean() * _OVERHEAD, 1.0)


UNKNOWN_WORLD = _daylight(_CLEAR_DAY, 130.0)._replace(
    fog=(10.0, 130.0), horizon=np.array([0.25, 0.31, 0.41]), zenith=np.array([0.07, 0.1, 0.18]), clouds=0.0
)
"""The lighting without game data: a dull dusk that nobody will mistake for the real sky."""
