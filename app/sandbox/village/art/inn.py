"""The inn and the hut, which can be entered. Each has its door at the origin, and extends forward from there."""

import math

import numpy as np

from app.sandbox.village.art import furniture, houses, plants
from app.sandbox.village.art.materials import (
    ASHLAR,
    BANNER,
    BRICK,
    DAYLIT_WINDOW,
    FIELDSTONE,
    FLAGSTONES,
    FLOORBOARDS,
    IRON,
    OAK,
    PLANKS,
    PLASTER,
    RUG,
    TIMBER,
    WARM,
)
from app.sandbox.village.layout import DOORWAY_HEIGHT, DOORWAY_WIDTH, GROUND, INN_DOOR, LOCKED_DOOR, Room
from resources.dat.interiors import Building
from resources.modelling.cells import Cell, RoomMaterials, add_building
from resources.modelling.dat_builder import DatBuilder
from resources.modelling.mesh import Mesh, Triple, frame_at, spaced
from resources.modelling.paint import Material

_FACE, _INSIDE = 0.0625, 0.4375
"""The y of the front wall's outer and inner faces. The door's origin is just outdoors."""
_DOORWAY = (-DOORWAY_WIDTH / 2, DOORWAY_WIDTH / 2), (_FACE, _INSIDE), (0.0, DOORWAY_HEIGHT)

_PENNANTS = [
    Material(color, glow=0.3, two_sided=True)
    for color in ((214, 62, 54), (246, 200, 70), (70, 128, 204), (244, 238, 220))
]

_LIVING_ROOM = RoomMaterials(FLOORBOARDS, PLASTER, PLANKS)
_DOOR_FRAME = RoomMaterials(FLOORBOARDS, TIMBER, TIMBER)
_STAIRWELL = RoomMaterials(FLAGSTONES, FIELDSTONE, PLANKS)


def add_inn(dat: DatBuilder) -> Building:
    cells = (
        Cell(Room.INN_DOORWAY, *_DOORWAY, _DOOR_FRAME),
        taproom := Cell(Room.TAPROOM, (-5.625, 5.625), (_INSIDE, 9.75), (0, 3.5), _LIVING_ROOM),
        Cell(Room.BACK_DOORWAY, (3.625, 5.375), (9.75, 10), (0, DOORWAY_HEIGHT), _DOOR_FRAME),
        head := Cell(Room.STAIR_HEAD, (3.375, 5.625), (10, 12), (0, 2.75), _STAIRWELL),
        Cell(Room.CELLAR_STAIRS, (-2.625, 3.375), (10, 12), (-3.5, -0.75), _STAIRWELL, rise=(3.5, 0)),
        foot := Cell(Room.STAIR_FOOT, (-4.875, -2.625), (10, 12), (-3.5, -0.75), _STAIRWELL),
        Cell(Room.CELLAR_DOORWAY, (-4.625, -2.875), (9.5, 10), (-3.5, -1), RoomMaterials(FLAGSTONES, ASHLAR, ASHLAR)),
        cellar := Cell(Room.CELLAR, (-5.5, 2.5), (1.5, 9.5), (-3.5, -0.5), RoomMaterials(FLAGSTONES, BRICK, PLANKS)),
    )
    _furnish_taproom(taproom)
    _furnish_cellar(cellar.furniture.at(z=-3.5))
    furniture.torch(head.furniture.at(4.2, 12, 1.9))
    furniture.torch(foot.furniture.at(-3.4, 12, -1.6))
    return add_building(dat, _inn_shell(), cells, frame_at((*INN_DOOR[:2], GROUND), INN_DOOR[2] + 180))


def add_hut(dat: DatBuilder) -> Building:
    room = Cell(Room.HUT, (-2.625, 2.625), (_INSIDE, 4.75), (0, 2.875), _LIVING_ROOM)
    inside, shell, style = room.furniture, Mesh(), houses.THATCHED
    _add_woodwork(room)
    furniture.bed(inside.at(-1.95, 3.55), style.paintwork)
    furniture.crate(inside.at(2.0, 4.1, turn=10))
    furniture.candle(inside.at(2.0, 4.1, 0.8))
    furniture.sack(inside.at(2.2, 3.2))
    furniture.shelves(inside.at(0.4, 4.75), 1.6, 1.6)
    inside.at(1.2, 3.2, 1.8).light(WARM, 7.0)
    _outer_walls(shell, 6.0, 5.0, 3.0, style)
    houses.roof(shell.at(0, _FACE + 2.5, 3.0), 6.0, 5.0, style)
    cells = Cell(Room.HUT_DOORWAY, *_DOORWAY, _DOOR_FRAME), room
    return add_building(dat, shell, cells, frame_at((*LOCKED_DOOR[:2], GROUND), LOCKED_DOOR[2] + 180))


