"""Interprets a typed line of chat. An unknown verb goes to the server as an @ command."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from typing import NamedTuple

from pydantic import BaseModel

from actors.chat.channels import CHANNELS, ROOMS, Group, Room, find_channel
from actors.chat.poses import POSE_WORDS, take_poses
from actors.messages.chat import LONGEST_LINE, ChatLine, WindowAsked, WindowVerb
from actors.messages.entity import Entity
from actors.messages.movement import StrikePose
from actors.messages.social import Friend
from physics.coordinates import Pose, to_wire
from physics.locations import loc_line
from protocol.chat_rooms import ChatRooms
from protocol.enums import ChatType
from protocol.messages import channels, character, chat, combat, social, travel
from protocol.players import plain_name

Effects = Iterable[BaseModel]
"""Wire messages to send, and actors' messages to publish."""


class VerbError(Exception):
    """The typed line is invalid. The message says why."""


class Addressee(NamedTuple):
    name: str
    guid: int | None = None
    """Set for anyone but a player, since only players can be reached by name."""


@dataclass
class VerbContext:
    """The state that verbs read and update."""

    player: int = 0
    pose: Pose | None = None
    selected: Entity | None = None
    last_teller: Addressee | None = None
    last_told: Addressee | None = None
    rooms: ChatRooms = field(default_factory=ChatRooms)
    friends: tuple[Friend, ...] = ()
    squelched: tuple[str, ...] = ()
    room_lines_sent: int = 0


VerbHandler = Callable[[VerbContext, str], Effects]


class Verb(NamedTuple):
    names: tuple[str, ...]
    usage: str
    handler: VerbHandler


VERBS: list[Verb] = []

_LINE = re.compile(r"[/@]\s*(?P<verb>[^\s,]*)\s*(?P<rest>.*)", re.DOTALL)


def check_length(line: str) -> None:
    if len(line.encode("utf-16-le", "surrogatepass")) > 2 * LONGEST_LINE:
        raise VerbError(f"A line can have at most {LONGEST_LINE:,} letters, and an emoji counts as two.")


def interpret(context: VerbContext, line: str) -> list[BaseModel]:
    line = line.strip()
    check_length(line)
    if line.startswith(":") and line[1:].lstrip()[:1].isalpha() and len(line) > len(":D"):
        line = f"/e {line[1:]}"
    typed = _LINE.fullmatch(line)
    if typed is None:
        return list(_say(context, line)) if line else []
    verb = next((each for each in VERBS if typed["verb"].casefold() in each.names), None)
    return list(verb.handler(context, typed["rest"])) if verb else [chat.Talk(text=f"@{line[1:].lstrip()}")]


def _verb(names: str, usage: str) -> Callable[[VerbHandler], VerbHandler]:
    def register(handler: VerbHandler) -> VerbHandler:
        VERBS.append(Verb(tuple(names.split()), usage, handler))
        return handler

    return register


def _require(text: str, what: str = "something to say") -> str:
    if not text.strip():
        raise VerbError(f"That needs {what}. /help lists the verbs.")
    return text.strip()


def _answer(text: str) -> Effects:
    return [ChatLine(text=text)]


def _tell_to(context: VerbContext, who: Addressee | None, text: str, nobody: str) -> Effects:
    if who is None:
        raise VerbError(nobody)
    text, context.last_told = _require(text), who
    return [chat.TalkDirect(text=text, target=who.guid) if who.guid else chat.Tell(text=text, name=who.name)]


@_verb("say s", "TEXT: speak aloud")
def _say(_: VerbContext, text: str) -> Effects:
    gestures, speech = take_poses(_require(text))
    for gesture in gestures[:1]:
        yield from (StrikePose(command=gesture.command), chat.SoulEmote(text=gesture.text))
    if speech:
        yield chat.Talk(text=speech)


