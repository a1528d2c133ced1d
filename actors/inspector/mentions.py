"""Finds the guids that a message mentions, apart from the entity that WorldState updates with it."""

from functools import cache
from typing import get_args

from actors.world.property_tables import PublicUpdate
from protocol.codec import Message, Struct
from protocol.codec.cursor import FieldPath
from protocol.codec.layout import layout_of, unwrap
from protocol.codec.marks import IS_GUID
from protocol.messages import appraisal, items, movement, objects, properties

_CHANGE_THEIR_SUBJECT = frozenset({
    objects.CreateObject, objects.UpdateObject, objects.DeleteObject, objects.SetState, objects.ObjDescEvent,
    objects.PickupEvent, objects.ParentEvent, movement.UpdatePosition, movement.UpdateMotion, movement.VectorUpdate,
    items.InventoryPutObjInContainer, items.InventoryPutObjIn3D, items.InventoryRemoveObject, items.WieldItem,
    properties.SetStackSize, appraisal.IdentifyObjectResponse, *get_args(PublicUpdate),
})  # fmt: skip


def mentioned_in(message: Message) -> dict[int, FieldPath]:
    subject = message.__dict__["guid"] if type(message) in _CHANGE_THEIR_SUBJECT else None
    if subject is not None and len(_fields_with_guids(type(message))) == 1:
        return {}
    found: dict[int, FieldPath] = {}
    _collect(message, (), found)
    found.pop(subject or 0, None)
    return found


def _collect(record: Struct, path: FieldPath, found: dict[int, FieldPath]) -> None:
    for name in _fields_with_guids(type(record)):
        value = record.__dict__[name]
        if isinstance(value, tuple):
            for index, item in enumerate(value):
                _add(item, (*path, name, index), found)
        else:
            _add(value, (*path, name), found)


def _add(value: object, path: FieldPath, found: dict[int, FieldPath]) -> None:
    if isinstance(value, Struct):
        _collect(value, path, found)
    elif isinstance(value, int) and value:
        found[value] = path


@cache
def _fields_with_guids(kind: type[Struct]) -> tuple[str, ...]:
    """Returns the fields that can hold guids, except a game event's recipient, which is always the player."""
    fields = (field for field in layout_of(kind).fields if field.name != "recipient")
    return tuple(field.name for field in fields if IS_GUID in field.marks or _holds_guids(field.annotation))


def _holds_guids(annotation: object) -> bool:
    core, marks = unwrap(annotation)
    if IS_GUID in marks:
        return True
    if isinstance(core, type) and issubclass(core, Struct):
        return bool(_fields_with_guids(core))
    return any(_holds_guids(argument) for argument in get_args(core))
