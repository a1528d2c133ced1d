"""Finds the folder that holds the game's data files."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import platformdirs

from resources.dat.game_data import CELL, HIGHRES, PORTAL

VARIABLE = "ACDREAM_DAT_DIR"

_GAME = "Asheron's Call"
_ON_A_DRIVE = (f"Turbine/{_GAME}", f"Program Files*/Turbine/{_GAME}", "ACE/Dats")
_WINE_PREFIXES = (
    ".wine",
    "Games/*",
    "Library/Application Support/CrossOver/Bottles/*",
    "Library/Application Support/betterac/prefix",
)


class DatFolder(NamedTuple):
    path: Path
    origin: str
    """How it was chosen, in words."""
    was_named: bool

    def __str__(self) -> str:
        return f"{self.path} ({self.origin})"


def find_dat_folder(given: Path | None = None) -> DatFolder | None:
    """Returns the folder that the user named, even a bad one, or else the first usual place with the game data."""
    if given is not None:
        return _named(given, "as given")
    if variable := os.environ.get(VARIABLE):
        return _named(Path(variable), f"from {VARIABLE}")
    for folder, origin in _usual_places():
        if all(_glob(folder, name) for name in (PORTAL, CELL)):
            return DatFolder(folder, origin, was_named=False)
    return None


def _named(path: Path, origin: str) -> DatFolder:
    path = Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises for an unknown ~name
    is_one_of_the_files = path.name.lower() in (PORTAL, CELL, HIGHRES)
    return DatFolder(path.parent if is_one_of_the_files else path, origin, was_named=True)


def _usual_places() -> Iterator[tuple[Path, str]]:
    home = Path.home()
    installed, in_documents, in_wine = "found where the game installs", "found in your documents", "found under Wine"
    drives = [Path(drive + os.sep)] if (drive := os.environ.get("SYSTEMDRIVE")) else []
    named_prefixes = [Path(prefix)] if (prefix := os.environ.get("WINEPREFIX")) else []
    prefixes = [*named_prefixes, *(found for pattern in _WINE_PREFIXES for found in _glob(home, pattern))]
    on_wine_drive = [f"drive_c/{pattern}" for pattern in (*_ON_A_DRIVE, f"users/*/Documents/{_GAME}")]
    for bases, patterns, origin in (
        (drives, _ON_A_DRIVE, installed),
        ([platformdirs.user_documents_path()], [_GAME], in_documents),
        ([home], [f"Documents/{_GAME}", f"OneDrive*/Documents/{_GAME}"], in_documents),
        (prefixes, on_wine_drive, in_wine),
    ):
        for base in bases:
            for pattern in patterns:
                yield from ((folder, origin) for folder in _glob(base, pattern))


def _glob(base: Path, pattern: str) -> list[Path]:
    """Returns the paths that match a glob pattern, ignoring letter case as Windows and Wine do."""
    found = [base]
    for part in pattern.lower().split("/"):
        found = [child for folder in found for child in _children(folder) if fnmatchcase(child.name.lower(), part)]
    return found


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []
