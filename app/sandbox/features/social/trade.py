"""Trade between two players. As on ACE, an acceptance covers whatever is on offer when it arrives."""

from collections.abc import Callable
from typing import TypeVar

from app.sandbox.features.approach import approach
from app.sandbox.features.handlers import guard, in_world, on_leaving
from app.sandbox.features.items.equipment import take_off
from app.sandbox.features.items.inventory import container_update, receive, refuse, send_burden, why_not_carry
from app.sandbox.model import errors
from app.sandbox.model.item import Item
from app.sandbox.model.player import Player
from app.sandbox.model.social import Offer
from app.sandbox.model.world import World
from protocol.character_options import Option
from protocol.codec import Message
from protocol.enums import CombatMode, TradeSide
from protocol.messages import items, trade
from protocol.messages.chat import TransientText, WeenieError
from protocol.messages.combat import ChangeCombatMode
from protocol.messages.objects import DeleteObject
from protocol.messages.vendors import BuyItems, SellItems

M = TypeVar("M", bound=Message)
Sides = tuple[tuple[Player, Offer], ...]
"""The player who acts and then its partner, each with its offer."""

EXCHANGE_TIME = 0.5
_CLOSED, _ENTERED_COMBAT = 1, 2
_MOVES = (
    items.PutItemInContainer, items.DropItem, items.GiveObjectRequest, items.StackableMerge,
    items.StackableSplitToContainer, items.StackableSplitTo3D,
)  # fmt: skip


def _sides(player: Player) -> Sides:
    """Returns nothing if there is no trade, or during an exchange, when ACE ignores every request about it."""
    offer = player.offer
    if offer and offer.partner.offer and not offer.is_being_exchanged:
        return (player, offer), (offer.partner, offer.partner.offer)
    return ()


def _in_trade(kind: type[M]) -> Callable[[Callable[[World, Sides, M], None]], object]:
    return lambda handler: in_world(kind)(
        lambda world, player, request: handler(world, sides, request) if (sides := _sides(player)) else None
    )


def _why_not_trade(*players: Player) -> int:
    if any(each.offer for each in players):
        return errors.ALREADY_TRADING
    return errors.TRADERS_IN_COMBAT if any(each.combat_mode != CombatMode.PEACE for each in players) else 0


@in_world(trade.OpenTradeNegotiations)
def _open(world: World, player: Player, request: trade.OpenTradeNegotiations) -> None:
    partner = world.player(request.partner)
    if partner is None or partner is player:
        return

    def register(arrived: bool) -> None:
        if not arrived:
            player.send(WeenieError(error=errors.TOO_FAR_TO_TRADE))
            return
        # As on ACE, the one who asked is told that it is open before the partner is checked again.
        player.send(trade.RegisterTrade(initiator=player.guid, partner=partner.guid))
        if error := _why_not_trade(player, partner):
            partner.send(WeenieError(error=error))
        elif partner in world:
            player.offer, partner.offer = Offer(partner), Offer(player)
            partner.send(trade.RegisterTrade(initiator=player.guid, partner=player.guid))

    if partner.has_option(Option.IGNORE_TRADE_REQUESTS):
        player.send(WeenieError(error=errors.NOT_TAKING_TRADES))
    elif error := _why_not_trade(player, partner):
        player.send(WeenieError(error=error))
    else:
        approach(world, player, partner, register, turn=True)


@_in_trade(trade.AddToTrade)
def _add(world: World, sides: Sides, request: trade.AddToTrade) -> None:
    (player, offer), (partner, other) = sides
    offer.is_accepted = other.is_accepted = False  # Nobody is told, if the item is then not found.
    if item := player.pack.find(request.guid):
        offer.items[item.guid] = item
        player.send(trade.AddedToTrade(guid=item.guid, side=TradeSide.OWN))
        partner.send(item.description())
        world.after(0.0, partner, lambda: partner.send(trade.AddedToTrade(guid=item.guid, side=TradeSide.PARTNER)))


def _empty(sides: Sides, notice: trade.TradeReset | trade.ClearTradeAcceptance) -> None:
    for player, offer in sides:
        offer.items.clear()
        offer.is_accepted = offer.is_being_exchanged = False
        player.send(notice)


