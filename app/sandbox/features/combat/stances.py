"""Combat modes and player-killer status, which both change how a player approaches things."""

from app.sandbox.features import driving
from app.sandbox.features.approach import interrupt
from app.sandbox.features.handlers import in_world
from app.sandbox.model import errors
from app.sandbox.model.player import Player, player_description
from app.sandbox.model.world import World
from protocol.enums import CombatMode, Command, EquipSlot
from protocol.messages.chat import TransientText
from protocol.messages.combat import AttackDone, CancelAttack, ChangeCombatMode
from protocol.messages.properties import PublicUpdatePropertyInt
from protocol.properties import IntKey

STANCE_TIME = 0.5
OUT_OF_AMMUNITION = TransientText(text="Your quiver is empty.")
_KILLER = 4


def _mode_for_weapon(player: Player) -> tuple[CombatMode, Command]:
    """Returns the one combat mode that the player's weapon allows, and its stance."""
    equipped_in = player.pack.equipped_in
    if equipped_in(EquipSlot.HELD):
        return CombatMode.MAGIC, Command.MAGIC
    if equipped_in(EquipSlot.MISSILE_WEAPON):
        return CombatMode.MISSILE, Command.BOW_COMBAT
    if not equipped_in(EquipSlot.MELEE_WEAPON):
        return CombatMode.MELEE, Command.HAND_COMBAT
    return CombatMode.MELEE, Command.SWORD_SHIELD_COMBAT if equipped_in(EquipSlot.SHIELD) else Command.SWORD_COMBAT


@in_world(ChangeCombatMode)
def _request_mode(world: World, player: Player, request: ChangeCombatMode) -> None:
    if request.mode not in set(CombatMode):
        return
    player.requested_mode = request.mode
    if (wait := player.stance_ready_at - world.clock.now) > 0:
        world.after(wait, player, lambda: _request_mode(world, player, request))
    else:
        change_mode(world, player, request.mode)


def change_mode(world: World, player: Player, mode: int, *, bare_handed: bool = False) -> float:
    """Changes combat mode and returns the seconds it takes. One that the weapon does not allow silently gives peace."""
    cancel_attack(world, player, CancelAttack())
    allowed, stance = (CombatMode.MELEE, Command.HAND_COMBAT) if bare_handed else _mode_for_weapon(player)
    if mode != allowed:
        set_mode(world, player, CombatMode.PEACE)
    elif stance.short != player.stance:
        set_mode(world, player, mode, stance)
    else:
        return 0.0
    player.stance_ready_at = world.clock.now + STANCE_TIME
    if player.combat_mode == CombatMode.MISSILE and not player.pack.equipped_in(EquipSlot.AMMUNITION):
        world.after(STANCE_TIME, player, lambda: lower_empty_bow(world, player))
    return STANCE_TIME


def set_mode(world: World, player: Player, mode: int, stance: Command = Command.NON_COMBAT) -> None:
    player.combat_mode = player.requested_mode = mode
    player.stance = stance.short
    world.broadcast(player, player.posture_update(Command.READY))
    player.send(player.int_update(IntKey.COMBAT_MODE, mode))


def lower_empty_bow(world: World, player: Player) -> None:
    player.send(OUT_OF_AMMUNITION)
    set_mode(world, player, CombatMode.PEACE)


def is_ready_for(player: Player, mode: CombatMode) -> bool:
    """Returns whether the player can act in `mode`. As on ACE, a requested change that is still pending counts."""
    return _mode_for_weapon(player)[0] == mode and mode in (player.combat_mode, player.requested_mode)


def end_attack(player: Player) -> None:
    """Ends the attack. As on ACE, every ending is reported as a cancellation, even a kill."""
    player.attack = None
    player.send(AttackDone(error=errors.CANCELLED))


@in_world(CancelAttack)
def cancel_attack(world: World, player: Player, request: CancelAttack) -> None:
    """Cancels the attack. A strike that has begun still lands."""
    attack = player.attack
    if attack and attack.is_striking:
        attack.is_cancelled = True
    elif attack:
        end_attack(player)
        if attack.is_charging:
            driving.stop(world, player)


def make_player_killer(world: World, player: Player) -> None:
    interrupt(world, player)
    player.character.is_player_killer = True
    player.game = player_description(player.name, is_killer=True)
    player.body.flags = player.game.description_flags
    world.broadcast(player, player.public_update(PublicUpdatePropertyInt, IntKey.PLAYER_KILLER_STATUS, _KILLER))
