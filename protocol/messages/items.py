"""Using things and moving them between the ground, packs and hands."""

from typing import Annotated

from protocol.codec import U32, GameAction, GameEvent, Guid, Id, Named, ServerMessage, Struct
from protocol.enums import ContainerType, EquipSlot

Slots = Annotated[U32, Named(EquipSlot)]


class Content(Struct):
    guid: Guid
    container_type: Annotated[U32, Named(ContainerType)] = ContainerType.ITEM


class UseItem(GameAction, sub_opcode=0x0036):
    guid: Guid


class UseDone(GameEvent, sub_opcode=0x01C7):
    """ACE sends error 0 for a cancelled Use as well as for a successful one."""

    error: Id = 0


class PutItemInContainer(GameAction, sub_opcode=0x0019):
    guid: Guid
    container: Guid
    placement: U32 = 0


class DropItem(GameAction, sub_opcode=0x001B):
    guid: Guid


class InventoryPutObjInContainer(GameEvent, sub_opcode=0x0022):
    guid: Guid
    container: Guid
    placement: U32 = 0
    container_type: U32 = 0


class InventoryPutObjIn3D(GameEvent, sub_opcode=0x019A):
    guid: Guid


class WieldItem(GameEvent, sub_opcode=0x0023):
    guid: Guid
    location: Slots


class InventoryServerSaveFailed(GameEvent, sub_opcode=0x00A0):
    guid: Guid
    error: Id = 0


class InventoryRemoveObject(ServerMessage, opcode=0x0024):
    guid: Guid
