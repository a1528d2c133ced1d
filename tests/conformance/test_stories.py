"""The stories of traces from ACE's own handlers, and of captures of the original client."""

from collections import Counter

import pytest

from app.capture.explaining import explain_capture
from protocol.messages import chat, items, movement, objects
from protocol.names import SoundType
from tests.support.outside_data import data_path, load_json
from tests.support.stories import DOOR, ITEM, ME, STAMPS, Wire, creation, door, keys, place, report

OPENED = ("done", None, "It opened.")
PICKED_UP = ("done", None, "Pick up Taper: It is in a pack.")
LOCKED = ("locked", "locked", '"The door is locked!"), but the server\'s UseDone reported success')
CANCELLED = ("cancelled", "cancelled-by-moving")
STORIES = {
    "one_use_then_positions_at_10hz": [OPENED],
    "one_use_then_positions_at_1hz": [OPENED],
    "move_to_state_during_walk_cancels_use": [(*CANCELLED, "MoveToState 0.05 s after the request, but the server's")],
    "stop_move_to_state_on_arrival_cancels_use": [(*CANCELLED, "MoveToState 0.95 s")],
    "jump_during_walk_cancels_use": [(*CANCELLED, "Jump 0.25 s")],
    "second_use_during_walk_replaces_first": [("cancelled", None, "Another action took its place"), OPENED],
    "use_resent_after_door_opened_closes_it": [OPENED, ("done", None, "It closed.")],
    "use_in_range_facing_away": [OPENED],
    "in_range_turn_is_not_cancelled_by_move_to_state": [OPENED],
    "two_uses_in_range_both_fire": [LOCKED, LOCKED],
    "locked_door_opens_from_behind": [OPENED],
    "door_held_while_occupied": [OPENED],
    "far_use_sets_can_charge": [OPENED],
    "stopping_just_outside_radius_times_out": [("never-arrived", "walk-never-arrived", "3.0 m away and 0.0 m above")],
    "pickup_out_of_range": [PICKED_UP],
    "pickup_cancelled_by_move_to_state": [(*CANCELLED, "MoveToState 0.05 s after the request.")],
    "pickup_resent_on_arrival_is_refused": [PICKED_UP, ("refused", "refused", "0x001D")],
    "pickup_in_range_facing_away": [PICKED_UP],
    "pickup_of_stuck_object": [("refused", "refused", "0x0029")],
    "target_removed_during_walk": [("gone", "target-gone", "the server deleted it")],
    "magic_mode_shrinks_radius": [OPENED],
    "position_behind_closed_door_is_accepted": [],
    "position_two_landblocks_away_is_dropped": [(None, "impossible-report", "384 m")],
    "height_gain_forces_position": [(None, "forced-position", "12.0 m")],
    "pk_use_server_walks_by_itself": [OPENED],
    "pk_use_cancelled_by_move_to_state": [(*CANCELLED, "MoveToState 0.20 s")],
}
CASES = {case["name"]: case for case in load_json("physics/interaction_traces.json")}


