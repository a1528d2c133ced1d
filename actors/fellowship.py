"""Fellowship: who is in ours, and who leads it."""

from collections.abc import Iterator

from pydantic import BaseModel

from actors.messages.combat import LeaderChanged
from actors.messages.world import FellowsChanged
from actors.runtime.actor import Actor, handles
from actors.runtime.bus import Bus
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
        self._leader: int | None = None

    def current_state(self) -> Iterator[BaseModel]:
        yield FellowsChanged(guids=self._members)
        yield LeaderChanged(guid=self._leader)

    @handles
    def _list(self, update: FellowshipFullUpdate) -> None:
        self._set_members(frozenset(update.fellowship.members if update.fellowship else ()))
        self._set_leader(update.fellowship.leader if update.fellowship else None)

    @handles
    def _join(self, update: FellowshipUpdateFellow) -> None:
        self._set_members(self._members | {update.guid})

    @handles
    def _leave(self, update: FellowQuit | FellowDismissed) -> None:
        self._set_members(frozenset() if update.guid == update.recipient else self._members - {update.guid})

    @handles
    def _end(self, _: FellowshipDisband | ServerReady) -> None:
        self._set_members(frozenset())

    def _set_members(self, members: frozenset[int]) -> None:
        if members != self._members:
            self._members = members
            self.emit(FellowsChanged(guids=members))
        if not members:
            self._set_leader(None)

    def _set_leader(self, leader: int | None) -> None:
        if leader != self._leader:
            self._leader = leader
            self.emit(LeaderChanged(guid=leader))
