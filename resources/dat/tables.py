"""The game's rule tables: spells, skills and experience costs."""

import struct
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Annotated, NamedTuple, TypeVar

from resources.dat.cursor import U32, Cursor, Double, Id, Reader, Signed, reader_of
from resources.dat.errors import LayoutError

T = TypeVar("T")

SKILL_TABLE_ID = 0x0E000004
SPELL_TABLE_ID = 0x0E00000E
EXPERIENCE_TABLE_ID = 0x0E000018

SWAPPED_NIBBLES = bytes((byte << 4 | byte >> 4) & 0xFF for byte in range(256))
"""The translation table that obfuscates a spell's name and description, and restores them."""
SPELL_HEAD, SPELL_TAIL = struct.Struct("<5I2fIfIf2I"), struct.Struct("<3Idf3I")
COMPONENTS = struct.Struct("<8I")
_ENCHANTMENT, _PORTAL = struct.Struct("<d2f"), struct.Struct("<d")
SPELL_TIMING = {1: _ENCHANTMENT, 7: _PORTAL, 12: _ENCHANTMENT}
"""The layout of a spell's `timing`, by its `effect`. Other effects have no timing."""
_WORD, _LENGTH = struct.Struct("<I"), struct.Struct("<H")


class SpellRecord(NamedTuple):
    name: str
    description: str = ""
    school: int = 0
    icon: Id = 0
    category: int = 0
    flags: Id = 0
    mana: int = 0
    range: float = 0.0
    range_per_skill: float = 0.0
    difficulty: int = 0
    economy: float = 1.0
    formula_version: int = 1
    component_loss: float = 0.0
    effect: int = 0
    """1 an enchantment, 2 a projectile, 3 a change to a vital, and so on."""
    effect_id: int = 0
    timing: tuple[float, ...] = ()
    """An enchantment's duration and two numbers for its decay, or a portal's lifetime."""
    components: tuple[Id, ...] = (0,) * 8
    """The component ids, still encrypted."""
    caster_script: int = 0
    target_script: int = 0
    fizzle_script: int = 0
    recovery_interval: float = 0.0
    recovery_amount: float = 0.0
    display_order: int = 0
    target_type: Id = 0
    """The `ItemType` bits that it can be cast on; 0 if it takes no target."""
    mana_per_target: int = 0


def _obfuscated_text(cursor: Cursor) -> str:
    text = cursor.take(cursor.u16()).translate(SWAPPED_NIBBLES).decode("cp1252", "replace")
    cursor.align()
    return text


def _read_spell(cursor: Cursor) -> SpellRecord:
    name, description, head = _obfuscated_text(cursor), _obfuscated_text(cursor), cursor.unpack(SPELL_HEAD)
    timing = cursor.unpack(SPELL_TIMING[head[-2]]) if head[-2] in SPELL_TIMING else ()
    return SpellRecord._make((name, description, *head, timing, cursor.unpack(COMPONENTS), *cursor.unpack(SPELL_TAIL)))


class _LazySpells(Mapping[int, SpellRecord]):
    """Indexes the spells and parses each on access, since the game has over 6,000 and a character knows few."""

    def __init__(self, cursor: Cursor) -> None:
        self._data = data = cursor.data
        self._starts: dict[int, int] = {}
        count, at = cursor.u32() & 0xFFFF, cursor.offset
        rest = {effect: timing.size for effect, timing in SPELL_TIMING.items()}
        try:
            for _ in range(count):
                self._starts[_WORD.unpack_from(data, at)[0]] = at = at + 4
                at += _LENGTH.unpack_from(data, at)[0] + 5 & ~3
                at += (_LENGTH.unpack_from(data, at)[0] + 5 & ~3) + SPELL_HEAD.size
                at += rest.get(_WORD.unpack_from(data, at - 8)[0], 0) + COMPONENTS.size + SPELL_TAIL.size
        except struct.error:
            raise LayoutError(f"it ends before the last of its {count:,} spells") from None
        cursor.take(at - cursor.offset)

    def __getitem__(self, spell: int) -> SpellRecord:
        cursor = Cursor(self._data)
        cursor.offset = self._starts[spell]
        return _read_spell(cursor)

    def __iter__(self) -> Iterator[int]:
        return iter(self._starts)

    def __len__(self) -> int:
        return len(self._starts)


def read_hash_table(cursor: Cursor, read: Reader[T]) -> Mapping[int, T]:
    """Reads a hash table. The upper 16 bits of its count are a number of buckets, which is ignored."""
    return MappingProxyType({cursor.u32(): read(cursor) for _ in cursor.checked_range(cursor.u32() & 0xFFFF)})


class SpellTable(NamedTuple):
    spells: Mapping[int, SpellRecord]
    sets: Mapping[int, Mapping[int, tuple[int, ...]]]
    """For each set of equipment, the spells that each number of its pieces gives."""


def read_spell_table(cursor: Cursor) -> SpellTable:
    spells = _LazySpells(cursor)
    sets = read_hash_table(cursor, lambda _: read_hash_table(cursor, lambda _: cursor.counted(Cursor.u32)))
    return SpellTable(spells, sets)


class Formula(NamedTuple):
    """How a skill's base value is computed: one or two attributes, added and then divided."""

    constant: int = 0
    first_weight: int = 0
    """0 if no attribute counts."""
    second_weight: int = 0
    divisor: int = 1
    first: int = 0
    second: int = 0


class SkillRecord(NamedTuple):
    description: str
    name: str
    icon: Id
    credits_to_train: Signed
    credits_to_specialize: Signed
    category: int
    offered_at_creation: bool
    usable_from: int
    """The lowest training at which the formula's attributes count."""
    formula: Formula
    upper_bound: Double
    lower_bound: Double
    learning_rate: Double


class SkillTable(NamedTuple):
    skills: Annotated[Mapping[int, SkillRecord], lambda cursor: read_hash_table(cursor, reader_of(SkillRecord))]


class ExperienceTable(NamedTuple):
    """The total experience needed for each rank or level, starting at 0."""

    attributes: tuple[int, ...]
    vitals: tuple[int, ...]
    trained_skills: tuple[int, ...]
    specialized_skills: tuple[int, ...]
    levels: tuple[int, ...]
    level_credits: tuple[int, ...]


def read_experience_table(cursor: Cursor) -> ExperienceTable:
    *ranks, levels = (cursor.u32() + 1 for _ in range(5))
    curves = [tuple(cursor.array(U32, count).tolist()) for count in ranks]
    totals = struct.unpack(f"<{levels}Q", cursor.take(8 * levels))
    return ExperienceTable._make((*curves, totals, tuple(cursor.array(U32, levels).tolist())))
