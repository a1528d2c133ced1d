"""The dungeon: an antechamber, stairs down to a pillared hall, a den to one side and a vault behind a door."""

import random

from app.sandbox.village.art import furniture
from app.sandbox.village.art.materials import ASHLAR, BANNER, CAVE, CRYPT_WALL, FLAGSTONES, ROCK, RUG
from app.sandbox.village.layout import DOORWAY_HEIGHT, DOORWAY_WIDTH, Room
from resources.dat.interiors import LandBlockInfo
from resources.modelling.cells import Cell, RoomMaterials, add_cells
from resources.modelling.dat_builder import DatBuilder
from resources.modelling.mesh import Mesh, frame_at
from resources.modelling.paint import Material, grid, noise, ramp

_MASONRY = RoomMaterials(FLAGSTONES, CRYPT_WALL, CAVE)
_CAVERN = RoomMaterials(FLAGSTONES, CAVE, CAVE)
_CRYSTAL = Material(lambda: ramp(grid(32)[1] + 0.3 * noise(71, 5, 1, 1, 32), (200, 255, 244), (20, 110, 130)), glow=0.7)
_AXIS, _LOWER = 45.0, -4.0


def _across(width: float) -> tuple[float, float]:
    return _AXIS - width / 2, _AXIS + width / 2


def add_dungeon(dat: DatBuilder) -> LandBlockInfo:
    cells = (
        antechamber := Cell(Room.ANTECHAMBER, _across(11), (21, 41), (0, 5), _MASONRY),
        upper := Cell(Room.UPPER_PASSAGE, _across(3), (41, 46), (0, 3.5), _MASONRY),
        Cell(Room.DUNGEON_STAIRS, _across(3), (46, 54), (0, 3.5), _MASONRY, rise=(0, _LOWER)),
        lower := Cell(Room.LOWER_PASSAGE, _across(3), (54, 58), (_LOWER, -0.5), _MASONRY),
        hall := Cell(Room.GREAT_HALL, _across(16), (58, 72), (_LOWER, 2), _MASONRY),
        west := Cell(Room.WEST_PASSAGE, (31, 37), (63.5, 66.5), (_LOWER, -1), _CAVERN),
        den := Cell(Room.DEN, (23, 31), (60, 70), (_LOWER, 0), _CAVERN),
        Cell(Room.VAULT_DOORWAY, _across(DOORWAY_WIDTH), (72, 73), (_LOWER, _LOWER + DOORWAY_HEIGHT), _MASONRY),
        vault := Cell(Room.VAULT, _across(8), (73, 81), (_LOWER, 0), _MASONRY),
    )
    _furnish_antechamber(antechamber.furniture.at(_AXIS))
    furniture.torch(upper.furniture.at(46.5, 45, 2.2, 90))
    furniture.torch(lower.furniture.at(43.5, 55, -1.8, 270))
    furniture.torch(west.furniture.at(34, 66.5, -2.0))
    _furnish_hall(hall.furniture.at(_AXIS, 0, _LOWER))
    _furnish_den(den.furniture.at(27, 65, _LOWER))
    _furnish_vault(vault.furniture.at(_AXIS, 77, _LOWER))
    add_cells(dat, cells, frame_at((0, 0, 0)))
    return LandBlockInfo(len(cells), (), 0, (), {})


def _pillar(base: Mesh, height: float) -> None:
    base.lathe(ASHLAR, (0.4, 0.46), (height - 0.4, 0.42))
    for z, size in ((0.15, 1.25), (0.38, 1.05), (height - 0.42, 1.05), (height - 0.15, 1.3)):
        base.box(ROCK, (0, 0, z), (size, size, 0.3))
    base.round_obstacle(0.6, height)
    furniture.shadow(base, 2.8, 2.8)


def _stone_frame(wall: Mesh, width: float, height: float) -> None:
    """Adds a stone frame around an opening in the wall ahead."""
    for side in (-1, 1):
        wall.box(ASHLAR, (side * (width / 2 + 0.24), -0.05, height / 2), (0.5, 0.2, height))
    wall.box(ROCK, (0, -0.08, height + 0.24), (width + 1.3, 0.3, 0.5))
    furniture.skull(wall.at(0, -0.26, height + 0.28, 180, scale=1.8))


