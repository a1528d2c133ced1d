"""Logging in and out, the character list, and creating and deleting characters."""

from typing import Annotated

from protocol.codec import (
    F64,
    I32,
    U32,
    ClientMessage,
    ClientText,
    Counted,
    GameAction,
    GameEvent,
    Guid,
    IfBytesRemain,
    IfEquals,
    Queue,
    ServerMessage,
    Struct,
    Text,
)
from protocol.messages.named import GENDERS, HERITAGES

NO_HEADGEAR = 0xFFFFFFFF
SKILL_SLOTS = 55


class Character(Struct):
    guid: Guid
    name: Text
    seconds_until_deletion: U32 = 0


class CharacterList(ServerMessage, opcode=0xF658):
    status: U32 = 0
    characters: Annotated[tuple[Character, ...], Counted(U32)]
    deleted: Annotated[tuple[Character, ...], Counted(U32)] = ()
    slots: U32 = 11
    account: Text
    turbine_chat: U32 = 1
    throne_of_destiny: U32 = 1


class ServerName(ServerMessage, opcode=0xF7E1):
    online: I32
    limit: I32
    name: Text


class CharacterError(ServerMessage, opcode=0xF659):
    code: U32


class AccountBoot(ServerMessage, opcode=0xF7DC):
    reason: Annotated[Text | None, IfBytesRemain()] = None
    """The end of a sentence that gives the reason, such as " because ..."."""
    detail: Annotated[Text | None, IfBytesRemain()] = None


class AccountBanned(ServerMessage, opcode=0xF7C1):
    seconds_left: U32
    reason: Annotated[Text | None, IfBytesRemain()] = None


class SubscriptionExpiring(ServerMessage, opcode=0xF651):
    seconds_left: U32


class Looks(Struct):
    """Indexes into the game data's lists of faces and clothes, and shades from 0 to 1."""

    eyes: U32 = 0
    nose: U32 = 0
    mouth: U32 = 0
    hair_color: U32 = 0
    eye_color: U32 = 0
    hair_style: U32 = 0
    headgear_style: U32 = NO_HEADGEAR
    headgear_color: U32 = 0
    shirt_style: U32 = 0
    shirt_color: U32 = 0
    trousers_style: U32 = 0
    trousers_color: U32 = 0
    footwear_style: U32 = 0
    footwear_color: U32 = 0
    skin_shade: F64 = 0.5
    hair_shade: F64 = 0.5
    headgear_shade: F64 = 0.5
    shirt_shade: F64 = 0.5
    trousers_shade: F64 = 0.5
    footwear_shade: F64 = 0.5


class CharacterCreate(ClientMessage, opcode=0xF656):
    account: ClientText
    version: U32 = 1
    heritage: Annotated[U32, HERITAGES]
    gender: Annotated[U32, GENDERS]
    looks: Looks
    template: I32
    strength: U32
    endurance: U32
    coordination: U32
    quickness: U32
    focus: U32
    self_: U32
    slot: U32 = 0
    class_id: U32 = 0
    skills: Annotated[tuple[U32, ...], Counted(U32)]
    """The training of each skill, indexed by skill id: 0 inactive, 1 untrained, 2 trained, 3 specialised."""
    name: ClientText
    start_area: U32 = 0
    admin: U32 = 0
    sentinel: U32 = 0
    checksum: Annotated[U32 | None, IfBytesRemain()] = None
    """The original client adds it; ACE does not read it."""


class CharacterCreateResponse(ServerMessage, opcode=0xF643):
    code: U32
    character: Annotated[Character | None, IfEquals("code", 1)] = None


class EnterWorldRequest(ClientMessage, opcode=0xF7C8):
    """Asks to enter the world. Answered with ServerReady."""


class ServerReady(ServerMessage, opcode=0xF7DF):
    """The server is ready for EnterWorld."""


class EnterWorld(ClientMessage, opcode=0xF657):
    guid: Guid
    account: ClientText
    """The account's name, exactly as the character list spelled it."""


class LoginComplete(GameAction, sub_opcode=0x00A1):
    """Tells the server that the player has arrived. Send it after entering the world and after every teleport."""


class LogOff(ClientMessage, opcode=0xF653):
    guid: Annotated[Guid | None, IfBytesRemain()] = None


class LoggedOff(ServerMessage, opcode=0xF653):
    """The character has left the world."""


class CharacterDelete(ClientMessage, opcode=0xF655):
    account: ClientText
    slot: U32
    """The character's index in the list."""


class CharacterDeleted(ServerMessage, opcode=0xF655):
    """The server has accepted a CharacterDelete."""


class CharacterRestore(ClientMessage, opcode=0xF7D9, queue=Queue.CONTROL):
    """Restores a deleted character. Answered with CharacterCreateResponse.

    The original client adds two empty strings, which ACE does not read.
    """

    guid: Guid
    name: Annotated[ClientText | None, IfBytesRemain()] = None
    account: Annotated[ClientText | None, IfBytesRemain()] = None


class PingRequest(GameAction, sub_opcode=0x01E9):
    """Asks for a PingResponse."""


class PingResponse(GameEvent, sub_opcode=0x01EA):
    """Answers a PingRequest. At the character list the server also sends it unasked, as a keep-alive."""
