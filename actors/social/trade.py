"""Trades: the open trade, and what each side has offered."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from actors.messages.entity import Entity
from actors.messages.trade import TradeAbandoned, TradeChanged, TradeState
from actors.messages.world import EntityChanged
from actors.requests.sources import StateSource
from actors.runtime.actor import WorldReader, handles
from actors.runtime.bus import Bus
from protocol.enums import TradeSide
from protocol.messages.login import LoggedOff, ServerReady
from protocol.messages.trade import (
    AddedToTrade,
    ClearTradeAcceptance,
    CloseTrade,
    RegisterTrade,
    RemoveFromTrade,
    TradeAccepted,
    TradeDeclined,
    TradeReset,
)


@dataclass(slots=True)
class _OpenTrade:
    partner: int
    sides: dict[int, int] = field(default_factory=dict)
    """The `TradeSide` of each item on offer, by guid."""
    accepted_by: set[int] = field(default_factory=set)
    described: dict[int, Entity] = field(default_factory=dict)
    """The partner and the items as last described. The server deletes our items a moment before it ends an exchange."""


class Trades(WorldReader, StateSource):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._open: _OpenTrade | None = None
        self._number = 0
        self._state: TradeState | None = None

    def current_state(self) -> Iterator[TradeChanged]:
        yield TradeChanged(trade=self._state)

    @handles
    def _register(self, register: RegisterTrade) -> None:
        is_our_request = register.initiator == register.recipient
        # ACE announces our own request when we have walked up, even if another trade has opened meanwhile.
        if not (is_our_request and self._open):
            self._open = _OpenTrade(register.partner if is_our_request else register.initiator)
            self._number += 1
            self._publish()

    @handles
    def _close(self, closed: CloseTrade | TradeAbandoned | ServerReady | LoggedOff) -> None:
        if not isinstance(closed, TradeAbandoned) or closed.trade == self._number:
            self._open = None
            self._publish()

    @handles
    def _change_offers(self, change: AddedToTrade | RemoveFromTrade | TradeReset | ClearTradeAcceptance) -> None:
        if trade := self._open:
            match change:
                case AddedToTrade():
                    trade.sides[change.guid] = change.side
                case RemoveFromTrade():
                    trade.sides.pop(change.guid, None)
                case _:
                    trade.sides.clear()
            trade.accepted_by.clear()
            self._publish()

    @handles
    def _change_acceptance(self, change: TradeAccepted | TradeDeclined) -> None:
        if trade := self._open:
            (trade.accepted_by.add if isinstance(change, TradeAccepted) else trade.accepted_by.discard)(change.by)
            self._publish()

    @handles
    def _on_entity_changed(self, changed: EntityChanged) -> None:
        if (trade := self._open) and (changed.entity.guid in trade.sides or changed.entity.guid == trade.partner):
            self._publish()

    def _publish(self) -> None:
        state = self._describe(self._open) if self._open else None
        if state != self._state:
            self._state = state
            self.emit(TradeChanged(trade=state))

    def _describe(self, trade: _OpenTrade) -> TradeState:
        latest = (self.entities.get(guid) or trade.described.get(guid) for guid in (trade.partner, *trade.sides))
        trade.described = {each.guid: each for each in latest if each}
        items = [trade.described[guid] for guid in trade.sides if guid in trade.described]
        partner = trade.described.get(trade.partner)
        return TradeState(
            number=self._number,
            partner=trade.partner,
            partner_name=partner.name if partner else f"0x{trade.partner:08X}",
            mine=tuple(item for item in items if trade.sides[item.guid] == TradeSide.OWN),
            theirs=tuple(item for item in items if trade.sides[item.guid] != TradeSide.OWN),
            undescribed=len(trade.sides) - len(items),
            accepted=bool(trade.accepted_by - {trade.partner}),
            partner_accepted=trade.partner in trade.accepted_by,
        )
