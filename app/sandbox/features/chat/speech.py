"""Speech, emotes, tells, away status, /age and /birth."""

from app.sandbox.features.chat.commands import run_command
from app.sandbox.features.handlers import in_world
from app.sandbox.model import errors
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.enums import ChatType, DescriptionFlag
from protocol.messages import chat
from protocol.messages.character import QueryAge, QueryAgeResponse, QueryBirth
from protocol.messages.properties import PrivateUpdatePropertyBool
from protocol.messages.social import SetAfkMessage, SetAfkMode
from protocol.properties import BoolKey

_DEFAULT_AWAY_MESSAGE = "Back later."
_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}


@in_world(chat.Talk)
def _talk(world: World, player: Player, talk: chat.Talk) -> None:
    if talk.text.startswith("@"):
        run_command(world, player, talk.text[1:])
    else:
        world.say_nearby(player, chat.HearSpeech(text=talk.text, sender_name=player.name, sender=player.guid))


@in_world(chat.Emote)
def _emote(world: World, player: Player, emote: chat.Emote) -> None:
    world.say_nearby(player, chat.EmoteText(sender=player.guid, sender_name=player.name, text=emote.text))


@in_world(chat.SoulEmote)
def _soul_emote(world: World, player: Player, emote: chat.SoulEmote) -> None:
    world.say_nearby(player, chat.SoulEmoteText(sender=player.guid, sender_name=player.name, text=emote.text))


@in_world(chat.Tell)
def _tell_by_name(world: World, player: Player, tell: chat.Tell) -> None:
    """Sends a tell by name. As on ACE, only players are found by name, and a tell to oneself has no echo."""
    name = tell.name.strip().casefold()
    players = (each for each in world.entities.values() if each.game.description_flags & DescriptionFlag.PLAYER)
    listener = next((each for each in players if each.name.casefold() in (name, f"+{name}")), None)
    if listener is None:
        player.send(chat.WeenieError(error=errors.NOT_AVAILABLE))
        return
    if listener is not player:
        _echo(player, listener.name, tell.text)
    if not isinstance(listener, Player):  # The simulated player has no client.
        return
    if listener.is_away:
        text = f"{listener.name} has stepped away and left word: {listener.away_message or _DEFAULT_AWAY_MESSAGE}"
        player.send(chat.WeenieErrorWithString(error=errors.AWAY, text=text))
    _deliver(player, listener, tell.text)


@in_world(chat.TalkDirect)
def _tell_by_guid(world: World, player: Player, tell: chat.TalkDirect) -> None:
    listener = world.find_creature(player, tell.target)
    if listener is None:
        player.send(chat.WeenieError(error=errors.NOT_AVAILABLE))
        return
    _echo(player, listener.name, tell.text)
    if isinstance(listener, Player):
        _deliver(player, listener, tell.text)


def _echo(player: Player, name: str, text: str) -> None:
    player.send_chat(f'To {name}: "{text}"', ChatType.OUTGOING_TELL)


def _deliver(player: Player, listener: Player, text: str) -> None:
    listener.send(chat.HearTell(text=text, sender_name=player.name, sender=player.guid, target=listener.guid))


@in_world(SetAfkMode)
def _set_away(world: World, player: Player, request: SetAfkMode) -> None:
    player.is_away = bool(request.on)
    player.send(player.private_update(PrivateUpdatePropertyBool, BoolKey.AFK, int(player.is_away)))


@in_world(SetAfkMessage)
def _set_away_message(world: World, player: Player, request: SetAfkMessage) -> None:
    player.away_message = request.text.strip()


@in_world(QueryAge)
def _age(world: World, player: Player, request: QueryAge) -> None:
    seconds, parts = int(player.character.seconds_played + world.clock.now - player.entered_at), []
    for unit, length in _UNITS.items():
        count, seconds = divmod(seconds, length)
        parts += [f"{count}{unit}"] if count else []
    player.send(QueryAgeResponse(age=" ".join(parts)))


@in_world(QueryBirth)
def _birth(world: World, player: Player, request: QueryBirth) -> None:
    born = player.character.born
    when = f"{born.month}/{born.day}/{born.year} {born.hour % 12 or 12}:{born:%M:%S} {'AM' if born.hour < 12 else 'PM'}"
    player.send_chat(f"This character was created on {when}.")
