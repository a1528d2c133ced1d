"""The settings that the server keeps for a character: options, shortcuts, spell bars and window places."""

from collections.abc import Mapping
from typing import Annotated

from protocol.codec import I32, U16, U32, Counted, Guid, Hashed, Id, IfFlag, Struct

SpellBar = Annotated[tuple[U32, ...], Counted(U32)]


class Shortcut(Struct):
    index: U32
    guid: Guid
    spell: U16 = 0
    layer: U16 = 0


class CharacterOptions(Struct):
    flags: Id = 0x460
    first_options: Id = 0
    shortcuts: Annotated[tuple[Shortcut, ...], Counted(U32), IfFlag(0x1)] = ()
    first_spell_bar: SpellBar = ()
    other_spell_bars: Annotated[tuple[SpellBar, ...], Counted(7), IfFlag(0x400)] = ((),) * 7
    components_to_buy: Annotated[Mapping[U32, I32], Hashed(256), IfFlag(0x8)] = {}
    spellbook_filters: Annotated[Id, IfFlag(0x20)] = 0x3FFF
    second_options: Annotated[Id, IfFlag(0x40)] = 0
