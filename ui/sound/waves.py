"""Decodes Wave records."""

import struct
from functools import lru_cache
from itertools import islice

import numpy as np

from resources.dat.sounds import Wave
from resources.library import Library
from ui.sound.mixer import SAMPLE_RATE, Samples

CACHED_WAVES = 64
LONGEST_SECONDS = 60
"""A longer sound is cut short."""

_MP3 = b"\x55\x00"
_CHUNKS_PER_SECOND = 10


@lru_cache(CACHED_WAVES)
def samples_of(library: Library, wave_id: int) -> Samples | None:
    """Returns a Wave as one channel at `SAMPLE_RATE`, or None if it is missing or damaged."""
    import miniaudio

    if (wave := library.find(Wave, wave_id)) is None:
        return None
    try:
        stream = miniaudio.stream_memory(
            _as_file(wave), miniaudio.SampleFormat.FLOAT32, 1, SAMPLE_RATE, SAMPLE_RATE // _CHUNKS_PER_SECOND
        )
        data = b"".join(islice(stream, LONGEST_SECONDS * _CHUNKS_PER_SECOND))
    except miniaudio.MiniaudioError:
        library.report(f"Wave 0x{wave_id:08X} cannot be decoded.")
        return None
    return np.nan_to_num(np.frombuffer(data, np.float32)).clip(-1, 1)


def _as_file(wave: Wave) -> bytes:
    if wave.header.startswith(_MP3):
        return wave.data
    return _chunk(b"RIFF", b"WAVE" + _chunk(b"fmt ", wave.header) + _chunk(b"data", wave.data))


def _chunk(name: bytes, data: bytes) -> bytes:
    return name + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)
