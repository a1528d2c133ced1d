"""Calculates attributes, vitals and skills as the server does. It sends only their inputs."""

import math
from collections.abc import Iterable, Mapping
from ctypes import c_float
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache

from actors.messages.character import VITAE_SPELL, Enchantment, Stat, strongest
from protocol.enums import AttributeId, EnchantmentType, SkillId, Training, VitalId
from protocol.messages.properties import Attribute, Skill
from resources.tables import Rules

LARGEST = 2**31


class Bonus(IntEnum):
    """The integer properties that affect stats."""

    MELEE_AUGMENTATION, MISSILE_AUGMENTATION, MAGIC_AUGMENTATION = 300, 301, 302
    JACK_OF_ALL_TRADES, SPECIALIZED_AURA, ALL_SKILLS_AURA = 326, 344, 365
    GEAR_HEALTH, ENLIGHTENMENT = 379, 390


_S, _T = SkillId, EnchantmentType
_MELEE = {_S.LIGHT_WEAPONS, _S.HEAVY_WEAPONS, _S.FINESSE_WEAPONS, _S.DUAL_WIELD, _S.TWO_HANDED_COMBAT}
_MAGIC = {_S.CREATURE_ENCHANTMENT, _S.ITEM_ENCHANTMENT, _S.LIFE_MAGIC, _S.VOID_MAGIC, _S.WAR_MAGIC}
_AUGMENTED_BY = {
    **dict.fromkeys(_MELEE, Bonus.MELEE_AUGMENTATION),
    **dict.fromkeys(_MAGIC, Bonus.MAGIC_AUGMENTATION),
    _S.MISSILE_WEAPONS: Bonus.MISSILE_AUGMENTATION,
}
_GROUP_OF = {
    **dict.fromkeys((*_MELEE, _S.MISSILE_WEAPONS, _S.LIFE_MAGIC, _S.VOID_MAGIC, _S.WAR_MAGIC), _T.ATTACK_SKILLS.value),
    **dict.fromkeys((_S.MELEE_DEFENSE, _S.MISSILE_DEFENSE, _S.MAGIC_DEFENSE, _S.SHIELD), _T.DEFENSE_SKILLS.value),
}
_GROUPS = _T.ATTACK_SKILLS.value | _T.DEFENSE_SKILLS.value
_KINDS = _ATTRIBUTE, _VITAL, _SKILL = _T.ATTRIBUTE.value, _T.VITAL.value, _T.SKILL.value
_MULTIPLIES, _ADDS = _T.MULTIPLICATIVE.value, _T.ADDITIVE.value
_VITALS = {
    VitalId.MAX_HEALTH: (AttributeId.ENDURANCE, 2),
    VitalId.MAX_STAMINA: (AttributeId.ENDURANCE, 1),
    VitalId.MAX_MANA: (AttributeId.SELF, 1),
}


def affects_stats(enchantment: Enchantment) -> bool:
    return bool(enchantment.type & sum(_KINDS)) or enchantment.spell == VITAE_SPELL


def affects_one_skill(enchantment: Enchantment) -> bool:
    return enchantment.type & sum(_KINDS) == _SKILL and enchantment.key != 0 and enchantment.spell != VITAE_SPELL


def _float32(value: float) -> float:
    """Rounds to single precision, as the server does: there, 50 x 0.95 is 47.5 and not a little less."""
    return c_float(value).value


def _round(value: float) -> int:
    """Rounds halves up, as the server does."""
    return math.floor(min(value, LARGEST) + 0.5) if value > 0 else 0


@cache
def _title(name: str) -> str:
    return name.removeprefix("MAX_").replace("_", " ").title()


@dataclass(slots=True)
class StatInputs:
    """The raw values from the server, from which the stats are calculated."""

    attributes: dict[int, Attribute] = field(default_factory=dict)
    vitals: dict[int, Attribute] = field(default_factory=dict)
    skills: dict[int, Skill] = field(default_factory=dict)
    bonuses: dict[int, int] = field(default_factory=dict)


