"""Moving whole items between the ground, packs and containers."""

from collections.abc import Callable, Iterator
from functools import singledispatch

from app.sandbox.features.approach import interrupt
from app.sandbox.features.combat.stances import change_mode
from app.sandbox.features.handlers import in_world
from app.sandbox.features.items.equipment import lift, take_off
from app.sandbox.features.items.inventory import (
    ANIMATION_TIME,
    container_update,
    find_movable,
    find_near,
    refuse,
    show_contents,
    show_load,
    site_of,
    stoop,
)
from app.sandbox.model import errors, sounds
from app.sandbox.model.container import Container, Corpse
from app.sandbox.model.entity import Entity
from app.sandbox.model.item import GRIPS, Item, Pack
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.enums import CombatMode, Command
from protocol.messages.items import DropItem, InventoryPutObjIn3D, PutItemInContainer

DROP_DISTANCE = 1.1


@singledispatch
def taken(item: Entity, world: World) -> None:
    """What follows when an item is picked up. Each kind registers its own; by default, nothing."""


def pack_named(world: World, player: Player, guid: int) -> Pack | None:
    if guid == player.guid:
        return player.pack
    holder = find_near(world, player, guid)
    return holder.contents if isinstance(holder, Item | Container) else None


def is_mine(world: World, player: Player, container: int) -> bool:
    pack = pack_named(world, player, container)
    return pack is not None and pack.root is player.pack


def destination(world: World, player: Player, item: Item, container: int) -> Pack | None:
    """Refuses the request if the item may not go there."""
    pack = pack_named(world, player, container)
    if pack is None:
        refuse(player, item.guid, "Target container not found!")
    elif isinstance(site_of(world, pack), Corpse):
        refuse(player, item.guid, "Nothing can be stored on a corpse.")
    elif item.contents and pack is not player.pack:
        refuse(player, item.guid)
    elif site_of(world, pack) not in (player, player.opened):
        refuse(player, item.guid, error=errors.CONTAINER_CLOSED)
    else:
        return pack
    return None


def transfer(world: World, player: Player, item: Item, to: Item | Pack, act: Callable[[], bool]) -> None:
    """Acts at once within the player's packs, or within a container. Between the two it takes a walk and a stoop."""
    is_leaving, is_arriving = item.root is player.pack, to.root is player.pack

    def finish() -> None:
        if act():
            show_load(player)
            if is_arriving:
                show_contents(player, item)
            world.broadcast(player, player.sound(sounds.PICK_UP_ITEM if is_arriving else sounds.DROP_ITEM))

    if is_leaving == is_arriving:
        act()
    else:
        stoop(world, player, site_of(world, to if is_leaving else item), item, finish)


@in_world(PutItemInContainer)
def _put_in_container(world: World, player: Player, request: PutItemInContainer) -> None:
    if player.is_straightening_up and player.next_pickup is None:
        player.next_pickup = lambda: _put_in_container(world, player, request)
        return
    if player.is_busy:
        refuse(player, request.guid, errors.TOO_BUSY)
        return
    to_carry = is_mine(world, player, request.container)
    item = find_movable(world, player, request.guid, "Source item not found!", to_carry=to_carry)
    pack = destination(world, player, item, request.container) if item else None
    if item is None or pack is None:
        return
    if pack.root is not player.pack and item.root not in (player.pack, pack.root):
        refuse(player, item.guid, f"The {item.name} has to be in your packs first.")
    elif item.slot in GRIPS and player.combat_mode != CombatMode.PEACE and to_carry:
        world.perform(player, _sheathe(world, player, item, pack, request.placement))
    else:
        transfer(world, player, item, pack, lambda: _stow(world, player, item, pack, request.placement))


def _sheathe(world: World, player: Player, item: Item, pack: Pack, placement: int) -> Iterator[float]:
    yield change_mode(world, player, CombatMode.MELEE, bare_handed=True)
    if item.root is player.pack is pack.root:
        _stow(world, player, item, pack, placement)
    else:
        refuse(player, item.guid, "Source item not found!")


def _stow(world: World, player: Player, item: Item, pack: Pack, placement: int) -> bool:
    """As on ACE, a full pack refuses the item even if a side pack has room."""
    if not pack.has_room(item):
        refuse(player, item.guid, f"There is no room there for the {item.name}.")
        return False
    lift(world, player, item)
    pack.add(item, placement)
    player.send(container_update(item, pack.guid), item.put_in(pack.guid, placement))
    taken(item, world)
    return True


@in_world(DropItem)
def _drop(world: World, player: Player, request: DropItem) -> None:
    item = player.pack.find(request.guid)
    if player.is_occupied:
        refuse(player, request.guid, errors.TOO_BUSY)
    elif item is None:
        refuse(player, request.guid, "Item not found!")
    else:
        world.perform(player, bend(world, player, lambda: _let_go(world, player, item)))


def bend(world: World, player: Player, act: Callable[[], None]) -> Iterator[float]:
    """To put something down."""
    interrupt(world, player)
    world.broadcast(player, player.position_update(), player.posture_update(Command.PICKUP))
    yield ANIMATION_TIME
    act()
    world.broadcast(player, player.posture_update(Command.READY))


def _let_go(world: World, player: Player, item: Item) -> None:
    if item.root is not player.pack:
        refuse(player, item.guid, "Item not found!")
        return
    if item.slot:
        take_off(world, player, item, stays_in_sight=True)
    else:
        item.detach()
        player.send(container_update(item, 0))
    show_load(player)
    lay_down(world, player, item)
    player.send(container_update(item, 0), InventoryPutObjIn3D(guid=item.guid), item.position_update())
    world.broadcast(player, player.sound(sounds.DROP_ITEM))


def lay_down(world: World, player: Player, item: Item) -> None:
    """It appears at the player's feet, and then jumps ahead under a new teleport stamp."""
    body = item.body
    body.cell, body.x, body.y, body.z, body.heading = player.body.pose
    world.add(item)
    world.nudge(item, 0.0, DROP_DISTANCE)
    item.advance("teleport")
    world.broadcast(item, item.position_update(), item.state_update())
    if not body.grounded:
        world.land(item)  # Unannounced, as on ACE.
