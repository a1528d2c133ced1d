"""Opens a capture, unpacking it if need be. It may be a file, a member of a zip archive, or standard input."""

import gzip
import math
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import Any, BinaryIO, cast

from protocol.capture.containers import MAX_RECORD_SIZE, Damaged, NotACapture, Read, Record, read_records

STANDARD_INPUT = Path("-")
MAX_PACKING_RATIO = 200
"""How many times its size a packed file may unpack to, plus one record's size. Game traffic stays under 10."""
TOO_PACKED = f"it unpacks to over {MAX_PACKING_RATIO} times its size; if that is right, unpack it first"

ZIP_MAGIC = b"PK\x03\x04"
OTHER_ARCHIVE_MAGICS = {b"7z\xbc\xaf": "7z", b"Rar!": "rar", b"\xfd7zX": "xz", b"\x28\xb5\x2f\xfd": "zstd"}
_GZIP_MAGIC = b"\x1f\x8b"
_BUFFER_SIZE = 64 << 10


class CaptureError(Exception):
    """No game traffic can be read from the file. The text is one sentence that names the file and the cause."""


def read_file(path: Path) -> Iterator[Record]:
    """Yields a file's records. Raises `CaptureError` if it cannot start, and `EOFError` or `Damaged` later on."""
    try:
        with _reading(path) as read:
            magic = read(4)
            yield from read_records(magic, read)
    except NotACapture:
        raise CaptureError(f"{path} {_why_not_a_capture(path, magic)}.") from None
    except (gzip.BadGzipFile, zlib.error):
        raise Damaged("its compression is broken") from None
    except OSError as error:
        raise unreadable(path, error) from None


def unreadable(path: Path, error: OSError) -> CaptureError:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return CaptureError(f"{path} does not exist.")
    return CaptureError(f"{path} cannot be read: {error.strerror or error}.")


def is_capture(path: Path) -> bool:
    """Whether a file starts as a pcap or pcapng does, gzipped or not. Raises `OSError` if it cannot be read."""
    with path.open("rb") as file:
        return starts_as_capture(file)


def starts_as_capture(file: BufferedReader) -> bool:
    try:
        read = _unpacking_reader(file)
        read_records(read(4), read)
    except (NotACapture, EOFError, gzip.BadGzipFile, zlib.error):
        return False
    return True


def is_stream(path: Path) -> bool:
    """Whether the path is standard input, a pipe or a device, which only this process can read, and only once."""
    is_descriptor = path in (STANDARD_INPUT, Path("/dev/stdin")) or path.parent == Path("/dev/fd")
    with suppress(OSError):  # Opening it will explain that.
        return is_descriptor or path.is_fifo() or path.is_char_device()
    return False


def enclosing_archive(path: Path) -> Path | None:
    """Returns the zip archive on disk that `path` leads into, if it does."""
    if os.path.lexists(path):
        return None
    from zipfile import is_zipfile

    # Unlike Path.is_file, this does not raise for a member's name that is too long for the disk.
    return next((each for each in path.parents if os.path.isfile(each) and is_zipfile(each)), None)  # noqa: PTH113


def unpacked_limit(packed_size: float) -> float:
    return MAX_RECORD_SIZE + MAX_PACKING_RATIO * packed_size


@contextmanager
def _reading(path: Path) -> Iterator[Read]:
    if path == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise CaptureError("- means standard input, but nothing is piped to it.")
        stream = sys.stdin.buffer
        yield _unpacking_reader(stream if isinstance(stream, BufferedReader) else BufferedReader(cast(Any, stream)))
    elif outermost := enclosing_archive(path):
        from protocol.capture.archives import open_archive

        with open_archive(outermost) as opened:
            archive, name = opened.find(path)
            with archive.open(name) as member:
                yield _unpacking_reader(member, archive.members[name].compress_size)
    elif path.is_dir():
        raise CaptureError(f"{path} is a folder, not a capture file.")
    else:
        with cast(BufferedReader, path.open("rb", _BUFFER_SIZE)) as file:
            yield _unpacking_reader(file)


def _unpacking_reader(file: BufferedReader, size_in_archive: float = math.inf) -> Read:
    """Returns the function that reads the file, unpacking it if it is gzipped. It stops one that unpacks too far."""
    is_gzipped = file.peek(2).startswith(_GZIP_MAGIC)
    if not is_gzipped and size_in_archive == math.inf:
        return file.read
    packed = _CountingReader(file)
    unpack, unpacked = gzip.GzipFile(fileobj=packed, mode="rb").read if is_gzipped else packed.read, 0

    def read(size: int) -> bytes:
        nonlocal unpacked
        if unpacked > unpacked_limit(min(packed.count, size_in_archive)):
            raise Damaged(TOO_PACKED)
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


def _why_not_a_capture(path: Path, magic: bytes) -> str:
    if not magic:
        return "is empty"
    if magic == ZIP_MAGIC and is_stream(path):
        return "is a zip archive, which cannot be read from a pipe; give its path instead"
    if magic == ZIP_MAGIC:
        return f"is a zip archive; name a capture in it, as in {path / 'play.pcap'}, or unpack it first"
    if magic in OTHER_ARCHIVE_MAGICS:
        return f"is not a capture but an archive ({OTHER_ARCHIVE_MAGICS[magic]}); unpack it first"
    return "is not a pcap or pcapng capture"
