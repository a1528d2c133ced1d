"""Which of several equally powerful spells is in effect."""

import pytest

from actors.character.enchantments import Enchantments
from actors.messages.character import strongest
from protocol.messages.magic import Enchantment


@pytest.mark.parametrize(
    ("earlier", "later", "winner"),
    [
        pytest.param((4733, 14), (4731, 14), 4733, id="the set spell with the highest id"),
        pytest.param((4731, 14), (5000, 0), 4731, id="a set spell before any other"),
        pytest.param((4733, 0), (4731, 0), 4731, id="otherwise the latest"),
        pytest.param((3811, 4), (3810, 4), 3810, id="the oldest sets rank as other spells do"),
        pytest.param((4395, 0), (5998, 0), 4395, id="a top aura on oneself before another's"),
    ],
)
def test_ties_go_as_on_ace(earlier, later, winner):
    active = Enchantments()
    for now, (spell, spell_set) in enumerate((earlier, later)):
        active.add([Enchantment(spell=spell, layer=1, category=7, power=1, has_spell_set=1, spell_set=spell_set)], now)
    assert [each.spell for each in strongest(active.all)] == [winner]
