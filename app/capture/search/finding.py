"""Lists the captures in files, folders and zip archives, in an order that is the same on every run."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple

from protocol.capture.archives import Archive, ArchiveTooLarge, open_archive
from protocol.capture.containers import Damaged
from protocol.capture.opening import (
    OTHER_ARCHIVE_MAGICS,
    STANDARD_INPUT,
    ZIP_MAGIC,
    CaptureError,
    enclosing_archive,
    is_stream,
    starts_as_capture,
    unreadable,
)

_REPORTED_ENDINGS = (".pcap", ".pcapng", ".cap", ".pcap.gz", ".pcapng.gz", ".cap.gz", ".tar", ".tar.gz", ".tgz")
"""A file with such a name is reported if it cannot be read, since skipping it would hide that captures were missed."""
_MAC_METADATA = b"\x00\x05\x16\x07"
"""The start of the `._play.pcap` that macOS puts beside `play.pcap`."""


class Source(NamedTuple):
    path: Path
    size: int = 0
    is_named: bool = False
    """Whether the user gave this very path, rather than a folder or an archive that has it."""
    is_stream: bool = False
    problem: str | None = None
    """Why it cannot be read, if that is known already."""


def find_captures(path: Path) -> Iterator[Source]:
    """Yields what there is to read at a path. Other files in a folder or an archive are left out."""
    for source in _guarded(path, partial(_at, path)):
        yield source._replace(is_named=source.path == path)


def _guarded(path: Path, find: Callable[[], Iterator[Source]], *, is_member: bool = False) -> Iterator[Source]:
    """Yields what `find` does, and turns its failure into a source that says why."""
    try:
        yield from find()
    except CaptureError as error:
        if is_member and isinstance(error, ArchiveTooLarge):
            raise
        yield Source(path, problem=str(error))
    except Damaged as cause:
        yield Source(path, problem=f"{path} is damaged ({cause}).")
    except OSError as error:
        yield Source(path, problem=str(unreadable(path, error)))


def _at(path: Path) -> Iterator[Source]:
    if outermost := enclosing_archive(path):
        with open_archive(outermost) as archive:
            members = list(_in_archive(archive, path))
        yield from members or [Source(path)]
    elif is_stream(path):
        yield Source(path, is_stream=True)
    else:
        found = _in_folder(path) if path.is_dir() else _in_file(path, is_named=True)
        yield next(found, None) or Source(path, problem=f"{path} has no captures in it.")
        yield from found


def _in_folder(folder: Path) -> Iterator[Source]:
    """Goes depth first, by name. Links are followed, but no folder is entered twice."""
    waiting, entered = [folder], set()

    def visit(path: Path) -> Iterator[Source]:
        if path.is_dir():
            if (real := os.path.realpath(path)) not in entered:
                entered.add(real)
                waiting.extend(sorted(path.iterdir(), key=lambda each: each.name, reverse=True))
        elif path.is_file() or (_is_reported(path) and not path.exists()):  # Opening a pipe would wait for ever.
            yield from _in_file(path.absolute() if path == STANDARD_INPUT else path)

    while waiting:
        path = waiting.pop()
        yield from _guarded(path, partial(visit, path))


def _in_file(path: Path, *, is_named: bool = False) -> Iterator[Source]:
    with path.open("rb") as file:
        is_zip, is_wanted = _inspect(path, file)
    if is_zip:
        with open_archive(path) as archive:
            found = list(_in_archive(archive, path))  # All at once, so that an archive is refused as a whole.
        yield from found
    elif is_wanted or is_named:
        yield Source(path, path.stat().st_size)


def _in_archive(archive: Archive, wanted: Path) -> Iterator[Source]:
    """Yields the captures at or under `wanted`."""

    def visit(name: str, path: Path) -> Iterator[Source]:
        with archive.open(name) as file:
            is_zip, is_wanted = _inspect(path, file)
        if is_zip:
            yield from _in_archive(archive.inner(name), wanted)
        elif is_wanted and path.is_relative_to(wanted):
            yield Source(path, archive.members[name].file_size)

    for name in archive.members:
        path = archive.path_of(name)
        if archive.path.is_relative_to(wanted) or path.is_relative_to(wanted) or wanted.is_relative_to(path):
            yield from _guarded(path, partial(visit, name, path), is_member=True)


def _inspect(path: Path, file: BufferedReader) -> tuple[bool, bool]:
    """Returns whether a file is a zip archive, and whether it should be given to the capture reader."""
    magic = file.peek(4)[:4]
    if magic == _MAC_METADATA:
        return False, False
    if starts_as_capture(file):
        return False, True
    return magic == ZIP_MAGIC or path.suffix.lower() == ".zip", magic in OTHER_ARCHIVE_MAGICS or _is_reported(path)


def _is_reported(path: Path) -> bool:
    return path.name.lower().endswith(_REPORTED_ENDINGS)
