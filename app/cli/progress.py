"""Shows a search's progress and problems on standard error."""

import shutil
import sys
import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Generic, TypeVar

from app.capture.search.scanning import Problem, Progress

Found = TypeVar("Found")

_REDRAW_SECONDS = 0.1


class Reporter(Generic[Found]):
    """On a terminal, it keeps one line of progress below whatever else is printed."""

    def __init__(self, warn: Callable[[str], None], *, prints_results: bool = False) -> None:
        self.progress = Progress(0, 0, 0)
        self._warn = warn
        self._is_terminal = bool(sys.stderr and sys.stderr.isatty())
        self._clears_for_results = prints_results
        self._width = 0
        self._due = 0.0

    def results(
        self, events: Generator[Found | Problem | Progress, None, None], on_progress: Callable[[], None] = lambda: None
    ) -> Generator[Found, None, None]:
        """Yields only what the search found."""
        try:
            with closing(events):
                for event in events:
                    if isinstance(event, Progress):
                        self.progress = event
                        on_progress()
                        self._draw()
                    elif isinstance(event, Problem):
                        self._clear()
                        self._warn(event.text)
                    else:
                        if self._clears_for_results:
                            self._clear()
                        yield event
        finally:
            self._clear()

    def _draw(self) -> None:
        if self._is_terminal and time.monotonic() > self._due:
            self._due = time.monotonic() + _REDRAW_SECONDS
            done, total, messages = self.progress
            self._show(f"{done:,} of {total:,} captures, {messages:,} messages"[: shutil.get_terminal_size()[0] - 1])

    def _clear(self) -> None:
        if self._width:
            self._show("")

    def _show(self, text: str) -> None:
        # The cursor goes back to the start, so a line that another program prints, as in `| head`, overwrites it.
        print(f"\r{text:{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = len(text)
