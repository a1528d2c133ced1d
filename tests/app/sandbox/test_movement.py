"""Echoes, validation, jumps, teleports and forced positions in the sandbox."""

import asyncio
import math

import pytest

from app.sandbox.model.places import pose_at
from app.sandbox.village import SPAWN
from physics.coordinates import from_wire, outdoor_pose, to_wire
from physics.motion.locomotion import Keys, raw_motion
from protocol.codec import GameEvent
from protocol.enums import CombatMode, EquipSlot
from protocol.messages import items, login, movement
from protocol.messages.chat import SystemChat, TransientText
from protocol.messages.combat import ChangeCombatMode
from protocol.messages.movement import Position, ReportStamps, UpdateMotion, UpdatePosition
from protocol.messages.objects import CreateObject, SetState
from protocol.messages.properties import PrivateUpdateAttribute2ndLevel
from tests.app.sandbox import bare_client
from tests.app.sandbox.bare_client import kinds, playing, report

world, alice = bare_client.world, bare_client.alice

START = pose_at(SPAWN)
AHEAD = START._replace(y=START.y + 1)
FAR_AWAY = outdoor_pose(0x1010, 50, 50, 0)


def keys(pose=START, contact=1, **held):
    motion = raw_motion(Keys(**held))
    return movement.MoveToState(motion=motion, position=to_wire(pose), stamps=ReportStamps(), contact=contact)


def jump(extent=1.0, velocity=(0, 2, 5)):
    return movement.Jump(extent=extent, velocity=velocity, position=to_wire(START), stamps=ReportStamps())


async def test_reports_within_a_tick_collapse_to_the_last(alice):
    (echo,) = await alice.replies(report(START), report(AHEAD))
    assert (from_wire(echo.position), echo.position_stamp, echo.grounded) == (AHEAD, 1, True)


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        (keys(forward=1), {"forward": 7, "forward_speed": 2.375}),
        (keys(forward=1, run=False), {"forward": 5, "forward_speed": None}),
        (keys(forward=-1, run=False), {"forward": 5, "forward_speed": pytest.approx(-0.65)}),
        (keys(turn=-1), {"forward": None, "turn": 0xD, "turn_speed": -1.5}),
        (keys(forward=1, contact=3), {"forward": None, "motion_flags": 2}),
    ],
)
async def test_keys_are_echoed_as_interpreted(alice, request_, expected):
    echo, _ = await alice.replies(request_)
    assert (echo.autonomous, echo.movement_stamp, echo.server_control_stamp) == (1, 1, 0)
    assert {name: getattr(echo.movement, name) for name in expected} == expected


async def test_others_get_the_position_of_a_key_change_once_a_second(world, alice):
    async with playing(world, "Bob") as bob:
        for _ in range(3):
            await alice.replies(keys(forward=1))
        assert len(bob.all(UpdateMotion, guid=alice.guid)) == 3
        assert len(bob.all(UpdatePosition, guid=alice.guid)) == 1


@pytest.mark.parametrize(
    "position",
    [
        to_wire(FAR_AWAY),
        Position(cell=0xA9B40000, origin=(96, 60, 94)),
        Position(cell=START.cell, origin=(math.nan, 60, 94)),
        Position(cell=START.cell, origin=(96, 60, 94), rotation=(math.inf, 0, 0, 0)),
    ],
)
async def test_an_impossible_position_is_dropped(world, alice, position, caplog):
    assert await alice.replies(movement.AutonomousPosition(position=position, stamps=ReportStamps())) == []
    assert world.pose_of("Alice") == START
    assert not caplog.records


async def test_indoors_to_indoors_of_another_landblock_is_dropped(alice):
    assert kinds(await alice.replies(report(START._replace(cell=0xA9B40100)))) == ["UpdatePosition"]
    assert await alice.replies(report(AHEAD._replace(cell=0xA9B50100))) == []


async def test_height_is_allowed_for_a_second_after_a_jump(alice):
    high = report(START._replace(z=START.z + 11), contact=0)
    await alice.replies(report(START), jump())
    (echo,) = await alice.replies(high, within=1)
    assert (echo.force_position_stamp, echo.grounded) == (0, False)
    (forced,) = await alice.replies(high)
    assert (forced.force_position_stamp, forced.grounded, from_wire(forced.position)) == (1, True, START)


async def test_a_jump_costs_stamina_which_comes_back(alice):
    await alice.replies(report(START._replace(heading=90)))
    stamina, _, takeoff = await alice.replies(jump())
    assert stamina.value == 70 - 7
    assert takeoff.velocity == pytest.approx((2, 0, 5), abs=1e-5)
    await alice.expect(PrivateUpdateAttribute2ndLevel, value=70)


