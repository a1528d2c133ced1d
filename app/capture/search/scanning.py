"""Shows every message of many captures to a visitor, on all cores, and yields what it returns in order."""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TypeVar

from app.capture.search.finding import Source, find_captures
from app.capture.search.workers import WorkerLost, stream_in_order, usable_cores
from protocol.capture import CaptureError, read_messages
from protocol.capture.archives import keep_archives_open
from protocol.capture.entities import LOOKAHEAD_SECONDS, EntityIndex
from protocol.capture.log import LoggedMarker, LoggedMessage, without_password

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


def scan_captures(
    paths: Sequence[Path], make_visitor: Callable[[], Visitor[Found]], *, workers: int | None = None
) -> Generator[Found | Problem | Progress, None, None]:
    """Yields whatever is not None from the visitors, one for each capture. `make_visitor` must be picklable.

    By default there is a worker for each core, or none for a small search. `CaptureError` comes last, if one of `paths`
    itself could not be read, or no capture could.
    """
    sources = []
    for source in (each for path in paths for each in find_captures(path)):
        sources.append(source)
        yield Progress(0, len(sources), 0)
    done = messages = failed = named_failed = 0
    for event in _scan_all(sources, make_visitor, _worker_count(sources) if workers is None else workers):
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


def _scan_all(
    sources: list[Source], make_visitor: Callable[[], Visitor[Found]], workers: int
) -> Iterator[Found | Problem | _Counted | _Ended]:
    for is_here, group in groupby(sources, key=lambda each: each.is_stream or not workers):
        if is_here:
            for source in group:
                yield from _scan(make_visitor, source)
            continue
        try:
            yield from stream_in_order(partial(_scan_in_worker, make_visitor), list(group), workers)
        except WorkerLost as lost:
            raise CaptureError(f"The search stopped: the process that was reading {lost.args[0].path} ended.") from None


def _scan_in_worker(
    make_visitor: Callable[[], Visitor[Found]], source: Source
) -> Iterator[Found | Problem | _Counted | _Ended]:
    keep_archives_open()
    return _scan(make_visitor, source)


def _scan(make_visitor: Callable[[], Visitor[Found]], source: Source) -> Iterator[Found | Problem | _Counted | _Ended]:
    visit, problem, count = make_visitor(), source.problem, 0
    warnings: list[str] = []
    try:
        for logged in () if problem else _logged_messages(source.path, warnings.append):
            if (found := visit(logged)) is not None:
                yield found
            if (count := count + 1) == _REPORT_EVERY:
                yield _Counted(count)
                count = 0
    except CaptureError as error:
        problem = str(error)
    yield _Counted(count)
    yield from map(Problem, warnings)
    yield _Ended(source, problem)


def _logged_messages(path: Path, warn: Callable[[str], None]) -> Iterator[LoggedMessage]:
    """Yields messages and markers in the file's order. It reads a little ahead, for descriptions that come late."""
    file = str(path)
    ahead: deque[LoggedMessage] = deque()
    indexes: defaultdict[int, EntityIndex] = defaultdict(EntityIndex)
    captured = read_messages(path, warn, lambda time, text: ahead.append(LoggedMarker(time, text, file)))
    for number, each in enumerate(captured):
        entities, body = indexes[each.connection], without_password(each.body, each.direction)
        logged = LoggedMessage(
            number,
            each.time,
            each.direction,
            body,
            each.packet,
            connection=each.connection,
            file=file,
            entities=entities,
        )
        if decoded := entities.add(number, each.time, each.direction, body):
            logged.message = decoded
        ahead.append(logged)
        while len(ahead) > _MAX_LOOKAHEAD or abs(each.time - ahead[0].time) > LOOKAHEAD_SECONDS:
            yield ahead.popleft()
        if number % _FORGET_EVERY == 0:
            for index in indexes.values():
                index.forget_before(number - _MAX_LOOKAHEAD)
    while ahead:
        yield ahead.popleft()
