"""The sandbox's spells, skills and costs, as tables. The ids are the game's; the numbers are our own."""

from app.sandbox.village.ids import Icon
from protocol.enums import ItemType, SkillId
from resources.dat.catalog import Record
from resources.dat.tables import (
    EXPERIENCE_TABLE_ID,
    SKILL_TABLE_ID,
    SPELL_TABLE_ID,
    ExperienceTable,
    Formula,
    SkillRecord,
    SkillTable,
    SpellRecord,
    SpellTable,
)
from resources.tables.advancement import DEFAULT_SKILLS, SkillRule

_WAR, _LIFE, _CREATURE = 1, 2, 4
_ENCHANTS, _FLIES, _CHANGES_A_VITAL = 1, 2, 3
_HOSTILE, _FOR_OTHER, _FOR_SELF = 0x3, 0x4, 0xC


def _spell(name: str, description: str, school: int, icon: int, flags: int, mana: int, effect: int) -> SpellRecord:
    return SpellRecord(
        *(name, description, school, icon),
        flags=flags,
        mana=mana,
        range=30.0,
        difficulty=1,
        effect=effect,
        timing=(120.0, 0.0, 0.0) if effect == _ENCHANTS else (),
        target_type=ItemType.CREATURE.value,
    )


def _skill(key: int, rule: SkillRule) -> SkillRecord:
    first, second, *_ = *rule.attributes, 0, 0
    formula = Formula(0, int(first > 0), int(second > 0), rule.divisor, first, second)
    name, to_specialize = SkillId(key).name.replace("_", " ").title(), rule.credits + min(max(rule.credits, 2), 8)
    return SkillRecord("", name, 0, rule.credits, to_specialize, 1, True, rule.usable_from, formula, 0.0, 0.0, 0.0)


def _curve(first: int) -> tuple[int, ...]:
    return tuple(first * rank * (rank + 3) // 4 for rank in range(101))


SPELLS = {
    1: _spell("Strength Other I", "Adds 10 to Strength.", _CREATURE, Icon.STRENGTH_SPELL, _FOR_OTHER, 10, _ENCHANTS),
    2: _spell("Strength Self I", "Adds 10 to your Strength.", _CREATURE, Icon.STRENGTH_SPELL, _FOR_SELF, 15, _ENCHANTS),
    5: _spell("Heal Other I", "Gives 10 to 20 health.", _LIFE, Icon.HEAL_SPELL, _FOR_OTHER, 10, _CHANGES_A_VITAL),
    6: _spell("Heal Self I", "Gives back 10 to 20 health.", _LIFE, Icon.HEAL_SPELL, _FOR_SELF, 15, _CHANGES_A_VITAL),
    7: _spell("Harm Other I", "Takes 4 to 7 health.", _LIFE, Icon.FROST_SPELL, _HOSTILE, 10, _CHANGES_A_VITAL),
    27: _spell("Flame Bolt I", "Throws fire, for 9 to 14 damage.", _WAR, Icon.FLAME_SPELL, _HOSTILE, 5, _FLIES),
    666: _spell("Vitae", "Death has weakened you, until you earn experience.", _CREATURE, 0, 0, 0, _ENCHANTS),
}
EXPERIENCE = ExperienceTable(
    attributes=_curve(100),
    vitals=_curve(80),
    trained_skills=_curve(60),
    specialized_skills=_curve(20),
    levels=(0, *_curve(1000)),
    level_credits=(0,) * 102,
)
TABLES: dict[int, Record] = {
    SPELL_TABLE_ID: SpellTable(SPELLS, {}),
    SKILL_TABLE_ID: SkillTable({key: _skill(key, rule) for key, rule in DEFAULT_SKILLS.items()}),
    EXPERIENCE_TABLE_ID: EXPERIENCE,
}
