"""Attacks and casts, with the test as the server."""

import pytest

from actors.messages.chat import ChatLine
from actors.messages.combat import Attack, AttackEnded, Cast, Fight, Place, Recall, SelectLastAttacker, ToggleStance
from actors.messages.interaction import Select, SelectionChanged
from actors.messages.movement import Escape, HoldKeys
from actors.messages.requests import CancelRequest, RequestFinished
from actors.messages.session import Send
from physics.motion.locomotion import Keys
from protocol.enums import AttackCondition, BodyPart, CombatMode, Command, DamageType, DescriptionFlag, EquipSlot
from protocol.messages import combat
from protocol.messages.chat import SystemChat, TransientText, WeenieError, WeenieErrorWithString
from protocol.messages.items import UseDone, WieldItem
from protocol.messages.magic import CastTargetedSpell
from protocol.messages.movement import AutonomousPosition, Interpreted
from protocol.messages.objects import DeleteObject, Script
from protocol.messages.player import PlayerDescription
from protocol.messages.properties import PrivateUpdatePropertyInstanceId, PrivateUpdatePropertyInt
from tests.actors.rig import ME, create, creature, motion, walk_to

RAT, BAT, WAND, CORPSE = 0x80000001, 0x80000002, 0x80000003, 0x80000004
DONE, AGAIN = combat.AttackDone(error=0x36), combat.AttackDone()
HIT = combat.AttackerNotification(name="Rat", damage_type=DamageType.SLASH, fraction=0.1, damage=3)
GESTURE = motion(ME, Interpreted(stance=Command.MAGIC.short, forward=0x2B), 1)


def stance(mode):
    return PrivateUpdatePropertyInt(key=40, value=mode)


def sent(rig):
    return [type(each).__name__ for each in rig.sent if not isinstance(each, AutonomousPosition | combat.QueryHealth)]


def outcomes(rig):
    ours = (each for each in rig.seen[RequestFinished] if each.request.ticket > 0)
    return [(str(each.outcome), each.reason) for each in ours]


@pytest.fixture
async def arena(rig):
    rig.bus.tap(AttackEnded, rig.seen[AttackEnded].append)
    await rig.tell(creature(RAT, 50, 60, name="Rat"), creature(BAT, 52, 50, name="Bat"))
    return rig


@pytest.fixture
async def fighting(arena):
    await arena.tell(Attack(target=RAT, ticket=1))
    assert sent(arena) == ["ChangeCombatMode"]
    await arena.tell(stance(CombatMode.MELEE))
    assert sent(arena) == ["ChangeCombatMode", "TargetedMeleeAttack"]
    del arena.seen[Send]
    return arena


@pytest.fixture
async def casting(arena):
    await arena.tell(PlayerDescription(spells={27: 2.0}), create(WAND, game={"container": ME}))
    await arena.tell(WieldItem(guid=WAND, location=EquipSlot.HELD, recipient=ME), stance(CombatMode.MAGIC))
    await arena.tell(Cast(spell=27, target=RAT, ticket=1))
    assert arena.sent_of(CastTargetedSpell) == [CastTargetedSpell(target=RAT, spell=27)]
    return arena


async def test_it_attacks_again_only_when_the_server_does_not_repeat_and_waits_for_the_corpse(fighting):
    await fighting.tell(HIT, AGAIN, HIT.replace(name="Bat"), combat.EvasionAttackerNotification(name="Rat"), DONE)
    assert sent(fighting) == ["TargetedMeleeAttack"]
    await fighting.tell(combat.UpdateHealth(guid=RAT, fraction=0), combat.KillerNotification(text="Rat falls!"), DONE)
    assert outcomes(fighting) == []
    await fighting.tell(
        create(CORPSE, name="Corpse of Rat", flags=DescriptionFlag.CORPSE),
        create(CORPSE + 1, name="Corpse of Bat", flags=DescriptionFlag.CORPSE),
        DeleteObject(guid=RAT, instance_stamp=0),
    )
    assert (outcomes(fighting), sent(fighting)) == ([("answered", "")], ["TargetedMeleeAttack"])
    assert fighting.seen[AttackEnded][0].fight == Fight(RAT, True, True, (3,), 1, CORPSE)


