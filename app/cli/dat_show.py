"""`acdream dat show`: prints one record as indented text, or as JSON."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from itertools import islice
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from app.cli.dat_list import summary_of
from resources.dat import DatFile
from resources.dat.arrays import Ragged
from resources.dat.catalog import parse, type_of
from resources.dat.container import Entry
from resources.dat.cursor import Id

SHOWN_ITEMS = 8
_LINE_WIDTH = 100
_BYTES_PER_ITEM = 4


def record_lines(file: DatFile, entry: Entry, *, whole: bool) -> Iterator[str]:
    record_type = type_of(file, entry.id)
    name = record_type.record.__name__ if record_type else "Record of a type not read yet"
    yield f"{name} 0x{entry.id:08X} in {file.path.name}: {entry.size:,} bytes, iteration {entry.iteration}"
    printer = _Printer(None if whole else SHOWN_ITEMS)
    if record_type is None:
        yield from printer.lines("  ", "data", file.read(entry), bytes)
        return
    for field, value, annotation in _fields(parse(file, entry, record_type)):
        yield from printer.lines("  ", field, value, annotation)


def record_json(file: DatFile, entry: Entry) -> str:
    record_type = type_of(file, entry.id)
    record = parse(file, entry, record_type) if record_type else {"data": file.read(entry)}
    return json.dumps(summary_of(file, entry) | {"record": _plain(record)}, allow_nan=False)


def _plain(value: Any) -> Any:
    """Returns a value in JSON's types. Bytes become hexadecimal, and a number that is not finite becomes None."""
    if _is_record(value):
        return {name: _plain(part) for name, part in zip(value._fields, value, strict=True)}
    if isinstance(value, Mapping):
        return {key if isinstance(key, str) else int(key): _plain(part) for key, part in value.items()}
    if _has_parts(value):
        return [_plain(part) for part in value]
    if isinstance(value, bytes):
        return value.decode() if isinstance(value, np.bytes_) else value.hex()
    if isinstance(value, float | np.floating):
        return float(str(value)) if math.isfinite(value) else None  # By its text, a 32-bit 0.1 stays 0.1.
    return value.item() if isinstance(value, np.generic) else value


@dataclass(frozen=True)
class _Printer:
    limit: int | None
    """How many items of a list, a table or an array are shown."""

    def lines(self, indent: str, label: str, value: Any, annotation: Any) -> Iterator[str]:
        text = self._text(value, annotation)
        if len(text) <= _LINE_WIDTH or not _has_parts(value):
            yield f"{indent}{label}: {text}"
            return
        yield f"{indent}{label}: {_size(value)}".rstrip()
        for name, part, part_annotation in self._parts(value, annotation):
            yield from self.lines(indent + "  ", name, part, part_annotation)
        if left_out := self._left_out(value):
            yield f"{indent}  {left_out}"

    def _text(self, value: Any, annotation: Any) -> str:
        if isinstance(value, bytes) and not isinstance(value, np.bytes_):
            shown = value[: self.limit and self.limit * _BYTES_PER_ITEM]
            return f"{len(value):,} bytes: {shown.hex()}{'...' if len(shown) < len(value) else ''}"
        if not _has_parts(value):
            return _scalar(value, annotation)
        named = _is_record(value) or isinstance(value, Mapping)
        parts = [
            f"{name}: {self._text(part, of_part)}" if named else self._text(part, of_part)
            for name, part, of_part in self._parts(value, annotation)
        ]
        text = ", ".join(filter(None, [*parts, self._left_out(value)]))
        return f"{{{text}}}" if named else f"[{text}]"

    def _parts(self, value: Any, annotation: Any) -> Iterator[tuple[str, Any, Any]]:
        if _is_record(value):
            return _fields(value)
        arguments = get_args(annotation) or (Any,)
        if isinstance(value, Mapping):
            items = ((_scalar(key, arguments[0]), part, arguments[-1]) for key, part in value.items())
        else:
            of_item = arguments[0] if get_origin(annotation) is tuple else arguments[-1]
            items = ((str(place), part, of_item) for place, part in enumerate(value))
        return islice(items, self.limit)

    def _left_out(self, value: Any) -> str:
        if _is_record(value) or self.limit is None or len(value) <= self.limit:
            return ""
        return f"... {len(value) - self.limit:,} more"


def _is_record(value: Any) -> bool:
    return hasattr(value, "_fields")


def _has_parts(value: Any) -> bool:
    return isinstance(value, tuple | Mapping | np.ndarray | Ragged)


def _fields(record: Any) -> Iterator[tuple[str, Any, Any]]:
    annotations = get_type_hints(type(record), include_extras=True)
    return ((name, value, annotations[name]) for name, value in zip(record._fields, record, strict=True))


def _size(value: Any) -> str:
    if _is_record(value):
        return ""
    return f"({' x '.join(f'{size:,}' for size in getattr(value, 'shape', (len(value),)))})"


def _is_id(annotation: Any) -> bool:
    if get_origin(annotation) in (Union, UnionType):
        return any(map(_is_id, get_args(annotation)))
    return get_origin(annotation) is Annotated and get_args(annotation)[:2] == get_args(Id)


def _scalar(value: Any, annotation: Any) -> str:
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, float | np.floating):
        return f"{value:.7g}"
    if isinstance(value, np.bytes_):
        return value.decode()
    if isinstance(value, int | np.integer) and _is_id(annotation):
        return f"0x{value:08X}" if value > 0xFFFF else f"0x{value:X}"
    return repr(value) if isinstance(value, str) else str(value)
