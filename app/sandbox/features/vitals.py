"""Changes to health, stamina and mana, the updates that report them, and their regeneration."""

from collections.abc import Iterator

from app.sandbox.features.handlers import in_world, on_entering
from app.sandbox.model import sounds
from app.sandbox.model.entity import Entity
from app.sandbox.model.player import Player
from app.sandbox.model.sheet import VITAE, VITALS
from app.sandbox.model.world import World
from protocol.enums import VitalId
from protocol.messages.combat import QueryHealth, UpdateHealth
from protocol.messages.magic import MagicRemoveEnchantment
from protocol.messages.properties import PrivateUpdateAttribute2ndLevel

HEARTBEAT = 5.0
RECOVERY = {VitalId.HEALTH: 2, VitalId.STAMINA: 15, VitalId.MANA: 5}


def change_vital(world: World, player: Player, key: int, points: int) -> int:
    """Adds `points` to a vital, within its limits, and returns the actual change."""
    sheet = player.character.sheet
    before = sheet.current[key]
    sheet.current[key] = min(max(before + points, 0), sheet.maximum(key))
    if sheet.current[key] != before:
        player.send(player.private_update(PrivateUpdateAttribute2ndLevel, key, sheet.current[key]))
        if key == VitalId.HEALTH:
            send_health(world, player)
        if player.fellowship:
            player.fellowship.send_vitals(player)
    return sheet.current[key] - before


def restore_vitals(world: World, player: Player) -> None:
    for key in VITALS if player.is_alive else ():
        change_vital(world, player, key, player.character.sheet.maximum(key))


def send_health(world: World, creature: Entity) -> None:
    for player in world.players:
        if player.health_target is creature:
            player.send(_health(creature))


def _health(creature: Entity) -> UpdateHealth:
    return UpdateHealth(guid=creature.guid, fraction=creature.health_fraction)


@in_world(QueryHealth)
def _query_health(world: World, player: Player, request: QueryHealth) -> None:
    player.health_target = world.find_creature(player, request.guid)
    if player.health_target:
        player.send(_health(player.health_target))


@on_entering
def _start_heartbeat(world: World, player: Player) -> None:
    world.run_steps(player, _heartbeat(world, player))


def _heartbeat(world: World, player: Player) -> Iterator[float]:
    while True:
        yield HEARTBEAT
        if player.health_target and player.health_target in world:
            player.send(_health(player.health_target))
        _age_enchantments(player)
        if player.is_alive:
            for key, points in RECOVERY.items():
                change_vital(world, player, key, points)


def _age_enchantments(player: Player) -> None:
    """Ages enchantments by one heartbeat and expires those due. As on ACE, they do not age while logged off."""
    enchantments = player.character.sheet.enchantments
    for spell, each in list(enchantments.items()):
        enchantments[spell] = each.replace(start_time=each.start_time - HEARTBEAT)
        if 0 <= each.duration <= HEARTBEAT - each.start_time:
            expire(player, spell)


def expire(player: Player, spell: int) -> None:
    layer = player.character.sheet.enchantments.pop(spell).layer
    player.send(MagicRemoveEnchantment(spell=spell, layer=0 if spell == VITAE else layer))
    player.send(player.sound(sounds.SPELL_EXPIRED))