def _tomb(base: Mesh) -> None:
    base.box(ASHLAR, (0, 0, 0.4), (1.0, 2.2, 0.8), solid=True)
    base.at(z=0.88, turn=4).box(ROCK, (0, 0, 0), (1.15, 2.35, 0.16))
    furniture.candle(base.at(0.3, 0.8, 0.96))
    furniture.shadow(base, 2.2, 3.6)


def _furnish_antechamber(floor: Mesh) -> None:
    for y in (24, 28.5, 33, 37.5):
        floor.box(ASHLAR, (0, y, 4.75), (11, 0.7, 0.5))
        for side in (-1, 1):
            wall = floor.at(side * 5.5, y, turn=90 * side)
            wall.box(ASHLAR, (0, -0.2, 2.25), (0.8, 0.4, 4.5), solid=True)
            wall.beam(ASHLAR, (0, -0.1, 3.3), (0, -1.5, 4.7), 0.6, 0.5)
            if y in (28.5, 37.5):
                furniture.torch(wall.at(0, -0.4, 2.3))
    _stone_frame(floor.at(0, 41), 3, 3.5)
    for side in (-1, 1):
        floor.at(side * 3.6, 40.9, 2.9).quad(BANNER, 1.2, 2.6)
        _tomb(floor.at(side * 4.4, 35.25))
    furniture.brazier(floor.at(3.0, 31.0))
    furniture.bones(floor.at(-2.6, 39.2))


def _furnish_hall(floor: Mesh) -> None:
    for side in (-1, 1):
        for y in (61.5, 68.5):
            _pillar(floor.at(side * 4.2, y), 6)
        floor.box(ASHLAR, (side * 4.2, 65, 5.85), (0.8, 14, 0.3))
        furniture.brazier(floor.at(side * 2.4, 70.6))
        furniture.torch(floor.at(side * 8, 61, 2.4, 90 * side))
        floor.at(side * 5.8, 71.9, 3.6).quad(BANNER, 1.4, 3.2)
    floor.at(0, 66.5, 0.01).decal(RUG, 2.6, 7.0)
    _stone_frame(floor.at(0, 72), DOORWAY_WIDTH, DOORWAY_HEIGHT)
    _stone_frame(floor.at(0, 58, turn=180), 3, 3.5)
    _stone_frame(floor.at(-8, 65, turn=270), 3, 3)
    for y in (63.5, 66.5):
        _tomb(floor.at(6.6, y, turn=90))
    furniture.bones(floor.at(-5.8, 60))


def _furnish_den(floor: Mesh) -> None:
    rng = random.Random(70)
    for x, y in ((-3.2, -4.0), (-3.3, 3.6), (2.8, 4.3)):
        floor.ball(ROCK, (x, y, 0), (0.9, 0.8, 0.4), 6)
        floor.at(0.8 * x, 0.8 * y, 1.2).light((90, 220, 210), 5.0)
        for _ in range(6):
            shard = floor.at(x, y, 0.1, rng.uniform(0, 360), rng.uniform(0, 55), scale=rng.uniform(0.6, 1.3))
            shard.lathe(_CRYSTAL, (0, 0.1), (0.9, 0.14), (1.15, 0), sides=5, faceted=True)
    for x, y in ((-2.4, 0.4), (1.0, -3.2), (0.2, 3.0)):
        furniture.bones(floor.at(x, y, turn=90 * x))


def _furnish_vault(floor: Mesh) -> None:
    floor.at(z=0.01).decal(RUG, 2.4, 5.5)
    floor.at(0, 3.9, 2.3).quad(BANNER, 1.3, 2.6)
    for side in (-1, 1):
        furniture.brazier(floor.at(side * 2.0, 2.8))
        _tomb(floor.at(side * 3.2, -1))