def _outer_walls(shell: Mesh, width: float, depth: float, height: float, style: houses.Style) -> None:
    middle, pier = shell.at(0, _FACE + depth / 2), (width - DOORWAY_WIDTH) / 2
    houses.ground_floor(middle, width, depth, height, style)
    (front, _), *others = houses.walls(middle, width, depth)
    for side in (-1, 1):
        front.obstacle((side * (width - pier) / 2, 0.125, height / 2), (pier, 0.25, height))
    front.obstacle((0, 0.125, (height + DOORWAY_HEIGHT) / 2), (DOORWAY_WIDTH, 0.25, height - DOORWAY_HEIGHT))
    for wall, length in others:
        wall.obstacle((0, 0.125, height / 2), (length, 0.25, height))
    middle.obstacle((0, 0, height + 0.5), (width, depth, 1.0))


def _inn_shell() -> Mesh:
    shell, style = Mesh(), houses.TILED
    width, depth, lower, upper, jetty = 12.0, 12.3, 3.6, 2.3, 0.4
    _outer_walls(shell, width, depth, lower, style)
    upper_width, upper_depth = width + 2 * jetty, 8.0
    upstairs = shell.at(0, upper_depth / 2 - jetty, lower)
    upstairs.box(TIMBER, (0, 0, 0.02), (upper_width, upper_depth, 0.04))
    upstairs.obstacle((0, 0, (upper + 1) / 2), (upper_width, upper_depth, upper + 1))
    for wall, length in houses.walls(upstairs, upper_width, upper_depth):
        houses.framing(wall, length, upper, style)
        for x in spaced(length, 0.85):
            wall.box(TIMBER, (x, jetty / 2, -0.09), (0.16, jetty + 0.2, 0.18))
    rise = houses.roof(upstairs.at(z=upper, turn=90), upper_depth, upper_width, style, 44)
    houses.roof(shell.at(0, 1.7, lower + upper), 5.5, 4.3, style, 44)
    houses.roof(shell.at(0, 9.6, lower, 90), 5.6, width, style, 35)
    houses.chimney(shell.at(5.0, 4.6, lower + upper), rise + 0.9)
    for side in (-1, 1):
        dormer = shell.at(side * 4.5, 1.3, lower + upper + 1.15, scale=0.5)
        houses.roof(dormer, 3.4, 4.0, style, 52)
        dormer.box(TIMBER, (0, 0, -0.5), (3.4, 4.1, 1.0))
        shell.beam(IRON, (side * 1.4, 0, 2.85), (side * 1.4, -0.5, 2.85), 0.04)
        furniture.lantern(shell.at(side * 1.4, -0.45, 2.46))
    for x, z, size in ((-5.7, 0.8, 1.7), (-5.8, 1.8, 1.5), (-5.3, 2.7, 1.5), (-4.5, 3.1, 1.0), (5.7, 1.0, 1.6)):
        shell.at(x, -0.1 - z / 50, z, roll=70 * z).quad(plants.ROSES, size, size)
    for side, end in ((-1, (-7.4, -3.0, 3.05)), (1, (8.5, -1.4, 2.45))):
        _bunting(shell, (side * 2.7, -0.55, lower), end)
    return shell


def _bunting(mesh: Mesh, start: Triple, end: Triple) -> None:
    shares = np.linspace(0, 1, 2 * round(math.dist(start, end) / 0.4))[:, None]
    cord = start + np.subtract(end, start) * shares - shares * (1 - shares) * (0, 0, 1.6)
    for index, (left, right) in enumerate(cord.reshape(-1, 2, 3)):
        tip = (left + right) / 2 - (0, 0, 0.28)
        mesh.face(_PENNANTS[index % len(_PENNANTS)], *map(tuple, (left, tip, right)))
    points = np.array([cord, np.add(cord, (0, 0, 0.02))])
    mesh.sheet(_PENNANTS[-1], points, points[..., :2])


def _add_woodwork(room: Cell) -> list[Mesh]:
    """Adds posts, rails and joists. Returns views of the front, right, back and left walls, seen from inside."""
    (left, right), (front, back), height = room.x, room.y, room.z[1]
    middle = room.furniture.at(0, (front + back) / 2)
    for y in spaced(back - front, 1.3):
        middle.beam(TIMBER, (left, y, height - 0.11), (right, y, height - 0.11), 0.2, 0.22)
    inner = [(wall.at(turn=180), length) for wall, length in houses.walls(middle, right - left, back - front)]
    for wall, length in inner:
        wall.beam(TIMBER, (-length / 2, 0, height - 0.3), (length / 2, 0, height - 0.3), 0.16, 0.18)
        for x in (-length / 2, -length / 5, length / 5):
            wall.box(TIMBER, (x, 0, height / 2), (0.22, 0.2, height))
    return [inner[index][0] for index in (0, 3, 2, 1)]


