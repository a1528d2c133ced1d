"""`walk_to` on the sandbox."""

import asyncio
import math

import pytest

from actors.messages.movement import Escape, RoutePlanned
from actors.messages.session import Phase
from app.failures import ActionCancelledError, BadInputError, GoneError, LockedError, NoRouteError
from app.sandbox.net.server import Sandbox
from app.sandbox.village import Places, Room
from physics.coordinates import is_indoors, to_wire
from physics.motion.locomotion import Keys
from protocol.messages.movement import MoveToState
from tests.physics.village import pose_of
from tests.scenarios.conftest import SETTLE, stand

CELLAR = "0xA9B40107 [94 76.5 90.5] 1 0 0 0"


@pytest.fixture
async def world(request, no_logged_errors):
    async with Sandbox(lively=False, **getattr(request, "param", {})) as sandbox:
        yield sandbox


def is_idle(player):
    _, last = player.traffic(MoveToState)[-1]
    return (last.motion.forward, last.motion.turn) == (None, None)


@pytest.mark.parametrize("world", [{}, {"delay": 0.3, "loss": 0.05, "seed": 1}], indirect=True)
async def test_through_the_inns_door_down_to_its_cellar_and_out_to_the_back(world, alice):
    with alice.me.watching(RoutePlanned) as routes:
        await alice.me.walk_to(CELLAR)
    assert (alice.me.pose.cell, to_wire(alice.me.pose).origin) == (
        Room.CELLAR,
        pytest.approx((94, 76.5, 90.5), abs=0.1),
    )
    assert (alice.sent.count("UseItem"), is_idle(alice)) == (1, True)
    assert (len(routes[0].points) > 3, routes[-1].points) == (True, ())
    await asyncio.sleep(SETTLE)
    assert world.pose_of(alice.me.guid)[:4] == pytest.approx(alice.me.pose[:4], abs=0.01)
    await alice.me.walk_to(pose_of((96, 88)))
    assert not is_indoors(alice.me.pose.cell)


async def test_to_someone_behind_a_wall_it_goes_in_by_the_door(world, alice):
    await stand(world, alice, 89, 77.5)
    npc = await alice.me.find("Tirenia")
    await alice.me.walk_to(npc, within=8)
    assert is_indoors(alice.me.pose.cell) or alice.me.pose.y < pose_of((96, 70)).y
    await alice.me.walk_to(npc)
    await asyncio.sleep(SETTLE)  # As on ACE, a position counts only from the tick after it arrives.
    alice.forget()
    await alice.me.use(npc)
    assert ("walk", "arrived") not in alice.endings, "it was in reach already"


async def test_through_the_dungeon_to_its_vault(world, alice):
    world.teleport(alice.me.entity(alice.me.guid).name, pose_of(Places.DUNGEON_ARRIVAL))
    await alice.until(lambda: alice.me.pose.cell == Room.ANTECHAMBER and alice.me.phase is Phase.IN_WORLD)
    for room in (Room.VAULT, Room.DEN, Room.ANTECHAMBER):
        await alice.me.walk_to(f"{room:08X}")
        assert alice.me.pose.cell == room


async def test_it_goes_round_a_portal(world, alice):
    portal = world.pose_of("Portal")
    await stand(world, alice, *(to_wire(portal).origin[0] + 4, to_wire(portal).origin[1]))
    await alice.me.walk_to(portal._replace(x=portal.x - 4), run=False)
    await asyncio.sleep(1)
    assert math.dist(alice.me.pose[1:3], (portal.x - 4, portal.y)) < 0.1
    assert alice.top_speed() < 3.2


@pytest.mark.parametrize(
    ("where", "error", "words"),
    [
        ("A9B40109", LockedError, "Locked Door is in the way, and is locked"),
        ("A9B40023 96 60 120", NoRouteError, "nothing to stand on"),
        ("01D90100", NoRouteError, "more than 2,000 m"),
        ("A9B40500", NoRouteError, "no cell 0xA9B40500"),
        ("the pub", BadInputError, "not a location"),
    ],
)
async def test_with_no_way_it_says_why(alice, where, error, words):
    with pytest.raises(error, match=words):
        await alice.me.walk_to(where, timeout=15)


async def test_a_target_that_goes_is_reported_gone(world, alice):
    taper = await alice.me.find("Prismatic Taper")
    walk = asyncio.create_task(alice.me.walk_to(taper))
    await asyncio.sleep(0.1)
    world.remove(taper.guid)
    with pytest.raises(GoneError):
        await walk


@pytest.mark.parametrize("by", ["cancel", "key", "escape", "another walk"])
async def test_an_interrupted_walk_stops_and_tells_the_server(alice, by):
    start = alice.me.pose
    walk = asyncio.create_task(alice.me.walk_to(CELLAR))
    await alice.until(lambda: alice.me.pose.y > start.y + 2)
    if by == "cancel":
        walk.cancel()
    elif by == "key":
        await alice.hold(Keys(turn=1), 0.1)
    elif by == "escape":
        alice.me.post(Escape())
    else:
        await alice.me.walk_to(start)
    with pytest.raises(asyncio.CancelledError if by == "cancel" else ActionCancelledError):
        await walk
    await asyncio.sleep(SETTLE)
    assert alice.me.pose.y < start.y + 3
    assert (is_idle(alice), set(alice.sent)) == (True, {"MoveToState"})


async def test_a_teleport_cancels_it_and_the_stop_is_told_on_arrival(world, alice):
    start = alice.me.pose
    walk = asyncio.create_task(alice.me.walk_to(CELLAR))
    await alice.until(lambda: alice.me.pose.y > start.y + 2)
    world.teleport(alice.me.entity(alice.me.guid).name, start)
    with pytest.raises(ActionCancelledError, match="teleported"):
        await walk
    await asyncio.sleep(SETTLE)
    assert (alice.sent[-2:], is_idle(alice), alice.me.pose[1:3]) == (["LoginComplete", "MoveToState"], True, start[1:3])
