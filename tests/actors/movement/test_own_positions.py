"""What the server says about where we are."""

import asyncio
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from actors.messages.movement import ChargeJump, Frame, HoldKeys, OrderEnded, PositionForced, ReleaseJump
from physics.motion.locomotion import Keys
from protocol.messages.login import LoginComplete
from protocol.messages.movement import (
    AutonomousPosition,
    Interpreted,
    MoveParameters,
    MoveToPosition,
    MoveToState,
    PlayerTeleport,
)
from protocol.messages.objects import SetState
from tests.actors.rig import CELL, ME, create, creature, motion, position, running_rig
from tests.support.virtual_clock import VirtualLoop

WALK_NORTH = MoveToPosition(cell=CELL, origin=(50, 60, 94), parameters=MoveParameters())


def endings(rig):
    return [str(each.ending) for each in rig.seen[OrderEnded]]


async def test_an_ordinary_position_is_an_echo_and_does_not_move_us(rig):
    await rig.tell(position(ME, 55, 55, 1))
    assert (rig.where(), rig.sent) == ((50, 50, 94), [])


async def test_while_the_server_has_lost_our_footing_reports_press_into_the_floor(rig):
    await rig.tell(position(ME, 50, 50, 1, grounded=False), wait=0.15)
    await rig.tell(position(ME, 50, 50, 2), wait=0.15)
    assert [(round(each.position.origin[2], 3), each.contact) for each in rig.sent] == [(93.99, 1), (94, 1)]
    assert rig.where() == (50, 50, 94)


async def test_an_echo_of_a_flight_changes_no_report(rig):
    await rig.tell(position(ME, 50, 50, 1, grounded=False).replace(flags=0x1, velocity=(0, 0, -3)), wait=1)
    assert [each.position.origin for each in rig.sent] == [(50, 50, 94)]


async def test_a_forced_position_is_committed_and_then_answered_once(rig):
    forced = position(ME, 55, 56, 0, heading=90, force=1)
    await rig.tell(forced, forced, wait=0.9)
    (reply,) = rig.sent
    assert (rig.where(), rig.pose().heading) == ((55, 56, 94), 0)
    assert (reply.position.origin, reply.position.rotation[0], reply.stamps.force_position) == ((55, 56, 94), 1, 1)


async def test_a_forced_position_keeps_our_velocity(rig):
    await rig.tell(HoldKeys(keys=Keys(forward=1)), ChargeJump(), ReleaseJump(), wait=0.1)
    await rig.tell(position(ME, 20, 20, 1, z=94.2, force=1), wait=0.2)
    assert rig.where()[:2] == (20, pytest.approx(20.8, abs=0.14))
    assert [reply.contact for reply in rig.sent_of(AutonomousPosition)] == [0]


async def test_a_forced_position_indoors_stays_in_its_cell_and_at_its_height(rig):
    await rig.tell(position(ME, -5, 300, 1, z=-6, cell=0xA9B40123, force=1))
    assert (rig.pose().cell, rig.where()) == (0xA9B40123, (-5, 300, -6))


@pytest.mark.parametrize("flaw", [{"instance": 1}, {"cell": 0}, {"z": math.nan}, {"teleport": 65535}, {"force": 65535}])
async def test_a_refused_forced_position_gets_no_reply(rig, flaw):
    await rig.tell(position(ME, 55, 56, 0, **{"force": 1} | flaw))
    assert (rig.where(), rig.sent) == ((50, 50, 94), [])


async def test_a_forced_position_that_a_teleport_has_overtaken_gets_no_reply(rig):
    await rig.tell(PlayerTeleport(teleport_stamp=1), position(ME, 55, 56, 1, force=1), wait=3)
    assert rig.sent == []
    await rig.tell(position(ME, 10, 10, 2, teleport=1, force=1), position(ME, 55, 56, 1, force=2))
    assert (rig.where(), rig.sent) == ((10, 10, 94), [LoginComplete()])


async def test_no_report_of_the_old_place_follows_login_complete(rig):
    await rig.tell(
        position(ME, 55, 56, 1, force=1), PlayerTeleport(teleport_stamp=1), position(ME, 9, 9, 2, teleport=1), wait=0.2
    )
    assert [getattr(each, "position", None) and each.position.origin[0] for each in rig.sent] == [55, None, 9]


async def test_a_teleport_sets_our_heading_and_ends_the_walk(rig):
    await rig.tell(motion(ME, WALK_NORTH, 1), wait=0.5)
    await rig.tell(position(ME, 10, 10, 1, heading=90, teleport=1), wait=1)
    assert (rig.where(), rig.pose().heading, endings(rig)) == ((10, 10, 94), pytest.approx(90), ["teleported"])


