"""Using things and moving them between the ground, packs and hands."""

from typing import Annotated

from protocol.codec import I32, U32, Counted, GameAction, GameEvent, Guid, Named, ServerMessage, Struct
from protocol.enums import ContainerType, EquipSlot
from protocol.messages.named import ErrorName

Container = Annotated[U32, Named(ContainerType)]
Slots = Annotated[U32, Named(EquipSlot)]


class Content(Struct):
    guid: Guid
    container_type: Container = ContainerType.ITEM


Contents = Annotated[tuple[Content, ...], Counted(U32)]


class UseItem(GameAction, sub_opcode=0x0036):
    guid: Guid


class UseDone(GameEvent, sub_opcode=0x01C7):
    """The server has finished a use. ACE sends error 0 for a cancelled use as well as for a successful one."""

    error: ErrorName = 0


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
    container_type: Container = ContainerType.ITEM


class InventoryPutObjIn3D(GameEvent, sub_opcode=0x019A):
    guid: Guid


class WieldItem(GameEvent, sub_opcode=0x0023):
    guid: Guid
    location: Slots


class InventoryServerSaveFailed(GameEvent, sub_opcode=0x00A0):
    """The server refused to move an item."""

    guid: Guid
    error: ErrorName = 0


class InventoryRemoveObject(ServerMessage, opcode=0x0024):
    guid: Guid


class UseWithTarget(GameAction, sub_opcode=0x0035):
    guid: Guid
    target: Guid


class GetAndWieldItem(GameAction, sub_opcode=0x001A):
    guid: Guid
    location: Slots


class GiveObjectRequest(GameAction, sub_opcode=0x00CD):
    target: Guid
    guid: Guid
    amount: I32 = 1


class StackableMerge(GameAction, sub_opcode=0x0054):
    guid: Guid
    target: Guid
    amount: I32


class StackableSplitToContainer(GameAction, sub_opcode=0x0055):
    guid: Guid
    container: Guid
    placement: U32 = 0
    amount: I32


class StackableSplitTo3D(GameAction, sub_opcode=0x0056):
    guid: Guid
    amount: I32


class StackableSplitToWield(GameAction, sub_opcode=0x019B):
    guid: Guid
    location: Slots
    amount: I32


class ViewContents(GameEvent, sub_opcode=0x0196):
    container: Guid
    contents: Contents = ()


class NoLongerViewingContents(GameAction, sub_opcode=0x0195):
    container: Guid


class CloseGroundContainer(GameEvent, sub_opcode=0x0052):
    container: Guid
