"""Looks up a spell's name, cost and kind of target."""

from enum import StrEnum
from typing import NamedTuple

from resources.dat.tables import SPELL_TABLE_ID, SpellTable
from resources.library import Library

_SCHOOLS = {1: "War", 2: "Life", 3: "Item", 4: "Creature", 5: "Void"}
_ATTACK_SCHOOLS = ("War", "Void")
_SELF_ONLY, _FELLOWSHIP = 0x8, 0x2000


class Aim(StrEnum):
    SELF = "self"
    OTHER = "other"
    """It needs a target."""
    NOTHING = "nothing"
    """It takes no target, like a ring of fire."""
    UNKNOWN = "unknown"


class Spell(NamedTuple):
    """A spell's details. Without the game's spell table, only its id is known."""

    id: int
    name: str
    description: str = ""
    school: str = ""
    mana: int | None = None
    """The cost before Mana Conversion reduces it."""
    difficulty: int | None = None
    icon: int = 0
    aim: Aim = Aim.UNKNOWN

    def why_not_at(self, caster: int, chosen: int | None) -> str:
        """Returns why it cannot be cast at that target, or "". A bolt at its own caster can crash ACE."""
        if self.aim is Aim.OTHER and chosen is None:
            return f"{self.name} needs a target."
        if self.aim is Aim.OTHER and chosen == caster and self.school in _ATTACK_SCHOOLS:
            return f"{self.name} cannot be cast on yourself."
        return ""

    def target(self, caster: int, chosen: int | None) -> int | None:
        """Returns the guid to cast it at, or None for no target, which crashes ACE if the spell does need one."""
        return {Aim.SELF: caster, Aim.NOTHING: None, Aim.UNKNOWN: chosen or caster}.get(self.aim, chosen)


def spell_of(library: Library | None, spell: int) -> Spell:
    table = library.optional(SpellTable, SPELL_TABLE_ID) if library else None
    record = table.spells.get(spell) if table else None
    if record is None:
        return Spell(spell, f"Spell {spell}")
    aim = (
        Aim.NOTHING if not record.target_type else Aim.SELF if record.flags & (_SELF_ONLY | _FELLOWSHIP) else Aim.OTHER
    )
    school = _SCHOOLS.get(record.school, "")
    return Spell(spell, record.name, record.description, school, record.mana, record.difficulty, record.icon, aim)
