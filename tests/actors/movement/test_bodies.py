"""How descriptions and corrections set a body up, and which updates are refused."""

import math

import pytest

from actors.messages.movement import BodyRegistered, Frame, HoldKeys, OrderEnded, PickedUpByOther, PositionCorrected
from actors.messages.world import Ignored
from physics.motion.locomotion import READY, Keys
from protocol.enums import DescriptionFlag
from protocol.messages.items import InventoryPutObjInContainer
from protocol.messages.movement import AutonomousPosition, Interpreted, Position, VectorUpdate
from protocol.messages.objects import DeleteObject, ParentEvent, PickupEvent, SetState
from tests.actors.rig import CELL, ME, create, creature, motion, position, walk_to

BEAST = 0x80000001
ROOM = 0xA9B40100
RUNNING = Interpreted(forward=7, forward_speed=1.5)


def beast(*, instance=0, **physics):
    description = creature(BEAST, 60, 50, instance=instance)
    return description.replace(physics=description.physics.replace(**physics))


def push(velocity, stamp=1):
    return VectorUpdate(guid=BEAST, velocity=velocity, instance_stamp=0, vector_stamp=stamp)


def corrections(rig):
    return [each.reason for each in rig.seen[PositionCorrected]]


@pytest.mark.parametrize(("speed", "y"), [(1.5, 56), (math.inf, 50)])
async def test_a_body_is_created_with_its_motion_if_that_is_possible(rig, speed, y):
    await rig.tell(beast(movement=Interpreted(forward=7, forward_speed=speed)), wait=1.01)
    assert (rig.where(BEAST), rig.seen[BodyRegistered][-1].guid) == ((60, y, 94), BEAST)


@pytest.mark.parametrize(("speed", "moves"), [(5, True), (math.inf, False)])
async def test_a_body_is_created_with_its_velocity_if_that_is_possible(rig, speed, moves):
    await rig.tell(beast(velocity=(speed, 0, 0)), wait=0.2)
    assert (rig.where(BEAST) != (60, 50, 94)) == moves


@pytest.mark.parametrize("place", [None, Position(cell=0, origin=(1, 1, 1))])
async def test_a_description_with_no_possible_position_removes_the_body(rig, place):
    await rig.tell(beast(), beast(position=place), motion(BEAST, RUNNING, 1))
    assert rig.where(BEAST) is None


@pytest.mark.parametrize(("instance", "y"), [(0, 56), (1, 50)])
async def test_a_second_description_places_the_body_and_only_a_new_instance_forgets_its_motion(rig, instance, y):
    await rig.tell(beast(), motion(BEAST, RUNNING, 1), position(BEAST, 70, 50, 1), wait=0.21)
    await rig.tell(beast(instance=instance), wait=1)
    assert rig.where(BEAST) == (60, y, 94)


@pytest.mark.parametrize(("instance", "x"), [(0, 50), (1, 70)])
async def test_a_second_description_of_ourselves_sets_our_stamps_and_only_a_new_instance_moves_us(rig, instance, x):
    await rig.tell(creature(ME, 70, 50, DescriptionFlag.PLAYER, instance=instance, force_position=4), wait=1.2)
    report = rig.sent_of(AutonomousPosition)[-1]
    assert (report.position.origin[0], report.stamps.instance, report.stamps.force_position) == (x, instance, 4)


@pytest.mark.parametrize(
    ("messages", "z"),
    [
        ([creature(BEAST, 52, 60, z=96)], 96),
        ([creature(BEAST, 52, 60), position(BEAST, 52, 60, 1, z=96)], 96),
        ([creature(BEAST, 52, 60), position(BEAST, 52, 60, 1, z=96, teleport=1, grounded=False)], 96),
        ([creature(BEAST, 52, 60), position(BEAST, 52, 60, 1, z=96, grounded=False)], 94),
    ],
)
async def test_the_ground_is_inferred_from_where_others_stand(rig, messages, z):
    await rig.tell(*messages, HoldKeys(keys=Keys(forward=1)), wait=2.5)
    assert rig.where()[2] == pytest.approx(z, abs=0.2)


