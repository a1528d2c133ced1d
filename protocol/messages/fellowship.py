"""Groups that share experience and loot."""

from collections.abc import Mapping
from typing import Annotated

from protocol.codec import (
    I32,
    U32,
    Bool,
    ClientText,
    Counted,
    GameAction,
    GameEvent,
    Guid,
    Hashed,
    IfBytesRemain,
    Struct,
    Text,
)
from protocol.messages.named import ErrorName


class Fellow(Struct):
    unshared_experience: U32 = 0
    unshared_luminance: U32 = 0
    level: U32
    max_health: U32
    max_stamina: U32
    max_mana: U32
    health: U32
    stamina: U32
    mana: U32
    shares_loot: Bool = 0
    name: Text


class QuestLock(Struct):
    unknown: Annotated[tuple[U32, ...], Counted(3)] = (0, 0, 0)
    time: U32
    sequence: U32


class Fellowship(Struct):
    members: Annotated[Mapping[Guid, Fellow], Hashed(16)]
    name: Text
    leader: Guid
    shares_experience: Bool = 1
    even_split: Bool = 1
    open: Bool = 0
    locked: Bool = 0
    departed: Annotated[Mapping[Guid, I32], Hashed(32)] = {}
    """When each former member left."""
    locks: Annotated[Mapping[Text, QuestLock], Hashed(32)] = {}


class FellowshipCreate(GameAction, sub_opcode=0x00A2):
    name: ClientText
    shares_experience: Bool = 1


class FellowshipQuit(GameAction, sub_opcode=0x00A3):
    disband: Bool = 0


class FellowshipDismiss(GameAction, sub_opcode=0x00A4):
    guid: Guid


class FellowshipRecruit(GameAction, sub_opcode=0x00A5):
    guid: Guid


class FellowshipUpdateRequest(GameAction, sub_opcode=0x00A6):
    on: Bool


class FellowshipAssignNewLeader(GameAction, sub_opcode=0x0290):
    guid: Guid


class FellowshipChangeOpenness(GameAction, sub_opcode=0x0291):
    open: Bool


class FellowshipFullUpdate(GameEvent, sub_opcode=0x02BE):
    """The whole state of the player's fellowship. ACE sends it empty to a player who has none."""

    fellowship: Annotated[Fellowship | None, IfBytesRemain()] = None


class FellowshipUpdateFellow(GameEvent, sub_opcode=0x02C0):
    guid: Guid
    fellow: Fellow
    change: U32 = 1
    """What changed: 1 everything, 2 stats, 3 vitals."""


class FellowshipFellowUpdateDone(GameEvent, sub_opcode=0x01C9):
    """Ends a series of fellowship updates. ACE sends it only when the player creates a fellowship."""

    error: Annotated[ErrorName | None, IfBytesRemain()] = None


class FellowshipFellowStatsDone(GameEvent, sub_opcode=0x01CA):
    """Ends a series of updates of the fellows' stats."""

    error: Annotated[ErrorName | None, IfBytesRemain()] = None


class FellowQuit(GameEvent, sub_opcode=0x00A3):
    guid: Guid


class FellowDismissed(GameEvent, sub_opcode=0x00A4):
    guid: Guid


class FellowshipDisband(GameEvent, sub_opcode=0x02BF):
    """The player's fellowship was disbanded."""
