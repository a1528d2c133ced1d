"""Splitting and merging stacks."""

from app.sandbox.features.handlers import in_world
from app.sandbox.features.items.equipment import detach_item, may_wield, wield
from app.sandbox.features.items.inventory import find_movable, find_near, refuse, root_entity, send_burden
from app.sandbox.features.items.moving import find_destination, is_own_pack, place_on_ground, put_down, transfer
from app.sandbox.features.use import on_picked_up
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
    """Returns whether `amount` can be split off, and refuses the request if not. A whole stack cannot be."""
    if stack.template.max_stack == 1:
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
    to_carry = is_own_pack(world, player, request.container)
    stack = find_movable(world, player, request.guid, _NO_SOURCE, to_carry=to_carry)
    if stack is None or not _may_split(player, stack, request.amount):
        return
    pack = find_destination(world, player, stack, request.container)
    if pack is None:
        return

    def split() -> bool:
        part = Item(next(world.dynamic_guids), stack.template, request.amount)
        if not pack.has_room(part):
            refuse(player, stack.guid, "There is no room there for a new stack.")
            return False
        pack.add(part, request.placement)
        player.send(part.description(), part.placement_event(pack.guid, request.placement))
        _resize(world, player, stack, -request.amount)
        return True

    transfer(world, player, stack, pack, split)


@in_world(StackableSplitTo3D)
def _split_to_ground(world: World, player: Player, request: StackableSplitTo3D) -> None:
    def split() -> None:
        if stack := _own_stack(player, request.guid, request.amount):
            player.send(stack.stack_update(-request.amount))
            send_burden(player)
            place_on_ground(world, player, Item(next(world.dynamic_guids), stack.template, request.amount))
            world.broadcast(player, player.sound(sounds.DROP_ITEM))

    if _own_stack(player, request.guid, request.amount):
        world.run_steps(player, put_down(world, player, split))


@in_world(StackableSplitToWield)
def _split_to_wield(world: World, player: Player, request: StackableSplitToWield) -> None:
    stack = _own_stack(player, request.guid, request.amount)
    if stack and may_wield(player, stack, request.location):
        part = Item(next(world.dynamic_guids), stack.template, request.amount)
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
    elif isinstance(root_entity(world, target), Corpse):
        refuse(player, source.guid, "Nothing can be stored on a corpse.")
    elif unstackable := next((each for each in (source, target) if each.template.max_stack == 1), None):
        refuse(player, unstackable.guid, "That does not stack.")
    elif source.template != target.template:
        refuse(player, source.guid, "Those are different kinds of item.", error=errors.DIFFERENT_STACKS)
    elif target.count == target.template.max_stack:
        refuse(player, source.guid, "That stack is full.")
    elif not 0 < request.amount <= source.count:
        refuse(player, source.guid, "The stack does not hold that many.")
    else:
        transfer(world, player, source, target, lambda: _finish_merge(world, player, source, target, request.amount))


def _finish_merge(world: World, player: Player, source: Item, target: Item, amount: int) -> bool:
    if find_near(world, player, target.guid) is not target or target.count + amount > target.template.max_stack:
        refuse(player, source.guid)
        return False
    if amount < source.count:
        _resize(world, player, source, -amount)
    else:
        player.send(InventoryRemoveObject(guid=source.guid))
        if source in world:
            world.remove(source)
        else:
            detach_item(world, player, source)
        on_picked_up(source, world)
    _resize(world, player, target, amount)
    return True
