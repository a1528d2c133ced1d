"""Skill formulas, and the costs of training and of raising ranks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from protocol.enums import AttributeId, SkillId, Training
from resources.dat.tables import EXPERIENCE_TABLE_ID, SKILL_TABLE_ID, ExperienceTable, SkillRecord, SkillTable
from resources.library import Library


class SkillRule(NamedTuple):
    attributes: tuple[int, ...]
    divisor: int
    usable_from: int
    """With less training than this, the attributes do not count."""
    credits: int
    """The skill credits needed to train it."""


_STRENGTH, _ENDURANCE, _QUICKNESS, _COORDINATION, _FOCUS, _SELF = AttributeId
_UNTRAINED, _TRAINED = Training.UNTRAINED, Training.TRAINED

DEFAULT_SKILLS: Mapping[int, SkillRule] = {
    SkillId.MELEE_DEFENSE: SkillRule((_QUICKNESS, _COORDINATION), 3, _UNTRAINED, 10),
    SkillId.MISSILE_DEFENSE: SkillRule((_QUICKNESS, _COORDINATION), 5, _UNTRAINED, 6),
    SkillId.ARCANE_LORE: SkillRule((_FOCUS,), 3, _UNTRAINED, 0),
    SkillId.MAGIC_DEFENSE: SkillRule((_FOCUS, _SELF), 7, _UNTRAINED, 0),
    SkillId.MANA_CONVERSION: SkillRule((_FOCUS, _SELF), 6, _TRAINED, 6),
    SkillId.ITEM_TINKERING: SkillRule((_FOCUS, _COORDINATION), 2, _UNTRAINED, 2),
    SkillId.ASSESS_PERSON: SkillRule((), 1, _TRAINED, 2),
    SkillId.DECEPTION: SkillRule((), 1, _TRAINED, 4),
    SkillId.HEALING: SkillRule((_FOCUS, _COORDINATION), 3, _TRAINED, 6),
    SkillId.JUMP: SkillRule((_STRENGTH, _COORDINATION), 2, _UNTRAINED, 0),
    SkillId.LOCKPICK: SkillRule((_FOCUS, _COORDINATION), 3, _TRAINED, 6),
    SkillId.RUN: SkillRule((_QUICKNESS,), 1, _UNTRAINED, 0),
    SkillId.ASSESS_CREATURE: SkillRule((), 1, _TRAINED, 4),
    SkillId.WEAPON_TINKERING: SkillRule((_FOCUS, _STRENGTH), 2, _UNTRAINED, 4),
    SkillId.ARMOR_TINKERING: SkillRule((_FOCUS, _ENDURANCE), 2, _UNTRAINED, 4),
    SkillId.MAGIC_ITEM_TINKERING: SkillRule((_FOCUS,), 1, _UNTRAINED, 4),
    SkillId.CREATURE_ENCHANTMENT: SkillRule((_FOCUS, _SELF), 4, _TRAINED, 8),
    SkillId.ITEM_ENCHANTMENT: SkillRule((_FOCUS, _SELF), 4, _TRAINED, 8),
    SkillId.LIFE_MAGIC: SkillRule((_FOCUS, _SELF), 4, _TRAINED, 12),
    SkillId.WAR_MAGIC: SkillRule((_FOCUS, _SELF), 4, _TRAINED, 16),
    SkillId.LEADERSHIP: SkillRule((), 1, _UNTRAINED, 4),
    SkillId.LOYALTY: SkillRule((), 1, _UNTRAINED, 0),
    SkillId.FLETCHING: SkillRule((_FOCUS, _COORDINATION), 3, _TRAINED, 4),
    SkillId.ALCHEMY: SkillRule((_FOCUS, _COORDINATION), 3, _TRAINED, 6),
    SkillId.COOKING: SkillRule((_FOCUS, _COORDINATION), 3, _TRAINED, 4),
    SkillId.SALVAGING: SkillRule((), 1, _UNTRAINED, 0),
    SkillId.TWO_HANDED_COMBAT: SkillRule((_STRENGTH, _COORDINATION), 3, _UNTRAINED, 8),
    SkillId.VOID_MAGIC: SkillRule((_FOCUS, _SELF), 4, _TRAINED, 16),
    SkillId.HEAVY_WEAPONS: SkillRule((_STRENGTH, _COORDINATION), 3, _UNTRAINED, 6),
    SkillId.LIGHT_WEAPONS: SkillRule((_STRENGTH, _COORDINATION), 3, _UNTRAINED, 4),
    SkillId.FINESSE_WEAPONS: SkillRule((_QUICKNESS, _COORDINATION), 3, _UNTRAINED, 4),
    SkillId.MISSILE_WEAPONS: SkillRule((_COORDINATION,), 2, _UNTRAINED, 6),
    SkillId.SHIELD: SkillRule((_STRENGTH, _COORDINATION), 2, _UNTRAINED, 2),
    SkillId.DUAL_WIELD: SkillRule((_COORDINATION, _COORDINATION), 3, _TRAINED, 2),
    SkillId.RECKLESSNESS: SkillRule((_STRENGTH, _QUICKNESS), 3, _TRAINED, 4),
    SkillId.SNEAK_ATTACK: SkillRule((_QUICKNESS, _COORDINATION), 3, _TRAINED, 4),
    SkillId.DIRTY_FIGHTING: SkillRule((_STRENGTH, _COORDINATION), 3, _TRAINED, 2),
    SkillId.SUMMONING: SkillRule((_ENDURANCE, _SELF), 3, _UNTRAINED, 8),
}
"""The rules used when there is no skill table. They agree with amoeba/accharplanner, a planner that players keep."""
_NO_CURVES = ExperienceTable((), (), (), (), (), ())


@dataclass(frozen=True, slots=True)
class Rules:
    skills: Mapping[int, SkillRule]
    experience: ExperienceTable
    """The experience costs. Its curves are empty when they are not known."""


def rules_of(library: Library | None) -> Rules:
    """Returns the rules from the game data, with defaults for whatever it lacks."""
    if library is None:
        return Rules(DEFAULT_SKILLS, _NO_CURVES)
    table = library.optional(SkillTable, SKILL_TABLE_ID)
    own = {key: _rule(record) for key, record in table.skills.items()} if table else {}
    return Rules({**DEFAULT_SKILLS, **own}, library.optional(ExperienceTable, EXPERIENCE_TABLE_ID) or _NO_CURVES)


def _rule(record: SkillRecord) -> SkillRule:
    formula = record.formula
    attributes = tuple(filter(None, (formula.first, formula.second))) if formula.first_weight else ()
    return SkillRule(attributes, formula.divisor or 1, record.usable_from, record.credits_to_train)
