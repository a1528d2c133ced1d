"""A server's patches to the game data. They are kept in a file of our own, and read in place of the user's records."""

import sqlite3
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from resources.dat import CELL, DamagedRecordError, DatError, DatFile, GameData
from resources.dat.container import COMPRESSED, Entry, inflate
from resources.dat.errors import LayoutError
from resources.library import Library

FORMAT = 1
"""The version of the tables below. It is part of a store's name, so that two versions of acdream never share one."""
MAX_STORE_BYTES = 2 << 30
MAX_ITERATION = 1_000_000

_PAGE_BYTES = 4096
_TABLES = """
CREATE TABLE IF NOT EXISTS iterations (file TEXT, iteration INT, PRIMARY KEY (file, iteration));
CREATE TABLE IF NOT EXISTS records (file TEXT, id INT, iteration INT, data BLOB, PRIMARY KEY (file, id, iteration));
"""
_LATEST = """
SELECT file, id, max(iteration), length(data) FROM records JOIN iterations USING (file, iteration) GROUP BY file, id
"""
_Iteration = Annotated[int, Field(gt=0, le=MAX_ITERATION)]
_CONTENTS = TypeAdapter(
    tuple[
        list[tuple[str, Annotated[int, Field(ge=0, lt=1 << 32)], _Iteration, int | None]], list[tuple[str, _Iteration]]
    ],
    config=ConfigDict(strict=True, defer_build=True),
)
"""The rows of `_LATEST` and of the iterations. SQLite has no checksums, so damage can change any value or its type."""
_NOT_DAMAGE = tuple(
    f"SQLITE_{name}" for name in ("BUSY", "LOCKED", "PROTOCOL", "FULL", "IOERR", "CANTOPEN", "READONLY", "PERM")
)
"""The errors that come from locks and from the disk. Damage can give any other."""


class PatchError(DatError):
    """A store cannot be read or written."""


class DamagedStoreError(PatchError):
    pass


class Version(NamedTuple):
    """One version of a record."""

    file: str
    id: int
    iteration: int


class Patches(NamedTuple):
    """What a store held at one moment."""

    library: Library
    """The user's data with the patches over it. A landblock is patched only once all its records are there."""
    iterations: dict[str, list[int]]
    awaited: dict[int, dict[int, Version]]
    """By landblock and id, the records of the cell file that the server has changed but has yet to send."""


@dataclass(frozen=True)
class PatchStore:
    """An SQLite file, made at the first patch. Each method is one transaction, so clients can share it."""

    path: Path
    base: Library

    def read(self) -> Patches:
        """Raises a `DatError` if the store is unreadable, or has a Region that is."""
        iterations, awaited = defaultdict[str, list[int]](list), defaultdict[int, dict[int, Version]](dict)
        if not self.path.exists():
            return Patches(self.base, {}, {})
        with self._transaction() as database:
            queries = _LATEST, "SELECT file, iteration FROM iterations"
            rows, completed = _CONTENTS.validate_python(tuple(database.execute(each).fetchall() for each in queries))
        for file, iteration in completed:
            iterations[file].append(iteration)
        sizes = {Version(*row[:3]): row[3] for row in rows}
        for version, size in sizes.items():
            if size is None:
                awaited[version.id >> 16][version.id] = version
        usable = frozenset(
            (version, size or 0)
            for version, size in sizes.items()
            if version.file != CELL or version.id >> 16 not in awaited
        )
        with _opening:
            return Patches(_patched_library(self, usable) if usable else self.base, dict(iterations), dict(awaited))

    def add(self, records: Iterable[tuple[Version, bytes]]) -> None:
        """Keeps records, as `packed` returns them. They take effect once their iterations are complete."""
        with self._transaction("IMMEDIATE") as database:
            database.executemany("REPLACE INTO records VALUES (?, ?, ?, ?)", ((*key, data) for key, data in records))

    def complete(
        self, iterations: Iterable[tuple[str, int]], added: Iterable[Version], awaited: Iterable[Version]
    ) -> None:
        """Puts iterations into effect, and notes which of their cell records must still be asked for."""
        with self._transaction("IMMEDIATE") as database:
            if set(added).difference(database.execute("SELECT file, id, iteration FROM records")):
                raise PatchError(f"{self.path} was deleted during the download: log in again.")
            database.executemany("INSERT OR IGNORE INTO iterations VALUES (?, ?)", iterations)
            database.executemany("INSERT OR IGNORE INTO records VALUES (?, ?, ?, NULL)", awaited)

    def delete(self) -> None:
        try:
            self.path.unlink(missing_ok=True)
        except OSError as error:
            raise PatchError(f"{self.path} cannot be deleted: {error.strerror}.") from None
        _patched_library.cache_clear()

    def record(self, version: Version) -> bytes:
        with self._transaction() as database:
            row = database.execute(
                "SELECT CAST(data AS BLOB) FROM records WHERE (file, id, iteration) = (?, ?, ?)", version
            ).fetchone()
        return inflate(row[0] if row and row[0] else b"")

    @contextmanager
    def _transaction(self, kind: str = "DEFERRED") -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, isolation_level=None)) as database, database:
                database.executescript(
                    f"PRAGMA max_page_count = {MAX_STORE_BYTES // _PAGE_BYTES}; {_TABLES} BEGIN {kind}"
                )
                yield database
        except (ValidationError, UnicodeDecodeError, MemoryError):  # SQLite believes a damaged length.
            raise DamagedStoreError(f"{self.path} cannot be used: it is damaged.") from None
        except (sqlite3.Error, OSError) as error:
            name = getattr(error, "sqlite_errorname", "")
            is_damage = isinstance(error, sqlite3.Error) and not name.startswith(_NOT_DAMAGE)
            raise (DamagedStoreError if is_damage else PatchError)(f"{self.path} cannot be used: {error}.") from None


def packed(data: bytes, *, is_compressed: bool) -> bytes:
    """Returns a record from a server in its stored form, which has a checksum. Raises `LayoutError` if it is bad."""
    if is_compressed:
        inflate(data)
        return data
    return len(data).to_bytes(4, "little") + zlib.compress(data, 1)


class _PatchedFile(DatFile):
    """A file in which patched records are found before its own. `entries` lists only the patched ones."""

    def __init__(self, path: Path, store: PatchStore, versions: Iterable[tuple[Version, int]]) -> None:
        super().__init__(path)
        self._store, self._name = store, path.name.lower()
        self._patched = {
            each.id: Entry(COMPRESSED, 0, each.id, 0, size, 0, each.iteration)
            for each, size in versions
            if each.file == self._name
        }

    def find(self, record_id: int) -> Entry | None:
        return self._patched.get(record_id) or super().find(record_id)

    def entries(self, on_damage: Callable[[DamagedRecordError], None]) -> Iterator[Entry]:
        return (self._patched[each] for each in sorted(self._patched))

    def read(self, entry: Entry) -> bytes:
        if entry.id not in self._patched:
            return super().read(entry)
        try:
            return self._store.record(Version(self._name, entry.id, entry.iteration))
        except (LayoutError, PatchError):
            reason = f"the server's patch for it is damaged. To fetch it again, delete {self._store.path}"
            raise self.damaged(entry.id, reason) from None


_opening = threading.Lock()


@lru_cache(8)
def _patched_library(store: PatchStore, versions: frozenset[tuple[Version, int]]) -> Library:
    """It is cached, so that characters with the same patches share one library, and all that is built from it."""
    return Library(GameData(store.base.data.folder, open_file=lambda path: _PatchedFile(path, store, versions)))