@_in_trade(trade.ResetTrade)
def _reset(world: World, sides: Sides, request: trade.ResetTrade) -> None:
    _empty(sides, trade.TradeReset(by=sides[0][0].guid))


def _decline(sides: Sides) -> None:
    (decliner, offer), _ = sides
    offer.is_accepted = False
    for player, _ in sides:
        player.send(trade.TradeDeclined(by=decliner.guid), TransientText(text="Trade confirmation failed..."))


_in_trade(trade.DeclineTrade)(lambda _, sides, __: _decline(sides))


@_in_trade(trade.AcceptTrade)
def _accept(world: World, sides: Sides, request: trade.AcceptTrade) -> None:
    (player, offer), (partner, other) = sides
    offer.is_accepted = True
    for each, who in ((player, "You have"), (partner, f"{player.name} has")):
        each.send(trade.TradeAccepted(by=player.guid), TransientText(text=f"{who} accepted the offer"))
    if other.is_accepted and _can_exchange(sides) and _can_exchange(sides[::-1]):
        _exchange(world, sides)


def _can_exchange(sides: Sides) -> bool:
    """Checks the first side, and calls the exchange off if it is not ready."""
    (player, offer), (partner, other) = sides
    if any(item.root is not player.pack for item in offer.items.values()):
        _decline(sides)
        return False
    is_busy = player.is_busy or player.is_logging_off
    if not is_busy and not why_not_carry(player, ((item.template, item.count) for item in other.items.values())):
        return True
    for each, who in ((player, "You are"), (partner, "Your trading partner is")):
        each.send(TransientText(text=f"{who} too {'busy' if is_busy else 'encumbered'} to complete the trade!"))
    _empty(sides, trade.ClearTradeAcceptance())
    return False


def _exchange(world: World, sides: Sides) -> None:
    def deliver() -> None:
        for _, offer in sides:
            for item in offer.items.values():
                receive(offer.partner, item)
        for player, _ in sides:
            player.is_busy = False
            player.send(WeenieError(error=errors.TRADE_COMPLETE))
        _empty(sides, trade.TradeReset(by=sides[0][0].guid))

    for player, offer in sides:
        player.is_busy = offer.is_being_exchanged = True
        player.send(TransientText(text="The items are being traded"))
        for item in offer.items.values():
            if item.slot:
                take_off(world, player, item)
            item.detach()
            player.send(container_update(item, 0), DeleteObject(guid=item.guid, instance_stamp=0))
        send_burden(player)
    world.clock.after(EXCHANGE_TIME, deliver)


def _close(player: Player, reason: int = _CLOSED) -> None:
    for each, _ in _sides(player):
        each.offer = None
        each.send(trade.CloseTrade(reason=reason), WeenieError(error=errors.TRADE_CLOSED))


in_world(trade.CloseTradeNegotiations)(lambda _, player, __: _close(player))
on_leaving(lambda _, player: _close(player))


@guard
def _protect_offer(player: Player, request: object) -> bool:
    """Keeps what is on offer as it is, and closes the trade of a player who enters combat."""
    if player.offer is None:
        return False
    named = (player.pack.find(getattr(request, field, None) or 0) for field in ("guid", "target"))
    touched = [item for item in named if item and any(map(player.offer.items.get, _with_contents(item)))]
    match request:
        case ChangeCombatMode() if request.mode != CombatMode.PEACE:
            _close(player, _ENTERED_COMBAT)
        case BuyItems() | SellItems():
            player.send(items.UseDone(error=errors.FINISH_TRADE_FIRST))
            return True
        case items.UseItem() | items.UseWithTarget() if touched:
            player.send(items.UseDone(error=errors.ON_OFFER))
            return True
        case _ if touched and isinstance(request, _MOVES):
            refuse(player, touched[0].guid, error=errors.ON_OFFER)
            return True
    return False


def _with_contents(item: Item) -> list[int]:
    return [each.guid for each in (item, *(item.contents.items if item.contents else ()))]