@_verb("tell t w whisper send", "NAME, TEXT: speak to one. With no name before the comma, to the selection")
def _tell(context: VerbContext, rest: str) -> Effects:
    name, comma, text = rest.partition(",")
    if not comma:
        raise VerbError("Put a comma after the name: /tell NAME, TEXT.")
    name, selected = name.strip(), context.selected
    if selected and selected.is_creature and name.casefold() in ("", selected.name.casefold()):
        return _tell_to(context, Addressee(selected.name, selected.guid), text, "")
    return _tell_to(context, Addressee(name) if name else None, text, "Select someone, or give a name.")


@_verb("r reply", "TEXT: answer the last tell")
def _reply(context: VerbContext, text: str) -> Effects:
    return _tell_to(context, context.last_teller, text, "Nobody has told you anything yet.")


@_verb("rt retell", "TEXT: tell the same one again")
def _retell(context: VerbContext, text: str) -> Effects:
    return _tell_to(context, context.last_told, text, "You have not told anyone anything yet.")


@_verb("e em me emote", "TEXT: act something out. A leading : does the same")
def _emote(_: VerbContext, text: str) -> Effects:
    return [chat.Emote(text=_require(text))]


@_verb("emotes poses", "the words that strike a pose when typed between stars")
def _poses(*_: object) -> Effects:
    return _answer(" ".join(f"*{word}*" for word in POSE_WORDS))


def _speak_in(channel: Room | Group, context: VerbContext, text: str) -> Effects:
    if isinstance(channel, Group):
        return [channels.ChatChannel(channel=channel.channel, text=_require(text))]
    room = context.rooms.ids.get(channel.type)
    if not room:
        raise VerbError(f"The server has not opened the {channel.name} channel to you.")
    context.room_lines_sent += 1
    speaker = channels.Speaker(guid=context.player, room_type=channel.type)
    request = channels.RoomRequest(context=context.room_lines_sent, room=room, text=_require(text), speaker=speaker)
    return [channels.TurbineChatRequest(routing=channels.Routing(), payload=request)]


def _listen(on: bool, _: VerbContext, name: str) -> Effects:
    room = find_channel(name)
    if not isinstance(room, Room) or room.option is None:
        raise VerbError(f"Name one of {', '.join(each.name for each in ROOMS if each.option)}.")
    return [character.SetSingleCharacterOption(option=room.option, value=on)]


VERBS += [Verb(each.verbs, f"TEXT: the {each.name} channel", partial(_speak_in, each)) for each in CHANNELS]
_verb("join", "CHANNEL: hear it")(partial(_listen, True))
_verb("leave", "CHANNEL: stop hearing it")(partial(_listen, False))


def _simple_verb(names: str, usage: str, message: Callable[[], BaseModel]) -> None:
    _verb(names, usage)(lambda *_: [message()])


_simple_verb("lifestone ls", "recall to your lifestone", travel.TeleToLifestone)
_simple_verb("marketplace mp", "recall to the marketplace", travel.TeleToMarketplace)
_simple_verb("hr", "recall to your house", travel.TeleToHouse)
_simple_verb("age", "how long you have played", character.QueryAge)
_simple_verb("birth", "when you were made", character.QueryBirth)
_simple_verb("pklite", "become a player killer lite", combat.EnterPkLite)


def _one_of(word: str, choices: dict[str, Callable[[], BaseModel]]) -> Effects:
    if word.casefold() not in choices:
        raise VerbError(f"Follow that with {' or '.join(choices)}.")
    return [choices[word.casefold()]()]


@_verb("house", "recall or mansion_recall")
def _house(_: VerbContext, word: str) -> Effects:
    return _one_of(word, {"recall": travel.TeleToHouse, "mansion_recall": travel.TeleToMansion})


@_verb("allegiance", "hometown: recall there")
def _allegiance(_: VerbContext, word: str) -> Effects:
    return _one_of(word, {"hometown": travel.RecallAllegianceHometown})


@_verb("die", "yes: kill your character")
def _die(_: VerbContext, word: str) -> Effects:
    if word.casefold() != "yes":
        raise VerbError("This kills your character, with all that death costs. If you mean it, type /die yes.")
    return [combat.Suicide()]


