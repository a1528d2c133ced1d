"""Using an object: the approach, the object's reaction, and UseDone."""

from functools import singledispatch

from app.sandbox.features.approach import approach, interrupt
from app.sandbox.features.handlers import in_world
from app.sandbox.model import errors
from app.sandbox.model.entity import Entity
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.messages.items import UseDone, UseItem


@singledispatch
def activate(entity: Entity, world: World, player: Player) -> float | None:
    """Runs an object's reaction to a Use. Returns the seconds that UseDone waits. Each class registers its own."""
    return None


@singledispatch
def touch(entity: Entity, world: World, player: Player) -> None:
    """Runs an object's reaction to a player walking into it. Each class registers its own; the default is none."""


@singledispatch
def on_picked_up(item: Entity, world: World) -> None:
    """Runs an item's reaction to being picked up. Each class registers its own; the default is none."""


@in_world(UseItem)
def _use(world: World, player: Player, request: UseItem) -> None:
    interrupt(world, player)
    carried = player.pack.find(request.guid)
    target = carried or world.find(player, request.guid)
    if target is None:
        player.send(UseDone())
        return

    def finish(arrived: bool) -> None:
        seconds = activate(target, world, player) if arrived and (carried or target in world) else None
        # As on ACE, UseDone has error 0 whether or not anything happened.
        world.after(seconds or 0.0, player, lambda: player.send(UseDone()))

    if carried or target is player.open_container:
        finish(True)
    elif player.is_busy:
        player.send(UseDone(error=errors.TOO_BUSY))
    else:
        approach(world, player, target, finish, turn=True)
