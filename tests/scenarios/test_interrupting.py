import asyncio

import pytest

from actors.messages.interaction import Request, SelectionChanged, Verb
from actors.messages.movement import ChargeJump, Escape, OrderStarted, ReleaseJump
from actors.messages.requests import Outcome, RequestFinished
from app.sandbox.village import INN_DOOR, TAPER
from physics.motion.locomotion import Keys
from protocol.messages.items import InventoryServerSaveFailed
from protocol.messages.movement import MoveToState, RawMotion
from protocol.messages.objects import DeleteObject
from tests.scenarios.conftest import SETTLE, gained, heard, stand


async def set_off(world, alice, name, near):
    await stand(world, alice, near[0], near[1] - 7, heading=180)
    target = await alice.me.find(name)
    alice.click(target, double=True)
    await alice.until(lambda: alice.seen(OrderStarted))
    await asyncio.sleep(0.3)
    return target


async def outcomes(alice):
    await asyncio.sleep(2 * SETTLE)
    return [each.outcome for each in alice.seen(RequestFinished)]


@pytest.mark.parametrize("keys", [Keys(forward=1), Keys(forward=-1), Keys(turn=1), Keys(turn=-1)], ids=list("WSDA"))
async def test_a_movement_key_takes_over_and_the_door_stays_shut(world, alice, keys):
    door = await set_off(world, alice, "Door", INN_DOOR)
    await alice.hold(keys, 0.3)
    assert await outcomes(alice) == [Outcome.CANCELLED]
    assert (alice.sent, alice.endings) == (["UseItem", "MoveToState", "MoveToState"], [("walk", "user-input")])
    assert not alice.me.entity(door.guid).ethereal


async def test_shift_alone_is_not_a_movement_key(world, alice):
    door = await set_off(world, alice, "Door", INN_DOOR)
    await alice.hold(Keys(run=False), 0.3)
    assert await outcomes(alice) == [Outcome.ANSWERED]
    assert (alice.sent, alice.me.entity(door.guid).ethereal) == (["UseItem"], True)


async def test_escape_sends_one_idle_state_and_only_a_second_clears_the_selection(world, alice):
    taper = await set_off(world, alice, "Prismatic Taper", TAPER)
    alice.me.post(Escape())
    assert await outcomes(alice) == [Outcome.CANCELLED]
    assert [message.motion for _, message in alice.traffic(MoveToState)] == [RawMotion(hold_key=2)]
    assert [each.guid for each in alice.seen(SelectionChanged)] == [taper.guid]
    alice.me.post(Escape())
    await asyncio.sleep(1)
    assert [each.guid for each in alice.seen(SelectionChanged)] == [taper.guid, None]
    assert (alice.sent, gained(alice)) == (["PutItemInContainer", "MoveToState"], [])


async def test_a_jump_takes_over(world, alice):
    door = await set_off(world, alice, "Door", INN_DOOR)
    alice.me.post(ChargeJump())
    alice.me.post(ReleaseJump())
    assert await outcomes(alice) == [Outcome.CANCELLED]
    assert (alice.sent, alice.endings) == (["UseItem", "Jump"], [("walk", "user-input")])
    assert not alice.me.entity(door.guid).ethereal


async def test_the_target_going_releases_the_walk_and_the_selection(world, alice):
    taper = await set_off(world, alice, "Prismatic Taper", TAPER)
    world.remove(taper.guid)
    finished = await outcomes(alice)
    # Sent in one tick, the refusal's queue goes first, and then its reason is not yet known.
    (_, first), _ = alice.traffic((DeleteObject, InventoryServerSaveFailed))
    assert finished == [Outcome.GONE if isinstance(first, DeleteObject) else Outcome.CANCELLED]
    assert (alice.sent, alice.endings) == (["PutItemInContainer"], [("walk", "target-gone")])
    assert alice.seen(SelectionChanged)[-1].guid is None


async def test_a_second_request_replaces_the_first(world, alice):
    door = await set_off(world, alice, "Door", INN_DOOR)
    alice.click(await alice.me.find("Prismatic Taper"), double=True)
    assert await outcomes(alice) == [Outcome.CANCELLED, Outcome.ANSWERED]
    assert (alice.sent, len(gained(alice))) == (["UseItem", "PutItemInContainer"], 1)
    assert not alice.me.entity(door.guid).ethereal


async def test_a_walk_that_a_wall_blocks_ends_after_15_seconds(world, alice):
    await stand(world, alice, INN_DOOR[0], INN_DOOR[1] - 4)
    alice.click(await alice.me.find("Tirenia"), double=True)
    assert await alice.outcome() is Outcome.TIMED_OUT
    assert (alice.sent, alice.endings, heard(alice)) == (["UseItem"], [("walk", "timed-out")], [])


async def test_a_key_pressed_before_the_order_arrives_still_wins(world, alice):
    door, start = await alice.me.find("Door"), alice.me.pose
    alice.click(door, double=True)
    await alice.until(lambda: alice.sent)
    await alice.hold(Keys(forward=-1, run=False), 3)
    assert await outcomes(alice) == [Outcome.CANCELLED]
    assert alice.me.pose.y - start.y == pytest.approx(-3 * 2.028, abs=0.2)
    assert alice.sent == ["UseItem", "MoveToState", "MoveToState"]


async def test_escape_before_the_order_arrives_still_cancels(world, alice):
    door, start = await alice.me.find("Door"), alice.me.pose
    alice.me.post(Request(verb=Verb.USE, guid=door.guid))
    alice.me.post(Escape())
    assert await outcomes(alice) == [Outcome.CANCELLED]
    assert (alice.sent, alice.me.pose, alice.me.entity(door.guid).ethereal) == (
        ["UseItem", "MoveToState"],
        start,
        False,
    )
