"""Scrollback: the latest lines of chat in a replay, which the window is shown again after a seek."""

from collections import deque
from collections.abc import Iterable

from actors.messages.chat import ChatLine
from actors.runtime.actor import Actor, handles
from actors.runtime.bus import Bus

KEPT_LINES = 500


class Scrollback(Actor):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._lines: deque[ChatLine] = deque(maxlen=KEPT_LINES)

    def current_state(self) -> Iterable[ChatLine]:
        return tuple(self._lines)

    @handles
    def _on_line(self, line: ChatLine) -> None:
        self._lines.append(line)
