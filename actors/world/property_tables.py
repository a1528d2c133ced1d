"""Which table of an entity's `Properties` each update by key belongs in."""

from dataclasses import fields, replace
from typing import Any, get_args

from actors.messages.entity import Properties
from protocol.messages import properties as keyed

MAX_KEYS = 1_000
"""The limit for one table of one entity. ACE's largest table has 400 names."""

PrivateUpdate = (
    keyed.PrivateUpdatePropertyInt
    | keyed.PrivateUpdatePropertyInt64
    | keyed.PrivateUpdatePropertyBool
    | keyed.PrivateUpdatePropertyFloat
    | keyed.PrivateUpdatePropertyString
    | keyed.PrivateUpdatePropertyDataId
    | keyed.PrivateUpdatePropertyInstanceId
    | keyed.PrivateUpdatePosition
)
PublicUpdate = (
    keyed.PublicUpdatePropertyInt
    | keyed.PublicUpdatePropertyInt64
    | keyed.PublicUpdatePropertyBool
    | keyed.PublicUpdatePropertyFloat
    | keyed.PublicUpdatePropertyString
    | keyed.PublicUpdatePropertyDataId
    | keyed.PublicUpdateInstanceId
    | keyed.PublicUpdatePosition
)
TABLES = tuple(table.name for table in fields(Properties))
TABLE_OF = {
    kind: table for union in (PrivateUpdate, PublicUpdate) for kind, table in zip(get_args(union), TABLES, strict=True)
}


def has_room(properties: Properties, table: str, key: int) -> bool:
    entries = getattr(properties, table)
    return len(entries) < MAX_KEYS or key in entries


def with_entry(properties: Properties, table: str, key: int, value: Any) -> Properties:
    if not has_room(properties, table, key):
        return properties
    changed: dict[str, Any] = {table: {**getattr(properties, table), key: value}}
    return replace(properties, **changed)
