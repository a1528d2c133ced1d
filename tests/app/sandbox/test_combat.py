"""The sandbox's stances, attacks, monsters, spells, death and experience."""

import asyncio

import pytest

from app.sandbox.net.server import Sandbox
from protocol.enums import AttributeId, CombatMode, Command, EquipSlot, SkillId, VitalId
from protocol.messages import character, combat, items, login, magic, properties
from protocol.messages.chat import SystemChat, TransientText, WeenieError
from protocol.messages.movement import PlayerTeleport, UpdateMotion
from protocol.messages.objects import CreateObject, DeleteObject
from protocol.messages.options import Shortcut
from protocol.messages.player import PlayerDescription
from protocol.properties import IntKey
from tests.app.sandbox import bare_client
from tests.app.sandbox.bare_client import kinds, playing, report

world, alice = bare_client.empty_world, bare_client.alice

STRENGTH, HEAL, HARM, BOLT = 2, 6, 7, 27
SWORD = ("Short Sword", EquipSlot.MELEE_WEAPON)
BOW = ("Shortbow", EquipSlot.MISSILE_WEAPON)
WAND = ("Training Wand", EquipSlot.HELD)
ENDED = {"error": 0x36}


async def arm(world, client, mode, *gear):
    for name, slot, *count in gear:
        client.send(items.GetAndWieldItem(guid=world.give("Alice", name, *count), location=slot))
    await client.replies(combat.ChangeCombatMode(mode=mode), within=0.7)


def swing(target, power=0.5):
    return combat.TargetedMeleeAttack(target=target, power=power)


def levels(client, vital):
    return [update.value for update in client.all(properties.PrivateUpdateAttribute2ndLevel, key=vital)]


@pytest.mark.parametrize(
    ("gear", "asked", "stance", "mode"),
    [
        ([], CombatMode.MELEE, Command.HAND_COMBAT, CombatMode.MELEE),
        ([SWORD, ("Round Shield", EquipSlot.SHIELD)], CombatMode.MELEE, Command.SWORD_SHIELD_COMBAT, CombatMode.MELEE),
        ([WAND], CombatMode.MAGIC, Command.MAGIC, CombatMode.MAGIC),
        ([], CombatMode.MAGIC, Command.NON_COMBAT, CombatMode.PEACE),
        ([WAND], CombatMode.MELEE, Command.NON_COMBAT, CombatMode.PEACE),
        ([BOW], CombatMode.MISSILE, Command.NON_COMBAT, CombatMode.PEACE),
    ],
)
async def test_the_stance_follows_the_weapon(world, alice, gear, asked, stance, mode):
    await arm(world, alice, asked, *gear)
    assert alice.all(UpdateMotion)[-1].movement.stance == stance.short
    assert alice.all(properties.PrivateUpdatePropertyInt, key=IntKey.COMBAT_MODE)[-1].value == mode


@pytest.mark.parametrize("seed", range(6))
async def test_a_newcomer_with_a_sword_beats_the_first_monster_and_loots_it(seed, no_logged_errors):
    async with Sandbox(lively=False, seed=seed) as world, playing(world) as alice:
        await alice.say("@tele dungeon")
        alice.send(login.LoginComplete())
        await arm(world, alice, CombatMode.MELEE, SWORD)
        rat, began = world.guid_of("Cave Rat"), alice.loop.time()
        alice.send(combat.QueryHealth(guid=rat))
        await alice.ask(swing(rat), combat.KillerNotification)
        assert alice.loop.time() - began < 15
        assert alice.all(combat.UpdateHealth)[-1].fraction == 0
        await alice.expect(properties.PrivateUpdatePropertyInt, key=IntKey.LEVEL, value=2)
        await alice.expect(DeleteObject, guid=rat)
        (corpse,) = alice.created("Corpse of Cave Rat")
        alice.send(report(world.pose_of(corpse.guid)))
        assert len((await alice.ask(items.UseItem(guid=corpse.guid), items.ViewContents)).contents) == 2
        await asyncio.sleep(31)
        assert world.guid_of("Cave Rat") != rat


