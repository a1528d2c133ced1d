"""A player's death, and the return to the lifestone."""

from collections.abc import Iterator

from app.sandbox.features.approach import interrupt
from app.sandbox.features.combat.stances import cancel_attack, set_mode
from app.sandbox.features.handlers import in_world, on_leaving
from app.sandbox.features.items.containers import leave_corpse
from app.sandbox.features.teleport import teleport
from app.sandbox.features.vitals import change_vital
from app.sandbox.model import errors
from app.sandbox.model.entity import Entity, posture
from app.sandbox.model.player import Player
from app.sandbox.model.sheet import VITAE, VITALS
from app.sandbox.model.world import World
from protocol.enums import CombatMode, Command, EnchantmentType, VitalId
from protocol.messages import combat
from protocol.messages.chat import HearSpeech, WeenieError
from protocol.messages.magic import Enchantment, MagicPurgeEnchantments, MagicUpdateEnchantment
from protocol.properties import IntKey

LYING_TIME = 2.0
REVIVES_AFTER = 3.0
REVIVED_SHARE = 0.75
LAST_WORDS = ("I feel strange.", "It is getting dark.", "My legs are going.", "Tell Tirenia...", "Farewell.")
PAUSE_BETWEEN_WORDS = 3.0
_T = EnchantmentType
_PENALTY = Enchantment(
    spell=VITAE,
    category=204,
    power=30,
    type=_T.VITAE | _T.ADDITIVE_DEGRADE | _T.MULTIPLICATIVE | _T.MULTIPLE_STATS | _T.SKILL | _T.VITAL,
    value=0.95,
)


def die(world: World, player: Player, killer: Entity) -> None:
    world.run_steps(player, _death_sequence(world, player, killer))


def _death_sequence(world: World, player: Player, killer: Entity) -> Iterator[float]:
    character, sheet = player.character, player.character.sheet
    player.is_dying = True
    character.deaths += 1
    interrupt(world, player)
    cancel_attack(world, player, combat.CancelAttack())
    if killer is not player:
        player.send(combat.VictimNotification(text=f"You fall to {killer.name}."))
        text = f"{player.name} falls to {killer.name}."
        world.broadcast(player, combat.PlayerKilled(text=text, victim=player.guid, killer=killer.guid))
    change_vital(world, player, VitalId.HEALTH, -player.health)
    world.broadcast(player, player.motion_update(posture(Command.DEAD)))
    player.send(player.int_update(IntKey.NUM_DEATHS, character.deaths))
    if killer is player:
        player.send(WeenieError(error=errors.KILLED_YOURSELF))
    sheet.enchantments = {VITAE: _PENALTY.replace(caster=player.guid)}
    player.send(MagicUpdateEnchantment(enchantment=sheet.enchantments[VITAE]), MagicPurgeEnchantments())
    yield LYING_TIME
    leave_corpse(world, player)
    player.send_chat("You have kept all that you carried.")
    teleport(world, player, character.sanctuary)
    set_mode(world, player, CombatMode.PEACE)
    yield REVIVES_AFTER
    _revive(world, player)


def _revive(world: World, player: Player) -> None:
    sheet = player.character.sheet
    for key in VITALS:
        change_vital(world, player, key, round(REVIVED_SHARE * sheet.maximum(key)) - sheet.current[key])
    player.is_dying = False


@on_leaving
def _finish_dying(world: World, player: Player) -> None:
    if not player.is_alive:
        player.character.pose = player.character.sanctuary
        _revive(world, player)


@in_world(combat.Suicide)
def _suicide(world: World, player: Player, request: combat.Suicide) -> None:
    if not player.is_alive or player.is_teleporting:
        player.send(WeenieError(error=errors.TOO_BUSY))
    elif not player.is_dying:
        world.run_steps(player, _suicide_countdown(world, player))


def _suicide_countdown(world: World, player: Player) -> Iterator[float]:
    player.is_dying, deaths = True, player.character.deaths
    for words in LAST_WORDS:
        world.say_nearby(player, HearSpeech(text=words, sender_name=player.name, sender=player.guid))
        yield PAUSE_BETWEEN_WORDS
        if player.character.deaths != deaths:
            return
    die(world, player, player)
