"""Writers for the spell, skill and experience tables."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from resources.dat.tables import (
    COMPONENTS,
    SPELL_HEAD,
    SPELL_TAIL,
    SPELL_TIMING,
    SWAPPED_NIBBLES,
    ExperienceTable,
    SkillTable,
    SpellRecord,
    SpellTable,
)
from resources.dat.writer.record_writer import RecordWriter, writes

T = TypeVar("T")

_BUCKETS = 32
_TIMING_AT = SpellRecord._fields.index("timing")


def write_hash_table(out: RecordWriter, values: Mapping[int, T], write: Callable[[T], None]) -> None:
    out.shorts((len(values), _BUCKETS))
    for key, value in values.items():
        out.words(key)
        write(value)


@writes(SpellRecord)
def _spell(out: RecordWriter, spell: SpellRecord) -> None:
    for text in (spell.name, spell.description):
        out.shorts((len(text),))
        out.extend(text.encode("cp1252").translate(SWAPPED_NIBBLES))
        out.align()
    out.extend(SPELL_HEAD.pack(*spell[2:_TIMING_AT]))
    if spell.effect in SPELL_TIMING:
        out.extend(SPELL_TIMING[spell.effect].pack(*spell.timing))
    out.extend(COMPONENTS.pack(*spell.components) + SPELL_TAIL.pack(*spell[_TIMING_AT + 2 :]))


@writes(SpellTable)
def _spell_table(out: RecordWriter, table: SpellTable) -> None:
    write_hash_table(out, table.spells, out.write)
    write_hash_table(
        out, table.sets, lambda tiers: write_hash_table(out, tiers, lambda spells: out.words(len(spells), *spells))
    )


@writes(SkillTable)
def _skill_table(out: RecordWriter, table: SkillTable) -> None:
    write_hash_table(out, table.skills, out.write)


@writes(ExperienceTable)
def _experience_table(out: RecordWriter, table: ExperienceTable) -> None:
    out.words(*(len(curve) - 1 for curve in table[:5]))
    out.words(*table.attributes, *table.vitals, *table.trained_skills, *table.specialized_skills)
    out.pack(f"{len(table.levels)}Q", *table.levels)
    out.words(*table.level_credits)