@pytest.mark.parametrize(
    ("replies", "outcome", "then_sent"),
    [
        ([TransientText(text="Not Rat"), DONE], ("refused", "Not Rat"), []),
        ([TransientText(text="No"), *[DONE] * 3], ("refused", "No"), ["TargetedMeleeAttack"] * 2),
        ([DONE] * 3, ("refused", "The server gave no reason."), ["TargetedMeleeAttack"] * 2),
        (
            [WeenieErrorWithString(error=0x52, text="Rat"), AGAIN, DONE],
            ("refused", "Rat is not a player killer."),
            ["CancelAttack"],
        ),
        ([stance(CombatMode.PEACE), TransientText(text="No arrows"), DONE], ("refused", "No arrows"), ["CancelAttack"]),
        (
            [WeenieError(error=0x3D), DONE] * 4,
            ("timed out", "The server did not answer."),
            ["TargetedMeleeAttack"] * 4 + ["CancelAttack"],
        ),
        ([DeleteObject(guid=RAT, instance_stamp=0), DONE], ("gone", "It went away."), ["CancelAttack"]),
        ([Escape(), DONE], ("cancelled", "The player stopped it."), ["CancelAttack"]),
        ([ToggleStance(), DONE], ("cancelled", "The stance changed."), ["CancelAttack", "ChangeCombatMode"]),
        ([HoldKeys(keys=Keys(turn=1)), DONE], ("cancelled", "The player moved."), ["CancelAttack", "MoveToState"]),
        ([motion(RAT, Interpreted(forward=Command.DEAD.short), 1), DONE], ("answered", ""), []),
    ],
)
async def test_how_an_attack_ends(fighting, replies, outcome, then_sent):
    for reply in replies:
        await fighting.tell(reply)
    await fighting.tell(wait=31)
    assert (outcomes(fighting), sent(fighting)) == ([outcome], then_sent)


@pytest.mark.parametrize("crossed", [False, True])
async def test_withdrawing_stops_the_chase_even_if_its_order_is_still_on_the_way(fighting, crossed):
    steps = [motion(ME, walk_to(RAT), 1), CancelRequest(request=Attack(target=RAT, ticket=1))]
    for step in reversed(steps) if crossed else steps:
        await fighting.tell(step)
    await fighting.tell(DONE, wait=3)
    assert (sent(fighting), outcomes(fighting)) == (
        ["CancelAttack", "MoveToState"],
        [("cancelled", "It was withdrawn.")],
    )
    assert fighting.where()[1] < 51


async def test_a_new_height_goes_out_at_once_but_a_new_target_waits_for_the_end_of_the_series(fighting):
    await fighting.tell(Attack(target=RAT, height=1, power=1, ticket=2))
    await fighting.tell(Attack(target=BAT, ticket=3))
    assert sent(fighting) == ["TargetedMeleeAttack", "CancelAttack"]
    await fighting.tell(DONE)
    assert fighting.sent_of(combat.TargetedMeleeAttack) == [
        combat.TargetedMeleeAttack(target=RAT, height=1, power=1),
        combat.TargetedMeleeAttack(target=BAT, height=2, power=0.5),
    ]
    assert outcomes(fighting) == [("cancelled", "Another request took its place.")] * 2


async def test_what_cannot_be_attacked_is_said_and_nothing_is_sent(arena):
    await arena.tell(creature(9, 51, 51, flags=0, name="Tirenia"), motion(BAT, Interpreted(forward=0x11), 1))
    for target in (None, 9, BAT):
        await arena.tell(Attack(target=target))
    assert arena.toasts == ["Select something to attack.", "Tirenia cannot be attacked.", "It is dead already."]
    assert sent(arena) == []


