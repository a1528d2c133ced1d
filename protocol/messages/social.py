"""Friends, squelches, consent to loot, and talking to the staff."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Annotated

from protocol.codec import (
    U32,
    Bool,
    ClientMessage,
    ClientText,
    Counted,
    GameAction,
    GameEvent,
    Guid,
    Hashed,
    Id,
    Queue,
    Struct,
    Text,
)
from protocol.messages.chat import ChatKind


class Friend(Struct):
    guid: Guid
    online: Bool = 0
    appears_offline: Bool = 0
    name: Text
    friends: Annotated[tuple[Guid, ...], Counted(U32)] = ()
    friend_of: Annotated[tuple[Guid, ...], Counted(U32)] = ()


class FriendsChange(IntEnum):
    WHOLE_LIST = 0
    ADDED = 1
    REMOVED = 2
    STATUS = 4


class FriendsListUpdate(GameEvent, sub_opcode=0x0021):
    friends: Annotated[tuple[Friend, ...], Counted(U32)] = ()
    change: U32 = 0
    """What the list is: 0 all friends, 1 those added, 2 those removed, 4 those who logged in or out."""


class AddFriend(GameAction, sub_opcode=0x0018):
    name: ClientText


class RemoveFriend(GameAction, sub_opcode=0x0017):
    guid: Guid


class RemoveAllFriends(GameAction, sub_opcode=0x0025):
    """Empties the player's friends list."""


class FriendsOld(ClientMessage, opcode=0xF7CD, queue=Queue.CONTROL):
    """An obsolete friends command, which ACE refuses."""

    command: U32
    name: ClientText


class SetAfkMode(GameAction, sub_opcode=0x000F):
    on: Bool


class SetAfkMessage(GameAction, sub_opcode=0x0010):
    text: ClientText


class Squelch(Struct):
    filters: Annotated[tuple[Id, ...], Counted(U32)] = ()
    """Bit sets over the chat types."""
    name: Text = ""
    whole_account: Bool = 0


class SetSquelchDB(GameEvent, sub_opcode=0x01F4):
    accounts: Annotated[Mapping[Text, U32], Hashed(0)] = {}
    characters: Annotated[Mapping[Guid, Squelch], Hashed(32)] = {}
    everyone: Squelch


class ModifyCharacterSquelch(GameAction, sub_opcode=0x0058):
    on: Bool
    guid: Guid
    name: ClientText
    chat_type: ChatKind


class ModifyAccountSquelch(GameAction, sub_opcode=0x0059):
    on: Bool
    name: ClientText


class ModifyGlobalSquelch(GameAction, sub_opcode=0x005B):
    on: Bool
    chat_type: ChatKind


class AddPlayerPermission(GameAction, sub_opcode=0x0219):
    """Lets another player loot the player's corpse."""

    name: ClientText


class RemovePlayerPermission(GameAction, sub_opcode=0x021A):
    name: ClientText


class DisplayPlayerConsentList(GameAction, sub_opcode=0x0217):
    """Asks whose corpses the player has permission to loot."""


class RemoveFromPlayerConsentList(GameAction, sub_opcode=0x0218):
    name: ClientText


class ClearPlayerConsentList(GameAction, sub_opcode=0x0216):
    """Gives up all of the player's permissions to loot corpses."""


class AbuseLogRequest(GameAction, sub_opcode=0x0140):
    """Reports a player for abuse. The original client sends it; ACE has no handler."""

    name: ClientText
    status: U32 = 1
    complaint: ClientText


class GetServerVersion(ClientMessage, opcode=0xF7CC, queue=Queue.CONTROL):
    """Asks for the server's version."""
