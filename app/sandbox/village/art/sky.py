"""The sky: its light through the day, and its stars, moon, sun and clouds."""

import numpy as np

from resources.dat.cursor import Color
from resources.dat.region import Sky, SkyObject, SkyObjectChange, SkyTime, Weather
from resources.dat.surfaces import SurfaceType
from resources.modelling.dat_builder import DatBuilder
from resources.modelling.mesh import Mesh
from resources.modelling.paint import (
    Array,
    Material,
    Rgb,
    additive,
    noise,
    polar,
    ramp,
    smoothstep,
    texture,
    with_alpha,
)

_FAR = 4000.0
_NIGHT, _CLOUD_LAYER = 0, 3
"""The positions of two sky objects in the weather's list."""


def _stars() -> Array:
    return with_alpha((226, 232, 255), smoothstep(0.9965, 1, np.random.default_rng(60).random((256, 256))) ** 3)


@additive
def _SUN() -> Array:
    out = polar(128)[0]
    return with_alpha((255, 238, 200), smoothstep(0.15, 0.11, out) + 0.45 * smoothstep(1, 0, out) ** 3)


@texture(blend=SurfaceType.CLIP_MAP, glow=1.0, two_sided=True)
def _MOON() -> Array:
    return with_alpha(ramp(noise(61, 4, side=128), (170, 176, 196), (250, 248, 232)), 1.0 * (polar(128)[0] < 0.98))


@texture(6000.0, blend=SurfaceType.ALPHA, two_sided=True)
def _CLOUDS() -> Array:
    depth = noise(62, 7, octaves=6)
    return with_alpha(ramp(smoothstep(0.7, 1, depth), (255, 255, 255), (206, 212, 228)), smoothstep(0.52, 0.76, depth))


def _time(
    begin: float, sun: tuple[float, float, float, Rgb], skylight: tuple[float, Rgb], haze: Rgb, day: float
) -> SkyTime:
    """Returns the sky at one time of day. `sun` is its brightness, heading, pitch and colour. `day` is 0 at night."""
    sun_color, sky_color, haze_color = (Color(*each, 255) for each in (sun[3], skylight[1], haze))
    night = SkyObjectChange(_NIGHT, 0, 0.0, 100.0 * bool(day), 0.0, 0.0)
    clouds = SkyObjectChange(_CLOUD_LAYER, 0, 0.0, 10.0, 1 + 45 * day, 0.0)
    return SkyTime(begin, *sun[:3], sun_color, skylight[0], sky_color, 60.0, 640.0, haze_color, 1, (night, clouds))


def sky_of(dat: DatBuilder) -> Sky:
    night, sun, clouds = Mesh(), Mesh(), Mesh()
    stars = Material(_stars, 2000.0, SurfaceType.ADDITIVE | SurfaceType.ALPHA, glow=1.0, two_sided=True)
    night.ball(stars, (0, 0, 0), _FAR)
    night.at(turn=150, pitch=35).at(0, _FAR).quad(_MOON, 300, 300)
    sun.at(turn=121).at(0, _FAR).quad(_SUN, 2400, 2400)
    clouds.at(z=750).face(_CLOUDS, *((x * 4 * _FAR, y * 4 * _FAR, 0) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))))
    sun_id = dat.part(sun)
    objects = (
        SkyObject(0, 0, 0, 0, 0, 0, dat.part(night), 0, 0),
        SkyObject(0.25, 0.5, -9, 127, 0, 0, sun_id, 0, 0),  # Two arcs, to keep near the light's own direction.
        SkyObject(0.5, 0.95, 127, 182, 0, 0, sun_id, 0, 0),
        SkyObject(0, 0, 0, 0, 0.0006, 0.0002, dat.part(clouds), 0, 0),
    )
    hours = (
        _time(0.0, (0.16, 150.0, 50.0, (170, 195, 255)), (0.32, (140, 160, 255)), (22, 30, 58), day=0.0),
        _time(0.32, (0.62, 125.0, 24.0, (255, 226, 180)), (0.56, (226, 234, 255)), (222, 222, 226), day=1.0),
        _time(0.5, (0.64, 222.0, 42.0, (255, 238, 204)), (0.62, (226, 234, 255)), (196, 216, 236), day=1.0),
        _time(0.78, (0.75, 240.0, 17.0, (255, 176, 104)), (0.5, (226, 204, 236)), (238, 188, 160), day=0.8),
    )
    return Sky(1.0, 15.0, (Weather(100.0, "Fair", objects, hours),))
