"""The game data that the whole process shares: opened once, cached, and with a list of its damaged records."""

import logging
import threading
from functools import lru_cache
from pathlib import Path
from typing import TypeVar, cast

from resources.dat import DatError, GameData
from resources.dat.catalog import Record
from resources.dat.region import REGION_ID, Region
from resources.dat.surfaces import RenderSurface

R = TypeVar("R", bound=Record)

CACHED_RECORDS = 4096
MAX_DAMAGE_REPORTS = 1000

log = logging.getLogger(__name__)


class Library:
    """A thread-safe cache of records. Creating one raises a `DatError` if the Region, which the world needs, is bad."""

    def __init__(self, data: GameData, *, logs_damage: bool = True) -> None:
        self.data, self._logs_damage = data, logs_damage
        self.region = data.load(Region, REGION_ID)
        self._cached = lru_cache(CACHED_RECORDS)(self._read)
        self._damage: dict[str, None] = {}
        self._lock = threading.Lock()

    @property
    def damage(self) -> tuple[str, ...]:
        """Returns a message for each record that could not be used, oldest first. The list only grows."""
        with self._lock:
            return tuple(self._damage)

    def load(self, record: type[R], record_id: int) -> R:
        """Returns a record, or raises a `DatError`. Images are too large to cache, and are read each time."""
        found = (self._read if record is RenderSurface else self._cached)(record, int(record_id))
        if isinstance(found, DatError):
            raise type(found)(*found.args)
        return cast(R, found)

    def find(self, record: type[R], record_id: int) -> R | None:
        """Like `load`, with None for a record that is missing or damaged."""
        try:
            return self.load(record, record_id)
        except DatError:
            return None

    def optional(self, record: type[R], record_id: int) -> R | None:
        """Like `find`, for a record that valid files may lack. Only a damaged one is reported."""
        return None if self.data.lacks(record, record_id) else self.find(record, record_id)

    def report(self, problem: object) -> None:
        """Adds a message to `damage` and logs it, once. It also serves for records that parse but make no sense."""
        message = str(problem)
        with self._lock:
            if message in self._damage or len(self._damage) >= MAX_DAMAGE_REPORTS:
                return
            self._damage[message] = None
        if self._logs_damage:
            log.warning("%s", message)

    def _read(self, record: type[Record], record_id: int) -> Record | DatError:
        try:
            return self.data.load(record, record_id)
        except DatError as error:
            self.report(error)
            return type(error)(*error.args)  # Without the traceback, which holds the record's bytes.


_opened: dict[Path, Library] = {}
_opened_lock = threading.Lock()


def open_library(folder: Path) -> Library:
    """Returns the process's one Library for a folder. Its files stay mapped until the process ends."""
    with _opened_lock:
        key = folder.absolute()
        if key not in _opened:
            data = GameData(folder)
            try:
                _opened[key] = Library(data)
            except DatError:
                data.close()
                raise
        return _opened[key]