@pytest.mark.parametrize(
    ("replies", "outcome"),
    [
        ([GESTURE, UseDone()], ("answered", "")),
        ([UseDone()], ("refused", "The server gave no reason.")),
        ([TransientText(text="Not on that"), UseDone()], ("refused", "Not on that")),
        ([UseDone(error=0x401)], ("refused", "You lack the mana for that spell.")),
        ([GESTURE, WeenieError(error=0x402), UseDone()], ("fizzled", "The spell fizzles.")),
        ([GESTURE, Script(guid=ME, script=0x51), UseDone()], ("fizzled", "The spell fizzles.")),
        ([GESTURE, WeenieError(error=0x42C), UseDone()], ("gone", "The target is not there.")),
    ],
)
async def test_a_cast_is_judged_by_more_than_its_use_done(casting, replies, outcome):
    await casting.tell(*replies, wait=0.1)
    assert outcomes(casting) == [outcome]


async def test_keystrokes_during_a_cast_leave_only_the_last(casting):
    await casting.tell(Cast(spell=27, target=RAT), Cast(spell=27, target=BAT))
    await casting.tell(GESTURE, UseDone())
    await casting.tell(GESTURE, UseDone(), Cast(spell=5))
    assert [each.target for each in casting.sent_of(CastTargetedSpell)] == [RAT, BAT]
    assert casting.toasts == ["That spell is not in your spellbook."]


@pytest.mark.parametrize(
    ("replies", "outcome"),
    [
        ([SystemChat(text="No lifestone", chat_type=0)], ("refused", "No lifestone")),
        (
            [SystemChat(text="Me is recalling", chat_type=23), WeenieError(error=0x498)],
            ("refused", "You moved too far away."),
        ),
        ([SystemChat(text="Me is recalling", chat_type=23)], ("timed out", "The server did not answer.")),
        (
            [SystemChat(text="Meg is recalling", chat_type=23), WeenieError(error=0x1D)],
            ("refused", "You are busy with something else."),
        ),
    ],
)
async def test_a_recall_that_fails(rig, replies, outcome):
    await rig.tell(Recall(place=Place.LIFESTONE, ticket=1), *replies, wait=31)
    assert (sent(rig), outcomes(rig)) == (["TeleToLifestone"], [outcome])


async def test_health_follows_the_selection_and_home_selects_the_last_attacker(arena):
    for step in (Select(guid=RAT), PrivateUpdatePropertyInstanceId(key=11, value=BAT), SelectLastAttacker()):
        await arena.tell(step)
    assert arena.seen[SelectionChanged][-1].guid == BAT
    await arena.tell(DeleteObject(guid=BAT, instance_stamp=0))
    assert [each.guid for each in arena.sent_of(combat.QueryHealth)] == [RAT, BAT, 0]


async def test_lines(rig):
    await rig.tell(
        HIT.replace(critical=1, conditions=AttackCondition.SNEAK_ATTACK, damage=1200),
        combat.DefenderNotification(name="Rat", damage_type=0, fraction=0.1, damage=2, body_part=BodyPart.LOWER_LEG),
        combat.EvasionDefenderNotification(name="Rat"),
        combat.VictimNotification(text="Rat kills you!"),
        combat.PlayerKilled(text="Rat kills Me!", victim=ME, killer=RAT),
        combat.PlayerKilled(text="Rat kills Bob!", victim=ME + 1, killer=RAT),
    )
    assert [(line.text, line.chat_type) for line in rig.seen[ChatLine]] == [
        ("You hit Rat for 1,200 slashing damage (critical, sneak attack).", 22),
        ("Rat hits your lower leg for 2 damage.", 21),
        ("You evade Rat.", 21),
        ("Rat kills you!", 0),
        ("Rat kills Bob!", 0),
    ]