class StatCalculator:
    def __init__(self, inputs: StatInputs, enchantments: Iterable[Enchantment], rules: Rules) -> None:
        self._inputs, self._rules = inputs, rules
        self._spells: dict[tuple[int, int], list[Enchantment]] = {}
        self.vitae = 1.0
        for each in filter(affects_stats, enchantments):
            if each.spell == VITAE_SPELL:
                self.vitae = each.value
                continue
            for kind in _KINDS:
                if each.type & kind:
                    self._spells.setdefault((kind, each.key), []).append(each)
        self._attributes: Mapping[int, Stat] = {key: self._attribute(key) for key in AttributeId}

    @property
    def attributes(self) -> tuple[Stat, ...]:
        return tuple(self._attributes.values())

    @property
    def maxima(self) -> tuple[Stat, ...]:
        return tuple(self._maximum(key) for key in _VITALS)

    @property
    def skills(self) -> tuple[Stat, ...]:
        """The character's skills. Run and Jump are included even if the server omits them: movement needs them."""
        return tuple(self.skill(key) for key in SkillId if key in self._inputs.skills or key in (_S.RUN, _S.JUMP))

    def _attribute(self, key: AttributeId) -> Stat:
        raw = self._inputs.attributes.get(key, Attribute())
        base = raw.starting_value + raw.ranks
        value = max(_round(self._enchanted(base, _ATTRIBUTE, key)), 10 if base >= 10 else 1)
        return Stat(
            key, _title(key.name), value, base, raw.ranks, raw.experience, curve=self._rules.experience.attributes
        )

    def _maximum(self, key: VitalId) -> Stat:
        raw, (attribute, divisor) = self._inputs.vitals.get(key, Attribute()), _VITALS[key]
        own = raw.starting_value + raw.ranks
        if key is VitalId.MAX_HEALTH:
            own += 2 * self._bonus(Bonus.ENLIGHTENMENT) + self._bonus(Bonus.GEAR_HEALTH)
        base, total = (own + share for share in self._attribute_bonus((attribute,), divisor))
        value = max(_round(self._enchanted(total, _VITAL, key)), 5 if total >= 5 else 1)
        return Stat(key, _title(key.name), value, base, raw.ranks, raw.experience, curve=self._rules.experience.vitals)

    def skill(self, key: SkillId) -> Stat:
        raw, rule, curves = self._inputs.skills.get(key, Skill()), self._rules.skills[key], self._rules.experience
        training = Training(min(raw.training, Training.SPECIALIZED))
        own = raw.starting_value + raw.ranks + self._bonus(Bonus.ALL_SKILLS_AURA)
        own += 10 * self._bonus(_AUGMENTED_BY.get(key, 0))
        beyond_vitae = 5 * self._bonus(Bonus.JACK_OF_ALL_TRADES)
        curve: tuple[int, ...] = ()
        if training >= Training.TRAINED:
            own += self._bonus(Bonus.ENLIGHTENMENT)
            curve = curves.trained_skills
        if training is Training.SPECIALIZED:
            beyond_vitae += 2 * self._bonus(Bonus.SPECIALIZED_AURA)
            curve = curves.specialized_skills
        counted = rule.attributes if training >= min(rule.usable_from, Training.TRAINED) else ()
        base, total = (own + share for share in self._attribute_bonus(counted, rule.divisor))
        value = _round(self._enchanted(total, _SKILL, key, _GROUP_OF.get(key, 0)) + beyond_vitae)
        price = None if training >= Training.TRAINED else rule.credits
        return Stat(key, _title(key.name), value, base, raw.ranks, raw.experience, training, price, curve)

    def _bonus(self, key: int) -> int:
        return self._inputs.bonuses.get(key, 0)

    def _attribute_bonus(self, attributes: tuple[int, ...], divisor: int) -> tuple[int, int]:
        """Returns what the attributes contribute to a stat: without enchantments, and with them."""
        stats = [self._attributes[key] for key in attributes if key in self._attributes]
        return _round(sum(each.base for each in stats) / divisor), _round(sum(each.value for each in stats) / divisor)

    def _enchanted(self, plain: float, kind: int, key: int, group: int = 0) -> float:
        """Applies enchantments and vitae. One with key 0 affects every stat of its kind, or every skill of a group."""
        general = [each for each in self._spells.get((kind, 0), ()) if each.type & group or not each.type & _GROUPS]
        relevant = [*self._spells.get((kind, key), ()), *general]
        vitae = 1.0 if kind == _ATTRIBUTE else self.vitae
        if not relevant:
            return _float32(plain * vitae)
        factor = math.prod(each.value for each in strongest(each for each in relevant if each.type & _MULTIPLIES))
        added = sum(each.value for each in strongest(each for each in relevant if each.type & _ADDS))
        return _float32(_float32(_float32(plain * _float32(factor)) * vitae) + added)