async def test_attacks_repeat_until_they_are_cancelled(world, alice):
    dummy = world.add_monster(at=(0, 2), health=1000, damage=0)
    await arm(world, alice, CombatMode.MELEE, SWORD)
    await alice.replies(swing(dummy, power=1), within=2.6)
    await alice.expect(combat.CombatCommenceAttack)
    assert [done.error for done in alice.all(combat.AttackDone)] == [0]
    blow = alice.all(UpdateMotion)[1].movement
    assert (blow.forward, blow.sticky_target, blow.motion_flags) == (0x5C, dummy, 1)
    await alice.replies(combat.CancelAttack(), within=6)
    assert [done.error for done in alice.all(combat.AttackDone)] == [0x36]
    assert len(alice.all(combat.AttackerNotification | combat.EvasionAttackerNotification)) == 1


async def test_without_the_option_an_attack_is_one_blow(world, alice):
    dummy = world.add_monster(at=(0, 2), health=1000, damage=0)
    await arm(world, alice, CombatMode.MELEE)
    await alice.replies(character.SetSingleCharacterOption(option=0, value=0), swing(dummy), within=6)
    assert [done.error for done in alice.all(combat.AttackDone)] == [0x36]


async def test_a_charge_ends_after_15_metres(world, alice):
    far = world.add_monster(at=(0, -20), damage=0)
    await arm(world, alice, CombatMode.MELEE)
    await alice.ask(swing(far), combat.AttackDone, **ENDED)
    order = alice.all(UpdateMotion)[0].movement
    assert (order.target, order.parameters.flags, order.parameters.speed) == (far, 0x1EFFF, 1.5)
    assert alice.all(WeenieError, error=0x3D)


async def test_attacks_that_end_at_once(world, alice):
    rat, cook = world.add_monster(at=(0, 2), damage=0), world.add_npc("Cook", at=(2, 0))
    await asyncio.sleep(0.1)
    assert kinds(await alice.replies(swing(rat))) == ["AttackDone"]
    await arm(world, alice, CombatMode.MELEE)
    assert kinds(await alice.replies(swing(cook))) == ["TransientText", "AttackDone"]


async def test_a_bow_shoots_until_the_arrows_run_out(world, alice):
    dummy = world.add_monster(at=(0, -10), health=1000, damage=0)
    await arm(world, alice, CombatMode.MISSILE, BOW, ("Arrow", EquipSlot.AMMUNITION, 3))
    await alice.ask(combat.TargetedMissileAttack(target=dummy, accuracy=0.5), combat.AttackDone, **ENDED)
    await asyncio.sleep(1)
    assert alice.all(TransientText, text="Your quiver is empty.")
    assert [round(arrow.physics.velocity[1]) for arrow in alice.created("Arrow")] == [-20] * 3
    assert len(alice.all(combat.AttackerNotification | combat.EvasionAttackerNotification)) == 3


async def test_a_monster_chases_and_kills_and_the_player_returns_weakened(world, alice):
    home = world.pose_of("Alice")
    ogre = world.add_monster("Ogre", at=(0, -8), damage=40)
    alice.send(report(home._replace(y=home.y - 3)))
    assert (await alice.expect(combat.DefenderNotification)).name == "Ogre"
    assert any(update.movement.type == 6 for update in alice.all(UpdateMotion, guid=ogre))
    await alice.expect(combat.VictimNotification)
    await alice.expect(PlayerTeleport)
    await asyncio.sleep(3.1)
    assert alice.created("Corpse of Alice")
    assert world.pose_of("Alice")[1:3] == home[1:3]
    assert alice.all(magic.MagicUpdateEnchantment)[0].enchantment.value == pytest.approx(0.95)
    assert levels(alice, VitalId.HEALTH)[-2:] == [0, round(0.75 * 62)]


