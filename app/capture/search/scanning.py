"""Shows the messages of many captures that match a filter to a visitor, on all cores."""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeVar

from app.capture.search.finding import Source, find_captures
from app.capture.search.workers import WorkerLost, stream_in_order, usable_cores
from protocol.capture import CapturedMessage, CaptureError, read_messages
from protocol.capture.archives import keep_archives_open
from protocol.capture.entities import LOOKAHEAD_SECONDS, EntityIndex
from protocol.capture.log import LoggedMarker, LoggedMessage, without_password
from protocol.codec import Message
from protocol.codec.message import identify
from protocol.filter import Filter, parse_filter

Found = TypeVar("Found")
Visitor = Callable[[LoggedMessage], Found | None]

_MAX_LOOKAHEAD = 5_000
_FORGET_EVERY = 50_000
_REPORT_EVERY = 500
_MAX_SMALL_BYTES, _MAX_SMALL_COUNT = 1 << 20, 50
"""Besides the largest capture, up to this much is read sooner than workers could start."""


class Problem(NamedTuple):
    """A capture is incomplete or unreadable, and the search goes on. The text names it."""

    text: str


class Progress(NamedTuple):
    done: int
    total: int
    """How many captures there are. It grows while folders are being listed."""
    messages: int


class _Counted(NamedTuple):
    messages: int


class _Ended(NamedTuple):
    source: Source
    problem: str | None


_Scan = Callable[[Source], Iterator[Found | Problem | _Counted | _Ended]]


def scan_captures(
    paths: Sequence[Path],
    make_visitor: Callable[[], Visitor[Found]],
    filter_text: str = "",
    *,
    workers: int | None = None,
) -> Generator[Found | Problem | Progress, None, None]:
    """Yields what the visitors return, in order, except None. Each capture has a visitor; `make_visitor` must pickle.

    By default there is a worker for each core, or none for a small search. `CaptureError` comes last, if one of `paths`
    itself could not be read, or no capture could.
    """
    sources = []
    for source in (each for path in paths for each in find_captures(path)):
        sources.append(source)
        yield Progress(0, len(sources), 0)
    done = messages = failed = named_failed = 0
    scan = partial(_scan, make_visitor, filter_text)
    for event in _scan_all(scan, sources, _worker_count(sources) if workers is None else workers):
        if isinstance(event, _Counted):
            messages += event.messages
        elif isinstance(event, _Ended):
            done += 1
            if event.problem and len(sources) == 1:
                raise CaptureError(event.problem)
            if event.problem:
                failed, named_failed = failed + 1, named_failed + event.source.is_named
                yield Problem(event.problem)
        else:
            yield event
            continue
        yield Progress(done, len(sources), messages)
    if failed == len(sources):
        raise CaptureError("No capture could be read.")
    if named_failed:
        raise CaptureError(f"{named_failed:,} of the {len(paths):,} paths given could not be read.")


def _worker_count(sources: list[Source]) -> int:
    others = sorted(each.size for each in sources)[:-1]
    return 0 if len(others) <= _MAX_SMALL_COUNT and sum(others) <= _MAX_SMALL_BYTES else usable_cores()


def _scan_all(scan: _Scan[Found], sources: list[Source], workers: int) -> Iterator[Found | Problem | _Counted | _Ended]:
    for is_here, group in groupby(sources, key=lambda each: each.is_stream or not workers):
        if is_here:
            for source in group:
                yield from scan(source)
            continue
        try:
            yield from stream_in_order(partial(_scan_in_worker, scan), list(group), workers)
        except WorkerLost as lost:
            raise CaptureError(f"The search stopped: the process that was reading {lost.args[0].path} ended.") from None


def _scan_in_worker(scan: _Scan[Found], source: Source) -> Iterator[Found | Problem | _Counted | _Ended]:
    keep_archives_open()
    return scan(source)


def _scan(
    make_visitor: Callable[[], Visitor[Found]], filter_text: str, source: Source
) -> Iterator[Found | Problem | _Counted | _Ended]:
    visit, problem = make_visitor(), source.problem
    candidates = _Candidates(source.path, is_wanted := parse_filter(filter_text, knows_stale=False))
    try:
        for logged in () if problem else candidates:
            if logged is None:
                yield candidates.take_count()
            elif is_wanted(logged) and (found := visit(logged)) is not None:
                yield found
    except CaptureError as error:
        problem = str(error)
    yield candidates.take_count()
    yield from map(Problem, candidates.warnings)
    yield _Ended(source, problem)


class _Candidates:
    """A capture's messages and markers in the file's order, without the classes that a filter rules out.

    It reads a little ahead, for descriptions that come late. Now and then it yields None, for a report of progress.
    """

    def __init__(self, path: Path, is_wanted: Filter) -> None:
        self.warnings: list[str] = []
        self._path = path
        self._is_wanted = is_wanted
        self._read = self._reported = 0

    def take_count(self) -> _Counted:
        """Returns how many were read since the last call."""
        count, self._reported = self._read - self._reported, self._read
        return _Counted(count)

    def __iter__(self) -> Iterator[LoggedMessage | None]:
        file, number = str(self._path), -1
        each: CapturedMessage | None = None
        ahead: deque[LoggedMessage] = deque()
        indexes: defaultdict[int, EntityIndex] = defaultdict(EntityIndex)
        is_candidate: dict[type[Message] | None, bool] = {}

        def add_marker(time: float, text: str) -> None:
            ahead.append(LoggedMarker(number + 1, time, text, file, each))
            self._read += 1

        for number, each in enumerate(read_messages(self._path, self.warnings.append, add_marker)):
            self._read += 1
            time, direction, body, connection = each.time, each.direction, each.body, each.connection
            kind, entities = identify(body, direction)[2], indexes[connection]
            decoded = entities.add(number, time, direction, body) if entities.needs(kind) else None
            if is_candidate.get(kind, True):
                masked = without_password(body, direction)
                logged = LoggedMessage(
                    number, time, direction, masked, each.packet, None, 0.0, connection, file, entities, kind, decoded
                )
                if kind not in is_candidate:
                    is_candidate[kind] = self._is_wanted.for_class_of(logged) is not False
                if is_candidate[kind]:
                    ahead.append(logged)
            while ahead and (
                number - ahead[0].number >= _MAX_LOOKAHEAD or abs(time - ahead[0].time) > LOOKAHEAD_SECONDS
            ):
                yield ahead.popleft()
            if number % _REPORT_EVERY == 0:
                yield None
                for index in indexes.values() if number % _FORGET_EVERY == 0 else ():
                    index.forget_before(number - _MAX_LOOKAHEAD)
        yield from ahead
