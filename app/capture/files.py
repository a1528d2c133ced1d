"""Guards for the files that captures are written to."""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from app.config.atomic import replace_file
from protocol.capture.opening import is_capture

OWNER_ONLY = 0o600


def is_special(path: Path) -> bool:
    """Whether the path is a device, a pipe or a folder, which is neither locked nor renamed."""
    return path.exists() and not path.is_file()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Reserves a file for this writer, or raises `OSError`. The lock ends with the process, even a killed one."""
    import portalocker  # Only here, since most runs write no capture.

    with ExitStack() as stack:
        if not is_special(path):
            # Windows can neither read nor rename a locked file, so the lock is on a file beside it.
            real = Path(os.path.realpath(path))
            try:
                stack.enter_context(portalocker.TemporaryFileLock(real.with_name(f".{real.name}.lock")))
            except portalocker.AlreadyLocked:
                raise OSError(errno.EBUSY, "another client is writing to it") from None
            except portalocker.LockException:
                pass  # Some network disks have no locks.
        yield


def refuse_other_contents(path: Path) -> None:
    """Raises `OSError` if the file holds something that is not a capture."""
    if path.is_file() and path.stat().st_size and not is_capture(path):
        raise OSError(errno.EEXIST, "it exists and is not a capture")


def make_private(path: Path) -> None:
    with suppress(OSError):  # There may be no such file, or no modes on this disk.
        if path.is_file():
            path.chmod(OWNER_ONLY)


def write_capture(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replaces a file with a whole capture, or raises `OSError` and leaves it as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with locked(path):
        if private:
            make_private(path)  # The new file takes the old one's mode, and is private if there was none.
        replace_file(path, data)
