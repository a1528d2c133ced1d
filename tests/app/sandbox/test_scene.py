"""Building a scene in an empty sandbox."""

import asyncio

import pytest

from app.failures import BadInputError
from app.sandbox.net.server import Sandbox
from physics.coordinates import to_wire
from protocol.messages import items
from protocol.messages.chat import HearTell
from protocol.messages.movement import PlayerTeleport
from protocol.messages.objects import CreateObject
from tests.app.sandbox import bare_client
from tests.app.sandbox.bare_client import playing, report

world, alice = bare_client.empty_world, bare_client.alice


async def test_an_empty_sandbox_holds_only_the_player(alice):
    await asyncio.sleep(1)
    assert [created.guid for created in alice.all(CreateObject)] == [alice.guid]


@pytest.mark.parametrize(
    ("at", "origin", "heading"),
    [
        ((2, -3), (98, 57, 94), 180),
        ((2, -3, 90), (98, 57, 94), 90),
        ("0xA9B40023 [98 57 94]", (98, 57, 94), 180),
        ("0xA9B40023", (108, 60, 94), 180),
    ],
)
async def test_a_thing_stands_where_it_is_put(world, alice, at, origin, heading):
    guid = world.add_item("Odd Trinket", at=at)
    assert (await alice.expect(CreateObject, guid=guid)).game.name == "Odd Trinket"
    pose = world.pose_of(guid)
    assert (*to_wire(pose).origin, pose.heading) == pytest.approx((*origin, heading), abs=0.01)


async def test_an_npc_says_its_line_and_a_portal_leads_where_it_is_told(world, alice):
    cook = world.add_npc("Cook", at=(0, 2), says="Soup, {name}? {not a field}")
    assert (await alice.ask(items.UseItem(guid=cook), HearTell)).text == "Soup, Alice? {not a field}"
    start, portal = world.pose_of("Alice"), world.add_portal(at=(0, -4), to=(10, 0))
    await alice.ask(report(world.pose_of(portal)), PlayerTeleport)
    assert world.pose_of("Alice")[1:3] == (start.x + 10, start.y)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda world: world.add_door(at="the moon"), "not a location"),
        (lambda world: world.add_door(at=(1, float("nan"))), "metres east and north"),
        (lambda world: world.add_door(at=(1e6, 0)), "off the map"),
        (lambda world: world.add_door(at="0xA9B40100"), "indoor cell"),
        (lambda world: world.add_item("Dagger", at=(0, 1), count=2), "from 1 to 1"),
        (lambda world: world.add_chest(at=(0, 1), holds={"Dagger": 10**9}), "more than 120"),
        (lambda world: world.add_monster(at=(0, 1), health=0), "health"),
        (lambda world: world.give("Alice", "Apple", 0), "at least one"),
        (lambda world: world.give("Alice", "Round Shield", 100), "cannot carry"),
    ],
)
async def test_a_mistake_is_named(world, alice, build, cause):
    with pytest.raises(BadInputError, match=cause):
        build(world)


async def test_characters_that_start_apart_do_not_see_each_other():
    async with Sandbox(apart=True) as world, playing(world) as alice, playing(world, "Bob") as bob:
        await asyncio.sleep(1)
        assert (alice.created("Bob"), bob.created("Alice"), bob.created("Door")) == ([], [], [])