async def test_while_hidden_we_stay_put_and_held_keys_are_sent_on_appearing(rig):
    await rig.tell(SetState(guid=ME, state=0x404410, instance_stamp=0, state_stamp=1))
    await rig.tell(HoldKeys(keys=Keys(forward=1)), wait=0.5)
    assert (rig.where(), rig.sent_of(MoveToState)) == ((50, 50, 94), [])
    await rig.tell(SetState(guid=ME, state=0x400408, instance_stamp=0, state_stamp=2), wait=0.51)
    assert (rig.where(), len(rig.sent_of(MoveToState))) == ((50, 52, 94), 1)


async def test_a_new_description_of_ourselves_does_not_put_us_back(rig):
    await rig.tell(position(ME, 10, 10, 1, teleport=1), creature(ME, 50, 50, 0x8, teleport=1))
    assert (rig.where(), rig.sent_of(LoginComplete)) == ((10, 10, 94), [])


async def test_an_echoed_motion_leaves_a_walk_alone_but_the_servers_own_ends_it(rig):
    await rig.tell(motion(ME, WALK_NORTH, 1), motion(ME, Interpreted(forward=7), 2, control=1, autonomous=1), wait=0.5)
    assert endings(rig) == []
    await rig.tell(motion(ME, Interpreted(forward=0x137), 3))
    assert (endings(rig), rig.seen[Frame][-1].commands[0], rig.sent_of(MoveToState)) == (["motion-changed"], 0x137, [])
    await asyncio.sleep(1.1)
    assert rig.sent_of(AutonomousPosition)[-1].stamps.server_control == 3


@pytest.mark.parametrize(("echoed", "rate"), [(2.86, 2.86), (None, 1.0)])
async def test_with_no_skill_known_and_run_rate_0_we_run_at_the_last_echoed_rate_or_1(rig, echoed, rate):
    if echoed:
        await rig.tell(motion(ME, Interpreted(forward=7, forward_speed=echoed), 1, control=0, autonomous=1), wait=0.2)
    await rig.tell(motion(ME, WALK_NORTH.replace(parameters=MoveParameters(flags=0x1EE1F)), 2), wait=0.51)
    assert rig.where()[1] == pytest.approx(50 + 2 * rate, abs=0.01)


@given(
    first=st.tuples(*[st.sampled_from([0, 32760, 65530, 65535])] * 3),
    kinds=st.lists(st.sampled_from(["echo", "force", "teleport"]), min_size=1, max_size=12),
    data=st.data(),
)
def test_any_order_of_positions_across_the_wrap_leaves_one_pose_and_the_right_replies(first, kinds, data):
    """The model counts without wrapping, so that newer is simply greater."""
    updates, (stamp, teleport, force) = [], first
    for x, kind in enumerate(kinds, 1):
        stamp, teleport, force = stamp + 1, teleport + (kind == "teleport"), force + (kind == "force")
        updates.append((x, stamp, teleport, force))
    delivered = data.draw(st.permutations(updates + updates[::3]))

    expected_x, expected_replies, (stamp, teleport, force) = 50, [], first
    for x, its_stamp, its_teleport, its_force in delivered:
        if its_teleport == teleport and its_force > force:
            expected_x, stamp, force = x, its_stamp, its_force
            expected_replies.append((x, force % 65536))
        elif its_stamp > stamp and its_teleport >= teleport:
            expected_x = x if its_teleport > teleport else expected_x
            stamp, teleport, force = its_stamp, its_teleport, max(force, its_force)

    async def play():
        async with running_rig() as rig:
            await rig.enter(position=first[0], teleport=first[1], force_position=first[2])
            await rig.tell(
                *(position(ME, x, 50, a % 65536, teleport=b % 65536, force=c % 65536) for x, a, b, c in delivered),
                wait=1e-6,
            )
            replies = [(each.position.origin[0], each.stamps.force_position) for each in rig.sent]
            await asyncio.sleep(2)
            return rig, replies

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        rig, replies = runner.run(play())
    assert len(rig.seen[PositionForced]) == len(expected_replies)
    # A teleport with no reply due is reported by the heartbeat, which may fall in the same instant.
    assert replies == expected_replies or (not expected_replies and [x for x, _ in replies] == [expected_x])
    assert rig.where() == rig.sent[-1].position.origin == (expected_x, 50, 94)


async def test_a_character_that_was_saved_with_no_heading_still_gets_a_body(rig):
    described = create(ME, 70, 70, instance=1)
    broken = described.physics.position.replace(rotation=(math.nan,) * 4)
    await rig.tell(described.replace(physics=described.physics.replace(position=broken)), wait=0.5)
    assert (rig.where(), rig.pose().heading) == ((70, 70, 94), 0)
