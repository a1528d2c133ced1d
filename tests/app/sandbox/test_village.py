"""The village's things and people, pickups and drops, and chat."""

import asyncio
import math

import pytest

from app.sandbox import village
from app.sandbox.model.places import pose_at
from app.sandbox.net.server import Sandbox
from physics.coordinates import from_wire, outdoor_pose
from protocol.enums import PhysicsState
from protocol.messages import items, login
from protocol.messages.chat import HearSpeech, HearTell, SystemChat, TransientText, WeenieError
from protocol.messages.movement import PlayerTeleport, UpdateMotion, UpdatePosition
from protocol.messages.objects import CreateObject, DeleteObject, PickupEvent, SetState
from tests.app.sandbox import bare_client
from tests.app.sandbox.bare_client import kinds, playing, report

world, alice = bare_client.world, bare_client.alice

TAPER = "Prismatic Taper"


def distance(a, b):
    return math.hypot(a.x - b.x, a.y - b.y)


async def use(world, client, name, east=0.0, north=-1.5):
    """Uses a thing from beside it."""
    there = world.pose_of(name)
    await client.replies(report(there._replace(x=there.x + east, y=there.y + north, heading=0)))
    client.send(items.UseItem(guid=world.guid_of(name)))
    await client.expect(items.UseDone, error=0)


async def reach_for_taper(world, client):
    request = items.PutItemInContainer(guid=world.guid_of(TAPER), container=client.guid)
    await client.replies(report(world.pose_of(TAPER)))
    await client.replies(request)
    return request


async def test_the_village_as_first_seen(world, alice):
    await asyncio.sleep(0.1)
    states = {created.game.name: created.physics.state for created in alice.all(CreateObject)}
    fixtures = {"Door", "Locked Door", "Tirenia", "Inn Sign", "Life Stone", "Portal", "Shopkeeper", "Chest", "Altar"}
    assert states.keys() == {"Alice", "Pyreal", "Training Wand", TAPER, "Signpost", "Village Guide"} | fixtures
    assert (states["Door"], states[TAPER]) == (0x10008, 0x414)
    assert states["Life Stone"] & PhysicsState.LIGHTING
    assert world.guid_of("Door") >> 12 == 0x7A9B4


async def test_tirenia_turns_and_then_answers(world, alice):
    await use(world, alice, "Tirenia", east=3, north=0)
    turn = await alice.expect(UpdateMotion, guid=world.guid_of("Tirenia"))
    assert (turn.movement.type, turn.movement.target) == (8, alice.guid)
    await alice.expect(HearTell, sender_name="Tirenia", target=alice.guid)
    assert world.pose_of("Tirenia").heading == pytest.approx(90)


@pytest.mark.parametrize(("name", "word"), [("Inn Sign", "sign"), ("Life Stone", "stone")])
async def test_things_that_answer_with_a_line(world, alice, name, word):
    await use(world, alice, name)
    assert word in (await alice.expect(SystemChat)).text


async def test_the_locked_door_stays_shut_from_outside(world, alice):
    await use(world, alice, "Locked Door", east=2, north=0)
    assert alice.all(TransientText, text="The door is locked!")
    assert not alice.all(SetState)


async def test_a_swinging_door_ignores_a_use_and_a_newcomer_finds_it_open(world, alice):
    await use(world, alice, "Door")
    assert sorted(kinds(await alice.replies(items.UseItem(guid=world.guid_of("Door"))))) == ["UpdateMotion", "UseDone"]
    async with playing(world, "Bob") as bob:
        (door,) = bob.created("Door")
        assert (door.physics.state, door.physics.movement.forward, door.physics.stamps.state) == (0x1000C, 0xB, 1)
        await bob.expect(SetState, guid=door.guid, state=0x10008, state_stamp=2)


async def test_an_unknown_guid_gets_use_done_and_nothing_else(alice):
    (done,) = await alice.replies(items.UseItem(guid=0xDEAD))
    assert done.error == 0


