import asyncio

import pytest

from actors.messages.requests import Outcome
from app.sandbox.village import INNKEEPER, TAPER
from physics.coordinates import bearing, shortest_turn
from physics.motion.locomotion import READY
from protocol.enums import Command
from protocol.messages.items import PutItemInContainer
from tests.scenarios.conftest import SETTLE, gained, heard, stand


async def hears(player, name):
    return await player.until(lambda: [line.text for line in player.me.chat if line.sender == name])


@pytest.mark.parametrize("away", [4.5, 6.5])
async def test_using_an_npc_walks_to_her_and_she_speaks(world, alice, away):
    await stand(world, alice, INNKEEPER[0] + 1, INNKEEPER[1] - away, heading=300)
    npc = await alice.me.find("Tirenia")
    alice.click(npc)
    alice.press("R")
    assert await alice.outcome() is Outcome.ANSWERED
    assert len(await hears(alice, "Tirenia")) == 1
    await asyncio.sleep(SETTLE)
    assert (alice.sent, alice.endings) == (["UseItem"], [("walk", "arrived")])
    assert 2.85 < alice.me.distance_to(npc) - 1.36 <= 3
    assert abs(alice.error_to(npc)) <= 5
    hers, ours = alice.me.pose_of(npc.guid), alice.me.pose
    assert abs(shortest_turn(hers.heading, bearing(ours.x - hers.x, ours.y - hers.y))) < 1
    alice.assert_no_snap()
    alice.assert_no_snap(npc.guid)


async def test_using_a_near_npc_behind_us_turns_us_and_never_flips_back(world, alice):
    await stand(world, alice, INNKEEPER[0], INNKEEPER[1] - 1.5, heading=170)
    npc = await alice.me.find("Tirenia")
    alice.click(npc, double=True)
    await hears(alice, "Tirenia")
    await asyncio.sleep(SETTLE)
    assert (alice.sent, alice.endings) == (["UseItem"], [("turn", "arrived")])
    headings = [shortest_turn(0, pose.heading) for pose in alice.path()]
    assert headings == sorted(headings, reverse=True)
    assert (len(set(headings)), headings[-1]) == (pytest.approx(40, abs=1), pytest.approx(0, abs=0.001))
    assert len({pose[1:3] for pose in alice.path()}) == 1


async def test_f_on_a_creature_adds_nothing_to_selecting_it(world, alice):
    alice.click(await alice.me.find("Tirenia"))
    alice.press("F")
    await asyncio.sleep(SETTLE)
    assert (alice.sent, alice.toasts, heard(alice)) == ([], ["Selected: Tirenia"], [])


@pytest.mark.parametrize("how", ["F", "R", "double click"])
@pytest.mark.parametrize("away", [3, 9])
async def test_a_far_item_is_walked_to_and_picked_up_in_silence(world, alice, away, how):
    await stand(world, alice, TAPER[0], TAPER[1] - away, heading=250)
    me, taper = alice.me, await alice.me.find("Prismatic Taper")
    lay = me.pose_of(taper.guid)
    alice.click(taper, double=how == "double click")
    if how != "double click":
        alice.press(how)
    assert await alice.outcome() is Outcome.ANSWERED
    await asyncio.sleep(SETTLE)
    ((_, request),) = alice.traffic(PutItemInContainer)
    assert (request.guid, request.container, request.placement) == (taper.guid, me.guid, 0)
    assert (alice.sent, alice.endings) == (["PutItemInContainer"], [("walk", "arrived")])
    assert (gained(alice), me.pose_of(taper.guid)) == ([taper.name], None)
    assert 0.6 - 0.32 < ((me.pose.x - lay.x) ** 2 + (me.pose.y - lay.y) ** 2) ** 0.5 - 0.78 <= 0.6
    assert (alice.toasts, heard(alice)) == (["Selected: Prismatic Taper"], [])
    assert alice.commands()[-2:] == [Command.PICKUP.short, READY]
    alice.assert_no_snap()


async def test_an_item_within_reach_is_picked_up_without_a_turn(world, alice):
    await stand(world, alice, TAPER[0], TAPER[1] - 1, heading=180)
    taper, start = await alice.me.find("Prismatic Taper"), alice.me.pose
    alice.click(taper)
    alice.press("F")
    assert await alice.outcome() is Outcome.ANSWERED
    assert (alice.sent, alice.endings, alice.me.pose) == (["PutItemInContainer"], [], start)
    assert gained(alice) == ["Prismatic Taper"]


async def test_f_on_the_sign_is_refused_in_words(alice):
    alice.click(await alice.me.find("Inn Sign"))
    alice.press("F")
    assert await alice.outcome() is Outcome.REFUSED
    assert (alice.sent, len(heard(alice)), gained(alice)) == (["PutItemInContainer"], 1, [])
