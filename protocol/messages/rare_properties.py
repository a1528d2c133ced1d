"""Removals of one property, and the updates of stats that ACE does not send.

As in the properties topic, a private message is about the player, and a public one names its object.
"""

from typing import Annotated

from protocol.codec import U8, U32, Guid, Named, ServerMessage
from protocol.enums import Training
from protocol.messages import properties
from protocol.messages.properties import PrivateUpdate, PublicUpdate


class PrivateRemove(ServerMessage):
    stamp: U8 = 0
    key: U32


class PublicRemove(ServerMessage):
    stamp: U8 = 0
    guid: Guid
    key: U32


class PrivateRemovePropertyInt(PrivateRemove, opcode=0x01D1):
    key: properties.IntName


class PublicRemovePropertyInt(PublicRemove, opcode=0x01D2):
    key: properties.IntName


class PrivateRemovePropertyInt64(PrivateRemove, opcode=0x02B8):
    key: properties.Int64Name


class PublicRemovePropertyInt64(PublicRemove, opcode=0x02B9):
    key: properties.Int64Name


class PrivateRemovePropertyBool(PrivateRemove, opcode=0x01D3):
    key: properties.BoolName


class PublicRemovePropertyBool(PublicRemove, opcode=0x01D4):
    key: properties.BoolName


class PrivateRemovePropertyFloat(PrivateRemove, opcode=0x01D5):
    key: properties.FloatName


class PublicRemovePropertyFloat(PublicRemove, opcode=0x01D6):
    key: properties.FloatName


class PrivateRemovePropertyString(PrivateRemove, opcode=0x01D7):
    key: properties.StringName


class PublicRemovePropertyString(PublicRemove, opcode=0x01D8):
    key: properties.StringName


class PrivateRemovePropertyDataId(PrivateRemove, opcode=0x01D9):
    key: properties.DataIdName


class PublicRemovePropertyDataId(PublicRemove, opcode=0x01DA):
    key: properties.DataIdName


class PrivateRemovePropertyInstanceId(PrivateRemove, opcode=0x01DB):
    key: properties.InstanceIdName


class PublicRemovePropertyInstanceId(PublicRemove, opcode=0x01DC):
    key: properties.InstanceIdName


class PrivateRemovePosition(PrivateRemove, opcode=0x01DD):
    key: properties.PositionName


class PublicRemovePosition(PublicRemove, opcode=0x01DE):
    key: properties.PositionName


class PublicUpdateSkill(PublicUpdate, opcode=0x02DE):
    key: properties.SkillKey
    value: properties.Skill


class PrivateUpdateSkillLevel(PrivateUpdate, opcode=0x02DF):
    key: properties.SkillKey
    value: U32


class PublicUpdateSkillLevel(PublicUpdate, opcode=0x02E0):
    key: properties.SkillKey
    value: U32


class PrivateUpdateSkillTraining(PrivateUpdate, opcode=0x02E1):
    key: properties.SkillKey
    value: Annotated[U32, Named(Training)]


class PublicUpdateSkillTraining(PublicUpdate, opcode=0x02E2):
    key: properties.SkillKey
    value: Annotated[U32, Named(Training)]


class PublicUpdateAttribute(PublicUpdate, opcode=0x02E4):
    key: properties.AttributeKey
    value: properties.Attribute


class PrivateUpdateAttributeLevel(PrivateUpdate, opcode=0x02E5):
    key: properties.AttributeKey
    value: U32


class PublicUpdateAttributeLevel(PublicUpdate, opcode=0x02E6):
    key: properties.AttributeKey
    value: U32


class PublicUpdateAttribute2ndLevel(PublicUpdate, opcode=0x02EA):
    key: properties.VitalKey
    value: U32
