"""The secure trade between two players."""

from typing import Annotated

from protocol.codec import F64, U32, Bool, GameAction, GameEvent, Guid, Id, IfBytesRemain, Named
from protocol.enums import TradeSide
from protocol.messages.items import Contents
from protocol.messages.named import ErrorName

Side = Annotated[U32, Named(TradeSide)]


class OpenTradeNegotiations(GameAction, sub_opcode=0x01F6):
    partner: Guid


class RegisterTrade(GameEvent, sub_opcode=0x01FD):
    initiator: Guid
    partner: Guid
    stamp: F64 = 0.0


class OpenTrade(GameEvent, sub_opcode=0x01FE):
    partner: Guid


class AddToTrade(GameAction, sub_opcode=0x01F8):
    guid: Guid
    slot: U32 = 0


class AddedToTrade(GameEvent, sub_opcode=0x0200):
    guid: Guid
    side: Side
    slot: U32 = 0


class RemoveFromTrade(GameEvent, sub_opcode=0x0201):
    guid: Guid
    side: Side


class AcceptTrade(GameAction, sub_opcode=0x01FA):
    """Accepts the trade, and describes it as the client sees it. ACE ignores the fields and never reads the lists."""

    partner: Guid
    stamp: F64 = 0.0
    status: U32 = 0
    initiator: Id = 0
    accepted: Bool = 1
    partner_accepted: Bool = 0
    offered: Annotated[Contents | None, IfBytesRemain()] = None
    partner_offered: Annotated[Contents | None, IfBytesRemain()] = None


class TradeAccepted(GameEvent, sub_opcode=0x0202):
    by: Guid


class DeclineTrade(GameAction, sub_opcode=0x01FB):
    """Withdraws the player's acceptance of the trade."""


class TradeDeclined(GameEvent, sub_opcode=0x0203):
    by: Guid


class ResetTrade(GameAction, sub_opcode=0x0204):
    """Asks to take both sides' items out of the trade, which also withdraws both acceptances."""


class TradeReset(GameEvent, sub_opcode=0x0205):
    by: Guid


class ClearTradeAcceptance(GameEvent, sub_opcode=0x0208):
    """The accepted trade could not be completed, so both acceptances are withdrawn. ACE also empties both offers."""


class TradeFailure(GameEvent, sub_opcode=0x0207):
    guid: Guid
    error: ErrorName


class CloseTradeNegotiations(GameAction, sub_opcode=0x01F7):
    """Ends the trade."""


class CloseTrade(GameEvent, sub_opcode=0x01FF):
    reason: Id
    """Why the trade ended: 1 done, 2 a trader entered combat, 0x51 cancelled."""
