"""A record on one line with what matters first, for a column that has room for only its start."""

from collections.abc import Iterator, Mapping
from enum import IntEnum, auto
from typing import NamedTuple

from protocol.codec.display import format_node
from protocol.codec.layout import Struct, layout_of
from protocol.codec.marks import MINOR
from protocol.codec.message import Message
from protocol.codec.tree import Node, fields_of, names_for

_MINOR_ENDINGS = ("stamp", "stamps", "version")


class _Rank(IntEnum):
    TOPIC = auto()
    """A name, an error, or a property's key and value."""
    TEXT = auto()
    OBJECT = auto()
    RECORDS = auto()
    """A list of records, such as a vendor's stock, or a table of texts."""
    ORDINARY = auto()
    DEFAULT = auto()
    """A field that has its default value."""
    MINOR = auto()


class _Part(NamedTuple):
    rank: _Rank
    path: tuple[str, ...]
    node: Node


def summarize_record(record: Struct, subject: int | None = None) -> str:
    """Formats a record's fields, and those of the records in it, in order of interest.

    `subject` is a guid that is shown elsewhere. The first field that holds it is left out.
    """
    parts = _ranked(record)
    objects = (part for part in parts if part.rank is _Rank.OBJECT)
    if shown := next((part for part in objects if part.node.value == subject), None):
        parts.remove(shown)
    return _format_parts(parts)


def _ranked(record: Struct) -> list[_Part]:
    return sorted(_parts_of(record, ()), key=lambda part: part.rank)


def _parts_of(record: Struct, above: tuple[str, ...]) -> Iterator[_Part]:
    """Yields the values of a record and of the records in it. A record that has a name or other text comes first."""
    for node in sorted(fields_of(record), key=lambda each: not _has_text(each.value)):
        path, rank = (*above, str(node.key)), _rank(record, node)
        if isinstance(node.value, Struct) and rank is not _Rank.MINOR:
            yield from _parts_of(node.value, path)
        else:
            yield _Part(_Rank.ORDINARY if above and rank is _Rank.OBJECT else rank, path, node)


def _has_text(value: object) -> bool:
    return isinstance(value, Struct) and any(isinstance(each, str) for each in value.__dict__.values())


def _rank(record: Struct, node: Node) -> _Rank:
    name, kind, is_named = str(node.key), type(record), bool(names_for(node.marks))
    if MINOR in node.marks or name.endswith(_MINOR_ENDINGS) or (name in layout_of(kind).computed and not is_named):
        return _Rank.MINOR
    if name == "error" or (name in ("key", "value") and isinstance(record, Message) and "key" in record.__dict__):
        return _Rank.TOPIC
    if isinstance(node.value, str) and node.value:
        return _Rank.TOPIC if name.endswith("name") else _Rank.TEXT
    if node.value == kind.model_fields[name].default and not (is_named and node.value):
        return _Rank.DEFAULT
    match node.value:
        case (Struct(), *_):
            return _Rank.RECORDS
        case Mapping() if isinstance(next(iter(node.value.values()), None), str):
            return _Rank.RECORDS
    return _Rank.OBJECT if node.is_guid else _Rank.ORDINARY


def _format_parts(parts: list[_Part]) -> str:
    """Labels each part with its own name, or with its whole path if an earlier part has that name."""
    seen: set[str] = set()
    texts = []
    for _, path, node in parts:
        texts.append(f"{'.'.join(path) if path[-1] in seen else path[-1]}={_format(node)}")
        seen.add(path[-1])
    return " ".join(texts)


def _format(node: Node) -> str:
    """Formats a value. Each record in a list or table is cut down to its text, or else to its ordinary fields."""
    entries = list(node.children()) if isinstance(node.value, tuple | Mapping) else []
    if not entries or not isinstance(entries[0].value, Struct):
        return format_node(node)
    if isinstance(node.value, tuple):
        return f"[{', '.join(_brief(each.value) for each in entries)}]"
    pairs = (f"{format_node(each.key_node)}: {_brief(each.value)}" for each in entries)
    return f"{{{', '.join(pairs)}}}"


def _brief(record: Struct) -> str:
    parts = _ranked(record)
    named = [part for part in parts if isinstance(part.node.value, str) and part.rank <= _Rank.TEXT]
    return f"{{{_format_parts(named[:1] or [part for part in parts if part.rank < _Rank.DEFAULT])}}}"
