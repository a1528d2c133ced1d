"""Combat modes and player-killer status, which both change how a player approaches things."""

from app.sandbox.approach import interrupt
from app.sandbox.handlers import in_world
from app.sandbox.player import Player, player_description
from app.sandbox.world import World
from protocol.enums import CombatMode, Command
from protocol.messages.combat import ChangeCombatMode
from protocol.messages.properties import PublicUpdatePropertyInt

_COMBAT_MODE_KEY = 40
_KILLER_STATUS_KEY = 134
_KILLER = 4
_BARE_HANDS = 0x3C
_STANCES: dict[int, int] = {
    CombatMode.PEACE: Command.NON_COMBAT.short,
    CombatMode.MELEE: _BARE_HANDS,
    CombatMode.MISSILE: _BARE_HANDS,
    CombatMode.MAGIC: 0x49,
}


@in_world(ChangeCombatMode)
def _change_mode(world: World, player: Player, request: ChangeCombatMode) -> None:
    if request.mode in _STANCES:
        player.combat_mode, player.stance = request.mode, _STANCES[request.mode]
        world.broadcast(player, player.posture_update(Command.READY))
        player.send(player.int_update(_COMBAT_MODE_KEY, request.mode))


def make_player_killer(world: World, player: Player) -> None:
    interrupt(world, player)
    player.character.is_player_killer = True
    player.game = player_description(player.name, is_killer=True)
    player.body.flags = player.game.description_flags
    stamp = player.property_stamp(PublicUpdatePropertyInt, _KILLER_STATUS_KEY)
    update = PublicUpdatePropertyInt(stamp=stamp, guid=player.guid, key=_KILLER_STATUS_KEY, value=_KILLER)
    world.broadcast(player, update)
