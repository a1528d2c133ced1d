"""Runs the window's searches. The reading is done in worker processes, so the window and the game stay responsive."""

import threading
import time
from collections.abc import Callable
from contextlib import closing

from pydantic import BaseModel

from actors.messages.search import MAX_HITS, Hit, SearchCaptures, SearchProgress, StopSearch
from actors.runtime.bus import Bus
from protocol.capture import CaptureError

_REPORT_SECONDS = 0.1


class SearchService:
    """One search runs at a time, on a thread of its own, from which it calls `publish`."""

    def __init__(self, bus: Bus, publish: Callable[[BaseModel], None]) -> None:
        self._publish = publish
        self._stopping = threading.Event()
        bus.tap(SearchCaptures, self._start)
        bus.tap(StopSearch, lambda _: self.close())

    def close(self) -> None:
        self._stopping.set()

    def _start(self, request: SearchCaptures) -> None:
        self.close()
        self._stopping = threading.Event()
        threading.Thread(target=self._run, args=(request, self._stopping), name="search", daemon=True).start()

    def _run(self, request: SearchCaptures, stopping: threading.Event) -> None:
        from app.capture.search.hits import find_hits
        from app.capture.search.scanning import Problem, Progress

        hits: list[Hit] = []
        problems: list[str] = []
        progress, found, due = Progress(0, 0, 0), 0, 0.0

        def report(*, has_ended: bool) -> None:
            self._publish(
                SearchProgress(
                    search=request.search,
                    hits=tuple(hits),
                    problems=tuple(problems),
                    done=progress.done,
                    total=progress.total,
                    has_ended=has_ended,
                )
            )
            hits.clear()
            problems.clear()

        try:
            with closing(find_hits(request.paths, request.filter_text)) as events:
                for event in events:
                    if isinstance(event, Progress):
                        progress = event
                    elif isinstance(event, Problem):
                        problems.append(event.text)
                    else:
                        hits.append(event)
                        found += 1
                    if stopping.is_set() or found == MAX_HITS:
                        break
                    if time.monotonic() > due:
                        report(has_ended=False)
                        due = time.monotonic() + _REPORT_SECONDS
        except CaptureError as error:
            problems.append(str(error))
        finally:
            report(has_ended=True)
