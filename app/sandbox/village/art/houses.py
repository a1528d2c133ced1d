"""Timber framing, windows, roofs and cottages. A `wall` mesh has its origin on the outer face, and faces inward."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from app.sandbox.village.art import plants
from app.sandbox.village.art.materials import (
    ASHLAR,
    BRICK,
    CLAY_TILES,
    FIELDSTONE,
    IRON,
    LIT_WINDOW,
    OAK,
    PLANKS,
    ROCK,
    SLATES,
    SOOT,
    THATCH,
    TIMBER,
    painted_boards,
    panel,
)
from app.sandbox.village.layout import DOORWAY_HEIGHT, DOORWAY_WIDTH
from resources.modelling.mesh import Mesh, spaced
from resources.modelling.paint import Material

_FOUNDATION_HEIGHT = 0.8
_BAY = 1.8
_EAVES = 0.6


class Style(NamedTuple):
    roof: Material
    paintwork: Material
    plaster: Material
    flowers: Material


_CREAM = panel((246, 230, 194))
TILED = Style(CLAY_TILES, painted_boards((54, 116, 100)), _CREAM, plants.FLOWERS[1])
SLATED = Style(SLATES, painted_boards((168, 62, 52)), panel((244, 240, 228)), plants.FLOWERS[0])
THATCHED = Style(THATCH, painted_boards((72, 108, 164)), _CREAM, plants.FLOWERS[2])


def walls(middle: Mesh, width: float, depth: float) -> Iterator[tuple[Mesh, float]]:
    """Yields a view of the mesh at each wall, with the wall's length. The front comes first."""
    for turn, length, across in ((0, width, depth), (90, depth, width), (180, width, depth), (270, depth, width)):
        yield middle.at(turn=turn).at(0, -across / 2), length


def ground_floor(middle: Mesh, width: float, depth: float, height: float, style: Style) -> None:
    """Adds timber framing on a stone foundation, with a gap for a door in the middle of the front."""
    for index, (wall, length) in enumerate(walls(middle, width, depth)):
        pier = (length - DOORWAY_WIDTH) / 2 - 0.1
        for x, span in [(0.0, length)] if index else [(side * (length - pier) / 2, pier) for side in (-1, 1)]:
            wall.box(
                FIELDSTONE, (x, 0.04, _FOUNDATION_HEIGHT / 2), (span + 0.16, 0.3, _FOUNDATION_HEIGHT + 0.002 * index)
            )
            framing(wall.at(x, 0, _FOUNDATION_HEIGHT), span, height - _FOUNDATION_HEIGHT, style)
        if not index:
            _door_frame(wall, height, style)


def _door_frame(wall: Mesh, height: float, style: Style) -> None:
    for side in (-1, 1):
        wall.box(TIMBER, (side * (DOORWAY_WIDTH / 2 + 0.125), -0.03, DOORWAY_HEIGHT / 2), (0.26, 0.3, DOORWAY_HEIGHT))
    wall.beam(TIMBER, (-1.15, -0.04, DOORWAY_HEIGHT + 0.13), (1.15, -0.04, DOORWAY_HEIGHT + 0.13), 0.34, 0.27)
    wall.at(z=(height + DOORWAY_HEIGHT) / 2).quad(style.plaster, DOORWAY_WIDTH + 0.2, height - DOORWAY_HEIGHT)
    wall.box(ROCK, (0, -0.42, 0.02), (2.1, 0.84, 0.08))


def framing(wall: Mesh, length: float, height: float, style: Style) -> None:
    """Adds posts between two rails. The bays between the posts have windows and braces alternately."""
    for level in (0.1, height - 0.1):
        wall.batten(TIMBER, (-length / 2, level), (length / 2, level), 0.2, 0.08)
    bays = spaced(length, _BAY)
    half = length / len(bays) / 2
    for x in (*(bay - half for bay in bays), length / 2):
        wall.batten(TIMBER, (x, 0), (x, height), 0.2, 0.095)
    for index, x in enumerate(bays):
        bay = wall.at(x, 0, height / 2)
        bay.quad(style.plaster, 2 * half, height)
        if len(bays) < 3 or min(index, len(bays) - 1 - index) % 2:
            window(bay.at(z=0.1), style)
        else:
            lean = half if x < 0 else -half
            bay.batten(TIMBER, (-lean, -height / 2), (lean, height / 2), 0.15, 0.055)
            bay.batten(TIMBER, (lean, -height / 2), (0, 0), 0.14, 0.045)


def casement(wall: Mesh, glass: Material) -> None:
    wall.at(y=-0.03).quad(glass, 0.84, 1.04)
    for x, width in ((-0.43, 0.08), (0, 0.05), (0.43, 0.08)):
        wall.batten(TIMBER, (x, -0.52), (x, 0.52), width, 0.07)
    for z in (-0.55, 0.55):
        wall.batten(TIMBER, (-0.47, z), (0.47, z), 0.08, 0.08)


