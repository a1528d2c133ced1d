"""The trade with another player, and requests about it."""

from pydantic import PositiveInt

from actors.messages.base import ActorMessage
from actors.messages.entity import Entity
from actors.messages.requests import Intent


class TradeState(ActorMessage):
    """An open trade at one moment."""

    number: int
    """An id that distinguishes it from earlier and later trades."""
    partner: int
    partner_name: str
    mine: tuple[Entity, ...] = ()
    theirs: tuple[Entity, ...] = ()
    undescribed: int = 0
    """How many more items are on offer, which the server has yet to describe."""
    accepted: bool = False
    partner_accepted: bool = False


class TradeChanged(ActorMessage):
    trade: TradeState | None


class StartTrade(Intent):
    partner: int


class OfferItem(Intent):
    trade: int
    guid: int
    amount: PositiveInt | None = None
    """Less than the whole stack is split off first."""


class ClearOffers(Intent):
    trade: int


class AcceptOffer(Intent):
    """Accepts both offers as they were `seen`, and waits for the partner to. Any change withdraws the acceptance."""

    seen: TradeState
    patience: float | None = None
    """Seconds after which the acceptance is withdrawn."""


class WithdrawAcceptance(ActorMessage):
    pass


class EndTrade(Intent):
    trade: int


class TradeAbandoned(ActorMessage):
    """The server did not answer the closing of this trade, so it has no such trade."""

    trade: int
