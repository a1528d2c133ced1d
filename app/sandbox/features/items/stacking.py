"""Splitting and merging stacks."""

from app.sandbox.features.handlers import in_world
from app.sandbox.features.items.equipment import lift, may_wield, wield
from app.sandbox.features.items.inventory import find_movable, find_near, refuse, show_load, site_of
from app.sandbox.features.items.moving import bend, destination, is_mine, lay_down, taken, transfer
from app.sandbox.model import errors, sounds
from app.sandbox.model.container import Corpse
from app.sandbox.model.item import Item
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.messages.items import (
    InventoryRemoveObject,
    StackableMerge,
    StackableSplitTo3D,
    StackableSplitToContainer,
    StackableSplitToWield,
)

_NO_SOURCE = "Source stack not found!"


def _may_split(player: Player, stack: Item, amount: int) -> bool:
    """Refuses the request if not. A whole stack cannot be split off."""
    if stack.article.max_stack == 1:
        refuse(player, stack.guid, "That is not a stack.")
    elif not 0 < amount < stack.count:
        refuse(player, stack.guid, "Only a part of a stack can be split off.")
    else:
        return True
    return False


def _resize(world: World, player: Player, stack: Item, change: int) -> None:
    if stack in world:
        world.broadcast(stack, stack.stack_update(change))
    else:
        player.send(stack.stack_update(change))


def _own_stack(player: Player, guid: int, amount: int) -> Item | None:
    stack = player.pack.find(guid)
    if stack is None:
        refuse(player, guid, "Stack not found!")
    return stack if stack and _may_split(player, stack, amount) else None


@in_world(StackableSplitToContainer)
def _split_to_container(world: World, player: Player, request: StackableSplitToContainer) -> None:
    stack = find_movable(world, player, request.guid, _NO_SOURCE, to_carry=is_mine(world, player, request.container))
    if stack is None or not _may_split(player, stack, request.amount):
        return
    pack = destination(world, player, stack, request.container)
    if pack is None:
        return

    def split() -> bool:
        part = Item(next(world.dynamic_guids), stack.article, request.amount)
        if not pack.has_room(part):
            refuse(player, stack.guid, "There is no room there for a new stack.")
            return False
        pack.add(part, request.placement)
        player.send(part.description(), part.put_in(pack.guid, request.placement))
        _resize(world, player, stack, -request.amount)
        return True

    transfer(world, player, stack, pack, split)


@in_world(StackableSplitTo3D)
def _split_to_ground(world: World, player: Player, request: StackableSplitTo3D) -> None:
    def split() -> None:
        if stack := _own_stack(player, request.guid, request.amount):
            player.send(stack.stack_update(-request.amount))
            show_load(player)
            lay_down(world, player, Item(next(world.dynamic_guids), stack.article, request.amount))
            world.broadcast(player, player.sound(sounds.DROP_ITEM))

    if _own_stack(player, request.guid, request.amount):
        world.perform(player, bend(world, player, split))


@in_world(StackableSplitToWield)
def _split_to_wield(world: World, player: Player, request: StackableSplitToWield) -> None:
    stack = _own_stack(player, request.guid, request.amount)
    if stack and may_wield(player, stack, request.location):
        part = Item(next(world.dynamic_guids), stack.article, request.amount)
        player.pack.add(part)
        player.send(part.description(), stack.stack_update(-request.amount))
        wield(world, player, part, request.location)


@in_world(StackableMerge)
def _merge(world: World, player: Player, request: StackableMerge) -> None:
    target = find_near(world, player, request.target)
    to_carry = isinstance(target, Item) and target.root is player.pack
    source = find_movable(world, player, request.guid, _NO_SOURCE, to_carry=to_carry)
    if source is None:
        return
    if not isinstance(target, Item) or target is source:
        refuse(player, source.guid, "Target stack not found!")
    elif isinstance(site_of(world, target), Corpse):
        refuse(player, source.guid, "Nothing can be stored on a corpse.")
    elif unstackable := next((each for each in (source, target) if each.article.max_stack == 1), None):
        refuse(player, unstackable.guid, "That does not stack.")
    elif source.article != target.article:
        refuse(player, source.guid, "Those are different kinds of item.", error=errors.DIFFERENT_STACKS)
    elif target.count == target.article.max_stack:
        refuse(player, source.guid, "That stack is full.")
    elif not 0 < request.amount <= source.count:
        refuse(player, source.guid, "The stack does not hold that many.")
    else:
        transfer(world, player, source, target, lambda: _pour(world, player, source, target, request.amount))


def _pour(world: World, player: Player, source: Item, target: Item, amount: int) -> bool:
    if find_near(world, player, target.guid) is not target or target.count + amount > target.article.max_stack:
        refuse(player, source.guid)
        return False
    if amount < source.count:
        _resize(world, player, source, -amount)
    else:
        player.send(InventoryRemoveObject(guid=source.guid))
        if source in world:
            world.remove(source)
        else:
            lift(world, player, source)
        taken(source, world)
    _resize(world, player, target, amount)
    return True
