"""Buying and selling. As on ACE, neither needs the shop to be open or the player to be near."""

import math

from app.sandbox.features.approach import turn_to
from app.sandbox.features.handlers import in_world
from app.sandbox.features.items.equipment import detach_item
from app.sandbox.features.items.inventory import consume, receive, refuse, send_burden, why_not_carry
from app.sandbox.features.npcs import Npc
from app.sandbox.features.use import activate
from app.sandbox.model import errors, sounds
from app.sandbox.model.catalog import PYREAL, ItemTemplate
from app.sandbox.model.item import Item, Pack, make_stacks
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from app.sandbox.village.looks import SHOPKEEPER
from physics.coordinates import Pose
from protocol.enums import DescriptionFlag, ItemType
from protocol.messages.chat import TransientText, WeenieError
from protocol.messages.items import UseDone
from protocol.messages.vendors import ApproachVendor, BuyItems, Goods, SellItems

BUY_RATE = 0.75
SELL_RATE = 1.25
SECOND_HAND_SLOTS = 40
ENDLESS = -1
_BUYS = 0xFFFFFFFF & ~int(ItemType.MONEY | ItemType.KEY)


class Vendor(Npc):
    def __init__(self, world: World, name: str, pose: Pose, wares: tuple[ItemTemplate, ...]) -> None:
        super().__init__(next(world.fixed_guids), name, pose, "", SHOPKEEPER)
        self.game = self.game.replace(description_flags=self.game.description_flags | DescriptionFlag.VENDOR)
        self.wares = Pack(self.guid, len(wares))
        self.wares.fill(make_stacks(world.dynamic_guids, ((template, 1) for template in wares)))
        self.second_hand = Pack(self.guid, SECOND_HAND_SLOTS)

    def listing(self) -> ApproachVendor:
        stock = tuple(
            Goods(amount=amount, has_description=0xFF, guid=item.guid, description=item.description().game)
            for pack, amount in ((self.wares, ENDLESS), (self.second_hand, 1))
            for item in pack.all_items()
        )
        return ApproachVendor(
            vendor=self.guid,
            buys_types=_BUYS,
            buys_up_to_value=1_000_000,
            buy_rate=BUY_RATE,
            sell_rate=SELL_RATE,
            stock=stock,
        )


@activate.register
def _open_shop(vendor: Vendor, world: World, player: Player) -> None:
    """Sends the stock once the vendor has turned. UseDone does not wait for that, so it comes first."""

    def show() -> None:
        if player in world:
            _send_stock(world, vendor, player, f"Have a look, {player.name}.")

    if player.is_busy:
        player.send(WeenieError(error=errors.TOO_BUSY))
    else:
        turn_to(world, vendor, player, lambda: world.after(0.0, vendor, show))


def _send_stock(world: World, vendor: Vendor, player: Player, words: str) -> None:
    player.send(vendor.listing())
    turn_to(world, vendor, player, lambda: None)
    vendor.tell(player, words)


def _vendor(world: World, player: Player, guid: int) -> Vendor | None:
    vendor = world.find(player, guid)
    if isinstance(vendor, Vendor) and not player.is_busy:
        return vendor
    _fail(player, error=errors.TOO_BUSY if player.is_busy else errors.NO_OBJECT)
    return None


def _fail(player: Player, reason: str | None = None, *, error: int = 0) -> None:
    refuse(player, player.guid, reason)
    player.send(UseDone(error=error))


@in_world(BuyItems)
def _buy(world: World, player: Player, request: BuyItems) -> None:
    """Sells goods to the player, skipping any that are not in stock. Too few coins get a refusal with no reason."""
    vendor = _vendor(world, player, request.vendor)
    if vendor is None:
        return
    new = [(item.template, each.amount) for each in request.goods if (item := vendor.wares.find(each.guid))]
    wanted = {each.guid for each in request.goods}
    used = [item for item in vendor.second_hand.all_items() if item.guid in wanted]
    if any(each.amount <= 0 for each in request.goods):
        _fail(player, "Ask for at least one of each.")
        return
    if reason := why_not_carry(player, new + [(item.template, 1) for item in used]):
        _fail(player, reason)
        return
    bought = make_stacks(world.dynamic_guids, new) + used
    price = sum(max(1, math.ceil(SELL_RATE * item.value - 0.1)) for item in bought)
    if price > player.character.coins:
        _fail(player)
        return
    for coins in [item for item in player.pack.all_items() if item.template is PYREAL]:
        if paid := min(price, coins.count):
            consume(player, coins, paid)
            price -= paid
    for item in bought:
        receive(player, item)
    player.send(player.sound(sounds.PICK_UP_ITEM))
    _send_stock(world, vendor, player, "Good buy.")
    player.send(UseDone())


@in_world(SellItems)
def _sell(world: World, player: Player, request: SellItems) -> None:
    """Buys items from the player. As on ACE, a stack is sold whole, whatever amount is named."""
    vendor = _vendor(world, player, request.vendor)
    if vendor is None:
        return
    offered = {item: each.amount for each in request.goods if (item := player.pack.find(each.guid))}
    sold = [item for item, amount in offered.items() if 0 < amount <= item.count and _is_sellable(player, item)]
    payment = [(PYREAL, sum(max(1, math.floor(BUY_RATE * item.value + 0.1)) for item in sold))]
    if (reason := why_not_carry(player, payment)) or not sold:
        _fail(player, reason if sold else None)
        return
    for item in sold:
        detach_item(world, player, item)
        send_burden(player)
        player.send(item.placement_event(vendor.guid))
        if item.template.max_stack == 1 and not item.template.uses and vendor.second_hand.has_room(item):
            vendor.second_hand.add(item)
    _send_stock(world, vendor, player, "That will find a buyer.")
    for coins in make_stacks(world.dynamic_guids, payment):
        receive(player, coins)
    player.send(player.sound(sounds.PICK_UP_ITEM), UseDone())


def _is_sellable(player: Player, item: Item) -> bool:
    """Returns whether the vendor buys the item, and tells the player why if not."""
    if not item.template.item_type & _BUYS:
        player.send(TransientText(text=f"This shop does not deal in the {item.name}."))
    elif not item.value:
        player.send(TransientText(text=f"The {item.name} is worth nothing."))
    elif item.contents and item.contents.items:
        player.send(TransientText(text=f"Empty the {item.name} before selling it."))
    else:
        return True
    return False
