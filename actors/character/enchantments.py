"""The spells that are on us. Only the server removes one, even when its time is up."""

import math
from collections.abc import Callable, Iterable

from actors.messages.character import FIRST_COOLDOWN, VITAE_SPELL, Enchantment
from protocol.messages import magic

MAX_ENCHANTMENTS = 2_000
"""A character who is fully dressed and enchanted has a few hundred."""


def _key(spell: int, layer: int) -> tuple[int, int]:
    """Returns an enchantment's dict key. Vitae ignores its layer: ACE adds it in one and removes it from another."""
    return spell, 0 if spell == VITAE_SPELL else layer


def _finite(value: float) -> float:
    return value if math.isfinite(value) else 0.0


class Enchantments:
    """The active enchantments. Each method returns those that it changed."""

    def __init__(self) -> None:
        self._active: dict[tuple[int, int], Enchantment] = {}

    @property
    def all(self) -> tuple[Enchantment, ...]:
        return tuple(self._active.values())

    def add(self, described: Iterable[magic.Enchantment], now: float) -> list[Enchantment]:
        """Adds or replaces enchantments. It skips item cooldowns, which are sent as enchantments but are not spells."""
        changed = []
        for each in described:
            changed += self.remove([(each.spell, each.layer)])
            if each.spell < FIRST_COOLDOWN and len(self._active) < MAX_ENCHANTMENTS:
                cast_at = now + _finite(each.start_time)
                ends = each.duration >= 0 and each.spell != VITAE_SPELL
                self._active[_key(each.spell, each.layer)] = added = Enchantment(
                    *(each.spell, each.layer, each.caster, each.category, each.power, each.type, each.key),
                    value=_finite(each.value),
                    cast_at=cast_at,
                    expires_at=cast_at + each.duration if ends else math.inf,
                    spell_set=each.spell_set or 0,
                )
                changed.append(added)
        return changed

    def remove(self, keys: Iterable[tuple[int, int]]) -> list[Enchantment]:
        return [gone for key in keys if (gone := self._active.pop(_key(*key), None))]

    def purge(self, is_spared: Callable[[Enchantment], bool]) -> list[Enchantment]:
        """Removes every enchantment that can expire, unless `is_spared` keeps it."""
        return self.remove(
            [(each.spell, each.layer) for each in self.all if each.expires_at < math.inf and not is_spared(each)]
        )