async def test_with_no_stamina_running_is_slow(alice):
    await alice.replies(*[jump()] * 12)
    echo, _ = await alice.replies(keys(forward=1))
    assert (echo.movement.forward, echo.movement.forward_speed) == (7, None)


async def test_an_absurd_jump_does_no_harm(alice, caplog):
    assert await alice.replies(jump(extent=math.nan)) == []
    *_, takeoff = await alice.replies(jump(velocity=(3e38, 3e38, 3e38)))
    assert math.hypot(*takeoff.velocity) == pytest.approx(50)
    assert not caplog.records


async def test_a_teleport_ignores_positions_until_login_complete(world, alice):
    alice.received.clear()
    world.teleport("Alice", AHEAD)
    await asyncio.sleep(0.1)
    assert kinds(alice.received) == ["PlayerTeleport", "UpdatePosition", "SetState", "UpdatePosition"]
    notice, arrival, hidden, _ = alice.received
    assert (notice.teleport_stamp, arrival.teleport_stamp, hidden.state) == (1, 1, 0x404410)
    assert await alice.replies(report(START)) == []
    assert kinds(await alice.replies(login.LoginComplete(), report(START))) == ["SetState", "UpdatePosition"]


@pytest.mark.parametrize(("absence", "creations"), [(20, 1), (30, 2)])
async def test_what_was_out_of_sight_for_25_seconds_is_created_again(world, alice, absence, creations):
    world.teleport("Alice", FAR_AWAY)
    await asyncio.sleep(absence)
    world.teleport("Alice", START)
    await asyncio.sleep(1)
    assert len(alice.created("Door")) == creations
    assert len(alice.all(CreateObject, guid=alice.guid)) == 1


async def test_a_forced_position_has_only_a_new_force_stamp(world, alice):
    world.force_position("Alice", AHEAD)
    forced = await alice.expect(UpdatePosition)
    assert (from_wire(forced.position), forced.force_position_stamp, forced.teleport_stamp) == (AHEAD, 1, 0)
    assert world.pose_of("Alice") == AHEAD


async def test_an_order_is_stamped_and_moves_all_but_characters(world, alice):
    turn = movement.TurnToHeading(parameters=movement.TurnParameters(desired_heading=90))
    for name in ("Alice", "Tirenia"):
        world.order(name, turn)
        sent = await alice.expect(UpdateMotion, guid=world.guid_of(name))
        assert (sent.movement, sent.autonomous, sent.movement_stamp, sent.server_control_stamp) == (turn, 0, 1, 1)
    await asyncio.sleep(2)
    assert (world.pose_of("Alice").heading, world.pose_of("Tirenia").heading) == pytest.approx((0, 90))


async def test_any_message_can_be_sent(world, alice):
    events = len(alice.all(GameEvent))
    world.send("Alice", SystemChat(text="a"))
    world.send("Alice", TransientText(text="b"))
    await alice.expect(SystemChat, text="a")
    await alice.expect(TransientText, text="b", recipient=alice.guid, sequence=events + 1)


async def test_magic_mode_shortens_the_reach(world, alice):
    wand = items.GetAndWieldItem(guid=alice.created("Training Wand")[0].guid, location=EquipSlot.HELD)
    await alice.replies(wand, ChangeCombatMode(mode=CombatMode.MAGIC))
    (order,) = await alice.replies(items.UseItem(guid=world.guid_of("Door")))
    assert (order.movement.stance, order.movement.parameters.distance_to_object) == (0x49, pytest.approx(1.8))


async def test_a_player_killer_is_walked_to_the_door_by_the_server(world, alice):
    world.make_player_killer("Alice")
    door = world.guid_of("Door")
    alice.send(items.UseItem(guid=door))
    await alice.expect(SetState, guid=door)
    assert 3 < world.pose_of(door).y - world.pose_of("Alice").y <= 2 + 0.5 + 0.68


@pytest.mark.parametrize(("heading", "opens"), [(10, True), (40, False)])
async def test_a_player_killer_who_stops_in_range_must_face_the_target(world, alice, heading, opens):
    world.make_player_killer("Alice")
    door = world.guid_of("Door")
    await alice.replies(items.UseItem(guid=door))
    alice.send(keys(START._replace(y=world.pose_of(door).y - 2, heading=heading)))
    await alice.expect(items.UseDone)
    assert bool(alice.all(SetState, guid=door)) == opens


async def test_a_player_killers_first_report_after_a_rest_is_dropped(world, alice):
    world.make_player_killer("Alice")
    await asyncio.sleep(3)
    assert await alice.replies(report(AHEAD)) == []
    assert kinds(await alice.replies(report(AHEAD))) == ["UpdatePosition"]
