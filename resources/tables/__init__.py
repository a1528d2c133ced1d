"""Looks up spells, skills and experience costs, with or without game data."""

from resources.tables.advancement import Rules, SkillRule, rules_of
from resources.tables.spells import Aim, Spell, spell_of

__all__ = ["Aim", "Rules", "SkillRule", "Spell", "rules_of", "spell_of"]
