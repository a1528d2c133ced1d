import asyncio
from itertools import pairwise

import pytest

from actors.messages.movement import ChargeJump, OrderStarted, PositionForced, ReleaseJump, ToggleAutoRun
from actors.messages.session import Phase, Traffic
from app.sandbox.model.places import pose_at
from app.sandbox.village import PORTAL, SPAWN, Places
from physics.coordinates import from_wire
from physics.motion.locomotion import READY, RUNNING, Keys
from protocol.messages.items import UseDone
from protocol.messages.login import LoginComplete
from protocol.messages.movement import AutonomousPosition, Jump, PlayerTeleport
from protocol.messages.objects import SetState
from tests.scenarios.conftest import SETTLE, spot, stand
from tests.support.player import playing


def at(pose):
    return pytest.approx(pose[1:3], abs=0.001)


def gaps(alice):
    return [round(later - earlier, 2) for (earlier, _), (later, _) in pairwise(alice.traffic(AutonomousPosition))]


async def test_reports_go_at_1_hz_idle_and_10_hz_moving_and_the_keys_only_when_they_change(world, alice):
    await stand(world, alice, SPAWN[0], SPAWN[1], heading=180)
    await asyncio.sleep(4.5)
    assert set(gaps(alice)) == {1.0}
    alice.forget()
    await alice.hold(Keys(forward=1), 2)
    assert set(gaps(alice)[1:]) == {0.1}
    await asyncio.sleep(0.11)
    assert from_wire(alice.reports[-1].position)[1:3] == at(alice.me.pose)
    await asyncio.sleep(SETTLE)
    assert alice.sent == ["MoveToState"] * 2
    assert spot(*SPAWN).y - alice.me.pose.y == pytest.approx(2 * 4 * 2.375, abs=0.32)
    assert world.pose_of("Alice")[1:3] == at(alice.me.pose)
    alice.assert_no_snap()


async def test_auto_run_goes_on_through_turns_until_the_back_key(world, alice):
    await stand(world, alice, SPAWN[0], SPAWN[1], heading=180)
    alice.me.post(ToggleAutoRun())
    await alice.hold(Keys(turn=1), 0.05)
    await asyncio.sleep(0.5)
    assert alice.commands() == [RUNNING]
    await alice.hold(Keys(forward=-1), 0.1)
    await asyncio.sleep(1)
    assert (alice.commands()[-1], alice.sent) == (READY, ["MoveToState"] * 5)


async def test_a_half_charged_jump_reports_nothing_in_the_air_and_once_on_landing(alice):
    start = alice.me.pose
    alice.me.post(ChargeJump())
    await asyncio.sleep(0.5)
    alice.me.post(ReleaseJump())
    await asyncio.sleep(SETTLE)
    ((leapt, jump),) = alice.traffic(Jump)
    up = jump.velocity[2]
    assert (alice.sent, jump.extent, jump.velocity[:2]) == (["Jump"], pytest.approx(0.5), (0, 0))
    assert max(pose.z for pose in alice.path()) - start.z == pytest.approx(up * up / 19.6, abs=0.03)
    landed = next(time for time, _ in alice.traffic(AutonomousPosition) if time > leapt)
    assert landed - leapt == pytest.approx(2 * up / 9.8, abs=0.07)
    assert {report.contact for report in alice.reports} == {1}


async def test_a_correction_is_applied_once_keeps_our_heading_and_gets_one_reply(world, alice):
    await stand(world, alice, SPAWN[0], SPAWN[1], heading=30)
    goal = spot(SPAWN[0] + 2, SPAWN[1] - 3, heading=250)
    with alice.me.watching(PositionForced) as forced:
        world.force_position("Alice", goal)
        await alice.me.wait_until(lambda: forced)
        replies = [report for report in alice.reports if report.stamps.force_position == 1]
        assert [from_wire(reply.position) for reply in replies] == [pytest.approx(goal._replace(heading=30), abs=0.01)]
        await asyncio.sleep(0.95)
        assert alice.reports[-1] is replies[0]
        await asyncio.sleep(SETTLE)
    assert (len(forced), alice.sent) == (1, [])
    assert {pose[1:3] for pose in alice.path()} - {spot(*SPAWN)[1:3]} == {goal[1:3]}
    assert world.pose_of("Alice")[1:3] == at(goal)


async def test_a_portal_is_walked_to_and_nothing_is_reported_until_we_have_arrived(world, alice):
    await stand(world, alice, PORTAL[0] + 5, PORTAL[1] + 3)
    alice.click(await alice.me.find("Portal"), double=True)
    await alice.until(lambda: alice.me.phase is Phase.PORTAL_SPACE)
    await asyncio.sleep(SETTLE)
    order = [type(each.message) for each in alice.seen(Traffic)]
    # If touching the portal took us before the server saw us arrive, it waits on until it is told that we have stopped.
    left_waiting = order.index(UseDone) > order.index(SetState, order.index(LoginComplete))
    assert (alice.sent, alice.me.phase) == (
        ["UseItem", "LoginComplete", *["MoveToState"] * left_waiting],
        Phase.IN_WORLD,
    )
    assert alice.seen(OrderStarted)[0].target is None
    assert alice.me.pose == pytest.approx(pose_at(Places.DUNGEON_ARRIVAL), abs=0.01)
    assert AutonomousPosition not in order[order.index(PlayerTeleport) : order.index(LoginComplete)]
    assert alice.reports[-1].stamps.teleport == 2
    assert world.pose_of("Alice")[1:3] == at(alice.me.pose)


async def test_watching_another_player_run_to_the_door_stop_and_open_it(world, alice):
    async with playing(world.address, "bob") as bob:
        door = await alice.me.find("Door")
        await alice.me.find("Bob")
        await asyncio.sleep(SETTLE)
        alice.forget()
        await bob.me.use(door)
        await asyncio.sleep(SETTLE)
        assert alice.me.entity(door.guid).ethereal
        assert (RUNNING in alice.commands(bob.me.guid), alice.commands(bob.me.guid)[-1]) == (True, READY)
        assert alice.me.pose_of(bob.me.guid)[1:3] == pytest.approx(bob.me.pose[1:3], abs=0.05)
        assert alice.sent == []
    await alice.until(lambda: alice.me.pose_of(bob.me.guid) is None)
