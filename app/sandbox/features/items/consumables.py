"""Food and potions, keys, and healing kits."""

from collections.abc import Iterator

from app.sandbox.features.approach import approach, interrupt
from app.sandbox.features.handlers import in_world
from app.sandbox.features.items.inventory import consume, spend_use
from app.sandbox.features.reading import open_book
from app.sandbox.features.use import activate
from app.sandbox.features.vitals import change_vital
from app.sandbox.model import errors, motions, sounds
from app.sandbox.model.catalog import KEY, POTION
from app.sandbox.model.entity import Entity, Lockable, posture
from app.sandbox.model.item import Item
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.enums import Command, VitalId
from protocol.messages.chat import TransientText, WeenieError, WeenieErrorWithString
from protocol.messages.items import UseDone, UseWithTarget
from protocol.messages.properties import PublicUpdatePropertyBool
from protocol.properties import BoolKey

CONSUME_TIME = 1.0
HEALING_TIME = 1.5
HEALING = (10, 20)


@activate.register
def _use(item: Item, world: World, player: Player) -> float | None:
    if item.template.pages:
        open_book(item, world, player)
    if item.template.restores is None:
        return None
    if player.is_occupied:
        player.send(WeenieError(error=errors.TOO_BUSY))
        return None
    world.run_steps(player, _eat_or_drink(world, player, item, *item.template.restores))
    return 2 * CONSUME_TIME - 0.03  # As on ACE, UseDone comes just before the player is free again.


def _eat_or_drink(world: World, player: Player, food: Item, vital: VitalId, points: int) -> Iterator[float]:
    motion, sound = (motions.DRINK, sounds.DRINK) if food.template is POTION else (motions.EAT, sounds.EAT)
    player.is_busy = True
    world.broadcast(player, player.motion_update(posture(motion)))
    yield CONSUME_TIME
    if food.root is not player.pack:
        player.send(TransientText(text=f"You no longer have the {food.name}."))
    elif player.is_alive:
        restored = change_vital(world, player, vital, points)
        player.send_chat(f"The {food.name} gives back {restored} {vital.name.lower()}.")
        world.broadcast(player, player.sound(sound))
        consume(player, food)
    world.broadcast(player, player.posture_update(Command.READY))
    yield CONSUME_TIME
    player.is_busy = False


@in_world(UseWithTarget)
def _use_on(world: World, player: Player, request: UseWithTarget) -> None:
    interrupt(world, player)
    tool = player.pack.find(request.guid)
    target = player.pack.find(request.target) or world.find(player, request.target)
    if tool is None or target is None:
        player.send(UseDone())
        return

    def apply(arrived: bool) -> None:
        if not arrived or tool.root is not player.pack:
            player.send(UseDone())
        elif tool.template is KEY:
            player.send(UseDone(error=_unlock(world, player, tool, target)))
        else:
            world.run_steps(player, _heal(world, player, tool, target))

    if not (tool.game.target_type or 0) & target.game.item_type:
        player.send(TransientText(text=f"The {tool.name} does nothing to the {target.name}."), UseDone())
    elif target is player or target not in world:
        apply(True)
    elif player.is_busy:
        player.send(UseDone(error=errors.TOO_BUSY))
    else:
        approach(world, player, target, apply, turn=True)


def _uses_left(tool: Item) -> str:
    return f"{tool.name} uses remaining: {tool.uses - 1}."


def _unlock(world: World, player: Player, key: Item, target: Entity) -> int:
    if not isinstance(target, Lockable):
        return errors.NO_LOCK
    if target.is_open:
        return errors.LOCK_IS_OPEN
    if not target.is_locked:
        return errors.ALREADY_UNLOCKED
    target.is_locked = False
    unlocked = target.public_update(PublicUpdatePropertyBool, BoolKey.LOCKED, 0)
    world.broadcast(target, unlocked, target.sound(sounds.UNLOCKED))
    player.send_chat(f"The lock of the {target.name} clicks open. {_uses_left(key)}")
    spend_use(player, key)
    return 0


def _heal(world: World, player: Player, kit: Item, patient: Entity) -> Iterator[float]:
    if player.is_occupied:
        player.send(UseDone(error=errors.TOO_BUSY))
    elif not isinstance(patient, Player):
        player.send(UseDone(error=errors.CANNOT_HEAL_THAT))
    elif patient.health_fraction == 1:
        player.send(WeenieErrorWithString(error=errors.AT_FULL_HEALTH, text=patient.name), UseDone())
    else:
        player.is_busy = True
        world.broadcast(player, player.gesture_update(motions.HEAL_SELF if patient is player else motions.HEAL_OTHER))
        yield HEALING_TIME
        if patient in world and patient.is_alive and kit.root is player.pack:
            healed = change_vital(world, patient, VitalId.HEALTH, world.random.randint(*HEALING))
            player.send_chat(f"{patient.name} regains {healed} health. {_uses_left(kit)}")
            if patient is not player:
                patient.send_chat(f"{player.name} bandages you, and you regain {healed} health.")
            spend_use(player, kit)
        player.is_busy = False
        player.send(UseDone())
        world.broadcast(player, player.posture_update(Command.READY))
