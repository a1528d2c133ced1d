"""Picking things up and dropping them."""

from functools import singledispatch

from app.sandbox import sounds
from app.sandbox.accounts import BURDEN_KEY
from app.sandbox.approach import approach, interrupt
from app.sandbox.entity import Entity
from app.sandbox.handlers import in_world
from app.sandbox.player import PACK_SLOTS, Player
from app.sandbox.use import TOO_BUSY
from app.sandbox.world import World
from protocol.codec import ServerMessage
from protocol.enums import Command, DescriptionFlag, PhysicsState
from protocol.messages.chat import TransientText, WeenieError
from protocol.messages.items import (
    DropItem,
    InventoryPutObjIn3D,
    InventoryPutObjInContainer,
    InventoryServerSaveFailed,
    PutItemInContainer,
)
from protocol.messages.objects import PickupEvent, Sound
from protocol.messages.properties import PublicUpdateInstanceId

ITEM_STATE = PhysicsState.GRAVITY | PhysicsState.IGNORE_COLLISIONS | PhysicsState.ETHEREAL
ANIMATION_TIME = 0.5
DROP_DISTANCE = 1.1
HEAVIEST_LOAD = 3
STUCK = 0x29
CANCELLED = 0x36
_CONTAINER_KEY = 2
_REACHES = ((0.2, Command.PICKUP), (0.5, Command.PICKUP_5), (0.7, Command.PICKUP_10), (0.9, Command.PICKUP_15))
"""The motion for an item whose middle is under that share of the player's height."""


@singledispatch
def taken(item: Entity, world: World) -> None:
    """What follows when an item is picked up. Each kind registers its own; by default, nothing."""


@in_world(PutItemInContainer)
def _put_in_container(world: World, player: Player, request: PutItemInContainer) -> None:
    if player.is_straightening_up and player.next_pickup is None:
        player.next_pickup = lambda: _put_in_container(world, player, request)
        return
    carried = player.character.pack.get(request.guid)
    item = carried or world.find(player, request.guid)
    if player.is_busy:
        _refuse(player, request.guid, WeenieError(error=TOO_BUSY))
    elif item is None:
        _refuse(player, request.guid, TransientText(text="Source item not found!"))
    elif item.guid < 0x80000000 or item.body.is_creature or item.game.description_flags & DescriptionFlag.STUCK:
        _refuse(player, request.guid, WeenieError(error=STUCK))
    elif request.container != player.guid:
        _refuse(player, request.guid, TransientText(text="Target container not found!"))
    elif carried:
        _stow(player, item, request.placement)
    elif player.character.burden + (item.game.burden or 0) > HEAVIEST_LOAD * player.character.capacity:
        _refuse(player, request.guid, TransientText(text="You are too encumbered to carry that!"))
    else:
        approach(world, player, item, lambda arrived: _reach(world, player, item, request, arrived), turn=False)


def _reach(world: World, player: Player, item: Entity, request: PutItemInContainer, arrived: bool) -> None:
    if not arrived or item not in world:
        player.send(InventoryServerSaveFailed(guid=item.guid, error=CANCELLED))
        return
    share = (item.body.z + item.body.height / 2 - player.body.z) / player.body.height
    command = next((command for limit, command in _REACHES if share < limit), Command.PICKUP_20)
    player.is_busy = True
    world.broadcast(player, player.position_update(), player.posture_update(command))
    world.after(ANIMATION_TIME, player, lambda: _grasp(world, player, item, request.placement))


def _grasp(world: World, player: Player, item: Entity, placement: int) -> None:
    if item not in world:
        player.send(InventoryServerSaveFailed(guid=item.guid, error=CANCELLED))
    elif len(player.character.pack) >= PACK_SLOTS:
        _refuse(player, item.guid, TransientText(text=f"Your pack has no room for the {item.name}."))
    else:
        world.remove(item, PickupEvent(guid=item.guid, instance_stamp=0, position_stamp=item.advance("position")))
        _stow(player, item, placement)
        player.send(player.int_update(BURDEN_KEY, player.character.burden))
        world.broadcast(player, Sound(guid=player.guid, sound=sounds.PICK_UP_ITEM))
        taken(item, world)
    player.is_straightening_up = True
    world.broadcast(player, player.posture_update(Command.READY))
    world.after(ANIMATION_TIME, player, lambda: _stand(player))


def _stand(player: Player) -> None:
    player.is_busy = player.is_straightening_up = False
    queued, player.next_pickup = player.next_pickup, None
    if queued:
        queued()


def _stow(player: Player, item: Entity, placement: int) -> None:
    player.character.pack[item.guid] = item
    player.send(
        _container_update(item, player.guid),
        InventoryPutObjInContainer(guid=item.guid, container=player.guid, placement=placement),
    )


@in_world(DropItem)
def _drop(world: World, player: Player, request: DropItem) -> None:
    if player.is_busy or player.is_teleporting:
        _refuse(player, request.guid, WeenieError(error=TOO_BUSY))
    elif request.guid not in player.character.pack:
        _refuse(player, request.guid, TransientText(text="Item not found!"))
    else:
        interrupt(world, player)
        world.broadcast(player, player.position_update(), player.posture_update(Command.PICKUP))
        world.after(ANIMATION_TIME, player, lambda: _let_go(world, player, request.guid))


def _let_go(world: World, player: Player, guid: int) -> None:
    item = player.character.pack.pop(guid, None)
    if item is None:
        _refuse(player, guid, TransientText(text="Item not found!"))
        return
    player.send(_container_update(item, 0), player.int_update(BURDEN_KEY, player.character.burden))
    # It appears at the player's feet, and then jumps ahead under a new teleport stamp.
    body = item.body
    body.cell, body.x, body.y, body.z, body.heading = player.body.pose
    world.add(item)
    world.nudge(item, 0.0, DROP_DISTANCE)
    item.advance("teleport")
    world.broadcast(item, item.position_update(), item.state_update())
    player.send(_container_update(item, 0), InventoryPutObjIn3D(guid=guid), item.position_update())
    world.broadcast(player, Sound(guid=player.guid, sound=sounds.DROP_ITEM), player.posture_update(Command.READY))


def _container_update(item: Entity, container: int) -> PublicUpdateInstanceId:
    item.game = item.game.replace(container=container or None)
    stamp = item.property_stamp(PublicUpdateInstanceId, _CONTAINER_KEY)
    return PublicUpdateInstanceId(stamp=stamp, guid=item.guid, key=_CONTAINER_KEY, value=container)


def _refuse(player: Player, guid: int, reason: ServerMessage) -> None:
    player.send(reason, InventoryServerSaveFailed(guid=guid))