@_verb("afk", "on, off or msg TEXT: be away")
def _afk(_: VerbContext, rest: str) -> Effects:
    word, text = _split(rest or "on")
    modes = {name: partial(social.SetAfkMode, on=name == "on") for name in ("on", "off")}
    return _one_of(word, {**modes, "msg": partial(social.SetAfkMessage, text=text)})


@_verb("friends", "add NAME or remove NAME; alone, lists them")
def _friends(context: VerbContext, rest: str) -> Effects:
    def remove() -> BaseModel:
        for friend in context.friends:
            if plain_name(friend.name) == plain_name(name):
                return social.RemoveFriend(guid=friend.guid)
        raise VerbError(f"{name or 'That'} is not among your friends.")

    word, name = _split(rest)
    if not word:
        names = (f"{each.name} (online)" if each.is_online else each.name for each in context.friends)
        return _answer(f"Your friends: {', '.join(names) or 'none yet'}.")
    return _one_of(word, {"add": lambda: social.AddFriend(name=_require(name, "a name")), "remove": remove})


def _squelch(on: bool, context: VerbContext, name: str) -> Effects:
    if not name:
        return _answer(f"Squelched: {', '.join(context.squelched) or 'nobody'}.")
    return [social.ModifyCharacterSquelch(on=on, guid=0, name=name, chat_type=ChatType.ALL_CHANNELS)]


_verb("squelch", "NAME: hear no more from them; alone, lists them")(partial(_squelch, True))
_verb("unsquelch", "NAME: hear them again")(partial(_squelch, False))


@_verb("permit", "add NAME or remove NAME: who may loot your corpse")
def _permit(_: VerbContext, rest: str) -> Effects:
    word, name = _split(rest)
    kinds = {"add": social.AddPlayerPermission, "remove": social.RemovePlayerPermission}
    return _one_of(word, {each: partial(kind, name=_require(name, "a name")) for each, kind in kinds.items()})


@_verb("consent", "who, clear or remove NAME: whose corpses you may loot")
def _consent(_: VerbContext, rest: str) -> Effects:
    word, name = _split(rest)
    remove = partial(social.RemoveFromPlayerConsentList, name=name)
    return _one_of(
        word, {"who": social.DisplayPlayerConsentList, "clear": social.ClearPlayerConsentList, "remove": remove}
    )


@_verb("loc", "where you stand")
def _location(context: VerbContext, _: str) -> Effects:
    if context.pose is None:
        raise VerbError("You are not in the world.")
    here = to_wire(context.pose)
    return _answer(f"Your location is: {loc_line(here.cell, here.origin, here.rotation)}")


@_verb("version", "this client's")
def _version(*_: object) -> Effects:
    return _answer(f"acdream {version('acdream')}")


@_verb("day", "says where to choose the time of day")
def _day(*_: object) -> Effects:
    return _answer("Choose it with View > Time of day.")


def _ask_window(verb: WindowVerb, _: VerbContext, argument: str) -> Effects:
    return [WindowAsked(verb=verb, argument=argument)]


VERBS += [
    Verb((verb,), usage, partial(_ask_window, verb))
    for verb, usage in {
        WindowVerb.CLEAR: "empty the chat box",
        WindowVerb.LOG: "FILE: add the chat to a file from now on; alone, stop",
        WindowVerb.FRAME_RATE: "show the Network dock",
        WindowVerb.SAVE_LAYOUT: "keep the docks' layout now",
        WindowVerb.LOAD_LAYOUT: "go back to the layout that was kept",
        WindowVerb.LOCK_LAYOUT: "stop or let the docks be moved",
    }.items()
]


@_verb("help ?", "this list. @acehelp lists the server's commands")
def _help(*_: object) -> Effects:
    return _answer("\n".join(f"{' '.join(f'/{name}' for name in verb.names)}  {verb.usage}" for verb in VERBS))


def _split(text: str) -> tuple[str, str]:
    word, _, rest = text.partition(" ")
    return word, rest.strip()
