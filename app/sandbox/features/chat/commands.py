"""The commands that begin with @."""

from collections.abc import Callable
from typing import NamedTuple

from app.sandbox.features import population
from app.sandbox.features.combat import magic
from app.sandbox.features.movement import force_position
from app.sandbox.features.teleport import teleport
from app.sandbox.model.places import pose_at
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from app.sandbox.village import PASTURE, PASTURE_RADIUS, SPAWN, Place, Places, Spot
from physics.coordinates import from_wire, is_valid
from protocol.enums import ChatType
from protocol.messages.movement import Position

FORCED_DISTANCE = 2.0
PLACES: dict[str, Spot | Place] = {
    "spawn": SPAWN,
    "inn": Places.INNKEEPER._replace(y=Places.INNKEEPER.y - 4.5, heading=0.0),
    "dungeon": Places.DUNGEON_ARRIVAL,
    "pasture": (PASTURE[0] - PASTURE_RADIUS - 2.0, PASTURE[1], 90.0),
}

ChatCommand = Callable[[World, Player, list[str]], None]


class _Command(NamedTuple):
    usage: str
    run: ChatCommand
    needs_admin: bool

    def is_open_to(self, player: Player) -> bool:
        return player.character.is_admin or not self.needs_admin


_COMMANDS: dict[str, _Command] = {}


class UsageError(Exception):
    """A command's arguments are invalid. The player is shown its usage."""


def command(usage: str, *, needs_admin: bool = True) -> Callable[[ChatCommand], ChatCommand]:
    """Registers a command. `usage` is its line in @help, and starts with its name."""
    name = usage.split()[0].removeprefix("@")
    return lambda run: _COMMANDS.setdefault(name, _Command(usage, run, needs_admin)).run


def run_command(world: World, player: Player, line: str) -> None:
    name, *words = line.split() or [""]
    if name.lower() not in _COMMANDS:
        player.send_chat(f"Unknown command: {name}", ChatType.HELP)
        return
    found = _COMMANDS[name.lower()]
    try:
        if found.is_open_to(player):  # Otherwise ACE says nothing.
            found.run(world, player, words)
    except UsageError:
        player.send_chat(f"Usage: {found.usage}", ChatType.HELP)


@command("@acehelp [NAME] - lists these commands, or describes one", needs_admin=False)
@command("@help - lists these commands", needs_admin=False)
def _help(world: World, player: Player, words: list[str]) -> None:
    """As on ACE, a command that the player may not use is called unknown."""
    usages = [each.usage for name, each in _COMMANDS.items() if each.is_open_to(player) and words[:1] in ([], [name])]
    for line in usages or [f"Unknown command: {words[0]}"]:
        player.send_chat(line, ChatType.HELP)


@command("@passwd OLD NEW - changes your account's password", needs_admin=False)
def _passwd(world: World, player: Player, words: list[str]) -> None:
    if len(words) < 2:
        raise UsageError
    if player.session.account.has_password(words[0]):
        player.session.account.set_password(words[1])
        player.send_chat("Your password is changed: use the new one from now on.")
    else:
        player.send_chat("The old password is wrong, so it stays as it was.")


@command("@force - forces your position 2 m to your right, as a server's correction does")
def _force(world: World, player: Player, words: list[str]) -> None:
    world.nudge(player, FORCED_DISTANCE, 0.0)
    force_position(world, player, player.body.pose)


@command(f"@tele {'|'.join(PLACES)} - teleports you there")
def _tele(world: World, player: Player, words: list[str]) -> None:
    spot = PLACES.get(" ".join(words).lower())
    if spot is None:
        raise UsageError
    teleport(world, player, pose_at(spot))


@command("@teleloc CELL POINT ROTATION - teleports you there, as in 0xA9B40019 [84 7 94] 1 0 0 0. Rotation is optional")
def _teleloc(world: World, player: Player, words: list[str]) -> None:
    try:
        numbers = [float(word.strip("[]")) for word in words[1 : 8 if len(words) >= 8 else 4]]
        fields = {"cell": int(words[0], 16), "origin": numbers[:3], "rotation": numbers[3:] or (1, 0, 0, 0)}
        position = Position.model_validate(fields)
    except (ValueError, IndexError):
        raise UsageError from None
    if not is_valid(position):
        raise UsageError
    teleport(world, player, from_wire(position))


@command("@reset - puts the doors, the taper and you back as at the start")
def _reset(world: World, player: Player, words: list[str]) -> None:
    population.reset(world)
    teleport(world, player, pose_at(SPAWN))


@command(f"@addspell {'|'.join(map(str, magic.SPELLS))} - teaches you that spell")
def _add_spell(world: World, player: Player, words: list[str]) -> None:
    spell = next((each for each in magic.SPELLS if words[:1] == [str(each)]), None)
    if spell is None:
        raise UsageError
    magic.teach(player, spell)
