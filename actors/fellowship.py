"""Fellowship: who is in ours."""

from actors.actor import Actor, handles
from actors.bus import Bus
from actors.messages.world import FellowsChanged
from protocol.messages.fellowship import (
    FellowDismissed,
    FellowQuit,
    FellowshipDisband,
    FellowshipFullUpdate,
    FellowshipUpdateFellow,
)
from protocol.messages.login import ServerReady


class Fellowship(Actor):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._members: frozenset[int] = frozenset()

    @handles
    def _list(self, update: FellowshipFullUpdate) -> None:
        self._set(frozenset(update.fellowship.members if update.fellowship else ()))

    @handles
    def _join(self, update: FellowshipUpdateFellow) -> None:
        self._set(self._members | {update.guid})

    @handles
    def _leave(self, update: FellowQuit | FellowDismissed) -> None:
        self._set(frozenset() if update.guid == update.recipient else self._members - {update.guid})

    @handles
    def _end(self, _: FellowshipDisband | ServerReady) -> None:
        self._set(frozenset())

    def _set(self, members: frozenset[int]) -> None:
        if members != self._members:
            self._members = members
            self.emit(FellowsChanged(guids=members))
