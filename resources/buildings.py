"""Timbered houses. Each is built on a site that stands in the middle of its front wall and faces inward."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from resources import props
from resources.props import IRON, LAMPLIGHT, PLANK, STONE, TIMBER
from resources.shapes import Color, Form
from resources.site import Site, spaced

DOORWAY_WIDTH = 1.5
DOORWAY_HEIGHT = 2.45

_WALL = 0.3
_EAVES = 0.55
_ROOF_PITCH = 40.0
_BAY = 1.8
_PANELLING = (164, 112, 64)


class Style(NamedTuple):
    roof: Color
    shutters: Color
    plaster: Color = (232, 218, 188)


def inn(site: Site, style: Style) -> None:
    width, depth, lower, upper, jetty = 12.0, 10.0, 3.6, 2.1, 0.35
    _room(site, width, depth, lower, style)
    _furnish_inn(site, width, depth, lower)
    upstairs = site.at(0, depth / 2, z=lower)
    outer_width, outer_depth = width + _WALL + 2 * jetty, depth + _WALL + 2 * jetty
    upstairs.block((0, 0, 0), (outer_width, outer_depth, upper), style.plaster)
    for face, length in _faces(upstairs, outer_width, outer_depth):
        _timbering(face, length, upper, style)
        for x in spaced(length, 0.8):
            face.add(Form.BOX, (x, jetty / 2, -0.09), (0.16, jetty + 0.1, 0.18), TIMBER)
    _roof(upstairs.at(0, 0, 90, upper), outer_depth, outer_width, style, pitch=35)
    _roof(site.at(0, 1.75, z=lower + upper), 5.4, 4.6, style, pitch=45)
    _chimney(site.at(4.9, depth / 2, z=lower + upper), 4.9)
    for x in (-1.35, 1.35):
        site.beam((x, -0.15, 2.62), (x, -0.55, 2.62), 0.05, IRON)
        props.lantern(site.at(x, -0.5, z=2.3))


def hut(site: Site, style: Style) -> None:
    width, depth, height = 6.0, 5.0, 3.0
    _room(site, width, depth, height, style)
    site.block((0, depth / 2, height), (width, depth + _WALL, 0.15), TIMBER)
    _roof(site.at(0, depth / 2, z=height), width, depth + _WALL, style)


def cottage(site: Site, width: float, depth: float, style: Style) -> None:
    """Solid right through, with a door that is only for show."""
    height, middle = 3.1, site.at(0, depth / 2)
    middle.block((0, 0, 0), (width, depth, height), style.plaster)
    for index, (face, length) in enumerate(_faces(middle, width, depth)):
        _ground_floor(face, length, height, style, doorway=index == 0)
    site.add(Form.BOX, (0, 0, 1.15), (DOORWAY_WIDTH, 0.08, 2.3), style.shutters)
    site.add(Form.BALL, (0.45, -0.07, 1.1), (0.1, 0.1, 0.1), IRON)
    site.beam((-0.8, 0, 2.38), (0.8, 0, 2.38), 0.18, TIMBER)
    _roof(middle.at(0, 0, z=height), width, depth, style)
    _chimney(middle.at(width / 4, depth / 5, z=height), width * 0.42 + 0.5)


def _faces(middle: Site, width: float, depth: float) -> Iterator[tuple[Site, float]]:
    """Each wall's outer surface as a site that faces inward, and its length. The front comes first."""
    for turn, length, across in ((0, width, depth), (90, depth, width), (180, width, depth), (270, depth, width)):
        yield middle.at(0, 0, turn).at(0, -across / 2), length


def _room(site: Site, width: float, depth: float, height: float, style: Style) -> None:
    """Four walls, with a doorway in the middle of the front one."""
    pier = (width - DOORWAY_WIDTH) / 2
    for side in (-1, 1):
        site.block((side * (width - pier) / 2, 0, 0), (pier, _WALL, height), style.plaster)
        site.block((side * (width - _WALL) / 2, depth / 2, 0), (_WALL, depth, height), style.plaster)
    site.block((0, 0, DOORWAY_HEIGHT), (DOORWAY_WIDTH, _WALL, height - DOORWAY_HEIGHT), style.plaster)
    site.block((0, depth, 0), (width, _WALL, height), style.plaster)
    for index, (face, length) in enumerate(_faces(site.at(0, depth / 2), width, depth + _WALL)):
        _ground_floor(face, length, height, style, doorway=index == 0)
    for x in spaced(width - 2 * _WALL, 0.38):
        site.add(Form.TILE, (x, depth / 2, 0.045), (0.36, depth, 1), site.weathered((196, 146, 92)))
    site.add(Form.TILE, (0, depth / 2, 0.035), (width - _WALL, depth, 1), TIMBER)


