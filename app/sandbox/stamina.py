"""Stamina: jumps spend it, and it comes back by itself."""

from app.sandbox.player import Player
from app.sandbox.world import World
from protocol.enums import VitalId
from protocol.messages.properties import PrivateUpdateAttribute2ndLevel

RECOVERY_INTERVAL = 5.0
RECOVERY = 15


def spend_stamina(world: World, player: Player, points: int) -> None:
    _change(player, -points)
    start_recovery(world, player)


def start_recovery(world: World, player: Player) -> None:
    def recover() -> None:
        player.is_recovering_stamina = False
        _change(player, RECOVERY)
        start_recovery(world, player)

    if not player.is_recovering_stamina and player.character.stamina < player.character.max_stamina:
        player.is_recovering_stamina = True
        world.after(RECOVERY_INTERVAL, player, recover)


def _change(player: Player, points: int) -> None:
    character = player.character
    stamina = min(max(character.stamina + points, 0), character.max_stamina)
    if stamina != character.stamina:
        character.stamina = stamina
        stamp = player.property_stamp(PrivateUpdateAttribute2ndLevel, VitalId.STAMINA)
        player.send(PrivateUpdateAttribute2ndLevel(stamp=stamp, key=VitalId.STAMINA, value=stamina))
