"""Speech, tells and the server's notices."""

import re
from difflib import get_close_matches
from typing import Annotated, Self

from protocol.codec import (
    F32,
    U32,
    ClientText,
    GameAction,
    GameEvent,
    Guid,
    Message,
    Named,
    ServerMessage,
    Text,
    Unreadable,
)
from protocol.enums import ChatType
from protocol.messages.named import ErrorName

ChatKind = Annotated[U32, Named(ChatType)]

MASK = "********"

_PASSWORD_VERBS = ("passwd", "accountcreate", "set-accountpassword", "password", "pwd", "createaccount")
"""ACE's three commands that take a password, and the names that people guess for them."""
# A command, up to its first argument. ACE ignores case, extra spaces and a second prefix.
_COMMAND = re.compile(r"\s*[@/][\s@/]*(?:sudo\s+)?(?P<verb>[^\s@/]+)\s+(?=\S)", re.IGNORECASE)


def is_password_verb(word: str) -> bool:
    """Whether a command takes a password. A misspelling counts, since its arguments are still real passwords."""
    word = word.lower()
    return "passw" in word or bool(get_close_matches(word, _PASSWORD_VERBS, cutoff=0.8))


class Talk(GameAction, sub_opcode=0x0015):
    """Says something aloud. Text that starts with @ is a server command."""

    text: ClientText

    def redacted(self) -> Self:
        command = _COMMAND.match(self.text)
        return self.replace(text=command[0] + MASK) if command and is_password_verb(command["verb"]) else self


def redact(body: bytes, message: Message | Unreadable) -> bytes:
    """Returns a decoded message's bytes with any password masked. Other messages' bytes are returned unchanged."""
    if isinstance(message, Message):
        redacted = message.redacted()
        return body if redacted is message else redacted.encode()
    if message.opcode == Talk.opcode:
        for command in _COMMAND.finditer(body.decode("latin-1")):
            if is_password_verb(command["verb"]):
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
    """An error or a notice, as a code. `describe_error` turns it into a sentence."""

    error: ErrorName


class WeenieErrorWithString(GameEvent, sub_opcode=0x028B):
    error: ErrorName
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
    """The text that accompanies a character's pose, such as a wave."""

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
