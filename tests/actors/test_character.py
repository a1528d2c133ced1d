"""The sheet. The expected numbers are derived from ACE's formulas."""

import asyncio
import math

import pytest

from actors.messages.character import LifeChanged, PinSpell, Raise, SetShortcut, SheetChanged, Train, Vital
from actors.messages.requests import RequestFinished
from actors.messages.session import Phase, PhaseChanged, Traffic
from protocol.enums import AttributeId, SkillId, Training, VitalId
from protocol.enums import EnchantmentType as Type
from protocol.messages import magic, properties
from protocol.messages.character import (
    AddShortcut,
    AddSpellFavorite,
    RaiseVital,
    RemoveShortcut,
    RemoveSpellFavorite,
    TrainSkill,
)
from protocol.messages.login import ServerReady
from protocol.messages.options import Shortcut
from protocol.messages.player import Attributes, PlayerDescription
from protocol.messages.properties import Attribute, PrivateUpdateAttribute2ndLevel, PrivateUpdatePropertyInt, Skill

DESCRIPTION = PlayerDescription(
    ints={24: 6, 25: 7},
    int64s={1: 9000, 2: 500},
    attributes=Attributes(
        **{name: Attribute(starting_value=100) for name in ("strength", "quickness", "coordination", "focus", "self_")},
        endurance=Attribute(starting_value=100, ranks=1),
        health=properties.Vital(ranks=9, current=30),
    ),
    skills={
        SkillId.WAR_MAGIC: Skill(training=Training.SPECIALIZED, starting_value=10, ranks=40),
        SkillId.MELEE_DEFENSE: Skill(training=Training.TRAINED, ranks=33),
        SkillId.HEALING: Skill(),
    },
    spells={27: 2.0, 6: 2.0},
)


@pytest.fixture
async def described(rig):
    for kind in (SheetChanged, LifeChanged):
        rig.bus.tap(kind, rig.seen[kind].append)
    await rig.tell(DESCRIPTION)
    return rig


def sheet(rig):
    return rig.seen[SheetChanged][-1].sheet


def values(rig, *names):
    return [sheet(rig).stat(name).value for name in names]


def enchant(spell, kind, key, value, **more):
    fields = {"layer": 1, "category": spell, "duration": 60} | more
    return magic.MagicUpdateEnchantment(
        enchantment=magic.Enchantment(spell=spell, type=kind, key=key, value=value, **fields)
    )


async def test_the_description(described):
    assert sheet(described)[:5] == (7, 9000, 500, None, 6)
    assert sheet(described).vitals == (Vital(30, 60), Vital(0, 101), Vital(0, 100))
    assert values(described, "war_magic", "Melee  defense", "healing") == [100, 100, 0]
    assert (sheet(described).spells, sheet(described).capacity) == ((6, 27), 15000)


async def test_spells_and_vitae_and_augmentations_apply_in_the_servers_order(described):
    await described.tell(
        *(PrivateUpdatePropertyInt(key=key, value=value) for key, value in {302: 1, 326: 1, 344: 2, 379: 5}.items()),
        enchant(1, Type.ATTRIBUTE | Type.ADDITIVE | Type.MULTIPLE_STATS, 0, 20),
        enchant(2, Type.VITAL | Type.MULTIPLICATIVE, VitalId.MAX_HEALTH, 2),
        enchant(3, Type.SKILL | Type.ADDITIVE, SkillId.WAR_MAGIC, 35),
        enchant(4, Type.SKILL | Type.ADDITIVE | Type.DEFENSE_SKILLS, 0, -10),
        enchant(666, Type.VITAE | Type.SKILL | Type.VITAL | Type.MULTIPLICATIVE, 0, 0.9, layer=0, duration=-1),
    )
    assert values(described, "Endurance", "Health", "War Magic", "Melee Defense") == [121, 135, 108 + 9 + 35, 97]
    assert sheet(described).stat("War Magic").base == 110
    await described.tell(magic.MagicPurgeEnchantments())
    assert [each.spell for each in sheet(described).enchantments] == [666]
    await described.tell(magic.MagicRemoveEnchantment(spell=666, layer=1))
    assert (sheet(described).vitae, sheet(described).vitals.health.maximum) == (1, 65)


async def test_products_are_rounded_in_single_precision_as_on_the_server(described):
    vitae = enchant(666, Type.VITAE, 0, 0.949999988079071)
    await described.tell(properties.PrivateUpdateAttribute(key=AttributeId.ENDURANCE, value=Attribute(ranks=50)), vitae)
    assert sheet(described).vitals.stamina.maximum == 48


async def test_a_spell_on_one_skill_comes_and_goes(described):
    await described.tell(enchant(3, Type.SKILL | Type.ADDITIVE, SkillId.WAR_MAGIC, 35))
    assert values(described, "War Magic", "Melee Defense") == [135, 100]
    await described.tell(magic.MagicDispelEnchantment(spell=3, layer=1))
    assert values(described, "War Magic", "Melee Defense") == [100, 100]