async def test_a_teleport_ends_anothers_walk_and_glide(rig):
    await rig.tell(beast(), motion(BEAST, walk_to(ME), 1), position(BEAST, 70, 50, 1), wait=0.2)
    await rig.tell(position(BEAST, 80, 80, 2, teleport=1), wait=5)
    assert (rig.where(BEAST), rig.seen[Frame][-1].commands[1]) == ((80, 80, 94), READY)


async def test_a_jump_ends_a_glide_and_a_level_push_does_not_land_it(rig):
    await rig.tell(beast(), position(BEAST, 70, 50, 1), push((0, 0, 4.9)), wait=0.3)
    await rig.tell(push((0, 0, 0), 2))
    assert not rig.seen[Frame][-1].grounded[1]
    await rig.tell(wait=2)
    assert rig.where(BEAST) == (60, 50, 94)


async def test_only_a_snap_that_could_be_seen_counts_as_a_correction(rig):
    await rig.tell(creature(7, 60, 50, cell=ROOM), creature(8, 60, 60), creature(9, 60, 70))
    await rig.tell(SetState(guid=9, state=0x4408, instance_stamp=0, state_stamp=1))
    await rig.tell(position(7, 90, 50, 1, cell=ROOM), position(8, 180, 60, 1), position(9, 62, 70, 1))
    assert [rig.where(guid)[0] for guid in (7, 8, 9)] == [90, 180, 62]
    assert [(each.guid, each.reason) for each in rig.seen[PositionCorrected]] == [(7, "too far to glide")]


async def test_a_blocked_glide_counts_as_a_correction(rig):
    await rig.tell(beast(), create(5, 61.5, 50, flags=DescriptionFlag.DOOR), position(BEAST, 63, 50, 1), wait=1)
    assert corrections(rig) == ["blocked on its way"]


async def test_our_walk_ends_as_soon_as_its_own_target_goes(rig):
    await rig.tell(create(7, 50, 70), create(8), motion(ME, walk_to(7, CELL, (50, 70, 94)), 1))
    await rig.tell(DeleteObject(guid=8, instance_stamp=0), create(9, game={"container": ME}))
    assert (rig.seen[OrderEnded], corrections(rig)) == ([], [])
    await rig.tell(DeleteObject(guid=7, instance_stamp=0), wait=1e-6)
    assert [str(each.ending) for each in rig.seen[OrderEnded]] == ["target-gone"]


async def test_what_we_pick_up_is_not_picked_up_by_another(rig):
    await rig.tell(create(7), InventoryPutObjInContainer(guid=7, container=ME))
    await rig.tell(PickupEvent(guid=7, instance_stamp=0, position_stamp=1))
    assert (rig.where(7), rig.seen[PickedUpByOther]) == (None, [])


@pytest.mark.parametrize(
    ("update", "reason"),
    [
        (position(7, 9, 9, 4, teleport=2), "its position stamp is 4, and 5 has already been seen"),
        (position(7, 9, 9, 6, teleport=1), "its teleport stamp is 1, and 2 has already been seen"),
        (PickupEvent(guid=7, instance_stamp=1, position_stamp=6), "it is for instance 1, and this is instance 0"),
        (
            ParentEvent(parent=ME, guid=7, location=1, placement=1, parent_instance_stamp=3, position_stamp=4),
            "its position stamp is 4, and 5 has already been seen",
        ),
    ],
)
async def test_a_refused_update_says_why_and_leaves_the_body(rig, update, reason):
    await rig.tell(create(7, position=5, teleport=2), update)
    assert ([each.reason for each in rig.seen[Ignored]], rig.where(7)) == ([reason], (50, 50, 94))


@pytest.mark.parametrize(("up", "grounded"), [(0, True), (0.9, False)])
async def test_only_an_upward_push_leaves_the_ground(rig, up, grounded):
    await rig.tell(beast(), push((1, 0, up)))
    assert rig.seen[Frame][-1].grounded[1] == grounded


async def test_a_push_for_something_with_no_body_does_nothing(rig):
    await rig.tell(beast(position=None), push((0, 0, 5)))
    assert (rig.where(BEAST), rig.seen[Ignored]) == (None, [])


async def test_others_glide_before_we_have_a_body(offline):
    await offline.tell(beast(), position(BEAST, 63, 50, 1), wait=0.2)
    assert 60 < offline.where(BEAST)[0] < 63
