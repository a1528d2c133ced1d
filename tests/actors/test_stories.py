"""Stories and rules, on traffic that is made by hand."""

import pytest

from actors.actions.rows import MAX_GROUPS
from actors.actions.story import MAX_STEPS
from app.capture.explaining import explain_messages
from protocol.capture.log import MessageLog
from protocol.enums import Command, PhysicsState
from protocol.errors import BUSY, NOT_AVAILABLE
from protocol.messages import appraisal, chat, items, login, movement, objects
from tests.support.stories import DOOR, ITEM, ME, Wire, creation, door, keys, place, report

pytestmark = pytest.mark.usefixtures("no_logged_errors")

GOAL = place(100, 70)
USE, DONE = items.UseItem(guid=DOOR), items.UseDone()
STRANGER = 0x80000099


def walking_to_the_door(until_y):
    """Uses a door 10 m away, and walks at 3 m/s to `until_y`."""
    wire = Wire(door(GOAL))
    wire.at(1, USE, wire.walk_to(DOOR, GOAL))
    for step in range(1, round((until_y - 60) / 0.3) + 1):
        wire.at(1 + step / 10, report(place(100, 60 + 0.3 * step)))
    return wire, wire.log.times[-1]


@pytest.mark.parametrize("y", [61.5, 66.0])
def test_a_door_that_another_opens_during_our_walk_does_not_hide_the_cancellation(y):
    wire, now = walking_to_the_door(y)
    wire.at(now, wire.motion(DOOR, Command.ON))
    for step in (1, 2, 3):
        wire.at(now + step / 10, report(place(100, y + 0.3 * step)))
    wire.at(now + 0.35, keys(place(100, y + 1)))
    wire.at(now + 0.45, DONE)
    (row,) = wire.rows()
    assert (row.rule, row.guid) == ("cancelled-by-moving", DOOR)
    assert "It opened." not in [step.text for step in row.steps]


def test_a_move_to_state_that_crosses_the_answer_cancels_nothing():
    wire, now = walking_to_the_door(67.2)
    wire.at(now + 0.1, keys(place(100, 67.2)))
    wire.at(now + 0.2, DONE)
    wire.at(now + 2.0, wire.motion(DOOR, Command.ON), lateness=1.8)
    assert [(row.text, row.problem) for row in wire.rows()] == [("Use Door: It opened.", False)]


def test_a_notice_during_the_walk_is_not_its_refusal():
    wire, now = walking_to_the_door(63)
    wire.at(now, chat.TransientText(text="Your fellow has died."))
    wire.at(now + 2, report(place(100, 67.5)), DONE)
    assert [row.status for row in wire.rows()] == ["no-effect"]


def test_a_refusal_goes_to_the_request_that_the_server_has_not_begun():
    wire = Wire(door(GOAL), creation(ITEM, "Lever", place(101, 60)))
    wire.at(1, USE, wire.walk_to(DOOR, GOAL))
    wire.at(1.2, items.UseItem(guid=ITEM), items.UseDone(error=BUSY))
    wire.at(1.3, DONE)
    assert [(row.guid, row.status) for row in wire.rows()] == [(DOOR, "cancelled"), (ITEM, "refused")]


def test_requests_in_quick_succession_each_keep_their_own_answers():
    wire = Wire(door(place(100, 61)), creation(ITEM, "Apple", None))

    def turn():
        return wire.motion(ME, movement.TurnToObject(target=DOOR, parameters=movement.TurnParameters()))

    wire.at(1.00, items.UseWithTarget(guid=ITEM, target=DOOR), chat.TransientText(text="Cannot use it."), DONE)
    wire.at(1.05, USE, turn(), DONE, USE, wire.motion(DOOR, Command.ON))
    wire.at(1.10, turn(), DONE, wire.motion(DOOR, Command.OFF))
    wire.at(1.15, chat.Tell(text="Hello", name="Nobody"), chat.WeenieError(error=NOT_AVAILABLE))
    refused, opened, closed, told = wire.rows()
    assert (refused.status, opened.outcome, closed.outcome) == ("refused", "It opened.", "It closed.")
    assert [step.name for step in told.steps] == ["Tell", "WeenieError"]


def test_a_use_that_is_never_answered_does_not_take_the_next_ones_answer():
    wire = Wire(door(place(100, 61)))
    wire.at(1, items.UseItem(guid=STRANGER))
    wire.at(5, wire.position(ME, place(100, 60)))
    wire.at(14, USE, wire.motion(DOOR, Command.ON), DONE)
    assert [(row.status, row.rule) for row in wire.rows()] == [("unanswered", "unanswered"), ("done", None)]


def test_a_walk_that_no_request_explains_has_a_row_only_if_it_never_arrives():
    for y, sentences in ((69, []), (66, ["the goal was still 5.0 m away and 3.0 m above the ground"])):
        wire = Wire()
        wire.at(1, wire.walk_to(DOOR, place(100, 70, 94 if y == 69 else 97)))
        wire.at(4, report(place(100, y)), wire.position(ME, place(100, y)))
        rows = wire.rows(until=30)
        assert len(rows) == len(sentences)
        assert all(row.problem and words in row.text for row, words in zip(rows, sentences, strict=True))


def teleport(stages):
    wire = Wire()
    hide, show = wire.state(ME, PhysicsState.HIDDEN), wire.state(ME, 0)
    wire.at(1, movement.PlayerTeleport(teleport_stamp=1), hide)
    steps = (wire.position(ME, place(5, 5), teleport_stamp=1), login.LoginComplete(), show)
    wire.at(2, *steps[:stages])
    return wire, steps[stages:]


