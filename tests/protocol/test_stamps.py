"""Which updates the stamps accept, and what they store."""

import pytest

from protocol.messages.movement import Interpreted, ReportStamps, UpdateMotion, UpdatePosition, VectorUpdate
from protocol.messages.objects import Appearance, ObjDescEvent, ObjectStamps, ParentEvent, PickupEvent, SetState
from protocol.stamps import KeyStamps, MovementStamps, PropertyStamps, Route, is_newer

STORED = ObjectStamps(
    position=10, movement=10, state=10, vector=10, appearance=10, instance=3, teleport=5, server_control=6,
    force_position=7,
)  # fmt: skip


def state(stamps, stamp, instance=3):
    return stamps.admit_state(SetState(guid=1, state=0, instance_stamp=instance, state_stamp=stamp))


def appearance(stamps, stamp, instance=3):
    update = ObjDescEvent(guid=1, appearance=Appearance(), instance_stamp=instance, appearance_stamp=stamp)
    return stamps.admit_appearance(update)


def vector(stamps, stamp, instance=3):
    return stamps.admit_vector(VectorUpdate(guid=1, velocity=(0, 0, 0), instance_stamp=instance, vector_stamp=stamp))


def pickup(stamps, stamp, instance=3):
    return stamps.admit_removal(PickupEvent(guid=1, instance_stamp=instance, position_stamp=stamp))


def motion(stamps, stamp, instance=3, server_control=6):
    numbers = {"instance_stamp": instance, "movement_stamp": stamp, "server_control_stamp": server_control}
    return stamps.admit_motion(UpdateMotion(guid=1, autonomous=0, movement=Interpreted(), **numbers))


def route(stamps, stamp, instance=3, teleport=5, force=7, ours=True):
    numbers = {"position_stamp": stamp, "teleport_stamp": teleport, "force_position_stamp": force}
    update = UpdatePosition(guid=1, cell=1, origin=(0, 0, 0), instance_stamp=instance, **numbers)
    return stamps.admit_position(update, ours=ours)


def position(stamps, stamp, instance=3):
    return route(stamps, stamp, instance) is not Route.STALE


@pytest.mark.parametrize(
    ("incoming", "stored", "expected"),
    [(5, 5, False), (0, 0xFFFF, True), (0xFFFF, 0, False), (0x7FFF, 0, True), (0x8000, 0, False), (0, 0x8000, True)],
)
def test_a_stamp_is_newer_within_half_its_range(incoming, stored, expected):
    assert is_newer(incoming, stored) == expected


@pytest.mark.parametrize(
    ("kind", "admit"),
    [(PropertyStamps, admit) for admit in (state, appearance, motion)]
    + [(MovementStamps, admit) for admit in (vector, pickup, position)],
)
def test_an_update_needs_a_newer_stamp_and_the_same_instance(kind, admit):
    stamps = kind(STORED)
    assert [admit(stamps, 20, instance) for instance in (2, 4)] == [False, False]
    assert [admit(stamps, stamp) for stamp in (9, 10, 12, 12, 11, 13)] == [False, False, True, False, False, True]


@pytest.mark.parametrize(("instance", "expected"), [(2, False), (3, True), (4, True)])
def test_only_an_older_instances_description_is_refused(instance, expected):
    assert PropertyStamps(STORED).admit_description(ObjectStamps(instance=instance)) == expected


def test_wielding_shares_the_position_stamp_and_ignores_the_holders_instance():
    stamps = MovementStamps(STORED)
    wielded = ParentEvent(parent=2, guid=1, location=1, placement=1, parent_instance_stamp=99, position_stamp=12)
    assert [stamps.admit_removal(wielded), stamps.admit_removal(wielded), position(stamps, 11)] == [True, False, False]


def test_a_motion_from_before_the_latest_order_is_refused():
    stamps = PropertyStamps(STORED)
    assert [motion(stamps, 11, server_control=8), motion(stamps, 12, server_control=7)] == [True, False]


@pytest.mark.parametrize(
    ("update", "expected", "teleport", "force"),
    [
        ({"stamp": 11}, Route.NORMAL, 5, 7),
        ({"stamp": 10, "force": 8}, Route.FORCED, 5, 8),
        ({"stamp": 11, "force": 8, "ours": False}, Route.NORMAL, 5, 7),
        ({"stamp": 11, "teleport": 6}, Route.TELEPORT, 6, 7),
        ({"stamp": 11, "teleport": 6, "force": 8}, Route.TELEPORT, 6, 8),
        ({"stamp": 10, "teleport": 6}, Route.STALE, 5, 7),
        ({"stamp": 11, "teleport": 4, "force": 8}, Route.STALE, 5, 7),
    ],
)
def test_a_positions_route_and_the_stamps_that_reports_then_carry(update, expected, teleport, force):
    stamps = MovementStamps(STORED)
    assert route(stamps, **update) is expected
    assert stamps.for_report() == ReportStamps(instance=3, server_control=6, teleport=teleport, force_position=force)


def test_a_teleport_notice_leaves_the_teleport_to_the_position_that_follows():
    stamps = MovementStamps(STORED)
    assert [stamps.admit_teleport_notice(stamp) for stamp in (4, 5, 6)] == [False, True, True]
    assert [stamps.has_reached(stamp) for stamp in (4, 5, 6)] == [True, True, False]
    assert (route(stamps, 11, teleport=6), stamps.has_reached(6)) == (Route.TELEPORT, True)


@pytest.mark.parametrize(("ahead", "expected"), [(0, True), (127, True), (128, False), (255, False)])
def test_a_propertys_stamp_may_be_up_to_127_ahead_across_the_wrap(ahead, expected):
    stamps, stamp = KeyStamps(), (200 + ahead) % 256
    assert [stamps.admit("ints", 1, 200), stamps.admit("ints", 1, stamp)] == [True, expected]
    assert stamps.latest("ints", 1) == (stamp if expected else 200)
    assert [stamps.admit("ints", 2, 199), stamps.admit("bools", 1, 199)] == [True, True]