async def test_the_strongest_layer_counts_until_the_server_takes_it_off(described):
    strength = Type.ATTRIBUTE | Type.ADDITIVE | Type.BENEFICIAL, AttributeId.STRENGTH
    now = asyncio.get_running_loop().time()
    await described.tell(
        enchant(1328, *strength, 15, category=1, power=50, start_time=-20),
        enchant(2, *strength, 10, category=1, power=1),
        enchant(3, Type.ATTRIBUTE | Type.ADDITIVE, AttributeId.STRENGTH, -200),
        enchant(0x8005, Type.COOLDOWN, 0, 0),
    )
    assert ({each.spell for each in sheet(described).in_effect}, values(described, "Strength")) == ({1328, 3}, [10])
    assert sheet(described).seconds_left(1328, now) == pytest.approx(40)
    await described.tell(magic.MagicPurgeBadEnchantments(), wait=100)
    assert values(described, "Strength") == [115]
    await described.tell(magic.MagicDispelMultipleEnchantments(spells=(magic.LayeredSpell(spell=1328, layer=1),)))
    assert values(described, "Strength") == [110]


@pytest.mark.parametrize("odd", [math.nan, math.inf, -math.inf, 3e38])
async def test_odd_numbers_harm_nothing(described, odd):
    kind = Type.ATTRIBUTE | Type.SKILL | Type.VITAL | Type.MULTIPLICATIVE
    await described.tell(
        *(enchant(spell, kind, 0, odd, duration=odd, start_time=odd) for spell in range(655, 667)),
        PrivateUpdateAttribute2ndLevel(key=0, value=1),
        properties.PrivateUpdateSkill(key=SkillId.RUN, value=Skill(training=99)),
    )
    assert all(0 <= stat.value <= 2**32 for stat in sheet(described).skills + sheet(described).maxima)
    assert not any(math.isnan(each.seconds_left(0)) for each in sheet(described).enchantments)


async def test_stamps_wrap_and_a_stale_one_is_ignored(described):
    for stamp, value, expected in [(255, 20, 20), (0, 0, 0), (254, 25, 0), (1, 45, 45)]:
        await described.tell(PrivateUpdateAttribute2ndLevel(stamp=stamp, key=VitalId.HEALTH, value=value))
        assert sheet(described).vitals.health.current == expected
    assert [each.alive for each in described.seen[LifeChanged]] == [False, True]


async def test_another_login_starts_a_blank_sheet(described):
    await described.tell(magic.MagicUpdateSpell(spell=2), magic.MagicRemoveSpell(spell=27))
    assert sheet(described).spells == (2, 6)
    await described.tell(ServerReady())
    assert (sheet(described).level, sheet(described).spells) == (0, ())


async def test_spell_bars(described):
    pins = [(27, True), (27, True), (6, True), (99, True), (27, False)]
    await described.tell(*(PinSpell(spell=spell, bar=2, pinned=pinned) for spell, pinned in pins))
    assert described.sent_of(AddSpellFavorite | RemoveSpellFavorite) == [
        AddSpellFavorite(spell=27, index=0, spell_bar=2),
        AddSpellFavorite(spell=6, index=1, spell_bar=2),
        RemoveSpellFavorite(spell=27, spell_bar=2),
    ]
    assert sheet(described).spell_bars[2] == (6,)


async def test_spending_is_checked_first_and_confirmed_only_by_the_new_sheet(described):
    await described.tell(
        Raise(name="Run"), Raise(name="Focus"), Raise(name="Focus", experience=501), Train(name="Focus")
    )
    assert described.toasts == [
        "Run is not trained.",
        "Without the game's data the cost of a rank is not known: give an amount of experience.",
        "That takes 501 experience, and you have 500.",
        "Focus is not a skill.",
    ]
    await described.tell(Raise(name="Mana", experience=73), Train(name="healing"), wait=11)
    await described.tell(properties.PrivateUpdateSkill(key=SkillId.HEALING, value=Skill(training=Training.TRAINED)))
    await described.tell(PrivateUpdatePropertyInt(key=24, value=0))
    assert described.sent_of(RaiseVital | TrainSkill) == [
        RaiseVital(vital=5, experience=73),
        TrainSkill(skill=21, credits=6),
    ]
    assert [each.outcome for each in described.seen[RequestFinished][4:]] == ["timed out", "answered"]


async def test_shortcuts_swap_and_spells_move_with_the_messages_of_the_original(described):
    await described.tell(*(SetShortcut(index=index, guid=guid) for index, guid in ((0, 70), (3, 71), (3, 71), (3, 70))))
    assert described.sent_of(AddShortcut | RemoveShortcut)[2:] == [
        *(RemoveShortcut(index=index) for index in (0, 3)),
        *(AddShortcut(shortcut=Shortcut(index=index, guid=guid)) for index, guid in ((0, 71), (3, 70))),
    ]
    await described.tell(SetShortcut(index=0), *(PinSpell(spell=spell, bar=0, index=0) for spell in (27, 6, 27)))
    assert (sheet(described).shortcuts[:4], sheet(described).spell_bars[0]) == ((None, None, None, 70), (27, 6))


async def test_a_replay_follows_the_recorded_edits_of_the_bars_and_not_ours(described):
    edits = [AddShortcut(shortcut=Shortcut(index=index, guid=70)) for index in (1, 99)]
    edits += [AddSpellFavorite(spell=6, index=5, spell_bar=bar) for bar in (0, 99)]
    recorded = [Traffic(direction="c2s", body=b"", message=edit) for edit in edits]
    await described.tell(PhaseChanged(phase=Phase.REPLAYING), *recorded, SetShortcut(index=0, guid=71))
    assert (sheet(described).shortcuts[:2], sheet(described).spell_bars[0]) == ((None, 70), (6,))
