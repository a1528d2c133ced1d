"""Our character's sheet, and requests to spend experience and skill credits."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import Field, SkipValidation

from actors.messages.base import ActorMessage
from actors.messages.requests import Intent
from protocol.enums import AttributeId, EnchantmentType, SkillId, Training, VitalId

SPELL_BARS = 8
SHORTCUTS = 18
_FIRST_RANKED_SET_SPELL = 4730
_TOP_SELF_AURAS = frozenset({4395, 4400, 4405, 4414, 4417, 4418})
VITAE_SPELL = 666
FIRST_COOLDOWN = 0x8000
"""From this id, an enchantment is the timer of an item's cooldown and not a spell."""


class Vital(NamedTuple):
    current: int = 0
    maximum: int = 0
    """0 until the server has described the character, which a capture may have missed."""

    @property
    def fraction(self) -> float:
        return min(self.current / self.maximum, 1.0) if self.maximum else float(self.current > 0)


class Vitals(NamedTuple):
    health: Vital = Vital()
    stamina: Vital = Vital()
    mana: Vital = Vital()


@dataclass(frozen=True, slots=True)
class Stat:
    """An attribute, a skill, or the maximum of a vital."""

    key: AttributeId | VitalId | SkillId
    name: str
    value: int
    """The value with enchantments and vitae applied."""
    base: int
    ranks: int
    experience: int
    """The experience spent on it."""
    training: Training | None = None
    """None for anything but a skill."""
    credits: int | None = None
    """What training it would cost, if it is an untrained skill."""
    curve: tuple[int, ...] = field(default=(), repr=False)
    """The total experience needed for each rank; empty without the game's table."""

    @property
    def can_be_raised(self) -> bool:
        is_trained = self.training is None or self.training >= Training.TRAINED
        return is_trained and not (self.curve and self.experience >= self.curve[-1])

    def cost(self, ranks: int = 1) -> int | None:
        """Returns the experience needed for that many more ranks; None if it is unknown or beyond the last rank."""
        rank = self.ranks + ranks
        return max(self.curve[rank] - self.experience, 0) if 0 <= rank < len(self.curve) else None


class Enchantment(NamedTuple):
    """A spell that is on us."""

    spell: int
    layer: int
    """Tells apart several castings of one spell."""
    caster: int
    category: int
    power: int
    type: int
    """`EnchantmentType` bits, which say what `key` and `value` mean."""
    key: int
    value: float
    cast_at: float
    expires_at: float
    """On the event loop's clock, like `cast_at`. Infinite for vitae and for the spells of what we wear."""
    spell_set: int = 0
    """The set of equipment that gives it, or 0."""

    @property
    def is_beneficial(self) -> bool:
        return bool(self.type & EnchantmentType.BENEFICIAL.value)

    def seconds_left(self, now: float) -> float:
        return max(self.expires_at - now, 0.0)


def strongest(enchantments: Iterable[Enchantment]) -> tuple[Enchantment, ...]:
    """Returns the enchantments in effect: the one in each category that ranks highest."""
    return tuple({each.category: each for each in sorted(enchantments, key=_rank)}.values())


def _rank(enchantment: Enchantment) -> tuple[float, ...]:
    """ACE's order: power, then the top auras cast on oneself, then set spells by their ids, then the latest."""
    is_set_spell = enchantment.spell_set and enchantment.spell >= _FIRST_RANKED_SET_SPELL
    return (
        enchantment.power,
        enchantment.spell in _TOP_SELF_AURAS,
        enchantment.spell if is_set_spell else 0,
        enchantment.cast_at,
    )


class Sheet(NamedTuple):
    """All that is known of our own character, as one immutable value."""

    level: int = 0
    total_experience: int = 0
    unassigned_experience: int = 0
    experience_to_next_level: int | None = None
    """None at the last level, and without the game's table."""
    skill_credits: int = 0
    vitals: Vitals = Vitals()
    attributes: tuple[Stat, ...] = ()
    maxima: tuple[Stat, ...] = ()
    """The maxima of health, stamina and mana."""
    skills: tuple[Stat, ...] = ()
    burden: int = 0
    capacity: int = 0
    """The burden that can be carried without slowing down."""
    vitae: float = 1.0
    """The death penalty, as a multiplier of our skills and vitals, such as 0.95."""
    spells: tuple[int, ...] = ()
    spell_bars: tuple[tuple[int, ...], ...] = ((),) * SPELL_BARS
    enchantments: tuple[Enchantment, ...] = ()
    """Every enchantment on us, including those that a stronger one overrides."""
    shortcuts: tuple[int | None, ...] = (None,) * SHORTCUTS
    """The guid in each slot of the shortcut bar. It stays there after the item has been used up."""

    @property
    def in_effect(self) -> tuple[Enchantment, ...]:
        return strongest(self.enchantments)

    def stat(self, name: str) -> Stat:
        """Looks up a stat by name, such as "Strength", "health" or "melee defense", in any letter case."""
        wanted = " ".join(name.replace("_", " ").split()).casefold()
        for stat in (*self.attributes, *self.maxima, *self.skills):
            if stat.name.casefold() == wanted:
                return stat
        raise LookupError(f"The character has no attribute, vital or skill called {name!r}.")

    def seconds_left(self, spell: int, now: float) -> float:
        return max((each.seconds_left(now) for each in self.enchantments if each.spell == spell), default=0.0)


class SheetChanged(ActorMessage):
    sheet: SkipValidation[Sheet]
    time: float = 0.0
    """The current time on the clock that the enchantments use."""


class LifeChanged(ActorMessage):
    """We have died, or have our health back at the lifestone."""

    alive: bool


class Raise(Intent):
    """Spends experience on a stat."""

    name: str
    ranks: int = Field(default=1, ge=1)
    experience: int | None = Field(default=None, ge=1, le=0xFFFFFFFF)
    """Spends this much instead, whatever ranks it buys."""


class Train(Intent):
    """Spends skill credits."""

    name: str


class PinSpell(ActorMessage):
    """Puts a spell on a spell bar, or takes it off. The server keeps the bars."""

    spell: int
    bar: int = Field(ge=0, lt=SPELL_BARS)
    pinned: bool = True
    index: int | None = Field(default=None, ge=0)
    """Its place on the bar, to which it moves if it is there already. By default a new one goes at the end."""


class SetShortcut(ActorMessage):
    """Puts an item in a slot of the shortcut bar, or empties the slot. If it has a slot already, the two swap."""

    index: int = Field(ge=0, lt=SHORTCUTS)
    guid: int | None = Field(default=None, gt=0, le=0xFFFFFFFF)
