"""Replacing a file so that a crash leaves either the old one or the new."""

import os
import tempfile
from pathlib import Path


def replace_file(path: Path, data: bytes) -> None:
    path = path.resolve()  # A link to the file stays a link.
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
