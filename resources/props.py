"""What stands about in the village: plants, paving, fences and furniture."""

import math
from collections.abc import Sequence
from itertools import pairwise

from resources.shapes import Color, Form
from resources.site import Site, spaced

TIMBER = (92, 62, 42)
PLANK = (158, 114, 70)
STONE = (150, 146, 138)
IRON = (52, 52, 58)
LAMPLIGHT = (255, 212, 128)
LEAF = (78, 128, 56)
BLOSSOMS = ((232, 84, 92), (250, 216, 88), (244, 240, 232), (168, 124, 222))

_BARK = (98, 72, 50)
_EARTH = (166, 142, 104)
_COBBLE = (176, 164, 142)
_CROWNS = (LEAF, LEAF, (102, 146, 58), (66, 116, 62), (132, 152, 54), (204, 138, 52))
_ROOTS = 1.5
"""How far a trunk goes down, so that it meets a slope on every side."""


def oak(site: Site, size: float = 1.0) -> None:
    color = site.chance.choice(_CROWNS)
    site.column((0, 0, -_ROOTS), 0.26 * size, _ROOTS + 3.6 * size, _BARK)
    site.add(Form.LUMP, (0, 0, 5.2 * size), (4.2 * size, 4.2 * size, 3.8 * size), site.weathered(color))
    for turn in (0, 120, 240):
        bough, width = site.at(0, 0, turn + site.jitter(40)), size * (3.0 + site.jitter(0.4))
        height = size * (4.0 + site.jitter(0.4))
        bough.add(Form.LUMP, (0, 1.4 * size, height), (width, width, 0.8 * width), site.weathered(color, 0.15))


def pine(site: Site, size: float = 1.0) -> None:
    color = site.weathered((48, 98, 66), 0.18)
    site.column((0, 0, -_ROOTS), 0.2 * size, _ROOTS + 2.6 * size, _BARK)
    for width, height in ((4.2, 3.7), (3.2, 5.5), (2.1, 7.2)):
        tier = (width * size, width * size, 3.2 * size)
        site.add(Form.CONE, (0, 0, height * size), tier, color, turn=site.jitter(180))


def bush(site: Site) -> None:
    for x, width in ((-0.45, 0.9), (0.1, 1.25), (0.6, 0.8)):
        site.add(Form.LUMP, (x, site.jitter(0.2), 0.3 * width), (width, width, 0.9 * width), site.weathered(LEAF, 0.15))


def tuft(site: Site) -> None:
    blossom = site.chance.choice(BLOSSOMS) if site.chance.random() < 0.3 else None
    for _ in range(3):
        x, y, height = site.jitter(0.18), site.jitter(0.18), 0.3 + site.jitter(0.08)
        site.add(Form.SPIKE, (x, y, height / 2), (0.1, 0.1, height), site.weathered((118, 166, 76)), roll=60 * x)
        if blossom:
            site.add(Form.TILE, (x, y, height), (0.09, 0.09, 1), blossom, turn=site.jitter(45), pitch=20, glow=0.3)


def road(site: Site, points: Sequence[tuple[float, float]], width: float) -> None:
    for x, y in points:
        site.add(Form.DISC, (x, y, 0.01), (width, width, 1), _EARTH)
    for (x, y), (next_x, next_y) in pairwise(points):
        length = math.hypot(next_x - x, next_y - y)
        stretch = site.at((x + next_x) / 2, (y + next_y) / 2, math.degrees(math.atan2(next_x - x, next_y - y)))
        stretch.add(Form.TILE, (0, 0, 0.01), (width, length, 1), _EARTH)
        for along in spaced(length, 0.7):
            pebble = (0.2 + site.jitter(0.08), 0.15, 1)
            centre = (site.jitter(width * 0.45), along, 0.016)
            stretch.add(Form.TILE, centre, pebble, site.weathered(_EARTH, 0.14), turn=site.jitter(90))


def paved_circle(site: Site, radius: float) -> None:
    site.add(Form.DISC, (0, 0, 0.02), (2 * radius + 0.6, 2 * radius + 0.6, 1), (138, 124, 100))
    for ring in range(1, round(radius / 0.5) + 1):
        reach, count = ring * 0.5 - 0.1, round(ring * 5.2)
        color = (168, 132, 108) if ring % 5 == 0 else _COBBLE
        for index in range(count):
            stone = site.at(0, 0, 360 * (index + ring * 0.37) / count)
            size = (math.tau * reach / count - 0.07, 0.43, 1)
            stone.add(Form.TILE, (0, reach, 0.03), size, site.weathered(color, 0.09), turn=site.jitter(3))