def _ground_floor(face: Site, length: float, height: float, style: Style, *, doorway: bool) -> None:
    pier = (length - DOORWAY_WIDTH) / 2
    stretches = [(side * (length - pier) / 2, pier) for side in (-1, 1)] if doorway else [(0.0, length)]
    footing = 0.7
    for middle, span in stretches:
        stretch = face.at(middle, 0)
        for level, gap in ((0.25, 0.75), (0.75, 0.6)):
            stones = spaced(span, gap)
            for x in stones:
                size = (span / len(stones) - 0.03, 0.2, footing / 2 - 0.02)
                stretch.add(Form.BOX, (x, -0.01, footing * level), size, face.weathered(STONE, 0.14))
        _timbering(stretch.at(0, 0, z=footing), span, height - footing, style)
    if doorway:
        face.beam((-DOORWAY_WIDTH / 2, 0, height - 0.1), (DOORWAY_WIDTH / 2, 0, height - 0.1), 0.2, TIMBER)


def _timbering(face: Site, length: float, height: float, style: Style) -> None:
    """Posts between two rails, with windows and braces by turns in the bays."""
    for level in (0.1, height - 0.1):
        face.beam((-length / 2, 0, level), (length / 2, 0, level), 0.2, TIMBER)
    bays = spaced(length, _BAY)
    half = length / len(bays) / 2
    for x in (*(bay - half for bay in bays), length / 2):
        face.beam((x, 0, 0), (x, 0, height), 0.22, TIMBER)
    for index, x in enumerate(bays):
        if len(bays) < 3 or min(index, len(bays) - 1 - index) % 2:
            _window(face.at(x, 0, z=height * 0.52), style)
        else:
            for lean, thickness in ((half, 0.13), (-half, 0.12)):
                face.beam((x - lean, 0, 0.1), (x + lean, 0, height - 0.1), thickness, TIMBER)


def _window(site: Site, style: Style) -> None:
    _pane(site, LAMPLIGHT)
    for side in (-1, 1):
        site.add(Form.BOX, (side * 0.6, -0.05, 0), (0.3, 0.06, 1.05), style.shutters)
    site.add(Form.BOX, (0, -0.14, -0.64), (1.0, 0.26, 0.18), PLANK)
    blossom = site.chance.choice(props.BLOSSOMS)
    site.add(Form.LUMP, (0, -0.15, -0.54), (1.05, 0.3, 0.24), props.LEAF)
    for x in spaced(0.9, 0.22):
        site.add(Form.SPIKE, (x, -0.22, -0.44 + site.jitter(0.04)), (0.17, 0.17, 0.11), blossom, glow=0.3)


def _pane(site: Site, light: Color) -> None:
    site.add(Form.BOX, (0, 0, 0), (0.9, 0.08, 1.1), TIMBER)
    for x in (-0.2, 0.2):
        for z in (-0.25, 0.25):
            site.add(Form.TILE, (x, -0.05, z), (0.33, 0.43, 1), site.weathered(light, 0.06), pitch=90, glow=0.85)


def _roof(site: Site, span: float, length: float, style: Style, pitch: float = _ROOF_PITCH) -> None:
    """Its ridge runs forward, over the site."""
    slope, cos = math.tan(math.radians(pitch)), math.cos(math.radians(pitch))
    rise, reach = span / 2 * slope, span / 2 + _EAVES
    site.add(Form.GABLE, (0, 0, rise / 2), (span, length, rise), style.plaster)
    for turn in (0, 180):
        half, gable = site.at(0, 0, turn), -length / 2
        courses = spaced(reach, 0.5)
        for course, across in enumerate(courses):
            x = across + reach / 2
            tiles = spaced(length + 2 * _EAVES, 1.0 + 0.2 * (course % 2))
            size = (reach / len(courses) / cos + 0.1, (length + 2 * _EAVES) / len(tiles), 0.07)
            for y in tiles:
                color = site.weathered(style.roof, 0.08)
                half.add(Form.BOX, (x, y, rise - x * slope + 0.16), size, color, roll=pitch - 7)
        for side in (-1, 1):
            edge = gable - _EAVES + 0.05
            half.beam((0, edge, rise), (side * reach, edge, rise - reach * slope), 0.2 + 0.005 * side, TIMBER)
            half.beam((side * span / 4, gable, 0), (side * span / 4, gable, rise / 2), 0.14, TIMBER)
            half.beam((0, gable, 0), (side * span / 4, gable, rise / 2), 0.12, TIMBER)
        half.beam((0, gable, 0), (0, gable, rise), 0.16, TIMBER)
        half.beam((-span / 4, gable, rise / 2), (span / 4, gable, rise / 2), 0.15, TIMBER)
    site.beam((0, -length / 2 - _EAVES, rise + 0.16), (0, length / 2 + _EAVES, rise + 0.16), 0.22, TIMBER)


