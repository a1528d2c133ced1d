"""Game data made for a test, from the village's portal file and a cell file of the test's own."""

import shutil

import numpy as np

from app.sandbox.village import DUNGEON, village_folder
from resources.dat import CELL, PORTAL
from resources.dat.arrays import frozen
from resources.dat.cursor import Frame
from resources.dat.interiors import EnvCell, LandBlockInfo
from resources.dat.land import LandBlock
from resources.dat.writer import encode, with_iteration, write_cell_dat
from resources.library import open_library
from resources.world import load_landblock
from tests.physics.village import library


def with_cell_file(folder, records):
    """A library whose cell file holds `records`, which are keyed by id and either parsed or bytes."""
    shutil.copy(village_folder() / PORTAL, folder)
    encoded = {key: each if isinstance(each, bytes) else encode(key, each) for key, each in records.items()}
    write_cell_dat(folder / CELL, with_iteration(encoded, 1))
    return open_library(folder)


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
                objects=tuple(map(shifted, cell.objects)),
            )
    records[DUNGEON << 16 | 0xFFFE] = LandBlockInfo(len(shifts) * len(ids), (), 0, (), {})
    return records
