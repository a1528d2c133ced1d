"""Which of the server's messages answers which action."""

from protocol.codec import GameAction
from protocol.messages.items import (
    DropItem,
    GetAndWieldItem,
    GiveObjectRequest,
    InventoryPutObjIn3D,
    InventoryPutObjInContainer,
    InventoryRemoveObject,
    PutItemInContainer,
    StackableMerge,
    StackableSplitTo3D,
    StackableSplitToContainer,
    UseItem,
    UseWithTarget,
    WieldItem,
)
from protocol.messages.properties import SetStackSize

Move = (
    PutItemInContainer
    | DropItem
    | GetAndWieldItem
    | GiveObjectRequest
    | StackableMerge
    | StackableSplitToContainer
    | StackableSplitTo3D
)
"""Item moves, whose replies name the item. Every other action ends with UseDone."""
MoveReply = InventoryPutObjInContainer | InventoryPutObjIn3D | InventoryRemoveObject | WieldItem | SetStackSize

ENDS_A_WALK = UseItem | UseWithTarget | DropItem | StackableSplitTo3D
"""Actions that end a walk in progress, even when they need no walk of their own."""

_REPLIES: dict[type[GameAction], tuple[type[MoveReply], ...]] = {
    PutItemInContainer: (InventoryPutObjInContainer,),
    DropItem: (InventoryPutObjIn3D,),
    GetAndWieldItem: (WieldItem,),
    GiveObjectRequest: (InventoryRemoveObject, InventoryPutObjInContainer, SetStackSize),
    StackableMerge: (SetStackSize,),
    StackableSplitToContainer: (SetStackSize,),
    StackableSplitTo3D: (SetStackSize,),
}


def completes(reply: MoveReply, action: GameAction | None) -> bool:
    if not isinstance(action, Move) or not isinstance(reply, _REPLIES[type(action)]):
        return False
    return reply.guid == (action.target if isinstance(action, StackableMerge) else action.guid)


def is_refused_by(guid: int, action: GameAction | None) -> bool:
    """Whether an InventoryServerSaveFailed for `guid` is about the action. For a quest item, it names nothing."""
    if isinstance(action, StackableMerge) and guid == action.target:
        return True
    return isinstance(action, Move) and guid in (0, action.guid)
