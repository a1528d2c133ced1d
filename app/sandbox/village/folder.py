"""The village's data files, which are made on first use and kept in the user's cache folder."""

import atexit
import contextlib
import hashlib
import shutil
import tempfile
import threading
import zlib
from functools import cache
from pathlib import Path

import platformdirs

from resources import dat
from resources.dat import CELL, PORTAL

UNUSED_LIFETIME = 24 * 3600.0
"""In seconds. Another installed version may still want its own village."""

_FILES = (PORTAL, CELL)
_CHECKSUMS = "checksums"
_SOURCES = (Path(__file__).parent, Path(dat.__file__).parent, Path(dat.__file__).parents[1] / "modelling")
_lock = threading.Lock()


def village_folder() -> Path:
    """A folder of game data like any other."""
    with _lock:
        return _this_process_folder()


@cache
def _this_process_folder() -> Path:
    return cached_village(platformdirs.user_cache_path("acdream", appauthor=False) / "village")


def cached_village(cache_root: Path) -> Path:
    """This version's folder on the shelf, or a temporary one if the shelf cannot be written."""
    folder = cache_root / _source_digest()
    try:
        if not _is_intact(folder):
            _build_into(folder)
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="acdream-village-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        _build_into(folder)
    else:
        with contextlib.suppress(OSError):  # a read-only copy serves just as well
            _clear_unused(folder)
    return folder


def _source_digest() -> str:
    digest = hashlib.sha256()
    for package in _SOURCES:
        for path in sorted(package.rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _checksums(folder: Path) -> bytes:
    return b"".join(b"%08x\n" % zlib.crc32((folder / name).read_bytes()) for name in _FILES)


def _is_intact(folder: Path) -> bool:
    try:
        return (folder / _CHECKSUMS).read_bytes() == _checksums(folder)
    except OSError:
        return False


def _build_into(folder: Path) -> None:
    """Each file appears whole. Processes that race write the same bytes, so it does not matter whose stay."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="draft-") as name:
        from app.sandbox.village.art.build import write_village

        staging = Path(name)
        write_village(staging)
        (staging / _CHECKSUMS).write_bytes(_checksums(staging))
        for each in (*_FILES, _CHECKSUMS):
            (staging / each).replace(folder / each)


def _clear_unused(folder: Path) -> None:
    """A folder's time of change is when it was last used."""
    folder.touch()
    oldest = folder.stat().st_mtime - UNUSED_LIFETIME
    for other in folder.parent.iterdir():
        if other.stat().st_mtime < oldest:
            shutil.rmtree(other, ignore_errors=True)
