import asyncio
import gc
import itertools
import sys

import pytest

from actors.inspector.history import MAX_CHANGES, MAX_MOVES
from actors.inspector.inspector import MAX_ABSENT, Inspector
from actors.messages.inspector import AbsenceKind, Cause, Change, Inspected, QueuesMeasured
from actors.messages.interaction import Select, SelectionChanged
from actors.messages.world import Ignored
from actors.runtime.bus import Bus
from actors.runtime.runner import Runner
from actors.world.world_state import WorldState
from protocol.codec import field_spans
from protocol.messages import properties as keyed
from protocol.messages.appraisal import IdentifyObjectResponse
from protocol.messages.items import Content, InventoryPutObjInContainer, UseItem, ViewContents, WieldItem
from protocol.messages.movement import Interpreted, PlayerTeleport, VectorUpdate
from protocol.messages.objects import DeleteObject, ParentEvent, PickupEvent, PlayerCreate, SetState, Sound
from protocol.messages.player import PlayerDescription
from tests.actors.rig import ME, create, motion, position
from tests.actors.traffic import InspectorHarness, with_traffic

DOOR = 0x7A9B4001


def set_state(state, stamp):
    return SetState(guid=DOOR, state=state, instance_stamp=0, state_stamp=stamp)


def delete(guid):
    return DeleteObject(guid=guid, instance_stamp=0)


@pytest.fixture
def harness():
    return InspectorHarness()


def test_a_change_keeps_its_time_its_message_and_the_field_of_that_message(harness):
    harness.receive(create(DOOR, state=0x8), time=1.0)
    harness.receive(UseItem(guid=DOOR), set_state(0xC, 1), set_state(0xC, 2), set_state(0x8, 1), time=2.5)
    histories = harness.inspect(DOOR).histories
    assert histories["state"] == (
        Change(Cause(1.0, 0, "CreateObject"), ("physics", "state"), None, 0x8),
        Change(Cause(2.5, 2, "SetState"), ("state",), 0x8, 0xC),
    )
    assert [(each.cause.number, each.new) for each in histories["stamps.state"]] == [(0, 0), (2, 1), (3, 2)]
    assert [each.new for each in histories["mentions"]] == ["UseItem.guid"]
    assert [(each.cause.number, each.new) for each in histories["ignored"]] == [
        (4, "its state stamp is 1, and 2 has already been seen")
    ]


def test_every_entry_points_at_bytes_of_its_message(harness):
    messages = [
        PlayerDescription(ints={25: 3}),
        PlayerCreate(guid=ME),
        create(ME),
        create(7, game={"stack_size": 2, "burden": 10, "value": 4}),
        keyed.PrivateUpdatePropertyInt(key=25, value=4),
        keyed.SetStackSize(guid=7, size=3, value=6),
        keyed.PublicUpdatePropertyString(guid=7, key=1, value="Arrow"),
        position(7, 1, 2, 1, teleport=1),
        motion(7, Interpreted(forward=7), 1),
        VectorUpdate(guid=7, velocity=(0, 0, 1), instance_stamp=0, vector_stamp=1),
        InventoryPutObjInContainer(guid=7, container=ME),
        WieldItem(recipient=ME, guid=7, location=0x800000),
        ParentEvent(parent=ME, guid=7, location=1, placement=2, parent_instance_stamp=0, position_stamp=2),
        IdentifyObjectResponse(guid=7, ints={19: 6}),
        delete(7),
    ]
    harness.receive(*messages)
    entries = {
        (field, change.cause.number): change.path
        for guid in (ME, 7)
        for field, history in harness.inspect(guid).histories.items()
        for change in history
    }
    assert {number for _, number in entries} == set(range(len(messages)))
    assert entries["ints.25", 0] == ("ints", 25)
    assert (entries["game.stack_size", 5], entries["game.value", 5]) == (("size",), ("value",))
    assert entries["game.wielded_location", 11] == ("location",)
    for (field, number), path in entries.items():
        if field not in ("scale", "translucency"):  # They have values even where the description leaves them out.
            assert path in {span.path for span in field_spans(messages[number].encode(), "s2c")}, field


def test_a_position_that_proves_stale_leaves_the_history(harness):
    harness.receive(create(7, 1, 1), position(7, 2, 2, 5), position(7, 9, 9, 4), position(7, 3, 3, 6))
    harness.bus.publish(Ignored(guid=7, reason="stale", cause=2))
    histories = harness.inspect(7).histories
    assert [(each.old and each.old.origin[0], each.new.origin[0]) for each in histories["position"]] == [
        (None, 1),
        (1, 2),
        (2, 3),
    ]
    assert [(each.old, each.new) for each in histories["stamps.position"]] == [(None, 0), (0, 5), (5, 6)]
    assert histories["ignored"][0].cause == Cause(0.0, 2, "UpdatePosition")