def rows_of(case):
    """Rebuilds a trace's messages, but for those whose fields it does not give."""
    setup = case["setup"]
    goal, target = place(*setup["target_xyz"]), ITEM if setup["target"] == "item" else DOOR
    wire = Wire(creation(ITEM, "Taper", goal) if target == ITEM else door(goal), start=setup["player_xyz"])

    def motion(event, guid):
        if event["type"] == 6:
            return wire.walk_to(target, goal, event["distance_to_object"])
        if event["type"] == 8:
            return wire.motion(ME, movement.TurnToObject(target=target, parameters=movement.TurnParameters()))
        forward = int(event["forward"], 16) if event["forward"] else None
        return wire.motion(guid, movement.Interpreted(forward=forward), event["autonomous"])

    def message_of(event):
        guid, error = ME if event.get("object") == "player" else target, int(event.get("error", "0"), 16)
        here = movement.Position(cell=int(event["cell"], 16), origin=event["xyz"]) if "xyz" in event else place(100, 60)
        builders = {
            "Use": lambda: items.UseItem(guid=target),
            "PutItemInContainer": lambda: items.PutItemInContainer(guid=target, container=ME),
            "AutonomousPosition": lambda: report(here),
            "MoveToState": lambda: keys(here),
            "Jump": lambda: movement.Jump(extent=0.2, velocity=event["velocity"], position=here, stamps=STAMPS),
            "UpdateMotion": lambda: motion(event, guid),
            "UpdatePosition": lambda: wire.position(guid, here, force_position_stamp=event["force_stamp"]),
            "SetState": lambda: wire.state(guid, int(event["state"], 16)),
            "UseDone": lambda: items.UseDone(error=error),
            "CommunicationTransientString": lambda: chat.TransientText(text=event["text"]),
            "Sound": lambda: objects.Sound(guid=guid, sound=SoundType.OPEN_FAIL_DUE_TO_LOCK if guid == DOOR else 1),
            "InventoryPutObjInContainer": lambda: items.InventoryPutObjInContainer(guid=target, container=ME),
            "InventoryServerSaveFailed": lambda: items.InventoryServerSaveFailed(guid=target, error=error),
            "WeenieError": lambda: chat.WeenieError(error=error),
            "PickupEvent": lambda: objects.PickupEvent(guid=target, instance_stamp=0, position_stamp=1),
            "ObjectDelete": lambda: objects.DeleteObject(guid=target, instance_stamp=0),
        }
        return builders[event["msg"]]() if event["msg"] in builders else None

    for event in case["events"]:
        if message := message_of(event):
            wire.at(event["t"], message)
    return wire.rows(case["duration"])


@pytest.mark.parametrize("name", CASES)
def test_each_trace_gets_its_story(name, no_logged_errors):
    rows = rows_of(CASES[name])
    assert [(row.status, row.rule) for row in rows] == [story[:2] for story in STORIES[name]]
    for row, (*_, words) in zip(rows, STORIES[name], strict=True):
        assert words in row.text


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("one_use_then_positions_at_10hz", "UseItem UpdateMotion AutonomousPosition UpdateMotion SetState UseDone"),
        ("two_uses_in_range_both_fire", "UseItem UpdateMotion TransientText Sound UseDone"),
    ],
)
def test_a_story_has_its_own_messages_and_no_others(name, steps):
    rows = rows_of(CASES[name])
    for row in rows:
        assert [step.name for step in row.steps if step.name != "UseItem" or step is row.steps[0]] == steps.split()
    numbers = [step.number for row in rows for step in row.steps if step.direction == "s2c"]
    assert len(set(numbers)) == len(numbers)


def explained(relative):
    return [row for each in explain_capture(data_path(relative), lambda _: None) for row in each.rows]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("academy-door-pickup-teleport", ["Use Door: It opened.", "Pick up Leather Gauntlets: It is in a pack."]),
        ("slice-portal-use", ["Use 0x77F03058: It teleported the character."]),
        ("slice-melee-kill", ["Attack The Chicken: 1 hit for 1."]),
        ("equip-and-appraise", ["Equip 0x80065ED4: It is equipped."]),
        ("town-login-walk-jump", ["Log off: The character left the world."]),
    ],
)
def test_the_original_clients_clean_play_on_ace_has_no_problem(name, texts, no_logged_errors):
    rows = explained(f"captures/{name}.pcap")
    assert set(texts) <= {row.text for row in rows}
    assert [row.text for row in rows if row.problem] == []


def test_the_only_problem_in_the_recording_of_ace_is_its_locked_door(no_logged_errors):
    of_door = [row for row in explained("ace/ace-solo.pcapng") if row.problem or row.guid == DOOR]
    assert [row.status for row in of_door] == ["locked", "done", "done"]
    assert [step.name for step in of_door[0].steps[-3:]] == ["TransientText", "Sound", "UseDone"]
    assert "has been unlocked" in of_door[1].text
    assert of_door[2].text == "Use Locked Door: It opened."


def test_what_retail_routinely_did_is_no_problem(no_logged_errors):
    rows = explained("retail/retail-academy.pcap")
    problems = Counter(row.rule for row in rows if row.problem)
    assert problems == {"refused": 7, "forced-position": 2, "stale-message": 1}
    assert {row.status for row in rows if row.title == "Use Door"} == {"done"}
