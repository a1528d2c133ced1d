"""Moving whole items between the ground, packs and containers."""

from collections.abc import Callable, Iterator

from app.sandbox.features.approach import interrupt
from app.sandbox.features.combat.stances import change_mode
from app.sandbox.features.handlers import in_world
from app.sandbox.features.items.equipment import detach_item, take_off
from app.sandbox.features.items.inventory import (
    ANIMATION_TIME,
    container_update,
    find_movable,
    find_near,
    reach_for,
    refuse,
    root_entity,
    send_burden,
    send_contents,
)
from app.sandbox.features.use import on_picked_up
from app.sandbox.model import errors, sounds
from app.sandbox.model.container import Container, Corpse
from app.sandbox.model.item import ATTACHMENTS, Item, Pack
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.enums import CombatMode, Command
from protocol.messages.items import DropItem, InventoryPutObjIn3D, PutItemInContainer

DROP_DISTANCE = 1.1


def find_pack(world: World, player: Player, guid: int) -> Pack | None:
    if guid == player.guid:
        return player.pack
    holder = find_near(world, player, guid)
    return holder.contents if isinstance(holder, Item | Container) else None


def is_own_pack(world: World, player: Player, container: int) -> bool:
    pack = find_pack(world, player, container)
    return pack is not None and pack.root is player.pack


def find_destination(world: World, player: Player, item: Item, container: int) -> Pack | None:
    """Returns the pack with guid `container`, or refuses the request if the item may not go there."""
    pack = find_pack(world, player, container)
    if pack is None:
        refuse(player, item.guid, "Target container not found!")
    elif isinstance(root_entity(world, pack), Corpse):
        refuse(player, item.guid, "Nothing can be stored on a corpse.")
    elif item.contents and pack is not player.pack:
        refuse(player, item.guid)
    elif root_entity(world, pack) not in (player, player.open_container):
        refuse(player, item.guid, error=errors.CONTAINER_CLOSED)
    else:
        return pack
    return None


def transfer(world: World, player: Player, item: Item, to: Item | Pack, act: Callable[[], bool]) -> None:
    """Calls `act` to move an item. A move into or out of the player's packs first needs a walk and a pickup motion."""
    is_leaving, is_arriving = item.root is player.pack, to.root is player.pack

    def finish() -> None:
        if act():
            send_burden(player)
            if is_arriving:
                send_contents(player, item)
            world.broadcast(player, player.sound(sounds.PICK_UP_ITEM if is_arriving else sounds.DROP_ITEM))

    if is_leaving == is_arriving:
        act()
    else:
        reach_for(world, player, root_entity(world, to if is_leaving else item), item, finish)


@in_world(PutItemInContainer)
def _put_in_container(world: World, player: Player, request: PutItemInContainer) -> None:
    if player.is_standing_up and player.next_pickup is None:
        player.next_pickup = lambda: _put_in_container(world, player, request)
        return
    if player.is_busy:
        refuse(player, request.guid, errors.TOO_BUSY)
        return
    to_carry = is_own_pack(world, player, request.container)
    item = find_movable(world, player, request.guid, "Source item not found!", to_carry=to_carry)
    pack = find_destination(world, player, item, request.container) if item else None
    if item is None or pack is None:
        return
    if pack.root is not player.pack and item.root not in (player.pack, pack.root):
        refuse(player, item.guid, f"The {item.name} has to be in your packs first.")
    elif item.slot in ATTACHMENTS and player.combat_mode != CombatMode.PEACE and to_carry:
        world.run_steps(player, _unwield_and_store(world, player, item, pack, request.placement))
    else:
        transfer(world, player, item, pack, lambda: _store(world, player, item, pack, request.placement))


def _unwield_and_store(world: World, player: Player, item: Item, pack: Pack, placement: int) -> Iterator[float]:
    yield change_mode(world, player, CombatMode.MELEE, bare_handed=True)
    if item.root is player.pack is pack.root:
        _store(world, player, item, pack, placement)
    else:
        refuse(player, item.guid, "Source item not found!")


def _store(world: World, player: Player, item: Item, pack: Pack, placement: int) -> bool:
    """Puts the item in the pack if it fits. As on ACE, a full pack refuses it even if a side pack has room."""
    if not pack.has_room(item):
        refuse(player, item.guid, f"There is no room there for the {item.name}.")
        return False
    detach_item(world, player, item)
    pack.add(item, placement)
    player.send(container_update(item, pack.guid), item.placement_event(pack.guid, placement))
    on_picked_up(item, world)
    return True


@in_world(DropItem)
def _drop(world: World, player: Player, request: DropItem) -> None:
    item = player.pack.find(request.guid)
    if player.is_occupied:
        refuse(player, request.guid, errors.TOO_BUSY)
    elif item is None:
        refuse(player, request.guid, "Item not found!")
    else:
        world.run_steps(player, put_down(world, player, lambda: _finish_drop(world, player, item)))


def put_down(world: World, player: Player, act: Callable[[], None]) -> Iterator[float]:
    """Plays the motion of putting something down, and calls `act` partway through."""
    interrupt(world, player)
    world.broadcast(player, player.position_update(), player.posture_update(Command.PICKUP))
    yield ANIMATION_TIME
    act()
    world.broadcast(player, player.posture_update(Command.READY))


def _finish_drop(world: World, player: Player, item: Item) -> None:
    if item.root is not player.pack:
        refuse(player, item.guid, "Item not found!")
        return
    if item.slot:
        take_off(world, player, item, stays_in_sight=True)
    else:
        item.detach()
        player.send(container_update(item, 0))
    send_burden(player)
    place_on_ground(world, player, item)
    player.send(container_update(item, 0), InventoryPutObjIn3D(guid=item.guid), item.position_update())
    world.broadcast(player, player.sound(sounds.DROP_ITEM))


def place_on_ground(world: World, player: Player, item: Item) -> None:
    """Puts an item in the world at the player's feet, then moves it ahead under a new teleport stamp."""
    body = item.body
    body.cell, body.x, body.y, body.z, body.heading = player.body.pose
    world.add(item)
    world.nudge(item, 0.0, DROP_DISTANCE)
    item.next_stamp("teleport")
    world.broadcast(item, item.position_update(), item.state_update())
    if not body.grounded:
        world.land(item)  # As on ACE, no message reports the fall.
