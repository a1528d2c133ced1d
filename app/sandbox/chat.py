"""Speech, and the commands that begin with @."""

import math
from collections.abc import Callable

from app.sandbox import village
from app.sandbox.handlers import in_world
from app.sandbox.movement import force_position
from app.sandbox.player import Player
from app.sandbox.teleport import teleport
from app.sandbox.world import World
from physics.coordinates import from_wire, is_valid
from protocol.enums import ChatType
from protocol.messages.chat import HearSpeech, SystemChat, Talk
from protocol.messages.movement import Position
from resources.village import INNKEEPER, PASTURE, PASTURE_RADIUS, SPAWN, Spot

EARSHOT = 96.0
FORCED_DISTANCE = 2.0
PLACES: dict[str, Spot] = {
    "spawn": SPAWN,
    "inn": (INNKEEPER[0], INNKEEPER[1] - 4.5, 0.0),
    "pasture": (PASTURE[0] - PASTURE_RADIUS - 2.0, PASTURE[1], 90.0),
}

ChatCommand = Callable[[World, Player, list[str]], None]
_COMMANDS: dict[str, tuple[str, ChatCommand]] = {}


class UsageError(Exception):
    """A command's words make no sense. The player is shown how it goes."""


def command(usage: str) -> Callable[[ChatCommand], ChatCommand]:
    """`usage` is the command's line in @help, and starts with its name."""
    return lambda run: _COMMANDS.setdefault(usage.split()[0].removeprefix("@"), (usage, run))[1]


@in_world(Talk)
def _talk(world: World, player: Player, talk: Talk) -> None:
    if talk.text.startswith("@"):
        name, *words = talk.text[1:].split() or [""]
        _run(world, player, name, words)
        return
    speech = HearSpeech(text=talk.text, sender_name=player.name, sender=player.guid)
    for listener in world.players:
        if math.dist(listener.body.pose[1:4], player.body.pose[1:4]) <= EARSHOT:
            listener.send(speech)


def _run(world: World, player: Player, name: str, words: list[str]) -> None:
    if name.lower() not in _COMMANDS:
        _reply(player, f"Unknown command: {name}")
        return
    usage, run = _COMMANDS[name.lower()]
    try:
        run(world, player, words)
    except UsageError:
        _reply(player, f"Usage: {usage}")


def _reply(player: Player, text: str) -> None:
    player.send(SystemChat(text=text, chat_type=ChatType.HELP))


@command("@help - lists these commands")
def _help(world: World, player: Player, words: list[str]) -> None:
    for usage, _ in _COMMANDS.values():
        _reply(player, usage)


@command("@force - forces your position 2 m to your right, as a server's correction does")
def _force(world: World, player: Player, words: list[str]) -> None:
    world.nudge(player, FORCED_DISTANCE, 0.0)
    force_position(world, player, player.body.pose)


@command(f"@tele {'|'.join(PLACES)} - teleports you there")
def _tele(world: World, player: Player, words: list[str]) -> None:
    spot = PLACES.get(" ".join(words).lower())
    if spot is None:
        raise UsageError
    teleport(world, player, village.pose_at(spot))


@command("@teleloc CELL [X Y Z] (QW QX QY QZ) - teleports you to a cell in hex, a point and perhaps a rotation")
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
    village.reset(world)
    teleport(world, player, village.pose_at(SPAWN))
