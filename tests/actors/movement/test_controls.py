"""Keys, jumps, and the skills behind them."""

import pytest

from actors.messages.movement import ChargeJump, Halt, HoldKeys, JumpCharging, ReleaseJump, ToggleAutoRun
from actors.messages.session import Phase, PhaseChanged
from actors.messages.world import AbilitiesChanged
from physics.motion.abilities import Abilities
from physics.motion.locomotion import Keys
from protocol.messages.login import ServerReady
from protocol.messages.magic import Enchantment, MagicPurgeEnchantments, MagicRemoveEnchantment, MagicUpdateEnchantment
from protocol.messages.movement import Interpreted, Jump, MoveToState, RawMotion
from protocol.messages.player import Attributes, PlayerDescription
from protocol.messages.properties import (
    Attribute,
    PrivateUpdateAttribute2ndLevel,
    PrivateUpdatePropertyInt,
    Skill,
    Vital,
)
from tests.actors.rig import ME, motion

DESCRIPTION = PlayerDescription(
    ints={5: 1500},
    attributes=Attributes(
        strength=Attribute(starting_value=100),
        quickness=Attribute(starting_value=100, ranks=50),
        coordination=Attribute(starting_value=51),
        stamina=Vital(current=10),
    ),
    skills={24: Skill(ranks=45, starting_value=5), 22: Skill(ranks=24)},
)


def hold(**axes):
    return HoldKeys(keys=Keys(**axes))


def enchant(spell, category, power, kind, key, value, duration=60):
    spell = Enchantment(spell=spell, category=category, power=power, type=kind, key=key, value=value, duration=duration)
    return MagicUpdateEnchantment(enchantment=spell)


def abilities(rig):
    return rig.seen[AbilitiesChanged][-1].abilities


async def test_raw_keys_are_sent_when_they_change_and_only_then(rig):
    await rig.tell(hold(forward=-1, turn=-1), hold(forward=-1, turn=-1), hold(sidestep=-1, run=False), hold(), wait=2)
    assert [each.motion for each in rig.sent_of(MoveToState)] == [
        RawMotion(hold_key=2, forward=0x45000006, turn=0x6500000E),
        RawMotion(sidestep=0x65000010),
        RawMotion(hold_key=2),
    ]


async def test_a_combat_stance_is_sent_with_the_keys(rig):
    await rig.tell(motion(ME, Interpreted(stance=0x3C), 1))
    await rig.tell(hold(forward=1))
    assert rig.sent_of(MoveToState)[0].motion.stance == 0x8000003C


async def test_halt_ends_auto_run(rig):
    await rig.tell(ToggleAutoRun(), wait=1.01)
    await rig.tell(Halt(), wait=1)
    assert (rig.where(), len(rig.sent_of(MoveToState))) == ((50, 54, 94), 2)


async def test_the_next_character_does_not_inherit_auto_run(rig):
    await rig.tell(ToggleAutoRun(), wait=1)
    await rig.tell(PhaseChanged(phase=Phase.LOGGING_OFF), ServerReady())
    await rig.enter()
    await rig.tell(wait=1)
    assert rig.where() == (50, 50, 94)


async def test_speed_follows_skill_then_burden_then_stamina(rig):
    await rig.tell(DESCRIPTION, hold(forward=1), wait=1.01)
    assert (abilities(rig), rig.where()[1]) == (Abilities(200, 100, 0.1), 59.5)
    await rig.tell(PrivateUpdatePropertyInt(key=5, value=22500), wait=1)
    assert rig.where()[1] == 59.5 + 6.75
    await rig.tell(PrivateUpdateAttribute2ndLevel(key=4, value=0), wait=1)
    assert (rig.where()[1], len(rig.sent_of(MoveToState))) == (59.5 + 6.75 + 4, 1)


async def test_only_the_strongest_spell_of_a_category_counts_and_vitae_outlasts_a_purge(rig):
    await rig.tell(DESCRIPTION, enchant(1, 77, 300, 0x9010, 24, 40), enchant(2, 77, 50, 0x9010, 24, 10))
    await rig.tell(enchant(3, 5, 1, 0x9001, 3, 20))
    assert abilities(rig).run_skill == 260
    await rig.tell(MagicRemoveEnchantment(spell=1), enchant(666, 204, 30, 0xA06012, 0, 0.9, -1))
    assert abilities(rig).run_skill == 208
    await rig.tell(MagicPurgeEnchantments())
    assert abilities(rig).run_skill == 180


async def test_charging_from_a_standstill_holds_the_body_and_then_leaps_the_way_of_the_keys(rig):
    await rig.tell(DESCRIPTION, ChargeJump(), hold(forward=1), wait=3)
    assert (rig.where(), rig.sent_of(MoveToState)[0].contact) == ((50, 50, 94), 3)
    await rig.tell(ReleaseJump())
    (jump,) = rig.sent_of(Jump)
    assert (jump.extent, *jump.velocity) == pytest.approx((1, 0, 9.5, 5.6622), abs=0.001)
    assert [each.full_in for each in rig.seen[JumpCharging]] == [1.0, None]


async def test_dual_wielding_charges_faster(rig):
    await rig.tell(motion(ME, Interpreted(stance=0x46), 1))
    await rig.tell(ChargeJump(), wait=0.4)
    await rig.tell(ReleaseJump())
    assert rig.sent_of(Jump)[0].extent == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("before", "jumps", "toast"),
    [
        ([ChargeJump(), ReleaseJump()], 1, "in the air"),
        ([motion(ME, Interpreted(forward=0x13), 1)], 0, "until you stand up"),
        ([DESCRIPTION, PrivateUpdatePropertyInt(key=5, value=30000)], 0, "while carrying so much"),
    ],
)
async def test_a_jump_is_refused(rig, before, jumps, toast):
    await rig.tell(*before)
    await rig.tell(ChargeJump(), ReleaseJump())
    assert (len(rig.sent_of(Jump)), rig.toasts) == (jumps, [f"You cannot jump {toast}"])


async def test_a_charge_can_be_given_up(rig):
    await rig.tell(ChargeJump(), ReleaseJump(jump=False), hold(forward=1), wait=1.01)
    assert (rig.sent_of(Jump), rig.where()) == ([], (50, 54, 94))


async def test_the_dead_do_not_run_until_the_server_raises_them(rig):
    await rig.tell(motion(ME, Interpreted(forward=0x11), 1))
    await rig.tell(hold(forward=1), ChargeJump(), ReleaseJump(), wait=1)
    assert (rig.where(), rig.sent_of((MoveToState, Jump))) == ((50, 50, 94), [])
    await rig.tell(motion(ME, Interpreted(), 2), wait=1.01)
    assert rig.where() == (50, 54, 94)
