"""Speech, tells and the server's notices."""

import re
from typing import Annotated, Self

from protocol.codec import (
    F32,
    U32,
    ClientText,
    GameAction,
    GameEvent,
    Guid,
    Id,
    Message,
    Named,
    ServerMessage,
    Text,
    Unreadable,
)
from protocol.enums import ChatType

ChatKind = Annotated[U32, Named(ChatType)]

PASSWORD_VERBS = "(?:passwd|accountcreate|set-accountpassword)"
# ACE's commands that take a password, up to their first argument. It ignores case, extra spaces and a second prefix.
_PASSWORD_COMMAND = re.compile(rf"\s*[@/][\s@/]*(?:sudo\s+)?{PASSWORD_VERBS}\s+(?=\S)", re.IGNORECASE)
MASK = "********"


class Talk(GameAction, sub_opcode=0x0015):
    """A leading @ makes it a server command."""

    text: ClientText

    def redacted(self) -> Self:
        command = _PASSWORD_COMMAND.match(self.text)
        return self.replace(text=command[0] + MASK) if command else self


def redact(body: bytes, message: Message | Unreadable) -> bytes:
    """The bytes of a decoded message, with any password masked. All others come back as they are."""
    if isinstance(message, Message):
        redacted = message.redacted()
        return body if redacted is message else redacted.encode()
    if message.opcode == Talk.opcode and (command := _PASSWORD_COMMAND.search(body.decode("latin-1"))):
        return body[: command.end()] + MASK.encode()
    return body


class HearSpeech(ServerMessage, opcode=0x02BB):
    text: Text
    sender_name: Text
    sender: Guid
    chat_type: ChatKind = ChatType.SPEECH


class SystemChat(ServerMessage, opcode=0xF7E0):
    text: Text
    chat_type: ChatKind = ChatType.BROADCAST


class HearTell(GameEvent, sub_opcode=0x02BD):
    text: Text
    sender_name: Text
    sender: Guid
    target: Guid
    chat_type: ChatKind = ChatType.TELL
    secret_flags: U32 = 0


class TransientText(GameEvent, sub_opcode=0x02EB):
    text: Text


class PopupText(GameEvent, sub_opcode=0x0004):
    text: Text


class WeenieError(GameEvent, sub_opcode=0x028A):
    error: Id


class WeenieErrorWithString(GameEvent, sub_opcode=0x028B):
    error: Id
    text: Text


class HearRangedSpeech(ServerMessage, opcode=0x02BC):
    text: Text
    sender_name: Text
    sender: Guid
    range: F32
    chat_type: ChatKind = ChatType.SPEECH


class EmoteText(ServerMessage, opcode=0x01E0):
    sender: Guid
    sender_name: Text
    text: Text


class SoulEmoteText(ServerMessage, opcode=0x01E2):
    """The words that go with a pose such as a wave."""

    sender: Guid
    sender_name: Text
    text: Text


class Tell(GameAction, sub_opcode=0x005D):
    text: ClientText
    name: ClientText


class TalkDirect(GameAction, sub_opcode=0x0032):
    text: ClientText
    target: Guid


class Emote(GameAction, sub_opcode=0x01DF):
    text: ClientText


class SoulEmote(GameAction, sub_opcode=0x01E1):
    text: ClientText
