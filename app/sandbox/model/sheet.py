"""A character's attributes, vitals, skills, spells and experience. Nothing here sends anything."""

import math

from protocol.enums import AttributeId, EnchantmentType, SkillId, Training, VitalId
from protocol.messages.login import CharacterCreate
from protocol.messages.magic import Enchantment, EnchantmentRegistry
from protocol.messages.player import Attributes
from protocol.messages.properties import Attribute, Skill, Vital

VITAE = 666
VITALS = (VitalId.HEALTH, VitalId.STAMINA, VitalId.MANA)
VITAL_BONUS = 30
"""Added to everyone's health and mana, so that even the frailest build can practise."""

_A = AttributeId
_STARTING_SKILLS: dict[int, tuple[int, tuple[AttributeId, ...], int]] = {
    SkillId.RUN: (200, (_A.QUICKNESS,), 1),
    SkillId.JUMP: (100, (_A.STRENGTH, _A.COORDINATION), 2),
    SkillId.MELEE_DEFENSE: (100, (_A.QUICKNESS, _A.COORDINATION), 3),
    SkillId.LIGHT_WEAPONS: (100, (_A.STRENGTH, _A.COORDINATION), 3),
    SkillId.MISSILE_WEAPONS: (100, (_A.COORDINATION,), 2),
    SkillId.HEALING: (100, (_A.FOCUS, _A.COORDINATION), 3),
    SkillId.CREATURE_ENCHANTMENT: (100, (_A.FOCUS, _A.SELF), 4),
    SkillId.LIFE_MAGIC: (100, (_A.FOCUS, _A.SELF), 4),
    SkillId.WAR_MAGIC: (100, (_A.FOCUS, _A.SELF), 4),
}
"""The skills that matter here: each one's starting level, the attributes that feed it, and their divisor."""
_VITAL_SOURCES: dict[int, tuple[AttributeId, int]] = {
    VitalId.HEALTH: (_A.ENDURANCE, 2),
    VitalId.STAMINA: (_A.ENDURANCE, 1),
    VitalId.MANA: (_A.SELF, 1),
}


def _round(value: float) -> int:
    return math.floor(value + 0.5)


class Sheet:
    """A character's stats. Vitals are keyed by the id of their current value; the maximum's id is one less."""

    def __init__(self, made: CharacterCreate) -> None:
        chosen = (made.strength, made.endurance, made.quickness, made.coordination, made.focus, made.self_)
        self.attributes: dict[int, Attribute] = {
            key: Attribute(starting_value=value) for key, value in zip(AttributeId, chosen, strict=True)
        }
        self.enchantments: dict[int, Enchantment] = {}
        """Keyed by spell id."""
        self.vitals: dict[int, Attribute] = {
            key: Attribute(starting_value=0 if key == VitalId.STAMINA else VITAL_BONUS) for key in VITALS
        }
        self.current: dict[int, int] = {key: self.maximum(key) for key in VITALS}
        self.skills: dict[int, Skill] = {
            key: Skill(training=max(made.skills[key], Training.UNTRAINED)) for key in SkillId
        }
        for key, (level, _, _) in _STARTING_SKILLS.items():
            training = max(made.skills[key], Training.TRAINED)
            self.skills[key] = Skill(training=training, starting_value=level - self.skill(key))
        self.spells: list[int] = []
        self.level = 1
        self.total_experience = 0
        self.unassigned_experience = 0

    def attribute(self, key: int, *, enchanted: bool = True) -> int:
        base = self.attributes[key].starting_value + self.attributes[key].ranks
        spells = self.enchantments.values() if enchanted else ()
        bonuses = (int(each.value) for each in spells if each.type & EnchantmentType.ATTRIBUTE and each.key == key)
        return base + max(bonuses, default=0)  # They are of one category, so only the strongest counts.

    def maximum(self, key: int, *, enchanted: bool = True) -> int:
        source, divisor = _VITAL_SOURCES[key]
        return self._total(self.vitals[key], (source,), divisor, enchanted)

    def skill(self, key: int, *, enchanted: bool = True) -> int:
        _, sources, divisor = _STARTING_SKILLS.get(key, (0, (), 1))
        return self._total(self.skills[key], sources, divisor, enchanted)

    def vital(self, key: int) -> Vital:
        return Vital(**dict(self.vitals[key]), current=self.current[key])

    def described_attributes(self) -> Attributes:
        values = (*self.attributes.values(), *map(self.vital, VITALS))
        return Attributes.model_validate(dict(zip(list(Attributes.model_fields)[1:], values, strict=True)))

    def registry(self) -> EnchantmentRegistry | None:
        additive = tuple(each for each in self.enchantments.values() if each.spell != VITAE)
        return EnchantmentRegistry(additive=additive, vitae=self.enchantments.get(VITAE)) if self.enchantments else None

    def _total(self, own: Attribute | Skill, sources: tuple[AttributeId, ...], divisor: int, enchanted: bool) -> int:
        from_attributes = _round(sum(self.attribute(source, enchanted=enchanted) for source in sources) / divisor)
        vitae = self.enchantments.get(VITAE) if enchanted else None
        return _round((from_attributes + own.starting_value + own.ranks) * (vitae.value if vitae else 1.0))
