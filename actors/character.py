"""Character: our attributes, skills, burden and enchantments, and the speed and jump that follow from them."""

import math

from pydantic import BaseModel

from actors.actor import Actor, handles
from actors.bus import Bus
from actors.messages.world import AbilitiesChanged
from physics.abilities import Abilities, capacity, load
from protocol.enums import AttributeId, EnchantmentType, SkillId, Training, VitalId
from protocol.messages.magic import (
    Enchantment,
    MagicDispelEnchantment,
    MagicDispelMultipleEnchantments,
    MagicPurgeBadEnchantments,
    MagicPurgeEnchantments,
    MagicRemoveEnchantment,
    MagicRemoveMultipleEnchantments,
    MagicUpdateEnchantment,
    MagicUpdateMultipleEnchantments,
)
from protocol.messages.player import PlayerDescription
from protocol.messages.properties import (
    Attribute,
    PrivateUpdateAttribute,
    PrivateUpdateAttribute2ndLevel,
    PrivateUpdatePropertyInt,
    PrivateUpdateSkill,
    PrivateUpdateVital,
    Skill,
)

# Integer properties
_BURDEN = 5
_CARRYING_AUGMENTATIONS = 230
_JACK_OF_ALL_TRADES = 326
_SPECIALIZED_SKILLS_AURA = 344
_ALL_SKILLS_AURA = 365
_ENLIGHTENMENT = 390

_VITAE_SPELL = 666


def _round(value: float) -> int:
    """Halves go up, as on the server."""
    return math.floor(value + 0.5)


class Character(Actor):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._attributes: dict[int, Attribute] = {}
        self._skills: dict[int, Skill] = {}
        self._ints: dict[int, int] = {}
        self._stamina: int | None = None
        self._enchantments: dict[tuple[int, int], Enchantment] = {}
        self._published: Abilities | None = None

    def handle(self, message: BaseModel) -> None:
        super().handle(message)
        if AttributeId.STRENGTH in self._attributes and (abilities := self._abilities()) != self._published:
            self._published = abilities
            self.emit(AbilitiesChanged(abilities=abilities))

    @handles
    def _describe(self, description: PlayerDescription) -> None:
        stats, registry = description.attributes, description.enchantments
        self._attributes = {
            AttributeId.STRENGTH: stats.strength,
            AttributeId.QUICKNESS: stats.quickness,
            AttributeId.COORDINATION: stats.coordination,
        }
        self._skills, self._ints = dict(description.skills), dict(description.ints)
        self._stamina = stats.stamina.current
        active = (*registry.multiplicative, *registry.additive, registry.vitae) if registry else ()
        self._enchantments = {(each.spell, each.layer): each for each in active if each}

    @handles
    def _set_attribute(self, update: PrivateUpdateAttribute) -> None:
        self._attributes[update.key] = update.value

    @handles
    def _set_skill(self, update: PrivateUpdateSkill) -> None:
        self._skills[update.key] = update.value

    @handles
    def _set_int(self, update: PrivateUpdatePropertyInt) -> None:
        self._ints[update.key] = update.value

    @handles
    def _set_stamina(self, update: PrivateUpdateAttribute2ndLevel | PrivateUpdateVital) -> None:
        if update.key in (VitalId.STAMINA, VitalId.MAX_STAMINA):
            self._stamina = update.value if isinstance(update.value, int) else update.value.current

    @handles
    def _enchant(self, update: MagicUpdateEnchantment | MagicUpdateMultipleEnchantments) -> None:
        for each in (update.enchantment,) if isinstance(update, MagicUpdateEnchantment) else update.enchantments:
            self._enchantments[each.spell, each.layer] = each

    @handles
    def _disenchant(self, update: MagicRemoveEnchantment | MagicDispelEnchantment) -> None:
        self._remove(update.spell, update.layer)

    @handles
    def _disenchant_several(self, update: MagicRemoveMultipleEnchantments | MagicDispelMultipleEnchantments) -> None:
        for each in update.spells:
            self._remove(each.spell, each.layer)

    @handles
    def _purge(self, purge: MagicPurgeEnchantments | MagicPurgeBadEnchantments) -> None:
        """What never expires stays: the spells of worn items, and vitae."""
        kept = EnchantmentType.BENEFICIAL if isinstance(purge, MagicPurgeBadEnchantments) else 0
        self._enchantments = {
            key: each for key, each in self._enchantments.items() if each.duration < 0 or each.type & kept
        }

    def _remove(self, spell: int, layer: int) -> None:
        # ACE sends vitae in one layer and removes it from another.
        for key in [
            key for key in self._enchantments if key[0] == spell and (key[1] == layer or spell == _VITAE_SPELL)
        ]:
            del self._enchantments[key]

    def _abilities(self) -> Abilities:
        strength = self._attribute(AttributeId.STRENGTH)
        return Abilities(
            run_skill=self._skill(SkillId.RUN, self._attribute(AttributeId.QUICKNESS)),
            jump_skill=self._skill(SkillId.JUMP, _round((strength + self._attribute(AttributeId.COORDINATION)) / 2)),
            load=load(self._ints.get(_BURDEN, 0), capacity(strength, self._ints.get(_CARRYING_AUGMENTATIONS, 0))),
            exhausted=self._stamina == 0,
        )

    def _attribute(self, key: AttributeId) -> int:
        attribute = self._attributes.get(key, Attribute())
        base = attribute.starting_value + attribute.ranks
        return max(self._enchanted(base, EnchantmentType.ATTRIBUTE, key), 10 if base >= 10 else 1)

    def _skill(self, key: SkillId, from_attributes: int) -> int:
        skill, bonus = self._skills.get(key, Skill()), self._ints.get
        base = from_attributes + skill.starting_value + skill.ranks + bonus(_ALL_SKILLS_AURA, 0)
        if skill.training >= Training.TRAINED:
            base += bonus(_ENLIGHTENMENT, 0)
        extra = 5 * bonus(_JACK_OF_ALL_TRADES, 0)
        if skill.training == Training.SPECIALIZED:
            extra += 2 * bonus(_SPECIALIZED_SKILLS_AURA, 0)
        return max(self._enchanted(base, EnchantmentType.SKILL, key) + extra, 0)

    def _enchanted(self, base: int, kind: EnchantmentType, key: int) -> int:
        """Of the spells in one category only the strongest counts."""
        some_skills = (EnchantmentType.ATTACK_SKILLS | EnchantmentType.DEFENSE_SKILLS).value
        bearing = (
            each
            for each in self._enchantments.values()
            if each.type & kind.value and (each.key == key or (each.key == 0 and not each.type & some_skills))
        )
        strongest = {each.category: each for each in sorted(bearing, key=lambda each: each.power)}.values()
        factor = math.prod(each.value for each in strongest if each.type & EnchantmentType.MULTIPLICATIVE)
        return _round(base * factor + sum(each.value for each in strongest if each.type & EnchantmentType.ADDITIVE))
