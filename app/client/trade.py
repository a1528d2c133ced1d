"""The client's calls for trading with another player."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import cast

from actors.messages.entity import Entity
from actors.messages.trade import AcceptOffer, ClearOffers, EndTrade, OfferItem, StartTrade, TradeChanged, TradeState
from actors.runtime.actor import handles
from app.client.arguments import checking_arguments
from app.client.items import check_amount
from app.client.social import Person, SocialMixin
from app.client.world import DEFAULT_TIMEOUT, WorldQueries
from app.failures import AcdreamError, GoneError


class TradeQueries(WorldQueries):
    def __init__(self) -> None:
        super().__init__()
        self._trade: TradeState | None = None

    @property
    def current_trade(self) -> TradeState | None:
        """The open trade as it stands, whoever opened it."""
        return self._trade

    @handles
    def _on_trade_changed(self, changed: TradeChanged) -> None:
        self._trade = changed.trade


@checking_arguments
class TradeMixin(SocialMixin, TradeQueries):
    _closing: int | None = None
    """The number of the latest trade whose closing nobody waited for."""

    @asynccontextmanager
    async def trade(self, player: Person | None = None, *, timeout: float | None = None) -> AsyncIterator["Trade"]:
        """Walks up to a player and opens a trade, or with no player waits for someone else to open one.

        Leaving the block closes it. `timeout` is for the opening.
        """
        if self._trade and self._trade.number == self._closing:
            await self.perform(EndTrade(trade=self._trade.number), "close the last trade", timeout)
        if player is None:
            state = await self._wait(lambda: self._trade, timeout, "Nobody opened a trade")
        else:
            state = await self._start_trade(player, timeout)
        end = EndTrade(trade=state.number)
        try:
            yield Trade(self, state)
        except Exception:
            with suppress(AcdreamError):
                await self.perform(end, "close the trade")
            raise
        except BaseException:
            self._end_trade_soon(state)
            raise
        if self._trade and self._trade.number == state.number:
            await self.perform(end, "close the trade")

    async def _start_trade(self, player: Person, timeout: float | None) -> TradeState:
        guid, what = self._identify(player, self._players, "trade with", "in sight")
        before = self._trade
        try:
            return cast(TradeState, await self.perform(StartTrade(partner=guid), what, timeout))
        except BaseException:
            if before is None and self._trade and self._trade.partner == guid:  # It opened as we gave up.
                self._end_trade_soon(self._trade)
            raise

    def _end_trade_soon(self, trade: TradeState) -> None:
        """Closes a trade without waiting, as a cancelled task must."""
        self._closing = trade.number
        self.post(EndTrade(trade=trade.number, ticket=next(self._tickets)))


@checking_arguments
class Trade:
    """One trade, kept up to date. Once it has closed, both offers are empty and its calls raise `GoneError`."""

    def __init__(self, me: TradeMixin, opened: TradeState) -> None:
        self._me = me
        self._closed = TradeState(number=opened.number, partner=opened.partner, partner_name=opened.partner_name)
        self._seen: TradeState | None = None
        try:
            self.partner = me.entity(opened.partner)
        except LookupError:
            raise GoneError(f"Could not trade with {opened.partner_name}, who is no longer there.") from None

    def __repr__(self) -> str:
        return f"<{'open' if self.is_open else 'closed'} trade with {self.partner.name!r}>"

    @property
    def is_open(self) -> bool:
        return self._state is not self._closed

    @property
    def mine(self) -> tuple[Entity, ...]:
        """What we offer. The partner can empty it, along with their own offer."""
        return self._state.mine

    @property
    def theirs(self) -> tuple[Entity, ...]:
        """What the partner offers. The latest reading of this is the offer that `accept` covers."""
        self._seen = self._state
        return self._seen.theirs

    @property
    def partner_accepted(self) -> bool:
        return self._state.partner_accepted

    async def offer(self, item: Entity, amount: int | None = None, *, timeout: float | None = None) -> Entity:
        """Puts an item on offer, or that many split from its stack. Returns what is on offer."""
        offer = OfferItem(trade=self._closed.number, guid=item.guid, amount=check_amount(amount))
        return await self._me._result(offer, f"offer {item.name}", timeout)

    async def clear(self, *, timeout: float | None = None) -> None:
        """Empties both offers, which is the only way to take an item back."""
        await self._me.perform(ClearOffers(trade=self._closed.number), "clear the trade", timeout)
        self._seen = None

    async def accept(self, *, timeout: float | None = DEFAULT_TIMEOUT) -> tuple[Entity, ...]:
        """Accepts, waits for the partner to, and returns what was received. The trade stays open for another exchange.

        It covers `theirs` as it was last read, or as it is now if it has not been read since the last exchange.
        If either offer changes, it raises `RefusedError`. When the time is up, the acceptance is withdrawn.
        """
        now, read = self._state, self._seen or self._state
        seen = now.model_copy(update={"theirs": read.theirs, "undescribed": read.undescribed})
        received = await self._me._results(AcceptOffer(seen=seen, patience=timeout), "complete the trade", None)
        self._seen = None
        return received

    @property
    def _state(self) -> TradeState:
        latest = self._me.current_trade
        return latest if latest and latest.number == self._closed.number else self._closed
