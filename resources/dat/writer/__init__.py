"""Writes data files: `encode` turns a record into bytes, and `write_dat` writes those to a file."""

from resources.dat.writer import creation, tables  # noqa: F401  # registers their layouts
from resources.dat.writer.container import with_iteration, write_cell_dat, write_dat
from resources.dat.writer.records import encode

__all__ = ["encode", "with_iteration", "write_cell_dat", "write_dat"]
