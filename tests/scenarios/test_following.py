"""Moving targets: walking to one, following one, and attacking one behind a wall."""

import asyncio

import pytest

import acdream
from actors.messages.movement import Escape, RoutePlanned
from app.sandbox.features.combat.death import die
from app.sandbox.village import Places
from tests.physics.village import pose_of
from tests.support.following import CHECKS, keys_sent, running
from tests.support.social import pair


@pytest.fixture
async def party(no_logged_errors):
    async with acdream.Party(empty=True) as players:
        yield players


async def place(party, me, where):
    party.sandbox.teleport(me.name, where)
    await me.wait_until(lambda: me.phase is acdream.Phase.PORTAL_SPACE)
    await me.arrival()
    await asyncio.sleep(0.5)


@CHECKS
async def test_with_loss_and_delay(check, no_logged_errors):
    async with acdream.Party(loss=0.05, delay=0.1) as party:
        await check(party)


async def test_she_stops_where_they_meet(party):
    alice, bob = await pair(party)
    await place(party, bob, (0, -40))
    start = alice.pose
    async with running(bob.walk_to(start._replace(y=start.y + 5))):
        with alice.watching(acdream.Traffic) as traffic:
            await alice.walk_to(alice.entity(bob.guid))
        assert (alice.distance_to(bob.guid) < 2, start.y - alice.pose.y < 25, keys_sent(traffic) <= 5) == (True,) * 3


async def test_she_catches_someone_who_walks_away_without_stopping(party):
    alice, bob = await pair(party)
    await place(party, bob, (0, -10, 180))
    async with bob.holding(acdream.Keys(forward=1, run=False)):
        with alice.watching(acdream.Traffic) as traffic, alice.watching(RoutePlanned) as routes:
            await alice.walk_to(alice.entity(bob.guid), timeout=10)
    assert (alice.distance_to(bob.guid) < 2, keys_sent(traffic) <= 3, len(routes) < 8) == (True,) * 3


@pytest.mark.parametrize(
    ("cause", "error"),
    [
        (lambda party, me: die(party.sandbox._world, *[party.sandbox._player("Alice")] * 2), acdream.DiedError),
        (lambda party, me: party.sandbox.teleport("Alice", (3, 3)), acdream.ActionCancelledError),
        (lambda party, me: party.sandbox.teleport("Bob", (3, 3)), acdream.GoneError),
        (lambda party, me: party.sandbox.go_dark(1000), acdream.DisconnectedError),
        (lambda party, me: me.post(Escape()), acdream.ActionCancelledError),
    ],
    ids=["death", "teleport", "leader's teleport", "lost link", "escape"],
)
@pytest.mark.parametrize("after", [1, 5], ids=["running", "standing"])
async def test_what_ends_following(cause, error, after, no_logged_errors):
    async with acdream.Party(empty=True, delay=0.05) as party:
        alice, bob = await pair(party)
        await place(party, bob, (0, -15))
        following = asyncio.create_task(alice.follow(alice.entity(bob.guid)))
        await asyncio.sleep(after)
        cause(party, alice)
        with pytest.raises(error):
            await asyncio.wait_for(following, 60)


async def test_a_follower_can_use_things_and_a_walk_replaces_it(party):
    alice, bob = await pair(party)
    party.sandbox.add_item("Dagger", at=(6, -3))
    following = asyncio.create_task(alice.follow(alice.entity(bob.guid)))
    await alice.pick_up(await alice.find("Dagger"))
    await alice.wait_until(lambda: alice.distance_to(bob.guid) < 3.5)
    await alice.walk_to(alice.pose)
    with pytest.raises(acdream.ActionCancelledError, match="took its place"):
        await following
    with pytest.raises(acdream.RefusedError, match="yourself"):
        await alice.follow(alice.entity(alice.guid))


@pytest.mark.parametrize("weapon", [(), ("Shortbow", "Arrow")], ids=["melee", "missile"])
async def test_an_attack_goes_round_the_inns_wall_and_through_its_door(party, weapon):
    me = await party.join("Alice")
    door = party.sandbox.add_door(at=(0, 10))
    party.sandbox.add_monster("Hen", at=pose_of(Places.INNKEEPER), health=2, damage=0)
    for name in weapon:
        party.sandbox.give("Alice", name, 20 if name == "Arrow" else 1)
        await me.equip(await me.wait_until(lambda name=name: [*(x for x in me.inventory if x.name == name), None][0]))
    await place(party, me, (-9, 17))
    assert (await me.attack(await me.find("Hen"))).killed
    assert (me.entity(door).is_open, abs(me.pose.x - me.pose_of(door).x) < 1.5) == (True, True)


async def test_an_attack_in_the_open_leaves_the_walk_to_the_server(party):
    me = await party.join("Alice")
    party.sandbox.add_monster("Hen", at=(0, -8), health=2, damage=0)
    with me.watching(RoutePlanned) as routes:
        assert (await me.attack(await me.find("Hen"))).killed
    assert routes == []
