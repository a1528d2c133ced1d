"""The table model of the Messages dock. Only the visible rows are formatted."""

import time
from array import array
from bisect import bisect_left
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt

from protocol.capture.log import LoggedMessage, MessageLog
from protocol.codec import Message
from protocol.codec.display import format_node
from protocol.codec.tree import fields_of
from protocol.filter import Filter
from protocol.messages.objects import ObjectDescription
from ui.theme import Tone, color_of, plain_tip
from ui.widgets import Index
from ui.world_view import WorldView

COLUMNS = ("No.", "Time", "Way", "Message", "Entity", "Fields")
ENTITY = COLUMNS.index("Entity")

_TOP = QModelIndex()
_DISPLAY, _FOREGROUND, _TIP, _ALIGNMENT = (
    role.value
    for role in (
        Qt.ItemDataRole.DisplayRole,
        Qt.ItemDataRole.ForegroundRole,
        Qt.ItemDataRole.ToolTipRole,
        Qt.ItemDataRole.TextAlignmentRole,
    )
)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_DIRECTIONS = {"c2s": "→ c2s", "s2c": "← s2c"}
_BOOKKEEPING = ("recipient", "sequence", "flags", "stamp", "stamps", "autonomous", "appearance", "physics")
_MAX_CELL_LENGTH = 300
_CACHED_ROWS = 512


class Problem(NamedTuple):
    text: str
    tone: Tone


def problem_of(logged: LoggedMessage) -> Problem | None:
    if logged.error and logged.declared_as:
        return Problem(f"Malformed: {logged.error}", Tone.BAD)
    if logged.error:
        return Problem(f"Unknown: {logged.error}", Tone.BAD)
    return Problem(f"Stale: {logged.stale}", Tone.WARNING) if logged.stale else None


def subject_of(logged: LoggedMessage) -> int | None:
    """Returns the first guid in the message, other than the recipient in its header."""
    fields = fields_of(logged.message) if isinstance(logged.message, Message) else ()
    return next((each.value for each in fields if each.is_guid and each.value and each.key != "recipient"), None)


def _summary(logged: LoggedMessage, subject: int | None) -> str:
    """Returns the message's fields on one line. A row is narrow, so the bookkeeping fields come last."""
    if not isinstance(logged.message, Message):
        return logged.body[:_MAX_CELL_LENGTH].hex(" ")
    fields = [each for each in fields_of(logged.message) if not (each.is_guid and each.value == subject)]
    fields.sort(key=lambda each: str(each.key).endswith(_BOOKKEEPING))
    return " ".join(f"{each.key}={format_node(each)}" for each in fields)


class _FormattedRow(NamedTuple):
    cells: tuple[str, ...]
    guid: int | None
    problem: Problem | None


class MessageRows(QAbstractTableModel):
    def __init__(self, world: WorldView) -> None:
        super().__init__()
        self.log = MessageLog()
        self.played: int | None = None
        """In a replay, the number of the first message that has not been played yet."""
        self._world = world
        self._filter: Filter | None = None
        self._numbers = array("q")
        self._filtered_to = self._stale_seen = 0
        self._formatted = lru_cache(_CACHED_ROWS)(self._format_row)

    @property
    def unfiltered(self) -> int:
        return self.log.end - self._filtered_to

    def set_log(self, log: MessageLog, predicate: Filter | None) -> None:
        self.beginResetModel()
        self.log, self._filter = log, predicate
        self._numbers, self._filtered_to, self._stale_seen = array("q"), log.first, len(log.stale)
        self._formatted.cache_clear()
        self.endResetModel()

    def catch_up(self, seconds: float) -> None:
        """Filters new messages for about `seconds` at most, and adds the matching rows."""
        log, predicate, end = self.log, self._filter, self.log.end
        found: list[int] | range = range(self._filtered_to, end)
        if predicate:
            self._refilter_stale(predicate)
            found, deadline = [], time.perf_counter() + seconds
            for number in range(self._filtered_to, end):
                if predicate(log[number]):
                    found.append(number)
                if time.perf_counter() > deadline:
                    end = number + 1
                    break
        self._filtered_to = end
        if found:
            self.beginInsertRows(_TOP, len(self._numbers), len(self._numbers) + len(found) - 1)
            self._numbers.extend(found)
            self.endInsertRows()

    def _refilter_stale(self, predicate: Filter) -> None:
        """Filters again the messages that were marked stale after they were first filtered."""
        newly_stale = list(self.log.stale)[self._stale_seen :] if len(self.log.stale) > self._stale_seen else []
        self._stale_seen += len(newly_stale)
        for number in newly_stale:
            if not self.log.first <= number < self._filtered_to:
                continue
            row, belongs = self.row_from(number), predicate(self.log[number])
            if belongs and self.row_of(number) is None:
                self.beginInsertRows(_TOP, row, row)
                self._numbers.insert(row, number)
                self.endInsertRows()
            elif not belongs and self.row_of(number) is not None:
                self._remove(row, row + 1)

    def drop_oldest(self, count: int) -> None:
        self._remove(0, self.row_from(self.log.first + count))
        self.log.drop_oldest(count)
        self._filtered_to, self._stale_seen = max(self._filtered_to, self.log.first), 0

    def _remove(self, start: int, end: int) -> None:
        if end > start:
            self.beginRemoveRows(_TOP, start, end - 1)
            del self._numbers[start:end]
            self.endRemoveRows()

    def row_from(self, number: int) -> int:
        """Returns the first row whose message has this number or a later one."""
        return bisect_left(self._numbers, number)

    def row_of(self, number: int) -> int | None:
        row = self.row_from(number)
        return row if row < len(self._numbers) and self._numbers[row] == number else None

    def message_at(self, row: int) -> LoggedMessage:
        return self.log[self._numbers[row]]

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self._numbers)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        return COLUMNS[section] if role == _DISPLAY and orientation is Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _ALIGNMENT:
            return _RIGHT if index.column() < 2 else None
        if role not in (_DISPLAY, _FOREGROUND, _TIP):
            return None
        number, column = self._numbers[index.row()], index.column()
        cells, guid, problem = self._formatted(number, self.log.stale.get(number))
        if role == _FOREGROUND:
            is_unplayed = self.played is not None and number >= self.played
            tone = Tone.LINK if column == ENTITY else problem.tone if problem else None
            return color_of(Tone.MUTED) if is_unplayed and not problem else color_of(tone) if tone else None
        entity = self._world.entities.get(guid) if column == ENTITY and guid else None
        text = entity.name[:_MAX_CELL_LENGTH] if entity else cells[column]
        return text if role == _DISPLAY else plain_tip(text) if column >= ENTITY - 1 else None

    def _format_row(self, number: int, _stale: str | None) -> _FormattedRow:
        """Formats a row. `_stale` is only part of the cache key, so that a newly stale row is formatted again."""
        logged = self.log[number]
        guid, problem, message = subject_of(logged), problem_of(logged), logged.message
        entity = message.game.name if isinstance(message, ObjectDescription) else f"0x{guid:08X}" if guid else ""
        fields = f"{problem.text}   {_summary(logged, guid)}" if problem else _summary(logged, guid)
        cells = str(number), f"{logged.time:.3f}", _DIRECTIONS[logged.direction], logged.name, entity, fields
        return _FormattedRow(tuple(cell[:_MAX_CELL_LENGTH] for cell in cells), guid, problem)
