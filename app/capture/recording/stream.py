"""A file that whole connections are written to as they happen."""

import contextlib
import os
from pathlib import Path
from typing import Self

from app.failures import BadInputError
from protocol.capture.writer import file_header


class Recording:
    """An unbuffered capture file, which is readable after a kill. It can take one connection after another.

    A file that already holds something is replaced only once a character has entered the world.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        try:
            self._file = self.path.open("ab", buffering=0)
        except OSError as error:
            raise BadInputError(f"Cannot record to {self.path}: {error.strerror}.") from None
        self._unwritten = bytearray(file_header())
        self._keeps_old_contents = os.fstat(self._file.fileno()).st_size > 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(OSError):
            self._file.close()

    def write(self, block: bytes, *, is_in_world: bool) -> None:
        """Appends a block. After one `OSError`, which it raises, it writes no more."""
        if self._file.closed:
            return
        self._unwritten += block
        if self._keeps_old_contents and not is_in_world:
            return
        try:
            if self._keeps_old_contents:
                self._file.truncate(0)
                self._keeps_old_contents = False
            while self._unwritten:
                del self._unwritten[: self._file.write(self._unwritten)]
        except OSError:
            self.__exit__()
            raise
