"""Buying and selling."""

from collections.abc import Callable
from itertools import accumulate

from actors.items.policy import AT_VENDOR
from actors.messages.entity import Entity
from actors.messages.requests import Outcome
from actors.messages.vendors import Buy, Sell, Vendor, VendorChanged
from actors.requests.policy import Steps, request_steps
from actors.requests.task import RequestError, RequestTask, not_sent
from protocol.enums import ItemType
from protocol.messages.items import InventoryPutObjInContainer
from protocol.messages.vendors import BuyItems, Goods, SellItems

LARGEST_ORDER = 2**23 - 1
"""The largest amount that fits the wire's signed 24 bits."""


@request_steps(AT_VENDOR)
def _buy(request: Buy, task: RequestTask) -> Steps[tuple[int, ...]]:
    vendor = _vendor(task)
    ware = next((each for each in vendor.stock if each.guid == request.guid), None)
    if ware is None:
        raise RequestError(Outcome.GONE, f"{vendor.name} no longer has it.")
    if request.amount > (most := LARGEST_ORDER if ware.supply is None else ware.supply):
        raise not_sent(f"{vendor.name} has only {most:,}.")
    cost, funds = ware.cost(request.amount), vendor.funds(task.world.inventory)
    goods = Goods(amount=request.amount, guid=ware.guid)
    action = yield from task.send_action(
        BuyItems(vendor=vendor.guid, goods=(goods,), currency=vendor.currency_class or 0)
    )
    if action.outcome is Outcome.REFUSED and not action.reason and cost > funds:  # ACE does not say.
        raise RequestError(Outcome.REFUSED, f"It costs {cost:,} {vendor.currency}, and you have {funds:,}.")
    if action.outcome is not Outcome.ANSWERED:
        raise (yield from task.failure(action))
    bought = yield from _receive(task, lambda item: item.class_id == ware.game.class_id, request.amount)
    # A spell that is cast on us brings no item. Nor does a ware that another has just bought, which costs nothing.
    restocked = yield from task.expect(lambda: next((e.vendor for e in task.received(VendorChanged) if e.vendor), None))
    if not bought and all(each.guid != ware.guid for each in restocked.stock):
        raise RequestError(Outcome.GONE, f"{vendor.name} no longer has it.")
    return bought


@request_steps(AT_VENDOR)
def _sell(request: Sell, task: RequestTask) -> Steps[tuple[int, ...]]:
    vendor, world = _vendor(task), task.world
    items = [task.own(guid) for guid in dict.fromkeys(request.guids)]
    for item in items:  # ACE would take the rest, and make half a sale.
        if vendor.offer(item) is None:
            raise not_sent(f"{vendor.name} does not buy the {item.name}.")
        if (pack := world.inventory.pack(item.guid)) and pack.contents:
            raise not_sent(f"Empty the {item.name} first.")
    if not items:
        return ()
    goods = tuple(Goods(amount=item.stack_size, guid=item.guid) for item in items)
    yield from task.do(SellItems(vendor=vendor.guid, goods=goods))
    sold = {put.guid for put in task.received(InventoryPutObjInContainer) if put.container == vendor.guid}
    due = sum(vendor.offer(item) or 0 for item in items if item.guid in sold)
    coins = yield from _receive(task, lambda item: item.game.item_type & ItemType.MONEY, due)
    yield from task.expect(lambda: not any(world.inventory.find(guid) for guid in sold))
    if kept := [item.name for item in items if item.guid not in sold]:
        task.done += (f"{vendor.name} bought the {item.name}." for item in items if item.guid in sold)
        reason = f"{vendor.name} did not buy: {', '.join(kept)}."
        raise RequestError(Outcome.REFUSED, " ".join((reason, *task.refusals())))
    return coins


def _vendor(task: RequestTask) -> Vendor:
    if task.world.vendor is None:
        raise not_sent("No vendor is open.")
    return task.world.vendor


def _receive(task: RequestTask, is_expected: Callable[[Entity], object], amount: int) -> Steps[tuple[int, ...]]:
    """Returns the items put in our packs before the reply, once their descriptions have followed it."""
    world = task.world
    guids = tuple(put.guid for put in task.received(InventoryPutObjInContainer) if world.inventory.pack(put.container))
    yield from task.expect(lambda: all(world.inventory.find(guid) for guid in guids))
    items = [item for item in map(task.entity, guids) if is_expected(item)]
    # A gift, even of the same kind, may have come while the request was on its way. The trade's stacks come last.
    totals = accumulate(item.stack_size for item in reversed(items))
    count = next((count for count, total in enumerate(totals, 1) if total == amount), len(items))
    return tuple(item.guid for item in items[-count:])
