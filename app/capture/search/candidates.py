"""Reads the messages of one capture that could match a filter, each with what is known of its entities."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from protocol.capture import CapturedMessage, read_messages
from protocol.capture.entities import LOOKAHEAD_SECONDS, EntityIndex
from protocol.capture.log import LoggedMarker, LoggedMessage, without_password
from protocol.codec import Message
from protocol.codec.message import identify
from protocol.filter import Filter

_MAX_LOOKAHEAD = 5_000
_FORGET_EVERY = 50_000
_REPORT_EVERY = 500


@dataclass(slots=True)
class _Connection:
    entities: EntityIndex = field(default_factory=EntityIndex)
    ignored: set[type[Message] | None] = field(default_factory=set)
    """The classes that matter neither to the filter nor to `entities`."""


class Candidates:
    """Yields lists of messages and markers in the file's order, without the classes that the filter rules out.

    It reads a little ahead, for descriptions that come late. A list may be empty, so that progress can be shown.
    """

    def __init__(self, path: Path, is_wanted: Filter) -> None:
        self.warnings: list[str] = []
        self.count = 0
        """How many messages and markers had been read at the latest list, with those that were ruled out."""
        self._path = path
        self._is_wanted = is_wanted

    def __iter__(self) -> Iterator[list[LoggedMessage]]:
        file, number, markers = str(self._path), -1, 0
        each: CapturedMessage | None = None
        ahead: deque[LoggedMessage] = deque()
        due: list[LoggedMessage] = []
        connections: defaultdict[int, _Connection] = defaultdict(_Connection)
        candidates: set[type[Message] | None] = set()

        def add_marker(time: float, text: str) -> None:
            nonlocal markers
            markers += 1
            ahead.append(LoggedMarker(number + 1, time, text, file, each))

        for number, each in enumerate(read_messages(self._path, self.warnings.append, add_marker)):
            kind, connection = identify(each.body, each.direction)[2], connections[each.connection]
            if kind not in connection.ignored:
                time, packet, direction, body = each[:4]
                entities, shown = connection.entities, without_password(body, direction)
                logged = LoggedMessage(
                    number, time, direction, shown, packet, None, 0.0, each.connection, file, entities, kind
                )
                if is_followed := entities.needs(kind):
                    logged.decoded = entities.add(number, time, direction, body)
                if kind in candidates or self._is_wanted.for_class_of(logged) is not False:
                    candidates.add(kind)
                    ahead.append(logged)
                elif not is_followed:
                    connection.ignored.add(kind)
            while ahead and (
                abs(each.time - ahead[0].time) > LOOKAHEAD_SECONDS or number - ahead[0].number >= _MAX_LOOKAHEAD
            ):
                due.append(ahead.popleft())
            if due or number % _REPORT_EVERY == 0:
                self.count = number + 1 + markers
                yield due
                due = []
                for known in connections.values() if number % _FORGET_EVERY == 0 else ():
                    known.entities.forget_before(number - _MAX_LOOKAHEAD)
        self.count = number + 1 + markers
        yield list(ahead)
