"""Real captures, played through the actors."""

import asyncio
import json
import math
from itertools import takewhile

import pytest

from actors.messages.movement import Frame
from actors.messages.session import Traffic
from actors.messages.world import AbilitiesChanged
from app.capture.reading import read_capture
from app.capture.replay import load_recording
from app.client import Client
from physics.coordinates import from_wire
from physics.motion.locomotion import RUNNING
from protocol.enums import DescriptionFlag
from protocol.messages.movement import AutonomousPosition, Interpreted, PlayerTeleport, UpdateMotion
from protocol.messages.objects import CreateObject, PlayerCreate
from tests.actors.rig import motion, position, running_rig, walk_to
from tests.support.outside_data import data_path, fail_unless_slice
from tests.support.replaying import replaying

CAPTURES = data_path("captures")
ACADEMY = CAPTURES / "academy-door-pickup-teleport.pcap"
pytestmark = pytest.mark.usefixtures("no_logged_errors")


def listed(capture, packets, kind):
    """What the independent decoder read."""
    lines = map(json.loads, capture.with_suffix(".expected.jsonl").read_text().splitlines())
    return next(line for line in lines if line["packet"] in packets and line.get("type") == kind)


async def until(seconds):
    await asyncio.sleep(seconds - asyncio.get_running_loop().time())


async def test_the_academy_door_turns_ethereal_and_the_item_enters_the_pack():
    opened = listed(ACADEMY, range(158, 162), "Item_SetState")
    stowed = listed(ACADEMY, range(227, 240), "Item_ServerSaysContainId")
    door, item = opened["fields"]["guid"], stowed["fields"]["guid"]
    async with replaying(ACADEMY) as connection:
        me = Client(connection)
        await until(opened["time"] - 0.1)
        assert (me.entity(door).name, me.entity(door).ethereal) == ("Door", False)
        await until(opened["time"] + 0.1)
        assert me.entity(door).ethereal
        await until(stowed["time"] - 0.1)
        assert (me.entity(item) in me.inventory, me.distance_to(me.entity(item)) < 2) == (False, True)
        await until(stowed["time"] + 0.2)
        assert (me.entity(item) in me.inventory, me.pose_of(item)) == (True, None)


@pytest.mark.parametrize("capture", sorted(CAPTURES.glob("*.pcap")), ids=lambda path: path.stem)
async def test_every_capture_plays_to_its_end(capture):
    async with replaying(capture) as connection:
        with Client(connection).watching(Traffic) as played:
            await until(300)
        assert not connection.ended.done()
    assert len(played) == len(capture.with_suffix(".expected.jsonl").read_text().splitlines())


@pytest.mark.parametrize("name", ["town-login-walk-jump", "academy-door-pickup-teleport"])
async def test_the_player_is_shown_near_where_the_original_client_reported(name):
    """Between its reports, the body moves by our own physics."""
    capture = CAPTURES / f"{name}.pcap"
    reports = [
        each for each in read_capture(capture, fail_unless_slice) if isinstance(each.message, AutonomousPosition)
    ]
    errors = []
    async with replaying(capture) as connection:
        me = Client(connection)
        for report in reports[1:]:
            await until(report.time)
            errors.append(math.dist(me.pose[1:3], from_wire(report.message.position)[1:3]))
    assert sorted(errors)[len(errors) * 9 // 10] < 1


async def test_a_capture_that_begins_in_mid_run_shows_a_placeholder_crossing_the_borders():
    capture = CAPTURES / "slice-run-across-landblocks.pcap"
    reports = [
        each for each in read_capture(capture, fail_unless_slice) if isinstance(each.message, AutonomousPosition)
    ]
    async with replaying(capture) as connection:
        me = Client(connection)
        with me.watching(Frame) as frames:
            await until(reports[-1].time + 1)
    path = [frame.pose(me.guid) for frame in frames]
    assert me.entity(me.guid).name == "Unknown 0x50000003"
    assert len({pose.cell >> 16 for pose in path}) == 3
    for report in reports:
        assert min(math.dist(pose[1:4], from_wire(report.message.position)[1:4]) for pose in path) < 0.06


@pytest.mark.parametrize("name", ["town-login-walk-jump", "academy-door-pickup-teleport"])
async def test_our_run_rate_is_the_one_that_ace_echoed(name):
    capture = CAPTURES / f"{name}.pcap"
    compared = 0
    async with replaying(capture) as connection:
        me = Client(connection)
        with me.watching(AbilitiesChanged) as changes:
            for record in read_capture(capture):
                await until(record.time + 0.001)
                match record.message:
                    case UpdateMotion(guid=me.guid, movement=Interpreted(forward=forward) as state) if (
                        forward == RUNNING
                    ):
                        assert changes[-1].abilities.run_rate == pytest.approx(state.forward_speed, abs=1e-5)
                        compared += 1
    assert compared


@pytest.mark.parametrize("name", ["town-login-walk-jump", "academy-door-pickup-teleport"])
async def test_with_no_game_data_an_ordered_walk_gets_in_reach_of_every_real_object_nearby(name):
    """From the real spawn point, with the doors open."""
    records = takewhile(
        lambda each: not isinstance(each.message, PlayerTeleport), read_capture(CAPTURES / f"{name}.pcap")
    )
    placed = {m.guid: m for each in records if isinstance(m := each.message, CreateObject) and m.physics.position}
    us = next(each for each in placed.values() if each.game.description_flags & DescriptionFlag.PLAYER)
    start, tried = from_wire(us.physics.position), 0
    async with running_rig() as rig:
        await rig.tell(PlayerCreate(guid=us.guid))
        for each in placed.values():
            opened = 0x4 if each.game.description_flags & DescriptionFlag.DOOR else 0
            await rig.tell(each.replace(physics=each.physics.replace(state=each.physics.state & ~0x4000 | opened)))
        for target in placed.values():
            goal = from_wire(target.physics.position)
            if target is us or math.dist(start[1:4], goal[1:4]) > 40:
                continue
            tried += 1
            back = position(us.guid, *us.physics.position.origin[:2], tried, z=start.z, cell=start.cell, teleport=tried)
            order = motion(us.guid, walk_to(target.guid, flags=0x1EE1F), tried)
            instance = {"instance_stamp": us.physics.stamps.instance}
            await rig.tell(back.replace(**instance), order.replace(**instance), wait=16)
            assert math.dist(rig.pose(us.guid)[1:4], goal[1:4]) <= 0.6 + 0.48, target.game.name
    assert tried >= 13


def test_replay_starts_at_the_first_entity_and_a_screenshot_avoids_portal_space():
    recording = load_recording(ACADEMY, pytest.fail)
    assert recording.first_visible == pytest.approx(listed(ACADEMY, range(400), "Item_CreateObject")["time"], abs=0.1)
    assert recording.last_visible == pytest.approx(listed(ACADEMY, [328], "Effects_PlayerTeleport")["time"] - 0.2)