def _furnish_taproom(room: Cell) -> None:
    inside = room.furniture
    front, right, back, left = _add_woodwork(room)
    for wall, start, end in ((left, -4.65, 4.65), (right, -4.65, -1.2), (right, 1.2, 4.65), (back, -5.6, 3.5),
                             (front, -5.6, -0.85), (front, 0.85, 5.6)):  # fmt: skip
        wall.box(PLANKS, ((start + end) / 2, 0, 0.5), (end - start, 0.08, 1.0))
        wall.beam(TIMBER, (start, 0, 1.02), (end, 0, 1.02), 0.15, 0.09)
    for wall, reach in ((front, 3.5), (left, 3.2), (right, 3.2)):
        for side in (-1, 1):
            houses.casement(wall.at(side * reach, 0, 2.1), DAYLIT_WINDOW)
    for doorway, half in ((front, 0.84), (back.at(4.5), 0.96)):
        for x in (-half, half):
            doorway.box(TIMBER, (x, 0, 1.25), (0.2, 0.18, 2.5))
        doorway.beam(TIMBER, (-half - 0.15, 0, 2.54), (half + 0.15, 0, 2.54), 0.2)
    furniture.hearth(right, room.z[1])
    furniture.shelves(back, 4.0, 1.45, 2.0, 2.55)
    left.at(0, -0.08, 2.2).quad(BANNER, 0.9, 1.7)
    inside.at(0, 4.4, 0.01).decal(RUG, 2.8, 4.6)
    inside.box(PLANKS, (-3.5, 7.4, 0.5), (4.2, 0.6, 1.0), solid=True)
    inside.beam(OAK, (-5.6, 7.4, 1.04), (-1.3, 7.4, 1.04), 0.85, 0.08)
    furniture.candle(inside.at(-1.8, 7.3, 1.08))
    furniture.barrel(inside.at(-4.6, 7.7, 1.34, pitch=90, scale=0.65), solid=False)
    for x, y in ((-5.1, 9.2), (-4.2, 9.25), (2.7, 9.25)):
        furniture.barrel(inside.at(x, y))
    for x, y in ((-3.7, 2.3), (-3.4, 5.1), (3.6, 2.1)):
        furniture.table(inside.at(x, y, turn=40 * y))
    for x, y in ((-2.2, 3.4), (0.6, 6.6)):
        furniture.chandelier(inside.at(x, y, room.z[1]))


def _furnish_cellar(floor: Mesh) -> None:
    for y in (3.5, 5.5, 7.5):
        floor.beam(TIMBER, (-5.5, y, 2.86), (2.5, y, 2.86), 0.28)
        floor.box(TIMBER, (2.38, y, 1.4), (0.24, 0.24, 2.8))
        floor.box(TIMBER, (-5.38, y, 1.4), (0.24, 0.24, 2.8))
    for x in (-4.4, -2.95, -1.5):
        cask = floor.at(x, 1.6, 0.85, 180, 90, scale=1.75)
        furniture.barrel(cask, solid=False)
        cask.rod(OAK, (0, -0.18, 0.9), (0, -0.18, 1.04), 0.02)
    floor.box(TIMBER, (-2.95, 2.7, 0.12), (4.4, 0.3, 0.24))
    floor.obstacle((-2.95, 2.4, 0.75), (4.4, 1.8, 1.5))
    furniture.shadow(floor.at(-2.95, 2.6), 6.0, 3.0)
    for x, y, z, turn in ((1.8, 2.2, 0, 5), (0.8, 2.1, 0, -8), (1.4, 2.2, 0.8, 25), (1.8, 8.8, 0, 0)):
        furniture.crate(floor.at(x, y, z, turn))
    for x, y in ((1.9, 4.4), (0.8, 8.9), (-0.1, 9.0)):
        furniture.barrel(floor.at(x, y))
    for x, y in ((1.9, 3.3), (-5.0, 4.6), (-4.9, 5.2)):
        furniture.sack(floor.at(x, y))
    furniture.shelves(floor.at(2.5, 6.5, turn=90), 1.7, 0.7, 1.3, 1.9)
    furniture.lantern(floor.at(-1.5, 5.5, 2.36))
    floor.at(-1.5, 5.5, 2.0).light(WARM, 7.0)
