"""Replaces a file atomically, so that a crash leaves either the old contents or the new."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path


def replace_file(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():  # A device or a pipe must not become a file.
        path.write_bytes(data)
        return
    path = path.resolve()  # A link to the file stays a link.
    if path.exists():
        path.open("ab").close()  # Raises if the file is write-protected, which a rename would ignore.
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    temporary = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):  # There may be no old file, or no modes on this disk.
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