async def test_using_the_portal_orders_a_walk_to_its_point_and_teleports(world, alice):
    (order,) = await alice.replies(items.UseItem(guid=world.guid_of("Portal")))
    assert (order.movement.type, order.movement.parameters.distance_to_object) == (7, 0)
    there = world.pose_of("Portal")
    await alice.replies(report(there._replace(y=there.y + 1.8)), within=0.5)
    assert (len(alice.all(PlayerTeleport)), len(alice.all(items.UseDone))) == (1, 1)
    assert distance(world.pose_of("Alice"), pose_at(village.Places.DUNGEON_ARRIVAL)) == 0


async def test_walking_through_the_portal_between_two_reports_teleports(world, alice):
    there = world.pose_of("Portal")
    assert kinds(await alice.replies(report(there._replace(y=there.y + 3)))) == ["UpdatePosition"]
    assert "PlayerTeleport" in kinds(await alice.replies(report(there._replace(y=there.y - 3))))


async def test_the_taper_comes_back_as_a_new_object(world, alice):
    request = await reach_for_taper(world, alice)
    await alice.expect(PickupEvent, guid=request.guid)
    assert await alice.replies(within=25) == []
    assert (await alice.expect(CreateObject)).guid == world.guid_of(TAPER) != request.guid


async def test_a_player_is_busy_during_a_pickup_and_may_queue_one_while_standing_up(world, alice):
    request = await reach_for_taper(world, alice)
    assert [reply.error for reply in await alice.replies(items.UseItem(guid=world.guid_of("Door")))] == [0x1D]
    await alice.expect(PickupEvent)
    unknown = request.replace(guid=0x8000DEAD)
    assert kinds(await alice.replies(unknown, unknown)) == ["WeenieError", "InventoryServerSaveFailed"]
    await alice.expect(TransientText, text="Source item not found!")


async def test_of_two_who_reach_for_the_taper_the_first_gets_it(world, alice):
    async with playing(world, "Bob") as bob:
        request = await reach_for_taper(world, alice)
        await reach_for_taper(world, bob)
        await bob.expect(items.InventoryServerSaveFailed, guid=request.guid, error=0x36)
        assert alice.all(items.InventoryPutObjInContainer)
        assert bob.all(PickupEvent)
        assert not bob.all(items.InventoryPutObjInContainer)


@pytest.mark.parametrize(("below", "command"), [(0, 0x18), (0.4, 0x136), (1, 0x137)])
async def test_the_pickup_motion_goes_by_height(world, alice, below, command):
    there = world.pose_of(TAPER)
    await alice.replies(report(there._replace(z=there.z - below)))
    _, motion = await alice.replies(items.PutItemInContainer(guid=world.guid_of(TAPER), container=alice.guid))
    assert motion.movement.forward == command


async def test_a_creature_cannot_be_picked_up(world, alice):
    alice.send(items.PutItemInContainer(guid=world.guid_of("Tirenia"), container=alice.guid))
    await alice.expect(WeenieError, error=0x29)


async def test_a_dropped_item_lands_ahead_under_the_same_guid(world, alice):
    request = await reach_for_taper(world, alice)
    await asyncio.sleep(2)
    await alice.replies(items.DropItem(guid=request.guid), within=1)
    assert alice.all(items.InventoryPutObjIn3D, guid=request.guid)
    assert alice.all(CreateObject, guid=request.guid)[0].game.container is None
    landed = from_wire(alice.all(UpdatePosition, guid=request.guid)[-1].position)
    assert landed.y - world.pose_of("Alice").y == pytest.approx(1.1, abs=1e-4)
    await alice.replies(items.DropItem(guid=request.guid))
    assert alice.all(TransientText, text="Item not found!")
    alice.send(request)
    await alice.expect(PickupEvent, guid=request.guid)


