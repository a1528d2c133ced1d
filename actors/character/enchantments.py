"""The spells that are on us. Only the server takes one off, even when its time is up."""

import math
from collections.abc import Callable, Iterable

from actors.messages.character import VITAE_SPELL, Enchantment
from protocol.messages import magic

MOST_ENCHANTMENTS = 2_000
"""A character who is fully dressed and enchanted has a few hundred."""
_FIRST_COOLDOWN = 0x8000


def _place(spell: int, layer: int) -> tuple[int, int]:
    """ACE puts vitae in one layer and takes it from another."""
    return spell, 0 if spell == VITAE_SPELL else layer


def _finite(value: float) -> float:
    return value if math.isfinite(value) else 0.0


class Enchantments:
    """Each method returns those that it changed."""

    def __init__(self) -> None:
        self._placed: dict[tuple[int, int], Enchantment] = {}

    @property
    def all(self) -> tuple[Enchantment, ...]:
        return tuple(self._placed.values())

    def add(self, described: Iterable[magic.Enchantment], now: float) -> list[Enchantment]:
        """An item's cooldown travels as an enchantment, but is no spell."""
        changed = []
        for each in described:
            changed += self.remove([(each.spell, each.layer)])
            if each.spell < _FIRST_COOLDOWN and len(self._placed) < MOST_ENCHANTMENTS:
                cast_at = now + _finite(each.start_time)
                ends = each.duration >= 0 and each.spell != VITAE_SPELL
                self._placed[_place(each.spell, each.layer)] = added = Enchantment(
                    *(each.spell, each.layer, each.caster, each.category, each.power, each.type, each.key),
                    value=_finite(each.value),
                    cast_at=cast_at,
                    expires_at=cast_at + each.duration if ends else math.inf,
                )
                changed.append(added)
        return changed

    def remove(self, places: Iterable[tuple[int, int]]) -> list[Enchantment]:
        return [gone for place in places if (gone := self._placed.pop(_place(*place), None))]

    def purge(self, is_spared: Callable[[Enchantment], bool]) -> list[Enchantment]:
        """What never expires stays."""
        return self.remove(
            [(each.spell, each.layer) for each in self.all if each.expires_at < math.inf and not is_spared(each)]
        )
