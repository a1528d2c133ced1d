"""Game data made for a test, from the village's portal file and a cell file of the test's own."""

import shutil
from itertools import product

import numpy as np

from app.sandbox.village import DUNGEON, Model, village_folder
from app.sandbox.village.art.materials import ROCK
from resources.dat import CELL, PORTAL
from resources.dat.arrays import frozen
from resources.dat.cursor import Cursor, Frame
from resources.dat.interiors import EnvCell, LandBlockInfo, Placed, read_env_cell
from resources.dat.land import LandBlock
from resources.dat.writer import encode, with_iteration, write_cell_dat, write_dat
from resources.library import open_library
from resources.modelling.cells import Cell, RoomMaterials, add_cells
from resources.modelling.dat_builder import DatBuilder
from resources.world import load_landblock
from tests.physics.village import library

LEVEL = (1.0, 0.0, 0.0, 0.0)
MAZE_ROOM = 0x0D007000


def with_cell_file(folder, records, portal=None):
    """A library whose cell file holds `records`, which are keyed by id and either parsed or bytes."""
    if portal:
        village = library().data.files[PORTAL]
        kept = {entry.id: village.read(entry) for entry in village.entries(print)}
        write_dat(folder / PORTAL, sorted((kept | _encoded(portal)).items()))
    else:
        shutil.copy(village_folder() / PORTAL, folder)
    write_cell_dat(folder / CELL, with_iteration(_encoded(records), 1))
    return open_library(folder)


def _encoded(records):
    return {key: each if isinstance(each, bytes) else encode(key, each) for key, each in records.items()}


def flat_land(terrain_types=1, *, has_info=False):
    words = np.broadcast_to(np.left_shift(terrain_types, 2), (9, 9))
    return LandBlock(has_info, frozen(words, np.uint16), frozen(np.zeros((9, 9)), np.uint8))


def dungeons(shifts):
    """The records of the village's dungeon, repeated within its landblock at each of the shifts."""
    ids = load_landblock(library(), DUNGEON).cell_ids
    records = {DUNGEON << 16 | 0xFFFF: flat_land(has_info=True)}
    for number, shift in enumerate(shifts):
        later = number * len(ids)

        def shifted(thing, shift=shift):
            return thing._replace(frame=Frame(tuple(np.add(thing.frame.origin, shift)), thing.frame.rotation))

        for cell_id in ids:
            cell = shifted(library().load(EnvCell, cell_id))
            records[cell_id + later] = cell._replace(
                portals=tuple(portal._replace(cell=portal.cell + later) for portal in cell.portals),
                visible_cells=cell.visible_cells + np.uint32(later),
                objects=tuple(map(shifted, cell.objects)),
            )
    records[DUNGEON << 16 | 0xFFFE] = LandBlockInfo(len(shifts) * len(ids), (), 0, (), {})
    return records


def with_maze(folder, count=4213, side=65):
    """A library with one dungeon of furnished 10 m rooms, each open to those beside it. Each sees 80 others."""
    dat, first, stone = DatBuilder(0), DUNGEON << 16 | 0x100, RoomMaterials(*[ROCK] * 3)
    places = list(product((0, -1, 1), repeat=2))
    cells = [
        Cell(n, (10 * x - 5, 10 * x + 5), (10 * y - 5, 10 * y + 5), (0, 6), stone) for n, (x, y) in enumerate(places, 1)
    ]
    add_cells(dat, cells, Frame((0, 0, 0), LEVEL))
    middle = read_env_cell(_after_id(dat.cell[1]))
    records = {
        DUNGEON << 16 | 0xFFFF: flat_land(has_info=True),
        DUNGEON << 16 | 0xFFFE: LandBlockInfo(count, (), 0, (), {}),
    }

    def ids(column, row, steps):
        near = ((column + x, row + y) for x, y in steps)
        return [first + x * side + y for x, y in near if x >= 0 and 0 <= y < side and x * side + y < count]

    for number in range(count):
        x, y = divmod(number, side)
        records[first + number] = middle._replace(
            flags=2,
            environment=MAZE_ROOM,
            surfaces=library().load(EnvCell, first).surfaces[:1] * len(middle.surfaces),
            frame=Frame((10 * x, 10 * y, 0), LEVEL),
            portals=tuple(
                each._replace(cell=to) for each in middle.portals for to in ids(x, y, [places[each.cell - 1]])
            ),
            visible_cells=np.array(ids(x, y, filter(any, product(range(-4, 5), repeat=2))), np.uint32),
            objects=(Placed(Model.SIGN, Frame((10 * x + 3, 10 * y + 3, 0), LEVEL)),),
        )
    return with_cell_file(
        folder, records, {MAZE_ROOM: MAZE_ROOM.to_bytes(4, "little") + dat.portal[middle.environment][4:]}
    )


def _after_id(data):
    cursor = Cursor(data)
    cursor.u32()
    return cursor
