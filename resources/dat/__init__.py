"""Reading the game's data files. `GameData.load` gives typed records; each topic's module declares its own."""

from resources.dat.container import DatFile
from resources.dat.errors import DamagedRecordError, DatError, DatFileError, MissingRecordError
from resources.dat.game_data import CELL, HIGHRES, PORTAL, GameData

__all__ = [
    "CELL", "HIGHRES", "PORTAL", "DamagedRecordError", "DatError", "DatFile", "DatFileError", "GameData",
    "MissingRecordError",
]  # fmt: skip
