"""Witness: remembers what every window is told of the world, to tell it again after a seek."""

from collections import deque
from collections.abc import Iterator

from pydantic import BaseModel

from actors.messages.chat import ChatLine
from actors.messages.game_data import GameDataKnown
from actors.messages.interaction import SelectionChanged
from actors.messages.movement import Frame
from actors.messages.probes import ProbesListed
from actors.messages.session import PhaseChanged
from actors.messages.world import AbilitiesChanged, EntityChanged, EntityRemoved, FellowsChanged, PlayerKnown
from actors.runtime.actor import Actor, handles
from actors.runtime.bus import Bus
from protocol.messages.login import ServerName

RETOLD_LINES = 500

_Setting = PhaseChanged | ServerName | GameDataKnown | PlayerKnown | AbilitiesChanged | FellowsChanged | ProbesListed


class Witness(Actor):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._latest: dict[type, BaseModel] = {}
        self._entities: dict[int, EntityChanged] = {}
        self._frame: Frame | None = None
        self._selection = SelectionChanged(guid=None)
        self._lines: deque[ChatLine] = deque(maxlen=RETOLD_LINES)

    def recap(self) -> Iterator[BaseModel]:
        yield from self._latest.values()
        yield from self._entities.values()
        if self._frame:
            yield self._frame
        yield self._selection
        yield from self._lines

    @handles
    def _keep(self, news: _Setting) -> None:
        self._latest[type(news)] = news

    @handles
    def _select(self, selection: SelectionChanged) -> None:
        self._selection = selection

    @handles
    def _see(self, frame: Frame) -> None:
        self._frame = frame

    @handles
    def _remember(self, changed: EntityChanged) -> None:
        self._entities[changed.entity.guid] = changed

    @handles
    def _forget(self, removed: EntityRemoved) -> None:
        self._entities.pop(removed.guid, None)

    @handles
    def _hear(self, line: ChatLine) -> None:
        self._lines.append(line)
