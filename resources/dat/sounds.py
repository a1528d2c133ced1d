"""A Wave is a recording, and a SoundTable says which Waves an object plays for each type of sound."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from resources.dat.cursor import Cursor, Id, reader_of
from resources.dat.tables import read_hash_table


class Wave(NamedTuple):
    header: bytes
    """What a WAV file has in its `fmt ` chunk. It starts with the format: 1 for PCM, 0x55 for MP3."""
    data: bytes


def read_wave(cursor: Cursor) -> Wave:
    header_size, data_size = cursor.u32(), cursor.u32()
    return Wave(cursor.take(header_size), cursor.take(data_size))


class SoundChoice(NamedTuple):
    wave: Id
    priority: float = 0.0
    probability: float = 1.0
    volume: float = 1.0


class SoundChoices(NamedTuple):
    choices: tuple[SoundChoice, ...]
    unused: int = 0


class SoundTable(NamedTuple):
    unused: int
    unused_choices: tuple[SoundChoice, ...]
    sounds: Annotated[Mapping[int, SoundChoices], lambda cursor: read_hash_table(cursor, reader_of(SoundChoices))]
    """By `SoundType`."""