def test_guids_that_were_never_created_are_listed_until_they_are(harness):
    harness.receive(set_state(0xC, 1), Sound(guid=8, sound=1), ViewContents(container=9, contents=(Content(guid=10),)))
    assert {guid: absence.reason for guid, absence in harness.absent.items()} == {
        DOOR: "first named by SetState",
        8: "first named by Sound",
        9: "first named by ViewContents",
        10: "first named by ViewContents",
    }
    assert harness.inspect(10).histories["mentions"][0].path == ("contents", 0, "guid")
    harness.receive(create(DOOR))
    assert DOOR not in harness.absent
    assert harness.inspect(DOOR).value("ignored") == "no entity has the guid 0x7A9B4001"


def test_a_removed_entity_stays_inspected_and_keeps_its_history_when_it_returns(harness):
    harness.receive(create(DOOR, state=0x8), set_state(0xC, 1))
    harness.bus.publish(SelectionChanged(guid=DOOR))
    harness.receive(PickupEvent(guid=DOOR, instance_stamp=0, position_stamp=1))
    harness.receive(PlayerTeleport(teleport_stamp=1), time=40)
    harness.bus.publish(SelectionChanged(guid=None))
    absence = harness.inspected.absence
    assert (absence.kind, absence.reason, absence.entity.state) == (AbsenceKind.REMOVED, "it was out of sight", 0xC)
    harness.receive(create(DOOR, state=0x8))
    assert [each.new for each in harness.inspected.histories["state"]] == [0x8, 0xC, 0x8]
    assert (harness.inspected.absence, harness.inspected.value("existence")) == (None, "created again")
    harness.bus.publish(Select(guid=None))
    assert harness.inspected.guid is None


def test_a_guid_reused_for_another_class_starts_a_new_history(harness):
    other = create(DOOR, name="Rat")
    harness.receive(create(DOOR), delete(DOOR), other.replace(game=other.game.replace(class_id=219)))
    assert [each.new for each in harness.inspect(DOOR).histories["game.name"]] == ["Rat"]


def test_histories_are_bounded_and_moves_do_not_push_out_states(harness):
    harness.receive(create(DOOR), *(set_state(n % 2, n) for n in range(1, 70)))
    harness.receive(*(position(DOOR, n, 0, n) for n in range(1, 70)))
    histories = harness.inspect(DOOR).histories
    assert (len(histories["state"]), len(histories["position"])) == (MAX_CHANGES, MAX_MOVES)


def test_memory_stays_flat_as_entities_come_and_go(harness):
    guids, first = itertools.count(0x80000000, 2), create(1)
    moved, gone = position(1, 2, 2, 1), delete(1)

    def churn():
        for guid in itertools.islice(guids, MAX_ABSENT + 20):
            lives = [each.model_copy(update={"guid": guid}) for each in (first, moved, gone)]
            harness.receive(*lives, Sound(guid=guid + 1, sound=1))
        gc.collect()
        return sys.getallocatedblocks()

    harness.receive(create(DOOR), delete(DOOR))
    harness.inspect(DOOR)
    churn()
    assert abs(churn() - churn()) < 200
    assert (len(harness.absent), DOOR in harness.absent) == (2 * MAX_ABSENT, True)


@pytest.mark.parametrize("has_listener", [True, False])
async def test_the_inspector_runs_only_for_a_listener_and_queues_are_measured(has_listener):
    bus, reports, depths = Bus(), [], []
    bus.tap(QueuesMeasured, lambda measured: depths.append(measured.depths))
    if has_listener:
        bus.tap(Inspected, reports.append)
    running = asyncio.create_task(Runner(bus, [WorldState(bus), Inspector(bus)]).run())
    for message in with_traffic(create(DOOR), set_state(0xC, 1), first=40):
        bus.publish(message)
    bus.publish(Select(guid=DOOR))
    await asyncio.sleep(2.5)
    running.cancel()
    assert [each["WorldState"] for each in depths] == [4, 0]
    assert ("Inspector" in depths[0]) == has_listener
    assert [each.histories["state"][-1].cause.number for each in reports[-1:]] == [41] * has_listener


def test_repeats_of_a_position_do_not_push_out_its_changes(harness):
    harness.receive(create(7, 1, 1), *(position(7, 2, 2, stamp) for stamp in range(1, 40)))
    assert [each.cause.number for each in harness.inspect(7).histories["position"]] == [0, 1, 39]