def _chimney(site: Site, height: float) -> None:
    site.add(Form.BOX, (0, 0, height / 2), (0.85, 0.85, height), STONE)
    site.add(Form.BOX, (0, 0, height), (1.05, 1.05, 0.2), site.weathered(STONE, 0.2))
    site.add(Form.TAPER, (0, 0, height + 0.3), (0.42, 0.42, 0.45), (176, 98, 66))


def _furnish_inn(site: Site, width: float, depth: float, height: float) -> None:
    inner_width, inner_depth = width - 2 * _WALL, depth - _WALL
    for y in spaced(inner_depth, 1.6):
        site.add(Form.BOX, (0, depth / 2 + y, height - 0.12), (inner_width, 0.22, 0.24), TIMBER)
    walls = [
        (face.at(0, 0, 180), length) for face, length in _faces(site.at(0, depth / 2), inner_width, inner_depth)
    ]  # These face outward, as they are seen from within.
    for wall, length in walls[1:]:
        wall.add(Form.BOX, (0, 0, 0.5), (length, 0.08, 1.0), _PANELLING)
        wall.beam((-length / 2, 0, 1.0), (length / 2, 0, 1.0), 0.14, TIMBER)
        for x in (-length / 2, -length / 5, length / 5, length / 2):
            wall.beam((x, 0, 0), (x, 0, height), 0.22, TIMBER)
    for wall, length in walls:
        for side in (-1, 1):
            _pane(wall.at(side * length * 0.3, 0, z=2.1), (196, 226, 250))
    _shelves(walls[2][0])
    _hearth(walls[3][0], height)
    for size, color, level in ((3.0, (132, 44, 42), 0.052), (2.6, (206, 164, 88), 0.057), (2.4, (150, 52, 46), 0.062)):
        site.add(Form.TILE, (0, 5.2, level), (size, size + 2.5, 1), color)
    site.block((-4.45, 7.4, 0), (2.4, 0.7, 1.0), _PANELLING)
    site.add(Form.BOX, (-4.45, 7.4, 1.04), (2.55, 0.85, 0.08), PLANK)
    for x, y in ((-5.1, 9.2), (-4.2, 9.3), (5.1, 9.2)):
        props.barrel(site.at(x, y))
    for x, y in ((-3.8, 3.6), (3.9, 2.4), (3.9, 7.6)):
        props.table(site.at(x, y))
        site.beam((x, y, 3.0), (x, y, height), 0.02, IRON)
        props.lantern(site.at(x, y, z=2.8))


def _shelves(wall: Site) -> None:
    for level in (1.45, 2.05, 2.65):
        wall.add(Form.BOX, (0, -0.15, level), (3.8, 0.3, 0.06), PLANK)
        for x in spaced(3.5, 0.36):
            color = wall.chance.choice(((66, 124, 84), (150, 66, 52), (72, 102, 156), (206, 174, 108)))
            tall = 0.28 + wall.jitter(0.09)
            wall.add(Form.TAPER, (x + wall.jitter(0.08), -0.16, level + tall / 2), (0.15, 0.15, tall), color, glow=0.3)


def _hearth(wall: Site, height: float) -> None:
    wall.block((0, -0.35, 0), (2.2, 0.7, 1.5), STONE)
    wall.add(Form.BOX, (0, -0.25, (height + 1.5) / 2), (1.4, 0.5, height - 1.5), wall.weathered(STONE))
    wall.add(Form.BOX, (0, -0.4, 1.55), (2.4, 0.85, 0.12), TIMBER)
    wall.add(Form.BOX, (0, -0.7, 0.55), (1.4, 0.04, 1.0), (58, 26, 16), glow=0.6)
    for x, tall, color in ((-0.3, 0.5, (255, 132, 40)), (0.0, 0.8, (255, 196, 72)), (0.3, 0.55, (255, 150, 48))):
        wall.add(Form.GEM, (x, -0.75, 0.05 + tall / 2), (0.4, 0.2, tall), color, glow=1)
