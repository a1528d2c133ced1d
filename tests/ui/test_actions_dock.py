"""The Actions dock, and the marks of problems on the replay's timeline."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QToolButton

from actors.messages.actions import ActionsChanged, ProblemMark, ProblemsMarked
from actors.messages.interaction import Select
from actors.messages.replay import CapturedConnection, ReplayOpened, ReplayProgress, Seek
from actors.messages.session import Phase, PhaseChanged, WorldReset
from protocol.enums import Command
from protocol.messages import chat, items
from tests.support.stories import DOOR, Wire, door, place
from ui.docks.actions.dock import ActionsDock
from ui.docks.traffic.dock import MessagesDock
from ui.docks.traffic.timeline import Timeline

pytestmark = pytest.mark.usefixtures("no_logged_errors")


@pytest.fixture
def replay(bench):
    """Shows a replay in which a door opens, and is then found locked. Returns the dock and the rows."""
    wire = Wire(door(place(100, 61)))
    wire.at(1, items.UseItem(guid=DOOR), wire.motion(DOOR, Command.ON), items.UseDone())
    wire.at(50, items.UseItem(guid=DOOR))
    wire.at(50.1, chat.TransientText(text="<b>The door is locked!"), items.UseDone())
    rows = tuple(wire.rows())
    connection = CapturedConnection("Alice", len(wire.log), 0, 100)
    bench.deliver(
        ReplayOpened(log=wire.log, markers=(), connections=(connection,), connection=0),
        ReplayProgress(time=100, played=len(wire.log), playing=False, speed=1, end=100, indexed=100),
        ActionsChanged(rows=rows),
    )
    return bench.window.context.dock(ActionsDock), rows


def test_from_the_status_bar_to_a_problems_story_its_messages_and_its_entity(bench, replay, qtbot):
    dock, (_, locked) = replay
    button, messages = bench.window.findChild(QToolButton, "Problems"), bench.window.context.dock(MessagesDock)
    assert button.text().endswith(" 1 problem")
    button.click()
    qtbot.waitUntil(dock.story.isVisible)
    assert dock.story.sentence.text() == locked.text

    table = dock.story.table
    bench.click(table.viewport(), table.visualRect(table.model().index(1, 1)).center())
    assert messages.current.name == "TransientText"
    bench.click(dock.story.timeline, dock.story.timeline.spots()[2].center().toPoint())
    assert (messages.current.name, messages.current.number) == ("UseDone", locked.steps[2].number)
    bench.click(dock.story.select)
    assert bench.sent[-1] == Select(guid=DOOR)


def test_the_list_is_filtered_and_the_opened_row_outlasts_a_seek(bench, replay, qtbot):
    dock, rows = replay
    bench.window.context.reveal(dock)
    qtbot.waitUntil(lambda: dock.model.rowCount() == 2)
    bench.type(dock.search, "opened 7a9b4001")
    assert dock.model.rows == [rows[0]]
    bench.click(dock.list.viewport(), dock.list.visualRect(dock.model.index(0)).center())
    qtbot.waitUntil(dock.story.isVisible)
    assert dock.list.selectedIndexes() == [dock.model.index(0)]
    dock.search.clear()
    bench.deliver(WorldReset())
    qtbot.waitUntil(lambda: not dock.model.rows and dock.story.isHidden())
    assert bench.window.findChild(QToolButton, "Problems").isHidden()
    bench.deliver(ActionsChanged(rows=rows))
    qtbot.waitUntil(dock.story.isVisible)
    assert dock.story.row == rows[0]
    dock.only_problems.click()
    assert dock.model.rows == [rows[1]]


def test_a_click_on_a_problems_mark_goes_there_and_opens_its_story(bench, replay, qtbot):
    dock, (_, locked) = replay
    timeline = bench.window.findChild(Timeline)
    qtbot.waitUntil(lambda: timeline.width() > 400)
    before = timeline.grab().toImage()
    bench.deliver(ProblemsMarked(marks=(ProblemMark(50.1, locked.text, locked.key),)))
    assert timeline.grab().toImage() != before
    bench.click(timeline, QPoint(round(timeline.x_of(50.1)) + 3, 15))
    assert Seek(time=50.1) in bench.sent
    qtbot.waitUntil(lambda: dock.story.row == locked)
    bench.deliver(WorldReset())
    bench.window.context.layout.reveal_named("Friends")
    qtbot.waitUntil(lambda: not dock.on_screen)
    bench.deliver(ActionsChanged(rows=(locked,)))
    qtbot.waitUntil(lambda: dock.on_screen)
    bench.deliver(PhaseChanged(phase=Phase.CONNECTING))
    assert timeline.problems == ()
