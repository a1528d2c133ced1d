"""Formats the names and values of an entity's fields as text."""

import math
from collections.abc import Callable
from enum import IntEnum, IntFlag
from functools import cache, lru_cache, partial
from typing import Any

from actors.messages.inspector import Correction, Place
from physics.coordinates import heading_of
from protocol.codec import Struct
from protocol.codec.display import format_fields
from protocol.codec.marks import HEX, IS_GUID
from protocol.messages.appraisal import IdentifyObjectResponse
from protocol.messages.movement import Position
from protocol.messages.objects import Appearance

NOTHING = "none"
MAX_TEXT_LENGTH = 2_000
_MAX_INLINE_CHANGE = 30

Label = Callable[[int], str]
"""Returns the text to show for a guid."""

_TITLES = {
    "position": "Server position",
    "movement": "Motion",
    "setup": "Model",
    "game.class_id": "Class",
    "game.description_flags": "Flags",
    "existence": "Existence",
    "ignored": "Ignored",
    "mentions": "Mentions",
}
_GUIDS = ("container", "wielder", "parent")
_RECORDS = ("setup", "motion_table", "sound_table", "effect_table")


def humanize(name: str) -> str:
    return name.lower().replace("_", " ").strip()


@lru_cache(4096)
def title_of(field: str) -> str:
    from ui.docks.inspector.field_enums import KEYS

    table, _, name = field.rpartition(".")
    if table in KEYS:
        known = _names_of(KEYS[table]).get(int(name))
        return f"{known.capitalize()} ({name})" if known else f"{humanize(table).capitalize()[:-1]} {name}"
    return _TITLES.get(field) or humanize(name).capitalize()


def text_of(field: str, value: Any, label: Label) -> str:
    """Formats a field's value, with one line for each part of a compound value."""
    text = NOTHING if value is None else _text_of(field, value, label)
    return text if len(text) <= MAX_TEXT_LENGTH else text[:MAX_TEXT_LENGTH] + "…"


def change_text(field: str, old: Any, new: Any, label: Label) -> str:
    """Formats a change from `old` to `new`. For a compound value, it shows only the parts that differ."""
    from ui.docks.inspector.field_enums import NAMED

    names = NAMED.get(field)
    if old is not None and new is not None and names and issubclass(names, IntFlag):
        raised, lowered = (flag_names(bits, names) for bits in (new & ~old, old & ~new))
        marked = [*(f"+ {flag}" for flag in raised), *(f"\N{MINUS SIGN} {flag}" for flag in lowered)]
        return f"{_hex(old)} → {_hex(new)}\n{', '.join(marked)}"
    was, now = (text_of(field, value, label).splitlines() for value in (old, new))
    if old is None or was == now:
        return ", ".join(now) if old is None else "the same again" if old == new else "changed in some detail"
    before = ", ".join(line for line in was if line not in now) or "…"
    after = ", ".join(line for line in now if line not in was) or ", ".join(now)
    return (" → " if len(before + after) < _MAX_INLINE_CHANGE else "\n→ ").join((before, after))


def flag_names(value: int, names: type[IntEnum] | type[IntFlag]) -> list[str]:
    known = _names_of(names)
    found = [name for bit, name in known.items() if value & bit == bit and bit.bit_count() == 1]
    rest = value & 0xFFFFFFFF & ~sum(bit for bit in known if bit.bit_count() == 1)
    return [*found, f"0x{rest:X}"] if rest else found


def place_text(place: Place | Position) -> str:
    x, y, z = place.origin
    return f"0x{place.cell:08X}\n[{x:.2f} {y:.2f} {z:.2f}] {heading_of(place.rotation):.0f}°"


def _text_of(field: str, value: Any, label: Label) -> str:
    match value:
        case int():
            return _integer_formatter(field, label)(value)
        case float():
            return f"{value:.6g}"
        case Place() | Position():
            return place_text(value)
        case Correction():
            return f"{value.reason}, by {math.dist(value.before.point, value.after.point):,.2f} m"
        case Appearance():
            return f"{len(value.parts)} parts, {len(value.textures)} textures, {len(value.sub_palettes)} palettes"
        case IdentifyObjectResponse():
            return "succeeded" if value.success else "failed"
        case Struct():
            return "\n".join(_record_lines(value)) or NOTHING
        case (float(), *_):
            return f"({', '.join(f'{number:.3g}' for number in value)})"
        case tuple():
            return "\n".join(", ".join(_text_of(field, item, label).splitlines()) for item in value) or NOTHING
    return str(value)


def _record_lines(record: Struct) -> list[str]:
    """Returns a line for each of a record's fields, omitting defaults and flags that only say which fields follow."""
    lines = []
    for name, text in format_fields(record):
        part, is_layout = getattr(record, name), name.endswith("flags") and text.startswith("0x")
        if isinstance(part, Struct):
            lines += _record_lines(part)
        elif name == "type" and part:
            lines.append(humanize(text))
        elif not is_layout and part != type(record).model_fields[name].default and (name, part) != ("stance", 0):
            lines.append(f"{humanize(name)}: {humanize(text).replace('|', ', ') if text[0].isupper() else text}")
    return lines


def _integer_formatter(field: str, label: Label) -> Callable[[int], str]:
    from ui.docks.inspector.field_enums import GAME_MARKS, NAMED

    table, marks = field.partition(".")[0], GAME_MARKS.get(field, ())
    if names := NAMED.get(field):
        return partial(_named, names)
    if field in _GUIDS or table == "instance_ids" or IS_GUID in marks:
        return lambda guid: label(guid) if guid else NOTHING
    if field in _RECORDS or table == "data_ids" or HEX in marks:
        return _hex
    return (lambda on: "yes" if on else "no") if table == "bools" else str


def _named(names: type[IntEnum] | type[IntFlag], value: int) -> str:
    if issubclass(names, IntFlag):
        flags = flag_names(value, names)
        return (" " if len(flags) == 1 else "\n").join([_hex(value), *flags])
    name = _names_of(names).get(value)
    return f"{name} ({value})" if name else str(value)


def _hex(value: int) -> str:
    return f"0x{value & 0xFFFFFFFF:08X}"


@cache
def _names_of(names: type[IntEnum] | type[IntFlag]) -> dict[int, str]:
    return {member.value: humanize(name) for name, member in names.__members__.items()}