def fence(site: Site, points: Sequence[tuple[float, float]]) -> None:
    for x, y in points:
        site.column((x, y, 0), 0.09, 1.2, TIMBER)
    for (x, y), (next_x, next_y) in pairwise(points):
        span = site.at((x + next_x) / 2, (y + next_y) / 2, math.degrees(math.atan2(next_x - x, next_y - y)))
        for height in (0.4, 0.85):
            span.block((0, 0, height), (0.06, math.hypot(next_x - x, next_y - y), 0.15), site.weathered(PLANK))


def barrel(site: Site) -> None:
    site.column((0, 0, 0), 0.38, 0.95, site.weathered(PLANK))
    for height in (0.2, 0.75):
        site.add(Form.CYLINDER, (0, 0, height), (0.79, 0.79, 0.07), IRON)


def lantern(site: Site) -> None:
    site.add(Form.BOX, (0, 0, 0), (0.2, 0.2, 0.28), LAMPLIGHT, glow=1)
    site.add(Form.CONE, (0, 0, 0.22), (0.4, 0.4, 0.18), IRON)
    site.add(Form.BOX, (0, 0, -0.16), (0.24, 0.24, 0.04), IRON)


def table(site: Site) -> None:
    site.column((0, 0, 0), 0.3, 0.74, TIMBER)
    site.column((0, 0, 0.74), 0.7, 0.07, PLANK)
    site.add(Form.CYLINDER, (0, 0, 0.9), (0.06, 0.06, 0.18), (240, 230, 200))
    site.add(Form.GEM, (0, 0, 1.04), (0.05, 0.05, 0.11), LAMPLIGHT, glow=1)
    for turn in (20, 140, 260):
        seat = site.at(0, 0, turn)
        seat.add(Form.TAPER, (0, 1.0, 0.22), (0.42, 0.42, 0.44), TIMBER)
        seat.add(Form.CYLINDER, (0.1, 0.45, 0.87), (0.1, 0.1, 0.13), STONE)


def well(site: Site, roof: Color) -> None:
    site.column((0, 0, 0), 0.95, 0.85, STONE)
    site.add(Form.DISC, (0, 0, 0.86), (1.5, 1.5, 1), (38, 74, 104))
    for turn in range(0, 360, 36):
        site.at(0, 0, turn).add(Form.BOX, (0, 0.85, 0.9), (0.6, 0.3, 0.16), site.weathered(STONE, 0.15))
    for x in (-0.85, 0.85):
        site.beam((x, 0, 0.9), (x, 0, 2.3), 0.13, TIMBER)
    site.beam((-0.95, 0, 1.85), (0.95, 0, 1.85), 0.1, PLANK)
    site.beam((0, 0, 1.5), (0, 0, 1.85), 0.02, IRON)
    site.add(Form.TAPER, (0, 0, 1.38), (0.3, 0.3, 0.28), PLANK, roll=180)
    site.add(Form.GABLE, (0, 0, 2.62), (1.7, 2.3, 0.7), roof, turn=90)


def terrace(site: Site, banner: Color) -> None:
    """Steps that lead forward and up to a ledge."""
    rise, tread, steps, side = 0.32, 0.6, 4, 4.0
    for step in range(steps):
        site.block((0, (step + 0.5) * tread, 0), (2.0, tread, (step + 1) * rise), site.weathered(STONE))
    top, height = site.at(0, steps * tread + side / 2), (steps + 1) * rise
    top.block((0, 0, 0), (side, side, height), (126, 122, 116))
    for turn in range(0, 360, 90):
        for course, level in enumerate(spaced(height, 0.4)):
            for x in spaced(side, 0.8 + 0.2 * (course % 2)):
                size = (0.74 + 0.2 * (course % 2), 0.06, 0.35)
                top.at(0, 0, turn).add(Form.BOX, (x, side / 2, height / 2 + level), size, site.weathered(STONE))
    top.column((1.5, 1.5, height), 0.06, 4.2, TIMBER)
    top.add(Form.SPIKE, (0.6, 1.5, height + 3.7), (1.0, 0.08, 1.7), banner, roll=-90)
