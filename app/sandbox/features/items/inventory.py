"""Helpers that the item features share: finding items, refusing requests, and adding and removing items."""

from collections.abc import Callable, Iterable, Iterator

from app.sandbox.features.approach import approach
from app.sandbox.model import errors
from app.sandbox.model.catalog import ItemTemplate
from app.sandbox.model.entity import Entity
from app.sandbox.model.item import Item, Pack
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.codec import ServerMessage
from protocol.enums import Command
from protocol.messages.chat import TransientText, WeenieError
from protocol.messages.items import InventoryRemoveObject, InventoryServerSaveFailed
from protocol.messages.properties import PublicUpdateInstanceId, PublicUpdatePropertyInt
from protocol.properties import InstanceIdKey, IntKey

ANIMATION_TIME = 0.5
TOO_HEAVY = "That would make your load too heavy."
_PICKUP_MOTIONS = ((0.2, Command.PICKUP), (0.5, Command.PICKUP_5), (0.7, Command.PICKUP_10), (0.9, Command.PICKUP_15))
"""The pickup motion for an object whose centre is below each fraction of the player's height."""


def refuse(player: Player, guid: int, reason: str | int | None = None, *, error: int = 0) -> None:
    """Refuses an item request. As on ACE, the reason is a text, a WeenieError, the refusal's `error`, or absent."""
    if reason is not None:
        player.send(TransientText(text=reason) if isinstance(reason, str) else WeenieError(error=reason))
    player.send(InventoryServerSaveFailed(guid=guid, error=error))


def find_near(world: World, player: Player, guid: int) -> Entity | None:
    """Finds an entity among the player's items, in its open container, or in the landscape."""
    opened = player.open_container.contents if player.open_container and player.open_container in world else None
    return player.pack.find(guid) or (opened and opened.find(guid)) or world.find(player, guid)


def find_movable(world: World, player: Player, guid: int, missing: str, *, to_carry: bool) -> Item | None:
    """Finds an item to move, or refuses the request: if it is missing, is no item, or is too heavy `to_carry`."""
    item = find_near(world, player, guid)
    if item is None:
        refuse(player, guid, missing)
    elif not isinstance(item, Item):
        refuse(player, guid, errors.STUCK)
    elif to_carry and item.root is not player.pack and not player.character.can_lift(item.burden):
        refuse(player, guid, TOO_HEAVY)
    else:
        return item
    return None


def root_entity(world: World, thing: Item | Pack) -> Entity:
    """Returns the landscape entity that holds an item or pack, or the item itself if it lies on the ground."""
    return world.entities[(thing.root or thing).guid]


def reach_for(world: World, player: Player, holder: Entity, item: Item, act: Callable[[], None]) -> None:
    """Approaches `holder`, plays the pickup motion and calls `act`. Refuses if the item has moved or changed."""
    as_found = (item.inside, item.count)

    def is_lost() -> bool:
        return holder not in world or (item.inside, item.count) != as_found

    def steps(arrived: bool) -> Iterator[float]:
        if not arrived or is_lost():
            refuse(player, item.guid, error=errors.CANCELLED)
            return
        share = (holder.body.z + holder.body.height / 2 - player.body.z) / player.body.height
        command = next((command for limit, command in _PICKUP_MOTIONS if share < limit), Command.PICKUP_20)
        player.is_busy = True
        world.broadcast(player, player.position_update(), player.posture_update(command))
        yield ANIMATION_TIME
        if is_lost():
            refuse(player, item.guid, error=errors.CANCELLED)
        else:
            act()
        player.is_standing_up = True
        world.broadcast(player, player.posture_update(Command.READY))
        yield ANIMATION_TIME
        player.is_busy = player.is_standing_up = False
        queued, player.next_pickup = player.next_pickup, None
        if queued:
            queued()

    approach(world, player, holder, lambda arrived: world.run_steps(player, steps(arrived)), turn=False)


def container_update(item: Item, container: int) -> ServerMessage:
    return item.public_update(PublicUpdateInstanceId, InstanceIdKey.CONTAINER, container)


def send_burden(player: Player) -> None:
    """Sends the player its burden, and its coin count if that has changed."""
    player.send(player.int_update(IntKey.ENCUMBRANCE_VAL, player.pack.burden))
    if (coins := player.character.coins) != player.coins_sent:
        player.coins_sent = coins
        player.send(player.int_update(IntKey.COIN_VALUE, coins))


def send_contents(player: Player, item: Item) -> None:
    if item.contents:
        player.send(item.contents.view(), *(each.description() for each in item.contents.items))


def why_not_carry(player: Player, goods: Iterable[tuple[ItemTemplate, int]]) -> str | None:
    """Returns the reason why the player cannot carry the goods, or None if it can."""
    burden = items = packs = 0
    for template, count in goods:
        burden += template.burden * count
        packs += count if template.capacity else 0
        items += 0 if template.capacity else -(-count // template.max_stack)
    free_items, free_packs = player.pack.free_slots()
    if not player.character.can_lift(burden):
        return TOO_HEAVY
    return "You have no room for that." if items > free_items or packs > free_packs else None


def receive(player: Player, item: Item) -> None:
    """Adds a new item to the player's packs and tells the client. The caller has checked for room."""
    pack = player.pack.pack_with_room(item) or player.pack
    pack.add(item)
    player.send(item.description())
    send_contents(player, item)
    player.send(item.placement_event(pack.guid))
    send_burden(player)


def consume(player: Player, item: Item, amount: int = 1) -> None:
    if amount < item.count:
        player.send(item.stack_update(-amount))
    else:
        item.detach()
        player.send(InventoryRemoveObject(guid=item.guid))
    send_burden(player)


def spend_use(player: Player, item: Item) -> None:
    """Takes one of the item's uses, and destroys the item after its last."""
    item.uses -= 1
    if item.uses:
        player.send(item.public_update(PublicUpdatePropertyInt, IntKey.STRUCTURE, item.uses))
    else:
        consume(player, item)