async def test_an_enchantment_costs_mana_survives_a_login_and_expires(world, alice):
    await arm(world, alice, CombatMode.MAGIC, WAND)
    await alice.ask(magic.CastTargetedSpell(target=alice.guid, spell=STRENGTH), items.UseDone, error=0)
    assert levels(alice, VitalId.MANA) == [70 - 15]
    await asyncio.sleep(60)
    await alice.replies(login.LogOff(), within=1)
    await alice.enter("Alice")
    (active,) = (await alice.expect(PlayerDescription)).enchantments.additive
    assert (active.spell, active.start_time, active.duration) == (STRENGTH, -60, 120)
    await asyncio.sleep(55)
    assert not alice.all(magic.MagicRemoveEnchantment)
    await alice.expect(magic.MagicRemoveEnchantment, spell=STRENGTH, layer=1)


@pytest.mark.parametrize("spell", [HARM, BOLT])
async def test_a_spell_wounds(world, alice, spell):
    rat = world.add_monster(at=(0, -10), health=100, damage=0)
    await arm(world, alice, CombatMode.MAGIC, WAND)
    alice.send(combat.QueryHealth(guid=rat))
    await alice.ask(magic.CastTargetedSpell(target=rat, spell=spell), items.UseDone, error=0)
    assert alice.all(combat.UpdateHealth)[-1].fraction < 1
    assert "Cave Rat" in alice.all(SystemChat)[0].text
    assert len(alice.all(CreateObject)) == (spell == BOLT)


async def test_casts_that_are_refused(world, alice):
    rat = world.add_monster(at=(0, -40), damage=0)
    heal = magic.CastUntargetedSpell(spell=HEAL)
    await asyncio.sleep(0.1)
    assert [reply.error for reply in await alice.replies(heal)] == [0]
    await arm(world, alice, CombatMode.MAGIC, WAND)
    assert await alice.replies(magic.CastUntargetedSpell(spell=999)) == []
    for target, spell, error in ((rat, 999, 0x3FC), (0xDEAD, HARM, 0x42C), (rat, HARM, 0x550), (rat, HEAL, 0)):
        assert (await alice.ask(magic.CastTargetedSpell(target=target, spell=spell), items.UseDone)).error == error
    assert alice.all(TransientText, text="Cave Rat is the wrong target for Heal Self I.")
    await alice.replies(heal, heal, within=2.1)
    assert [done.error for done in alice.all(items.UseDone)] == [0x1D, 0]
    assert [(await alice.ask(heal, items.UseDone)).error for _ in range(5)][-1] == 0x401


async def test_experience_is_spent_on_attributes_vitals_and_trained_skills():
    async with Sandbox(lively=False) as world, playing(world) as alice:
        await alice.replies(character.RaiseAttribute(attribute=AttributeId.ENDURANCE, experience=300))
        assert alice.all(properties.PrivateUpdatePropertyInt64, key=2, value=600)
        assert alice.all(SystemChat, text="Endurance rises to 72, before enchantments.")
        raised = character.RaiseVital(vital=VitalId.MAX_HEALTH, experience=10)
        assert kinds(await alice.replies(raised)) == ["PrivateUpdatePropertyInt64", "PrivateUpdateVital"]
        await alice.replies(character.RaiseSkill(skill=SkillId.RUN, experience=60))
        assert alice.all(SystemChat, text="Run skill rises to 201, before enchantments.")
        assert not await alice.replies(
            character.RaiseSkill(skill=SkillId.COOKING, experience=60),
            character.RaiseAttribute(attribute=AttributeId.FOCUS, experience=531),
            character.RaiseVital(vital=VitalId.HEALTH, experience=10),
        )


async def test_spell_bars_and_shortcuts_come_back_at_the_next_login(alice):
    alice.send(*(character.AddSpellFavorite(spell=spell, index=0, spell_bar=1) for spell in (HEAL, HARM, BOLT, 999)))
    alice.send(*(character.AddShortcut(shortcut=Shortcut(index=index, guid=7)) for index in (0, 3, 3, 99)))
    alice.send(character.RemoveShortcut(index=0))
    await alice.replies(character.RemoveSpellFavorite(spell=HARM, spell_bar=1), login.LogOff(), within=1)
    await alice.enter("Alice")
    options = (await alice.expect(PlayerDescription)).options
    assert (options.other_spell_bars[0], options.shortcuts) == ((BOLT, HEAL), (Shortcut(index=3, guid=7),))
