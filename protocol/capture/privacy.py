"""Which messages, and which parts of them, are private."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, get_args

from protocol.chat_rooms import ChatRooms
from protocol.codec import Message, Struct
from protocol.enums import ChatType, ConfirmationType
from protocol.messages import allegiance, channels, chat, fellowship, housing, login, properties, social, staff
from protocol.messages.character import ConfirmationRequest
from protocol.messages.chat import MASK
from protocol.messages.movement import Position
from protocol.messages.options import CharacterOptions
from protocol.players import PLAYER_GUIDS
from protocol.properties.scalars import StringKey

_PRIVATE_TOPICS = (allegiance.__name__, fellowship.__name__, social.__name__, staff.__name__)
"""The modules in which any message that has text or names a player is private."""
_PRIVATE_TYPES = (
    chat.Tell, chat.TalkDirect, channels.ChatChannel, channels.ChannelBroadcast, channels.ChannelList,
    housing.UpdateGuestList, housing.AddPermanentGuest, housing.RemovePermanentGuest, housing.ChangeStoragePermission,
    housing.BootSpecificHouseGuest,
)  # fmt: skip
_PRIVATE_CHAT = frozenset({
    ChatType.TELL, ChatType.OUTGOING_TELL, ChatType.ADMIN_TELL, ChatType.CHANNEL, ChatType.CHANNEL_SEND,
    ChatType.SOCIAL, ChatType.SOCIAL_SEND, ChatType.ALLEGIANCE, ChatType.FELLOWSHIP, ChatType.ABUSE,
})  # fmt: skip
_PRIVATE_ERRORS = frozenset({0x0416, *range(0x050B, 0x050F), 0x0518, 0x051E, 0x051F, *range(0x0533, 0x054C), 0x055E,
                             0x0562, *range(0x056A, 0x0584)})  # fmt: skip
"""The codes whose text is an away message, or names a fellowship, a friend, a member or whoever blocked a tell."""
_PRIVATE_NOTICE = re.compile(
    r"\b(?:accounts?|allegiance|fellowship|your fellow|vassals?|(?:un)?squelch\w*|friends? list)\b"
    r"|^You (?:tell|think)\b|^Login name:|\(s\) owned by:|^Session IP:|has (?:come on|gone off)line| is now level \d"
    r'|in PlayerManager|found in the database|\bloot (?:\w+ ){1,3}kills|^".*" -- ',
    re.IGNORECASE | re.DOTALL,
)
"""ACE sends these as plain broadcasts. The last is an allegiance's message of the day."""
_PRIVATE_COMMAND = re.compile(
    r"\s*[@/][\s@/]*(?:sudo\s+)?(?:\S*account\S*|(?:un)?ban|boot|finger|adminhouse|bornagain|copychar"
    r"|t|tell|r|reply|rt|retell|w|whisper|afk|f|g|fellow\w*|a|ab|guild|allegiance|p|patron|v|vassals|m|monarch|c"
    r"|covassals|motd|friends?|(?:un)?squelch)\s+(?=\S)",
    re.IGNORECASE,
)
"""Up to its arguments, a command that takes an account's name, or a private chat verb that was sent as speech."""
_PRIVATE_STRINGS = frozenset({
    StringKey.SCRIBE_ACCOUNT, StringKey.HOUSE_OWNER_ACCOUNT, StringKey.AFK, StringKey.FELLOWSHIP,
    StringKey.ALLEGIANCE_NAME, StringKey.MONARCHS_NAME, StringKey.MONARCHS_TITLE, StringKey.PATRONS_TITLE,
})  # fmt: skip
_NO_ALLEGIANCE = allegiance.Allegiance(hometown=Position(cell=0, origin=(0, 0, 0), rotation=(1, 0, 0, 0)))


def may_be_private(kind: type[Message]) -> bool:
    """Whether `without_private_parts` can change a message of this type."""
    return bool(_text_fields(kind)) or kind.__module__ in _PRIVATE_TOPICS


def without_private_parts(
    message: Message, played: set[int], mask: Callable[[str], str], rooms: ChatRooms | None = None
) -> Message | None:
    """Returns what may be published of a message, or None.

    `played` has the guids of the characters that may stay, and `rooms` is what the capture says about chat rooms.
    """
    public = _public_part(message, played, rooms or ChatRooms())
    masked: Message | None = public and _masked(public, mask)
    return masked


