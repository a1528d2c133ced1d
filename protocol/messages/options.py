"""The settings that the server keeps for a character: options, shortcuts, spell bars and window places."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Annotated

from protocol.codec import (
    ALIGN_AFTER,
    F32,
    F64,
    HEX,
    I32,
    MINOR,
    U8,
    U16,
    U32,
    U64,
    Bool,
    Counted,
    Guid,
    Hashed,
    Id,
    IfFlag,
    Named,
    Struct,
    Switch,
    Text,
    UnlessFlag,
    WideText,
)
from protocol.codec.cursor import DecodeError, Kind, Reader, Siblings
from protocol.codec.layout import layout_of

SpellBar = Annotated[tuple[U32, ...], Counted(U32)]

_MAX_EQUIPPED = 32
_MAX_LAYOUT_SIZE = 1 << 16


class Shortcut(Struct):
    index: U32
    guid: Guid
    spell: U16 = 0
    layer: U16 = 0


class WindowTitle(Struct):
    """A window's title: the player's own text, or an entry in one of the game's string tables."""

    is_literal: U8 = 1
    literal: Annotated[WideText | None, IfFlag(0x1, "is_literal")] = None
    string_id: Annotated[Id | None, UnlessFlag(0x1, "is_literal")] = None
    table: Annotated[Id | None, UnlessFlag(0x1, "is_literal")] = None
    has_notes: U8 = 0
    notes: Annotated[tuple[Annotated[bytes, Counted(U8)], ...] | None, Counted(3), IfFlag(0x1, "has_notes")] = None
    empty_variable_table: U16 = 0


class WindowProperty(IntEnum):
    CHAT_FILTER = 0x1000007F
    IDLE_OPACITY = 0x10000080
    ACTIVE_OPACITY = 0x10000081
    X = 0x10000086
    Y = 0x10000087
    WIDTH = 0x10000088
    HEIGHT = 0x10000089
    VISIBLE = 0x1000008A
    WINDOW = 0x1000008B
    WINDOWS = 0x1000008C
    TITLE = 0x1000008D


# No type or length travels with a setting: the reader has to know each one.
_PLAIN_SETTINGS: dict[int, object] = {
    WindowProperty.CHAT_FILTER: Annotated[U64, HEX],
    WindowProperty.IDLE_OPACITY: F32,
    WindowProperty.ACTIVE_OPACITY: F32,
    WindowProperty.X: I32,
    WindowProperty.Y: I32,
    WindowProperty.WIDTH: I32,
    WindowProperty.HEIGHT: I32,
    WindowProperty.VISIBLE: U8,
    WindowProperty.TITLE: WindowTitle,
}
PropertyId = Annotated[Id, Named(WindowProperty)]


class _Setting(Struct):
    key: PropertyId
    id: PropertyId
    """Repeats `key`."""


class WindowSetting(_Setting):
    value: Annotated[int | float | WindowTitle, Switch("id", _PLAIN_SETTINGS)]


class Window(Struct):
    id: PropertyId = WindowProperty.WINDOW
    bucket_index: U8 = 0
    settings: Annotated[tuple[WindowSetting, ...], Counted(U8)] = ()


Windows = Annotated[tuple[Window, ...], Counted(U32)]


class InterfaceSetting(_Setting):
    value: Annotated[
        int | float | WindowTitle | Windows, Switch("id", _PLAIN_SETTINGS | {WindowProperty.WINDOWS: Windows})
    ]


class Interface(Struct):
    """The original client's window layout. ACE stores the bytes unread and sends them back at login."""

    version: U32 = 2
    bucket_index: U8 = 0
    settings: Annotated[tuple[InterfaceSetting, ...], Counted(U8), ALIGN_AFTER] = ()


class _InterfaceOrBytes(Kind):
    """Reads a window layout, or keeps its bytes if that fails, so that the rest of the description still decodes."""

    def read(self, reader: Reader, siblings: Siblings) -> Interface | bytes:
        try:
            layout_of(Interface).read(Reader(reader.data, reader.offset), siblings)
        except DecodeError:
            ends = (
                at
                for at in range(reader.offset, len(reader.data))[:_MAX_LAYOUT_SIZE]
                if _is_inventory_at(reader.data, at)
            )
            return reader.take(next(ends, len(reader.data)) - reader.offset)
        interface: Interface = layout_of(Interface).read(reader, siblings)
        return interface

    def write(self, out: bytearray, value: Interface | bytes, siblings: Siblings) -> None:
        if isinstance(value, bytes):
            out += value
        else:
            layout_of(Interface).write(out, value, siblings)


def _is_inventory_at(data: bytes, start: int) -> bool:
    """Whether the bytes from `start` are the two lists that end a PlayerDescription: carried and equipped items."""

    def word(at: int) -> int:
        return int.from_bytes(data[at : at + 4], "little")

    worn_at = start + 4 + 8 * word(start)
    return worn_at + 4 + 12 * word(worn_at) == len(data) and all(
        word(at) and word(at + 4) for at in range(worn_at + 4, len(data), 12)[:_MAX_EQUIPPED]
    )


class ExtraOptions(Struct):
    flags: Id = 0
    ints: Annotated[Mapping[U32, I32], Hashed(8), IfFlag(0x1)] = {}
    bools: Annotated[Mapping[U32, Bool], Hashed(8), IfFlag(0x2)] = {}
    floats: Annotated[Mapping[U32, F64], Hashed(8), IfFlag(0x4)] = {}
    strings: Annotated[Mapping[U32, Text], Hashed(8), IfFlag(0x8)] = {}


class CharacterOptions(Struct):
    flags: Id = 0x460
    first_options: Id = 0
    shortcuts: Annotated[tuple[Shortcut, ...], Counted(U32), IfFlag(0x1)] = ()
    first_spell_bar: SpellBar = ()
    other_spell_bars: Annotated[tuple[SpellBar, ...], Counted(7), IfFlag(0x400)] = ((),) * 7
    components_to_buy: Annotated[Mapping[U32, I32], Hashed(256), IfFlag(0x8)] = {}
    spellbook_filters: Annotated[Id, IfFlag(0x20)] = 0x3FFF
    second_options: Annotated[Id, IfFlag(0x40)] = 0
    timestamp_format: Annotated[Text | None, IfFlag(0x80)] = None
    extra: Annotated[ExtraOptions | None, IfFlag(0x100)] = None
    interface: Annotated[Interface | bytes | None, _InterfaceOrBytes(), IfFlag(0x200), MINOR] = None
