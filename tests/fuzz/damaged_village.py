"""The village with damage that the records' layouts do not show."""

import struct

from app.sandbox.village import village_folder
from resources.dat import DatError, GameData
from resources.dat.catalog import parse, type_of
from resources.library import Library

_FLOATS = (float("nan"), float("inf"), -3e38, 3e38, 9e4, 900.0, -1.0, 1e-40)
_WORDS = (*(struct.pack("<f", each) for each in _FLOATS), bytes(4), b"\xff" * 4, b"\1\0\0\0", b"\xff\xff\xff\x7f")
_TRIES = 4


def damaged_village(dice, is_victim):
    """A library, and the ids of the records that differ in it. Damage that fails to parse is too easy, and not kept."""
    data, victims = GameData(village_folder()), set()
    for file in data.files.values():
        victims |= _damage(dice, file, is_victim)
    return Library(data), victims


def _damage(dice, file, is_victim):
    read, damaged = file.read, {}
    file.read = lambda entry: damaged.get(entry.id) or read(entry)
    for entry in file.entries(print):
        if (kind := type_of(file, entry.id)) and is_victim(kind.record):
            for _ in range(_TRIES):
                before = file.read(entry)
                at = dice.randrange(min(len(before), dice.choice([64, 400, len(before)]))) & ~dice.choice([0, 1, 3, 3])
                damaged[entry.id] = (before[:at] + dice.choice(_WORDS) + before[at + 4 :])[: len(before)]
                try:
                    parse(file, entry, kind)
                except DatError:
                    damaged[entry.id] = before
    return set(damaged)
