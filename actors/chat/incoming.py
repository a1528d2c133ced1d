"""Converts the server's messages to lines of chat."""

from actors.chat.channels import group_of, room_of
from actors.messages.chat import ChatLine
from protocol.chat_rooms import ChatRooms
from protocol.enums import ChatType
from protocol.errors import describe_error
from protocol.messages.channels import ChannelBroadcast, RoomLine, TurbineChat
from protocol.messages.character import QueryAgeResponse
from protocol.messages.chat import (
    EmoteText,
    HearRangedSpeech,
    HearSpeech,
    HearTell,
    PopupText,
    SoulEmoteText,
    SystemChat,
    TransientText,
    WeenieError,
    WeenieErrorWithString,
)
from protocol.messages.items import UseDone
from protocol.players import PLAYER_GUIDS, plain_name

Spoken = HearSpeech | HearRangedSpeech | HearTell | EmoteText | SoulEmoteText | ChannelBroadcast | TurbineChat
Notice = SystemChat | TransientText | PopupText | WeenieError | WeenieErrorWithString | UseDone | QueryAgeResponse


def to_chat_line(message: Spoken | Notice, own_name: str, rooms: ChatRooms | None = None) -> ChatLine | None:
    """Without `rooms`, a room's line is named as its speaker says, which is right for our own lines."""

    def _from(name: str, guid: int, text: str, chat_type: int, channel: str = "") -> ChatLine:
        is_own = (guid in PLAYER_GUIDS or not guid) and bool(name) and plain_name(name) == plain_name(own_name)
        return ChatLine(text=text, sender=name, sender_guid=guid, chat_type=chat_type, channel=channel, is_own=is_own)

    match message:
        case HearSpeech() | HearRangedSpeech() | HearTell():
            return _from(message.sender_name, message.sender, message.text, message.chat_type)
        case EmoteText() | SoulEmoteText():
            return _from(message.sender_name, message.sender, message.text, ChatType.EMOTE)
        case ChannelBroadcast():
            group = group_of(message.channel)
            return _from(message.sender_name or own_name, 0, message.text, group.chat_type, group.name)
        case TurbineChat(payload=RoomLine() as said):
            room = room_of(rooms.type_of(said) if rooms else said.speaker.room_type, said.room)
            return _from(said.sender_name, said.speaker.guid, said.text, room.chat_type, room.name)
        case SystemChat():
            return ChatLine(text=message.text, chat_type=message.chat_type)
        case TransientText() | PopupText():
            return ChatLine(text=message.text, chat_type=ChatType.SYSTEM)
        case QueryAgeResponse():
            return ChatLine(text=f"{f'{message.name} has' if message.name else 'You have'} played for {message.age}.")
        case WeenieErrorWithString() if message.error:
            return ChatLine(text=describe_error(message.error, message.text))
        case WeenieError() | UseDone() if message.error:
            return ChatLine(text=describe_error(message.error))
    return None
