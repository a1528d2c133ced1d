"""Updates of one property, attribute, vital or skill.

A private update is about the player; a public one names its object. `stamp` is a one-byte counter of the updates of
that key.
"""

from typing import Annotated

from protocol import properties
from protocol.codec import (
    ALIGN_AFTER,
    F64,
    I32,
    I64,
    U8,
    U16,
    U32,
    Bool,
    Guid,
    Id,
    Named,
    NamedOnDemand,
    ServerMessage,
    Struct,
    Text,
)
from protocol.enums import AttributeId, SkillId, Training, VitalId
from protocol.messages.movement import Position

AttributeKey = Annotated[U32, Named(AttributeId)]
VitalKey = Annotated[U32, Named(VitalId)]
SkillKey = Annotated[U32, Named(SkillId)]
IntName = Annotated[U32, NamedOnDemand(lambda: properties.IntKey)]
Int64Name = Annotated[U32, NamedOnDemand(lambda: properties.Int64Key)]
BoolName = Annotated[U32, NamedOnDemand(lambda: properties.BoolKey)]
FloatName = Annotated[U32, NamedOnDemand(lambda: properties.FloatKey)]
DataIdName = Annotated[U32, NamedOnDemand(lambda: properties.DataIdKey)]
InstanceIdName = Annotated[U32, NamedOnDemand(lambda: properties.InstanceIdKey)]
PositionName = Annotated[U32, NamedOnDemand(lambda: properties.PositionKey)]
StringName = Annotated[U32, NamedOnDemand(lambda: properties.StringKey)]


class Attribute(Struct):
    ranks: U32 = 0
    """The points raised since `starting_value`."""
    starting_value: U32 = 0
    experience: U32 = 0


class Vital(Attribute):
    current: U32 = 0


class Skill(Struct):
    ranks: U16 = 0
    version: U16 = 1
    training: Annotated[U32, Named(Training)] = Training.UNTRAINED
    experience: U32 = 0
    starting_value: U32 = 0
    last_resistance: U32 = 0
    last_used: F64 = 0.0


class PrivateUpdate(ServerMessage):
    stamp: U8 = 0
    key: U32


class PublicUpdate(ServerMessage):
    stamp: U8 = 0
    guid: Guid
    key: U32


class PrivateUpdatePropertyInt(PrivateUpdate, opcode=0x02CD):
    key: IntName
    value: I32


class PublicUpdatePropertyInt(PublicUpdate, opcode=0x02CE):
    key: IntName
    value: I32


class PrivateUpdatePropertyInt64(PrivateUpdate, opcode=0x02CF):
    key: Int64Name
    value: I64


class PublicUpdatePropertyInt64(PublicUpdate, opcode=0x02D0):
    key: Int64Name
    value: I64


class PrivateUpdatePropertyBool(PrivateUpdate, opcode=0x02D1):
    key: BoolName
    value: Bool


class PublicUpdatePropertyBool(PublicUpdate, opcode=0x02D2):
    key: BoolName
    value: Bool


class PrivateUpdatePropertyFloat(PrivateUpdate, opcode=0x02D3):
    key: FloatName
    value: F64


class PublicUpdatePropertyFloat(PublicUpdate, opcode=0x02D4):
    key: FloatName
    value: F64


class PrivateUpdatePropertyString(PrivateUpdate, opcode=0x02D5):
    key: Annotated[StringName, ALIGN_AFTER]
    value: Text


class PublicUpdatePropertyString(ServerMessage, opcode=0x02D6):
    """Sets a string property of an object. It is the only update with its key before its guid."""

    stamp: U8 = 0
    key: StringName
    guid: Annotated[Guid, ALIGN_AFTER]
    value: Text


class PrivateUpdatePropertyDataId(PrivateUpdate, opcode=0x02D7):
    key: DataIdName
    value: Id


class PublicUpdatePropertyDataId(PublicUpdate, opcode=0x02D8):
    key: DataIdName
    value: Id


class PrivateUpdatePropertyInstanceId(PrivateUpdate, opcode=0x02D9):
    key: InstanceIdName
    value: Guid


class PublicUpdateInstanceId(PublicUpdate, opcode=0x02DA):
    key: InstanceIdName
    value: Guid


class PrivateUpdatePosition(PrivateUpdate, opcode=0x02DB):
    key: PositionName
    value: Position


class PublicUpdatePosition(PublicUpdate, opcode=0x02DC):
    key: PositionName
    value: Position


class PrivateUpdateSkill(PrivateUpdate, opcode=0x02DD):
    key: SkillKey
    value: Skill


class PrivateUpdateAttribute(PrivateUpdate, opcode=0x02E3):
    key: AttributeKey
    value: Attribute


class PrivateUpdateVital(PrivateUpdate, opcode=0x02E7):
    key: VitalKey
    value: Vital


class PublicUpdateVital(PublicUpdate, opcode=0x02E8):
    key: VitalKey
    value: Vital


class PrivateUpdateAttribute2ndLevel(PrivateUpdate, opcode=0x02E9):
    """Sets the player's current health, stamina or mana."""

    key: VitalKey
    value: U32


class SetStackSize(ServerMessage, opcode=0x0197):
    stamp: U8 = 0
    guid: Guid
    size: U32
    value: U32 = 0
    """What the whole stack is worth."""
