"""Opening a trade, offering, accepting and closing.

ACE does not look at what an acceptance says: it covers whatever is on offer when it arrives. What protects us is that
an item can be taken back only by emptying both offers, and that any addition withdraws both acceptances. So we accept
only when we are up to date, the server has confirmed the partner's offer, and none of our own is on its way. And we
decline at the first sign of a change.
"""

import math

from actors.messages.entity import Entity
from actors.messages.items import Put, Split
from actors.messages.movement import Halt
from actors.messages.requests import Outcome
from actors.messages.trade import (
    AcceptOffer,
    ClearOffers,
    EndTrade,
    OfferItem,
    StartTrade,
    TradeAbandoned,
    TradeChanged,
    TradeState,
    WithdrawAcceptance,
)
from actors.requests.policy import ACTIONS, Order, Policy, Steps, Stop, request_steps
from actors.requests.refusals import TRADE_UNDER_WAY
from actors.requests.task import EFFECT_TIMEOUT, NO_ANSWER, RequestError, RequestTask, not_sent
from actors.social.steps import other_player, refusal_by
from physics.motion.orders import WALK_TIMEOUT
from protocol.enums import TradeSide
from protocol.errors import describe_error
from protocol.messages import trade as wire
from protocol.messages.appraisal import IdentifyObject, IdentifyObjectResponse
from protocol.messages.chat import TransientText
from protocol.messages.items import InventoryPutObjInContainer
from protocol.messages.objects import DeleteObject

_TOO_FAR, _COMPLETE = 0x044E, 0x0529
_OPENING_REFUSALS = (0x044C, 0x044D, _TOO_FAR, 0x044F, 0x0450, 0x0455)
_CANNOT_COMPLETE = "complete the trade!"
"""The ending of ACE's reasons for calling off a trade that both have accepted."""
_CLOSED = "The trade has been closed."
_CHANGED = "The offer changed, so nothing was traded."

_Emptied = wire.TradeReset | wire.ClearTradeAcceptance | wire.CloseTrade
_Change = wire.AddedToTrade | wire.RemoveFromTrade | _Emptied
_RECEIVES = (_Change, wire.TradeAccepted, wire.TradeDeclined, wire.TradeFailure, TradeChanged)
_IN_TURN = Policy("trade", receives=_RECEIVES)
_OPENING = Policy(
    ACTIONS, stops_on=(Stop.ESCAPE, Stop.DIED, Stop.MOVED, Stop.TELEPORTED), receives=(TradeChanged, DeleteObject)
)
_ACCEPTING = Policy(
    "acceptance",
    Order.REPLACE,
    stops_on=(Stop.ESCAPE, Stop.DIED),
    stopped_by=(WithdrawAcceptance,),
    receives=(*_RECEIVES, IdentifyObjectResponse, InventoryPutObjInContainer),
)


@request_steps(_OPENING)
def _start(request: StartTrade, task: RequestTask) -> Steps[TradeState]:
    world, partner = task.world, other_player(task, request.partner)
    if world.trade and world.trade.partner != partner.guid:
        raise not_sent(f"You are already trading with {world.trade.partner_name}.")
    if world.trade:
        return world.trade

    def opened() -> TradeState | None:
        return next((each.trade for each in task.recorded(TradeChanged) if each.trade), None)

    def refusal() -> RequestError | None:
        return refusal_by(task, partner, _OPENING_REFUSALS)

    task.send(wire.OpenTradeNegotiations(partner=partner.guid))
    until = world.now + WALK_TIMEOUT + EFFECT_TIMEOUT
    yield from task.wait(lambda: opened() or refusal() or task.stop, until)
    if refusal() and not task.stop:  # If the partner asked at the same time, the refusal comes with their trade.
        yield from task.catch_up(unless=opened)
    if task.stop in (Stop.WITHDRAWN, Stop.ESCAPE) or (opened() and world.order):
        world.emit(Halt(cancel_request=True))
    if task.stop:  # The server may open it all the same.
        yield from task.wait(lambda: opened() or refusal(), min(until, world.now + EFFECT_TIMEOUT))
    if (trade := opened()) is None:
        raise refusal() or RequestError(Outcome.TIMED_OUT, NO_ANSWER)
    if trade.partner != partner.guid:
        raise RequestError(Outcome.REFUSED, f"{trade.partner_name} opened a trade with you first.")
    if task.stop is Stop.WITHDRAWN:  # Nobody is left to close it.
        with task.undoing():
            yield from task.run(EndTrade(trade=trade.number))
        task.check_stop()
    return trade


