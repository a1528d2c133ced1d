"""A file that whole connections are written to as they happen."""

import contextlib
import os
from itertools import count
from pathlib import Path
from typing import BinaryIO, Self

from app.capture.files import OWNER_ONLY, is_special, locked, make_private, refuse_other_contents
from app.failures import BadInputError
from protocol.capture.writer import file_header


class Recording:
    """An unbuffered capture file, which is readable after a kill. It can take one connection after another.

    Only its owner can read it. An earlier capture at the path is renamed, once a character has entered the world.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        try:
            self._real_path = self.path if is_special(self.path) else Path(os.path.realpath(self.path))
            with contextlib.ExitStack() as stack:
                stack.enter_context(locked(self._real_path))
                refuse_other_contents(self._real_path)
                self._file = self._open()
                self._lock = stack.pop_all()
        except OSError as error:
            raise BadInputError(f"Cannot record to {self.path}: {error.strerror}.") from None
        self._unwritten = bytearray(file_header())
        self._has_earlier_capture = self._real_path.is_file() and self._real_path.stat().st_size > 0
        if not self._has_earlier_capture:
            make_private(self._real_path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock, contextlib.suppress(OSError):
            self._file.close()

    def write(self, block: bytes, *, is_in_world: bool) -> Path | None:
        """Appends a block. Returns the earlier capture's new path, if this call renamed it.

        After one `OSError`, which it raises, it writes no more.
        """
        if self._file.closed:
            return None
        self._unwritten += block
        if self._has_earlier_capture and not is_in_world:
            return None
        try:
            renamed = self._rename_earlier_capture() if self._has_earlier_capture else None
            while self._unwritten:
                del self._unwritten[: self._file.write(self._unwritten)]
        except OSError:
            self.__exit__()
            raise
        return renamed

    def _open(self) -> BinaryIO:
        return open(self._real_path, "ab", buffering=0, opener=lambda name, flags: os.open(name, flags, OWNER_ONLY))

    def _rename_earlier_capture(self) -> Path:
        """Gives the earlier capture the first free name like play.1.pcapng, and starts a new file."""
        path = self._real_path
        names = (path.with_stem(f"{path.stem}.{number}") for number in count(1))
        self._file.close()  # Windows cannot rename an open file.
        renamed = path.rename(next(name for name in names if not os.path.lexists(name)))
        self._file, self._has_earlier_capture = self._open(), False
        return renamed