async def test_a_removed_object_is_deleted(world, alice):
    sign = world.guid_of("Inn Sign")
    world.remove(sign)
    await alice.expect(DeleteObject, guid=sign)


async def test_speech_is_heard_nearby_only(world, alice):
    async with playing(world, "Bob") as bob:
        await alice.say("near")
        world.teleport("Bob", outdoor_pose(village.LANDBLOCK, 96, 160, 94))
        await alice.say("far")
        assert [(line.sender_name, line.text) for line in bob.all(HearSpeech)] == [("Alice", "near")]


async def test_force_moves_a_player_two_metres(world, alice):
    (forced,) = await alice.say("@force")
    assert forced.force_position_stamp == 1
    assert distance(from_wire(forced.position), pose_at(village.SPAWN)) == pytest.approx(2)


@pytest.mark.parametrize(
    ("command", "origin", "heading"),
    [
        ("@tele spawn", (96, 60, 94.005), 0),
        ("@TELE Inn", (96, 73, 94.005), 0),
        ("@teleloc 0xA9B40019 [84 7.1 94] 0.707107 0 0 -0.707107", (84, 7.1, 94.005), 90),
        ("@teleloc 7F0401AD 12.3 -28.4 0", (12.3, -28.4, 0.005), 0),
    ],
)
async def test_teleport_commands(alice, command, origin, heading):
    _, arrival, *_ = await alice.say(command)
    assert (*arrival.origin, from_wire(arrival.position).heading) == pytest.approx((*origin, heading), abs=1e-3)


@pytest.mark.parametrize("words", ["tele", "tele moon", "teleloc", "teleloc 0xA9B40019 1 2", "teleloc -1 1 2 3"])
async def test_a_command_with_bad_words_shows_its_usage(alice, words):
    (reply,) = await alice.say(f"@{words}")
    assert reply.text.startswith(f"Usage: @{words.split()[0]} ")


async def test_help_and_unknown_commands(alice):
    listed = [line.text.split()[0] for line in await alice.say("@help")]
    assert listed == ["@help", "@acehelp", "@passwd", "@force", "@tele", "@teleloc", "@reset", "@addspell"]
    assert [line.text for line in await alice.say("@dance now")] == ["Unknown command: dance"]


async def test_reset_puts_things_back(world, alice):
    request = await reach_for_taper(world, alice)
    await asyncio.sleep(2)
    await use(world, alice, "Door")
    await alice.say("@reset")
    alice.send(login.LoginComplete())
    await alice.expect(SetState, guid=world.guid_of("Door"), state=0x10008)
    assert distance(world.pose_of("Alice"), pose_at(village.SPAWN)) == 0
    assert [taper.guid != request.guid for taper in alice.created(TAPER)] == [True]
    await asyncio.sleep(60)
    assert len(alice.created(TAPER)) == 1


async def test_creatures_graze_and_the_other_player_strolls(caplog):
    async with Sandbox(seed=3) as world, playing(world) as alice:
        await asyncio.sleep(180)
        cow, stroller = world.guid_of("Pasture Cow"), world.guid_of("Wendel")
    assert sum(update.movement.type == 7 for update in alice.all(UpdateMotion, guid=cow, autonomous=0)) > 5
    grazed = [from_wire(update.position) for update in alice.all(UpdatePosition, guid=cow)]
    assert max(distance(pose, pose_at(village.PASTURE)) for pose in grazed) < village.PASTURE_RADIUS
    motions = {(update.autonomous, update.movement.type) for update in alice.all(UpdateMotion, guid=stroller)}
    assert motions == {(1, 0), (0, 6)}
    strolled = [from_wire(update.position) for update in alice.all(UpdatePosition, guid=stroller)]
    for spot in village.STROLL:
        assert min(distance(pose, pose_at(spot)) for pose in strolled) <= 0.6 + 0.68
    assert not caplog.records