@request_steps(_IN_TURN._replace(stops_on=(Stop.DIED,)))
def _offer(request: OfferItem, task: RequestTask) -> Steps[tuple[int]]:
    if request.guid == task.world.player:
        raise not_sent("Your character and its main pack cannot be traded.")
    trade, item = _open_trade(task, request.trade), task.own(request.guid)
    if (request.amount or 0) > item.stack_size:
        raise not_sent(f"The stack has only {item.stack_size:,}.")
    if request.amount and request.amount < item.stack_size:
        split = yield from task.call(Split(guid=item.guid, amount=request.amount))
        if split.outcome is not Outcome.ANSWERED:
            raise RequestError(split.outcome, split.reason)
        item = task.own(*split.result)
        task.done.append(f"{item.stack_size:,} of the {item.name} were split off.")
    elif item.parent and item.guid not in (each.guid for each in trade.mine):  # Or the partner could not confirm it.
        yield from task.require(Put(guid=item.guid))
        task.done.append(f"The {item.name} was put away.")
        # ACE deletes it for onlookers a tick later. If it were on offer by then, the partner would lose sight of it.
        yield from task.catch_up()
    trade = _open_trade(task, request.trade)
    if any(each.guid == item.guid for each in trade.mine):
        return (item.guid,)

    def is_offered() -> bool:
        states = (
            each.trade for each in task.recorded(TradeChanged) if each.trade and each.trade.number == trade.number
        )
        return any(each.guid == item.guid for state in states for each in state.mine)

    task.send(wire.AddToTrade(guid=item.guid))
    if (yield from task.look_for(is_offered, give_up=lambda: True)):
        return (item.guid,)
    _open_trade(task, request.trade)
    errors = (each.error for each in task.recorded(wire.TradeFailure) if each.guid == item.guid and each.error)
    raise RequestError(Outcome.REFUSED, next(map(describe_error, errors), "The server did not put it on offer."))


@request_steps(_IN_TURN)
def _clear(request: ClearOffers, task: RequestTask) -> Steps[None]:
    yield from _withdraw_acceptance(task, request.trade)
    _open_trade(task, request.trade)
    task.send(wire.ResetTrade())
    yield from task.ping()
    if not task.received(_Emptied):
        raise RequestError(Outcome.REFUSED, "The server ignored it.")


@request_steps(_IN_TURN)
def _end(request: EndTrade, task: RequestTask) -> Steps[None]:
    world = task.world
    yield from _withdraw_acceptance(task, request.trade)
    if _is_open(task, request.trade):
        task.send(wire.CloseTradeNegotiations())
        yield from task.ping()
    if _is_open(task, request.trade):  # ACE is silent if it failed to open the partner's side, or they are offline.
        world.emit(TradeAbandoned(trade=request.trade))
        yield from task.expect(lambda: not _is_open(task, request.trade))


def _withdraw_acceptance(task: RequestTask, number: int) -> Steps[None]:
    """Waits until no exchange can be under way, since ACE ignores all about the trade during one."""
    if _is_open(task, number):
        accepting = [each for each in task.world.tasks if isinstance(each.request, AcceptOffer)]
        task.world.emit(WithdrawAcceptance())
        while not all(each.finished for each in accepting):
            yield None


@request_steps(_ACCEPTING)
def _accept(request: AcceptOffer, task: RequestTask) -> Steps[tuple[int, ...]]:
    world, seen = task.world, request.seen
    until = math.inf if request.patience is None else world.now + request.patience
    _check_unchanged(task, seen)
    yield from task.until_ready()  # Or ACE would call it off, and empty both offers.
    yield from _confirm_offer(task, seen)
    task.send(wire.AcceptTrade(partner=seen.partner))

    def is_under_way() -> bool:
        return any(each.text == TRADE_UNDER_WAY for each in task.recorded(TransientText)) or is_complete()

    def is_complete() -> bool:
        return bool(task.errors_among({_COMPLETE}))

    def is_over() -> object:
        is_declined = any(each.by == world.player for each in task.recorded(wire.TradeDeclined))
        return is_under_way() or task.received(_Change) or is_declined or task.stop

    def partner_has_accepted() -> bool:
        return any(each.by == seen.partner for each in task.recorded(wire.TradeAccepted))

    while not (is_over() or partner_has_accepted()) and world.now < until:
        yield until
    if not is_over() and partner_has_accepted():
        yield from task.ping()
    if not is_under_way():
        failure = _failure(task, seen, has_waited_out=not (is_over() or partner_has_accepted()))
        world.send(wire.DeclineTrade())  # Our acceptance may have come after the change, and so still count.
        yield from task.ping()
        if not is_under_way():
            raise failure
    yield from task.wait(is_complete, world.now + EFFECT_TIMEOUT)
    if not is_complete():
        raise RequestError(Outcome.TIMED_OUT, "The server began the exchange, and did not finish it.")
    return (yield from _receive(task, seen))