def mask_command(text: str) -> str:
    """Masks the arguments of a command that takes a password, an account's name or private chat."""
    command = _PRIVATE_COMMAND.match(text)
    return command[0] + MASK if command else chat.Talk(text=text).redacted().text


def texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Struct):
        yield from texts_in(tuple(value.__dict__.values()))
    elif isinstance(value, Mapping | tuple):
        for item in value.items() if isinstance(value, Mapping) else value:
            yield from texts_in(item)


def _public_part(message: Message, played: set[int], rooms: ChatRooms) -> Message | None:
    match message:
        case login.CharacterList():
            return message.replace(characters=[each for each in message.characters if each.guid in played], deleted=())
        case login.CharacterRestore(name=str()):
            return message.replace(name="")
        case social.FriendsListUpdate():
            return message.replace(friends=())
        case social.SetSquelchDB():
            return message.replace(accounts={}, characters={})
        case fellowship.FellowshipFullUpdate():
            return message.replace(fellowship=None)
        case allegiance.AllegianceUpdate(allegiance=tree) if tree.listed or any(texts_in(tree)):
            return message.replace(allegiance=_NO_ALLEGIANCE)
        case allegiance.AllegianceUpdate():
            return message
        case chat.Talk() | chat.HearSpeech():
            return message.replace(text=mask_command(message.text))
        case channels.TurbineChat(payload=channels.RoomLine() as line) | channels.TurbineChatRequest(payload=line):
            return message if rooms.is_public(line) else None
    return None if _is_private(message) else message


def _is_private(message: Message) -> bool:
    match message:
        case chat.HearTell():
            return not message.sender or message.sender in PLAYER_GUIDS
        case chat.SystemChat():
            return message.chat_type in _PRIVATE_CHAT or bool(_PRIVATE_NOTICE.search(message.text))
        case ConfirmationRequest():
            return message.type in (ConfirmationType.FELLOWSHIP, ConfirmationType.SWEAR_ALLEGIANCE)
        case chat.WeenieErrorWithString():
            return message.error in _PRIVATE_ERRORS
        case properties.PrivateUpdatePropertyString() | properties.PublicUpdatePropertyString():
            return message.key in _PRIVATE_STRINGS
    kind = type(message)
    if kind.__module__ == staff.__name__:  # Some of these keep their text as bytes.
        return True
    if kind.__module__ in _PRIVATE_TOPICS:
        return bool(_text_fields(kind) or kind.model_fields.keys() & {"guid", "patron"})
    return isinstance(message, _PRIVATE_TYPES)


def _masked(value: Any, mask: Callable[[str], str]) -> Any:
    """Returns a value with every text in it masked. If nothing changes, it returns the same object."""
    if isinstance(value, str):
        masked: Any = mask(value)
    elif isinstance(value, tuple):
        masked = tuple(_masked(item, mask) for item in value)
    elif isinstance(value, Mapping):
        masked = {key: _masked(item, mask) for key, item in value.items()}
    elif isinstance(value, Struct):
        fields = ((name, _masked_field(value, name, mask)) for name in _text_fields(type(value)))
        changes = {name: new for name, new in fields if new is not value.__dict__[name]}
        return value.replace(**changes) if changes else value
    else:
        return value
    return value if masked == value else masked


def _masked_field(record: Struct, name: str, mask: Callable[[str], str]) -> Any:
    value = record.__dict__[name]
    if name.endswith("account") and value:
        return MASK
    if isinstance(record, CharacterOptions):
        if isinstance(value, bytes):  # A window layout that could not be read.
            return None
    elif name == "strings" and value.keys() & _PRIVATE_STRINGS:
        value = {key: text for key, text in value.items() if key not in _PRIVATE_STRINGS}
    return _masked(value, mask)


@cache
def _text_fields(kind: type[Struct]) -> tuple[str, ...]:
    """Returns the names of the fields that can hold text, at any depth."""

    def has_text(annotation: Any) -> bool:
        if isinstance(annotation, type) and issubclass(annotation, Struct):
            return bool(_text_fields(annotation))
        return annotation is str or any(map(has_text, get_args(annotation)))

    return tuple(name for name, field in kind.model_fields.items() if has_text(field.annotation))