def window(wall: Mesh, style: Style) -> None:
    casement(wall, LIT_WINDOW)
    for side in (-1, 1):
        wall.at(side * 0.47, -0.07, 0, side * 20).batten(
            style.paintwork, (side * 0.17, -0.53), (side * 0.17, 0.53), 0.34, 0.02
        )
        wall.at(side * 0.22, -0.2 + 0.03 * side, -0.42, pitch=12).quad(style.flowers, 0.7, 0.44, (0, -1, 1))
    wall.beam(OAK, (-0.5, -0.17, -0.7), (0.5, -0.17, -0.7), 0.26, 0.2)


def roof(middle: Mesh, span: float, length: float, style: Style, pitch: float = 46.0) -> float:
    """Adds a gabled roof that flares toward the eaves, with its ridge running forward. Returns the ridge's height."""
    rise, end = span / 2 * math.tan(math.radians(pitch)), length / 2 + _EAVES * 0.8
    thickness = 0.42 if style.roof is THATCH else 0.2
    slope = [(span / 2 + _EAVES, -0.3), (span * 0.4, rise * 0.2), (0.0, rise)]
    top = [(x, z + thickness) for x, z in slope]
    climbed = np.cumsum([0, *(math.dist(*pair) for pair in pairwise(top))])
    for turn in (0, 180):
        half = middle.at(turn=turn)
        points = np.array([[(x, y, z) for y in (-end, end)] for x, z in top])
        half.sheet(
            style.roof, points, np.array([[(y, -up) for y in (-end, end)] for up in climbed]) / style.roof.tile_size
        )
        edging = THATCH if style.roof is THATCH else TIMBER
        for (x, z), (inner_x, inner_z) in pairwise(slope):
            half.face(PLANKS, (x, end, z), (x, -end, z), (inner_x, -end, inner_z), (inner_x, end, inner_z))
            for y in (-end, end):
                lift = thickness / 2
                half.beam(edging, (x, y, z + lift), (inner_x, y, inner_z + lift), 0.14 + turn / 1e4, thickness + 0.06)
        x, z = slope[0]
        half.box(edging, (x, 0, z + thickness / 2), (0.06, 2 * end, thickness))
        _gable(half.at(0, -length / 2), span, rise, style)
    ridge = rise + thickness - 0.04
    middle.rod(style.roof, (0, -end, ridge), (0, end, ridge), 0.7 * thickness)
    return rise


def _gable(wall: Mesh, span: float, rise: float, style: Style) -> None:
    wall.face(style.plaster, (-span / 2, 0, 0), (span / 2, 0, 0), (0, 0, rise), uvs=((0, 1), (1, 1), (0.5, 0)))
    collar = 0.55 * rise
    wall.batten(TIMBER, (-0.225 * span, collar), (0.225 * span, collar), 0.16, 0.07)
    wall.batten(TIMBER, (0, collar), (0, rise), 0.15, 0.06)
    for side in (-1, 1):
        wall.batten(TIMBER, (side * 0.14 * span, 0), (side * 0.14 * span, collar), 0.15, 0.06)
        wall.batten(TIMBER, (side * 0.14 * span, 0), (side * 0.32 * span, 0.36 * rise), 0.13, 0.05)
    casement(wall.at(z=collar / 2, scale=min(1.0, collar / 1.7)), LIT_WINDOW)


def chimney(base: Mesh, height: float) -> None:
    base.box(ASHLAR, (0, 0, height / 2), (0.9, 0.9, height))
    base.box(ROCK, (0, 0, height), (1.1, 1.1, 0.18))
    base.at(z=height).lathe(BRICK, (0, 0.24), (0.5, 0.18), sides=8)
    base.at(z=height + 0.5).disc(SOOT, 0.18, 8)


def door_leaf(hinge: Mesh, boards: Material, width: float = DOORWAY_WIDTH) -> None:
    """Adds a leaf of a door, extending to the right of its hinge."""
    hinge.box(boards, (width / 2, 0, DOORWAY_HEIGHT / 2), (width, 0.08, DOORWAY_HEIGHT))
    for z in (0.45, 1.95):
        hinge.box(IRON, (0.38 * width + 0.01, 0, z), (0.75 * width, 0.1, 0.08))
        hinge.at(0.77 * width, 0, z, roll=45).box(IRON, (0, 0, 0), (0.13, 0.104, 0.13))
    for side in (-1, 1):
        ring = hinge.at(0.83 * width, side * 0.05, 1.12, pitch=-90 * side)
        ring.lathe(IRON, (0, 0.09), (0.025, 0.075), (0, 0.06), sides=8)


def cottage(width: float, depth: float, style: Style, *, side_on: bool = False) -> Mesh:
    """Returns a solid cottage that cannot be entered. Its door is at the origin, facing backward."""
    mesh, height = Mesh(), 3.1
    middle = mesh.at(0, depth / 2)
    ground_floor(middle, width, depth, height, style)
    door_leaf(mesh.at(-DOORWAY_WIDTH / 2, 0.03), style.paintwork)
    if side_on:
        rise = roof(middle.at(z=height, turn=90), depth, width, style)
    else:
        rise = roof(middle.at(z=height), width, depth, style)
    chimney(middle.at(width / 4, depth / 6, height), rise + 0.5)
    middle.obstacle((0, 0, (height + 1) / 2), (width + 0.2, depth + 0.2, height + 1))
    plants.bush(mesh.at(-width / 2 + 0.6, -0.5), plants.ROSES, 1.1)
    return mesh