def _confirm_offer(task: RequestTask, seen: TradeState) -> Steps[None]:
    """Raises unless the server's trade is the one that was seen.

    ACE reports the partner's additions a tick late, so one that they took back at once seems to be on offer still. But
    it appraises what another player carries only while that is on offer, or in their hands.
    """
    for item in seen.theirs:
        task.send(IdentifyObject(guid=item.guid))
    yield from task.catch_up()
    _check_unchanged(task, seen)
    if task.received(_Change):
        raise RequestError(Outcome.REFUSED, _CHANGED)
    found = {each.guid for each in task.recorded(IdentifyObjectResponse) if each.success or each.flags}
    for item in seen.theirs:
        now = task.world.entities.get(item.guid)
        if now and now.parent:
            raise RequestError(Outcome.REFUSED, f"{seen.partner_name} has to put the {item.name} away first.")
        if not (item.guid in found and now and now.carried):
            reason = f"The server does not confirm that the {item.name} is on offer: it was taken back, or is far away."
            raise RequestError(Outcome.REFUSED, reason)


def _failure(task: RequestTask, seen: TradeState, *, has_waited_out: bool) -> RequestError:
    """Returns why an acceptance that was sent has come to nothing."""
    if has_waited_out:
        return RequestError(Outcome.TIMED_OUT, f"{seen.partner_name} did not accept in time.")
    if task.recorded(wire.CloseTrade):
        return RequestError(Outcome.GONE, _CLOSED, quiet=True)
    if reasons := [each for each in task.refusals() if each.endswith(_CANNOT_COMPLETE)]:
        return RequestError(Outcome.REFUSED, reasons[0])
    if task.received(_Change):
        return RequestError(Outcome.REFUSED, _CHANGED)
    # ACE withdraws it without a word when either side tries to add what cannot be traded.
    return RequestError(Outcome.REFUSED, "The server withdrew the acceptance, so nothing was traded.")


def _receive(task: RequestTask, seen: TradeState) -> Steps[tuple[int, ...]]:
    """Returns the guids of what an exchange brought, once the packs and the trade show it."""
    world = task.world
    yield from task.catch_up()
    log = [message for _, message in task.log]
    start = next((at for at, each in enumerate(log) if getattr(each, "text", "") == TRADE_UNDER_WAY), 0)
    added = (each.guid for each in task.recorded(wire.AddedToTrade) if each.side == TradeSide.PARTNER)
    offered = {*added, *(item.guid for item in seen.theirs)}
    placed = (each.guid for each in log[start:] if isinstance(each, InventoryPutObjInContainer))
    guids = tuple(guid for guid in dict.fromkeys(placed) if guid in offered)
    yield from task.look_for(lambda: all(map(world.inventory.find, guids)))
    task.done += (f"The {item.name} was received." for item in map(world.inventory.find, guids) if item)
    if any(isinstance(each, _Emptied) for each in log[:start]):
        raise RequestError(Outcome.REFUSED, "The offers were emptied as you accepted, so you gave nothing.")
    if missing := [item.name for item in seen.theirs if item.guid not in guids]:
        task.done += (f"The {item.name} was given." for item in seen.mine)
        raise RequestError(Outcome.GONE, f"The server made the exchange, but did not deliver: {', '.join(missing)}.")
    return guids


def _check_unchanged(task: RequestTask, seen: TradeState) -> None:
    world, trade = task.world, _open_trade(task, seen.number)
    if any(isinstance(each.request, OfferItem) for each in world.tasks):
        # If the partner emptied the offers just before it arrived, we would give it for nothing.
        raise not_sent("An item of yours is still being put on offer.")
    if seen.undescribed:
        raise not_sent("The server had yet to describe an item on offer.")
    now = ([_terms(world.entities.get(item.guid) or item) for item in side] for side in (trade.mine, trade.theirs))
    if trade.undescribed or list(now) != [list(map(_terms, side)) for side in (seen.mine, seen.theirs)]:
        raise RequestError(Outcome.REFUSED, _CHANGED)


def _terms(item: Entity) -> tuple[object, ...]:
    return item.guid, item.class_id, item.name, item.stack_size, item.structure


def _is_open(task: RequestTask, number: int) -> bool:
    return task.world.trade is not None and task.world.trade.number == number


def _open_trade(task: RequestTask, number: int) -> TradeState:
    if task.world.trade is None or task.world.trade.number != number:
        raise RequestError(Outcome.GONE, _CLOSED)
    return task.world.trade
