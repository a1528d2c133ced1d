"""Field values for people (`format_fields`) and for programs (`json_fields`). Neither shows a password."""

import math
import struct
from collections.abc import Iterator, Mapping
from enum import IntEnum, IntFlag
from functools import cache
from typing import Any, get_args

from protocol.codec.layout import Marks, Struct, last_mark, unwrap
from protocol.codec.marks import HEX
from protocol.codec.primitives import Numbers
from protocol.codec.tree import Node, fields_of, names_for


def format_fields(record: Struct) -> Iterator[tuple[str, str]]:
    """Yields the name and a one-line text for each field that is present on the wire."""
    for field in fields_of(record):
        yield str(field.key), format_node(field)


def format_node(node: Node) -> str:
    return format_value(node.value, node.annotation, node.marks)


def format_record(record: Struct) -> str:
    return " ".join(f"{name}={text}" for name, text in format_fields(record))


def format_value(value: Any, annotation: Any, marks: Marks) -> str:
    """Formats a value on one line. Text is quoted, with unprintable characters escaped, so it is safe in a terminal."""
    match value:
        case Struct():
            return f"{{{format_record(value)}}}"
        case int():
            return _format_integer(value, marks)
        case float():
            return _format_float(value, marks)
        case bytes():
            return value.hex()
        case Mapping():
            key_type, item_type = map(unwrap, get_args(annotation))
            pairs = (f"{format_value(key, *key_type)}: {format_value(item, *item_type)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        case tuple() if last_mark(Numbers, marks):
            return f"({', '.join(_format_float(number, marks) for number in value)})"
        case tuple():
            item_type = unwrap(get_args(annotation)[0])
            return f"[{', '.join(format_value(item, *item_type) for item in value)}]"
    return repr(value)


def _format_integer(value: int, marks: Marks) -> str:
    named = names_for(marks)
    if named and issubclass(named.names, IntFlag):
        return _format_bits(value, named.names)
    if named and (name := names_by_value(named.names, named.mask).get(value)):
        return name
    if HEX not in marks:
        return f"{value:d}"
    number = last_mark(Numbers, marks)
    return f"0x{value:0{2 * number.size if number else 8}X}"


def _format_bits(value: int, names: type[IntFlag]) -> str:
    parts = []
    for bit, name in names_by_value(names, -1).items():
        if value & bit:
            parts.append(name)
            value &= ~bit
    if value:
        parts.append(f"0x{value:X}")
    return "|".join(parts) or "0"


@cache
def names_by_value(names: type[IntEnum] | type[IntFlag], mask: int) -> dict[int, str]:
    return {member.value & mask: name for name, member in names.__members__.items() if name == member.name}


def _format_float(value: float, marks: Marks) -> str:
    """Formats a float with the fewest digits that still identify the wire value: 0.6, not 0.6000000238418579."""
    number = last_mark(Numbers, marks)
    if number and number.code.endswith("f"):
        for digits in (6, 7, 8, 9):
            text = f"{value:.{digits}g}"
            if _as_single(float(text)) == _as_single(value):
                return text
    return repr(value)


def _as_single(value: float) -> bytes:
    return struct.pack("f", value)  # the native form rounds an overflow to infinity; "<f" would raise


def json_fields(record: Struct) -> dict[str, Any]:
    """Every field as a JSON value, None if absent. Bytes become hexadecimal; NaN and the infinities become strings."""
    return {name: _json_value(value) for name, value in record.redacted().__dict__.items()}


def _json_value(value: Any) -> Any:
    match value:
        case None | int() | str():
            return value
        case float() if math.isnan(value):
            return "NaN"
        case float() if math.isinf(value):
            return "Infinity" if value > 0 else "-Infinity"
        case tuple():
            return [_json_value(item) for item in value]
        case bytes():
            return value.hex()
        case Struct():
            return json_fields(value)
        case Mapping():
            return {str(key): _json_value(item) for key, item in value.items()}
    return value
