"""Opens a capture file, unpacking it if need be."""

import gzip
import zlib
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from protocol.capture.containers import MAX_RECORD_SIZE, Damaged, NotACapture, Read, Record, read_records

MAX_GZIP_RATIO = 200
"""How many times its size a gzip file may unpack to, plus one record's size. Game traffic stays under 10."""

_GZIP_MAGIC = b"\x1f\x8b"
_ARCHIVE_MAGICS = {b"PK\x03\x04": "zip", b"7z\xbc\xaf": "7z", b"Rar!": "rar", b"\xfd7zX": "xz"}


class CaptureError(Exception):
    """No game traffic can be read from the file. The text is one sentence that names the file and the cause."""


def read_file(path: Path) -> Iterator[Record]:
    """Yields a file's records. Raises `CaptureError` if it cannot start, and `EOFError` or `Damaged` later on."""
    try:
        if path.is_dir():
            raise CaptureError(f"{path} is a folder, not a capture file.")
        with path.open("rb") as file:
            read = _unpacking_reader(file)
            magic = read(4)
            yield from read_records(magic, read)
    except NotACapture:
        raise CaptureError(f"{path} {_why_not_a_capture(magic)}.") from None
    except (gzip.BadGzipFile, zlib.error):
        raise Damaged("its compression is broken") from None
    except FileNotFoundError:
        raise CaptureError(f"{path} does not exist.") from None
    except OSError as error:
        raise CaptureError(f"{path} cannot be read: {error.strerror or error}.") from None


def is_capture(path: Path) -> bool:
    """Whether a file starts as a pcap or pcapng does, gzipped or not. Raises `OSError` if it cannot be read."""
    with path.open("rb") as file:
        try:
            read = _unpacking_reader(file)
            read_records(read(4), read)
        except (NotACapture, EOFError, gzip.BadGzipFile, zlib.error):
            return False
    return True


def _unpacking_reader(file: BufferedReader) -> Read:
    """Returns the function that reads the file, unpacking it if it is gzipped."""
    if not file.peek(2).startswith(_GZIP_MAGIC):
        return file.read
    packed = _CountingReader(file)
    unpack, unpacked = gzip.GzipFile(fileobj=packed, mode="rb").read, 0

    def read(size: int) -> bytes:
        nonlocal unpacked
        if unpacked > MAX_RECORD_SIZE + MAX_GZIP_RATIO * packed.count:
            raise Damaged(f"it unpacks to over {MAX_GZIP_RATIO} times its size; if that is right, unpack it first")
        unpacked += size
        return unpack(size)

    return read


class _CountingReader:
    """Wraps a file and counts the bytes read, since a pipe has no `tell`."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.seek = file.seek
        self.count = 0

    def read(self, size: int, /) -> bytes:
        data = self._file.read(size)
        self.count += len(data)
        return data


def _why_not_a_capture(magic: bytes) -> str:
    if not magic:
        return "is empty"
    if magic in _ARCHIVE_MAGICS:
        return f"is not a capture but an archive ({_ARCHIVE_MAGICS[magic]}); unpack it first"
    return "is not a pcap or pcapng capture"
