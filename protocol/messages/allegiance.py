"""Patrons, vassals and the running of an allegiance."""

from collections.abc import Mapping
from typing import Annotated

from protocol.codec import (
    MINOR,
    U8,
    U16,
    U32,
    Bool,
    ClientText,
    Counted,
    GameAction,
    GameEvent,
    Guid,
    Hashed,
    Id,
    IfFlag,
    IfPositive,
    Struct,
    Text,
)
from protocol.messages.movement import Position
from protocol.messages.named import GENDERS, HERITAGES, ErrorName


class Member(Struct):
    guid: Guid
    unpassed_experience: U32 = 0
    passed_experience: U32 = 0
    flags: Id = 0xC
    """Status bits: 0x1 is online, 0x10 passes experience up."""
    gender: Annotated[U8, GENDERS]
    heritage: Annotated[U8, HERITAGES]
    rank: U16
    level: Annotated[U32, IfFlag(0x8)] = 0
    loyalty: U16 = 0
    leadership: U16 = 0
    seconds_online: U32 = 0
    seconds_sworn: U32 = 0
    name: Text


class Vassal(Struct):
    patron: Guid
    member: Member


class Allegiance(Struct):
    """An allegiance's settings and members. It lists the monarch, the player's patron, the player and its vassals."""

    total_members: U32 = 0
    total_vassals: U32 = 0
    listed: U16 = 0
    version: U16 = 11
    officers: Annotated[Mapping[Guid, U32], Hashed(256)] = {}
    officer_titles: Annotated[tuple[Text, ...], Counted(U32)] = ()
    monarch_broadcast_time: U32 = 0
    monarch_broadcasts_today: U32 = 0
    speaker_broadcast_time: U32 = 0
    speaker_broadcasts_today: U32 = 0
    motd: Text = ""
    motd_author: Text = ""
    chat_room: Id = 0
    hometown: Annotated[Position, MINOR]
    name: Text = ""
    name_set_time: U32 = 0
    locked: Bool = 0
    approved_vassal: Guid = 0
    monarch: Annotated[Member | None, IfPositive("listed")] = None
    vassals: Annotated[tuple[Vassal, ...] | None, Counted("listed", excess=1), IfPositive("listed")] = None


class AllegianceUpdateRequest(GameAction, sub_opcode=0x001F):
    on: Bool


class AllegianceUpdate(GameEvent, sub_opcode=0x0020):
    rank: U32 = 0
    allegiance: Allegiance


class AllegianceUpdateDone(GameEvent, sub_opcode=0x01C8):
    error: ErrorName = 0


class AllegianceUpdateAborted(GameEvent, sub_opcode=0x0003):
    error: ErrorName


class AllegianceInfoRequest(GameAction, sub_opcode=0x027B):
    name: ClientText


class AllegianceInfoResponse(GameEvent, sub_opcode=0x027C):
    guid: Guid
    allegiance: Allegiance


class AllegianceLoginNotification(GameEvent, sub_opcode=0x027A):
    guid: Guid
    online: Bool


class SwearAllegiance(GameAction, sub_opcode=0x001D):
    patron: Guid


class BreakAllegiance(GameAction, sub_opcode=0x001E):
    guid: Guid


class BreakAllegianceBoot(GameAction, sub_opcode=0x0277):
    name: ClientText
    whole_account: Bool = 0


class QueryAllegianceName(GameAction, sub_opcode=0x0030):
    """Asks for the allegiance's name."""


class SetAllegianceName(GameAction, sub_opcode=0x0033):
    name: ClientText


class ClearAllegianceName(GameAction, sub_opcode=0x0031):
    """Removes the allegiance's name."""


class QueryMotd(GameAction, sub_opcode=0x0255):
    """Asks for the allegiance's message of the day."""


class SetMotd(GameAction, sub_opcode=0x0254):
    text: ClientText


class ClearMotd(GameAction, sub_opcode=0x0256):
    """Removes the allegiance's message of the day."""


class ListAllegianceOfficers(GameAction, sub_opcode=0x02A6):
    """Asks for the list of the allegiance's officers."""


class SetAllegianceOfficer(GameAction, sub_opcode=0x003B):
    name: ClientText
    level: U32


class RemoveAllegianceOfficer(GameAction, sub_opcode=0x02A5):
    name: ClientText


class ClearAllegianceOfficers(GameAction, sub_opcode=0x02A7):
    """Dismisses all of the allegiance's officers."""


class ListAllegianceOfficerTitles(GameAction, sub_opcode=0x003D):
    """Asks for the title of each officer level."""


class SetAllegianceOfficerTitle(GameAction, sub_opcode=0x003C):
    level: U32
    title: ClientText


class ClearAllegianceOfficerTitles(GameAction, sub_opcode=0x003E):
    """Removes the custom titles of the officer levels."""


class DoAllegianceLockAction(GameAction, sub_opcode=0x003F):
    action: U32


class SetAllegianceApprovedVassal(GameAction, sub_opcode=0x0040):
    name: ClientText


class DoAllegianceHouseAction(GameAction, sub_opcode=0x0042):
    action: U32


class AllegianceChatGag(GameAction, sub_opcode=0x0041):
    name: ClientText
    on: Bool


class AllegianceChatBoot(GameAction, sub_opcode=0x02A0):
    name: ClientText
    reason: ClientText


class ListAllegianceBans(GameAction, sub_opcode=0x02A3):
    """Asks who is banned from the allegiance."""


class AddAllegianceBan(GameAction, sub_opcode=0x02A1):
    name: ClientText


class RemoveAllegianceBan(GameAction, sub_opcode=0x02A2):
    name: ClientText
