"""Small DAT folders for tests, and a way to damage them."""

import struct

from resources.dat.catalog import ITERATION_ID
from resources.dat.writer import with_iteration, write_cell_dat, write_dat
from resources.dat.writer.container import FIRST_BLOCK, NODE_COUNT

__all__ = [
    "FIRST_BLOCK", "HEADER", "ITERATION_ID", "NODE_COUNT", "NODE_ENTRIES", "overwrite", "with_iteration", "write_dat",
    "write_folder",
]  # fmt: skip

HEADER = 0x140
NODE_ENTRIES = NODE_COUNT + 4


def write_folder(folder, portal, cell, highres=None, *, iterations=(5, 3, 2), **options):
    folder.mkdir(parents=True, exist_ok=True)
    write_dat(folder / "client_portal.dat", with_iteration(portal, iterations[0]), **options)
    write_cell_dat(folder / "client_cell_1.dat", with_iteration(cell, iterations[1]))
    if highres is not None:
        write_dat(folder / "client_highres.dat", with_iteration(highres, iterations[2]), subset=0x69466948)
    return folder


def overwrite(path, offset, word):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(struct.pack("<I", word))
