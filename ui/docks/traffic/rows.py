"""The table model of the Messages dock. Only the visible rows are formatted."""

import time
from array import array
from bisect import bisect_left
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt

from protocol.capture.log import LoggedMessage, MessageLog
from protocol.codec import Message
from protocol.codec.display import spell_out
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
_WAYS = {"c2s": "→ c2s", "s2c": "← s2c"}
_BOOKKEEPING = ("recipient", "sequence", "flags", "stamp", "stamps", "autonomous", "appearance", "physics")
_LONGEST_CELL = 300
_WORDED_ROWS = 512


class Verdict(NamedTuple):
    text: str
    tone: Tone


def verdict_on(logged: LoggedMessage) -> Verdict | None:
    if logged.error and logged.declared_as:
        return Verdict(f"Malformed: {logged.error}", Tone.BAD)
    if logged.error:
        return Verdict(f"Unknown: {logged.error}", Tone.BAD)
    return Verdict(f"Stale: {logged.stale}", Tone.WARNING) if logged.stale else None


def subject_of(logged: LoggedMessage) -> int | None:
    """Returns the first guid in the message, other than the recipient in its header."""
    fields = fields_of(logged.message) if isinstance(logged.message, Message) else ()
    return next((each.value for each in fields if each.is_guid and each.value and each.key != "recipient"), None)


def _gist(logged: LoggedMessage, subject: int | None) -> str:
    """Returns the message's fields on one line. A row is narrow, so the bookkeeping fields come last."""
    if not isinstance(logged.message, Message):
        return logged.body[:_LONGEST_CELL].hex(" ")
    fields = [each for each in fields_of(logged.message) if not (each.is_guid and each.value == subject)]
    fields.sort(key=lambda each: str(each.key).endswith(_BOOKKEEPING))
    return " ".join(f"{each.key}={spell_out(each)}" for each in fields)


class _Worded(NamedTuple):
    cells: tuple[str, ...]
    guid: int | None
    verdict: Verdict | None


class MessageRows(QAbstractTableModel):
    def __init__(self, world: WorldView) -> None:
        super().__init__()
        self.log = MessageLog()
        self.played: int | None = None
        """In a replay, the number of the first message that has not been played yet."""
        self._world = world
        self._filter: Filter | None = None
        self._numbers = array("q")
        self._sifted = self._verdicts_seen = 0
        self._worded = lru_cache(_WORDED_ROWS)(self._word)

    @property
    def unsifted(self) -> int:
        return self.log.end - self._sifted

    def start_over(self, log: MessageLog, wanted: Filter | None) -> None:
        self.beginResetModel()
        self.log, self._filter = log, wanted
        self._numbers, self._sifted, self._verdicts_seen = array("q"), log.first, len(log.stale)
        self._worded.cache_clear()
        self.endResetModel()

    def catch_up(self, seconds: float) -> None:
        """Filters new messages for about `seconds` at most, and adds the matching rows."""
        log, wanted, end = self.log, self._filter, self.log.end
        found: list[int] | range = range(self._sifted, end)
        if wanted:
            self._reconsider(wanted)
            found, deadline = [], time.perf_counter() + seconds
            for number in range(self._sifted, end):
                if wanted(log[number]):
                    found.append(number)
                if time.perf_counter() > deadline:
                    end = number + 1
                    break
        self._sifted = end
        if found:
            self.beginInsertRows(_TOP, len(self._numbers), len(self._numbers) + len(found) - 1)
            self._numbers.extend(found)
            self.endInsertRows()

    def _reconsider(self, wanted: Filter) -> None:
        """Filters again the messages that were marked stale after they were first filtered."""
        judged = list(self.log.stale)[self._verdicts_seen :] if len(self.log.stale) > self._verdicts_seen else []
        self._verdicts_seen += len(judged)
        for number in judged:
            if not self.log.first <= number < self._sifted:
                continue
            row, belongs = self.row_from(number), wanted(self.log[number])
            if belongs and self.row_of(number) is None:
                self.beginInsertRows(_TOP, row, row)
                self._numbers.insert(row, number)
                self.endInsertRows()
            elif not belongs and self.row_of(number) is not None:
                self._remove(row, row + 1)

    def drop_oldest(self, count: int) -> None:
        self._remove(0, self.row_from(self.log.first + count))
        self.log.drop_oldest(count)
        self._sifted, self._verdicts_seen = max(self._sifted, self.log.first), 0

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
        cells, guid, verdict = self._worded(number, self.log.stale.get(number))
        if role == _FOREGROUND:
            is_to_come = self.played is not None and number >= self.played
            tone = Tone.LINK if column == ENTITY else verdict.tone if verdict else None
            return color_of(Tone.MUTED) if is_to_come and not verdict else color_of(tone) if tone else None
        entity = self._world.entities.get(guid) if column == ENTITY and guid else None
        text = entity.name[:_LONGEST_CELL] if entity else cells[column]
        return text if role == _DISPLAY else plain_tip(text) if column >= ENTITY - 1 else None

    def _word(self, number: int, _stale: str | None) -> _Worded:
        """Formats a row. `_stale` is only part of the cache key, so that a newly stale row is formatted again."""
        logged = self.log[number]
        guid, verdict, message = subject_of(logged), verdict_on(logged), logged.message
        entity = message.game.name if isinstance(message, ObjectDescription) else f"0x{guid:08X}" if guid else ""
        fields = f"{verdict.text}   {_gist(logged, guid)}" if verdict else _gist(logged, guid)
        cells = str(number), f"{logged.time:.3f}", _WAYS[logged.direction], logged.name, entity, fields
        return _Worded(tuple(cell[:_LONGEST_CELL] for cell in cells), guid, verdict)
