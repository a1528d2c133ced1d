"""Opening and closing chests and corpses, one player at a time. As on ACE, walking away does not close one."""

from collections.abc import Iterator

from app.sandbox.features.handlers import in_world, on_leaving
from app.sandbox.features.use import activate
from app.sandbox.model import sounds
from app.sandbox.model.catalog import ItemCounts
from app.sandbox.model.container import Chest, Container, Corpse
from app.sandbox.model.entity import Entity, posture
from app.sandbox.model.item import ITEM_STATE, make_stacks
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from app.sandbox.village import Model
from protocol.enums import Command, DescriptionFlag
from protocol.messages.chat import TransientText
from protocol.messages.items import CloseGroundContainer, NoLongerViewingContents

LID_TIME = 1.0
REFILLS_AFTER = 120.0
DECAYS_AFTER = 300.0


def leave_corpse(world: World, dead: Entity, loot: ItemCounts = ()) -> None:
    name, guid = f"Corpse of {dead.name}", next(world.dynamic_guids)
    corpse = Corpse(guid, name, Model.CORPSE, dead.body.pose, ITEM_STATE, DescriptionFlag.CORPSE)
    corpse.contents.fill(make_stacks(world.dynamic_guids, loot))
    world.add(corpse)
    world.after(DECAYS_AFTER, corpse, lambda: _decay(world, corpse))


def _decay(world: World, corpse: Container) -> None:
    _release(corpse)
    world.remove(corpse)


@activate.register
def _use(container: Container, world: World, player: Player) -> None:
    if isinstance(container, Chest) and container.is_locked:
        world.broadcast(container, container.sound(sounds.LOCKED))
    elif container.viewer is player:
        _close(world, container)
    elif container.viewer:
        player.send(TransientText(text=f"Another player has the {container.name} open."))
    else:
        _close_opened(world, player)
        container.viewer, player.open_container = player, container
        if isinstance(container, Chest):
            world.broadcast(container, container.motion_update(posture(Command.ON)))
        # As on ACE, the list comes before the things that it names.
        pack = container.contents
        player.send(pack.view(), *(item.description() for item in pack.all_items()))


@in_world(NoLongerViewingContents)
def _stop_viewing(world: World, player: Player, notice: NoLongerViewingContents) -> None:
    if player.open_container and player.open_container.guid == notice.container:
        _close_opened(world, player)


@on_leaving
def _close_opened(world: World, player: Player) -> None:
    if player.open_container:
        _close(world, player.open_container)


def _close(world: World, container: Container) -> None:
    if isinstance(container, Chest):
        if not container.is_closing:
            world.run_steps(container, _shut_lid(world, container))
    else:
        _release(container)
        if not container.contents.items:
            world.after(LID_TIME, container, lambda: _decay(world, container))


def _shut_lid(world: World, chest: Chest) -> Iterator[float]:
    chest.is_closing = True
    world.broadcast(chest, chest.motion_update(posture(Command.OFF)))
    yield LID_TIME / 2
    chest.is_closing = False
    _release(chest)
    yield REFILLS_AFTER
    if not chest.is_open and not any(chest.contents.all_items()):
        chest.contents.fill(make_stacks(world.dynamic_guids, chest.goods))


def _release(container: Container) -> None:
    player, container.viewer = container.viewer, None
    if isinstance(player, Player):
        player.send(CloseGroundContainer(container=container.guid))
        if player.open_container is container:
            player.open_container = None