@pytest.mark.parametrize(("stages", "missing"), [(0, "UpdatePosition"), (1, "LoginComplete"), (2, "SetState")])
def test_a_teleport_that_stalls_names_the_step_that_never_came(stages, missing):
    wire, rest = teleport(stages)
    assert [(row.status, row.problem) for row in wire.rows(until=10)] == [("unfinished", False)]
    (stalled,) = wire.problems(until=30)
    assert missing in stalled.text
    assert stalled.text.endswith("never came.")
    wire.at(40, *rest)
    (late,) = wire.rows()
    assert (late.status, late.rule) == ("done", "teleport-stalled")
    assert missing in late.text


def test_the_summary_that_begins_a_report_tells_of_nothing():
    wire = Wire()
    wire.at(0, movement.PlayerTeleport(teleport_stamp=1), wire.position(ME, GOAL, force_position_stamp=1))
    assert wire.rows(until=30) == []


def test_a_login_that_stalls_is_told_in_the_same_way():
    wire = Wire()
    wire.at(1, login.EnterWorldRequest(), login.ServerReady(), login.EnterWorld(guid=ME, account="a"))
    wire.at(6, login.PingResponse())
    assert [row.text for row in wire.rows(until=30)] == [
        "Enter the world: It stalled, because the server's PlayerCreate never came."
    ]


def test_messages_about_an_object_that_was_never_created_share_one_row():
    wire = Wire()
    for time in range(1, 6):
        wire.at(time, wire.position(STRANGER, place(100, 65)))
    (row,) = wire.rows()
    assert (row.rule, row.guid, row.count, row.time) == ("never-created", STRANGER, 5, 1)
    assert [step.number for step in row.steps] == [2, 3, 4, 5, 6]


def test_an_object_that_is_described_a_moment_later_or_was_deleted_is_no_problem():
    wire = Wire(door(GOAL))
    wire.at(1, items.InventoryPutObjInContainer(guid=ITEM, container=ME))
    wire.at(1.1, creation(ITEM, "Apple", None), objects.DeleteObject(guid=DOOR, instance_stamp=0))
    wire.at(2, wire.state(DOOR, 4))
    assert wire.rows(until=30) == []


def test_a_flood_of_problems_makes_few_rows():
    wire = Wire()
    for number in range(200):
        wire.at(1 + number / 100, wire.state(STRANGER + number, 4))
    rows = wire.rows()
    assert (len(rows), sum(row.count for row in rows)) == (MAX_GROUPS + 1, 200)


def test_stale_unknown_and_malformed_messages():
    wire = Wire(door(GOAL))
    wire.at(1, wire.state(DOOR, 4, stamp=9), wire.state(DOOR, 0, stamp=8))
    wire.log.append(2, "s2c", bytes.fromhex("3412000000"))
    wire.log.append(3, "s2c", wire.state(DOOR, 0).encode()[:-3])
    stale, unknown, malformed = wire.problems()
    assert (stale.guid, stale.steps[0].number) == (DOOR, 4)
    assert "SetState about Door, because its state stamp is 8, and 9" in stale.text
    assert unknown.text == "Unknown message: The server sent a message of the unknown type 0x1234."
    assert malformed.text.startswith("Malformed message: The server's SetState cannot be read")


def test_an_idle_player_on_a_server_that_was_seen_to_ignore_reports_is_no_problem():
    wire = Wire()
    for time in range(1, 100):
        wire.at(time, report(place(100, 60)), *[login.PingResponse()] * (time == 5))
    assert wire.rows(until=200) == []


def test_a_server_that_stops_answering_is_one_row_that_says_for_how_long():
    wire = Wire()
    wire.at(1, login.PingRequest())
    assert wire.rows(until=9) == []
    wire.at(70, login.PingResponse())
    (row,) = wire.rows()
    assert row.text == "Silent server: The server sent nothing for 70 s, while the client sent 1 message."


def test_a_server_that_falls_silent_before_it_has_echoed_a_report_is_a_problem():
    wire = Wire()
    for second in range(1, 20):
        wire.at(second, report(place(100, 60)))
    assert [row.rule for row in wire.problems()] == ["silent-server"]


def test_a_capture_of_the_clients_side_alone_does_not_blame_the_server():
    log = MessageLog()
    log.append(0, "c2s", login.PingRequest().encode())
    assert explain_messages(log, 60) == []


@pytest.mark.parametrize("instance", [0, 5, 60_000])
def test_an_item_that_predates_the_capture_can_be_of_any_instance(instance):
    described = creation(ITEM, "Apple", None)
    described = described.replace(physics=described.physics.replace(stamps=objects.ObjectStamps(instance=instance)))
    for message in (described, objects.DeleteObject(guid=ITEM, instance_stamp=instance)):
        log = MessageLog()
        log.append(0, "s2c", items.InventoryPutObjInContainer(recipient=ME, guid=ITEM, container=ME).encode())
        log.append(1, "s2c", message.encode())
        assert explain_messages(log, 9) == []


def test_a_password_reaches_no_row():
    wire = Wire()
    wire.at(1, chat.Talk(text="@passwd hunter2 hunter3"), chat.SystemChat(text="Unknown command: passwd"))
    (row,) = wire.rows()
    assert row.status == "refused"
    assert "hunter" not in repr(row)


def test_an_appraisal_that_is_polled_stays_one_row_of_bounded_length():
    wire = Wire()
    for number in range(3 * MAX_STEPS):
        wire.at(1 + number, appraisal.IdentifyObject(guid=ME), appraisal.IdentifyObjectResponse(guid=ME, success=1))
    (row,) = wire.rows()
    assert (row.status, len(row.steps)) == ("done", MAX_STEPS)
