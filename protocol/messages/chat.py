"""Speech, tells and the server's notices."""

from protocol.codec import U32, ClientText, GameAction, GameEvent, Guid, Id, ServerMessage, Text


class Talk(GameAction, sub_opcode=0x0015):
    """A leading @ makes it a server command."""

    text: ClientText


class HearSpeech(ServerMessage, opcode=0x02BB):
    text: Text
    sender_name: Text
    sender: Guid
    chat_type: U32 = 2


class SystemChat(ServerMessage, opcode=0xF7E0):
    text: Text
    chat_type: U32 = 0


class HearTell(GameEvent, sub_opcode=0x02BD):
    text: Text
    sender_name: Text
    sender: Guid
    target: Guid
    chat_type: U32 = 3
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
