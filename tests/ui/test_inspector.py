"""The Entities, Selection and Health docks, fed by the real WorldState and Inspector."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from actors.messages.appraisals import Examine
from actors.messages.combat import HealthMeasured
from actors.messages.inspector import QueuesMeasured
from actors.messages.interaction import ActOnSelection, Select, SelectionChanged, Verb
from actors.messages.replay import ShowMessage
from actors.messages.session import LinkMeasured, Phase, PhaseChanged, WorldReset
from physics.coordinates import outdoor_pose
from physics.locations import parse_location
from protocol.enums import DescriptionFlag
from protocol.messages import properties as keyed
from protocol.messages.appraisal import IdentifyObjectResponse
from protocol.messages.movement import AutonomousPosition, Position, ReportStamps
from protocol.messages.objects import DeleteObject, SetState, Sound
from protocol.properties import BoolKey, IntKey
from tests.actors.rig import CELL, ME, create, creature
from tests.actors.traffic import InspectorHarness, with_traffic
from tests.ui.bench import field_item
from tests.ui.factories import frame
from ui.docks.inspector.entities import EntitiesDock
from ui.docks.inspector.entity_list import Column
from ui.docks.inspector.health import HealthDock
from ui.docks.inspector.plot import SPAN
from ui.docks.inspector.selection import SelectionDock
from ui.layout import Preset

DOOR, TAPER, COINS, RAT, GHOST = 0x7A9B4001, 0x80000001, 0x80000002, 0x80000003, 0x80000099
MARKUP = "<b>Door</b> &amp; <img src=x>"
CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


class Inspection(InspectorHarness):
    def __init__(self, bench):
        super().__init__()
        self.user = bench
        for kind in bench.bus.subscribed_types:
            self.bus.route(kind, bench.bus.deliver)
        context = bench.window.context
        context.layout.apply(Preset.INSPECT)
        self.entities, self.selection, self.health = map(context.dock, (EntitiesDock, SelectionDock, HealthDock))

    def settle(self):
        """Answers what the window has sent, and brings the docks up to date."""
        QTest.qWait(1)
        while chosen := next((each for each in self.user.sent if isinstance(each, Select)), None):
            self.user.sent.remove(chosen)
            self.bus.publish(chosen)
        for dock in (self.entities, self.selection):
            dock.flush()
        QTest.qWait(1)

    def column(self, column=Column.NAME):
        self.settle()
        rows = self.entities.rows
        return [rows.data(rows.index(row, column)) for row in range(rows.rowCount())]

    def click_cell(self, table, row):
        self.user.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())
        self.settle()

    def click_field(self, field):
        tree = self.selection.fields
        tree.scrollToItem(field_item(tree, field))
        self.user.click(tree.viewport(), tree.visualItemRect(field_item(tree, field)).center())
        self.settle()

    def text(self, field):
        self.settle()
        item = field_item(self.selection.fields, field)
        return item.text(0), item.text(1)

    def copied(self, modifiers):
        self.user.tap(Qt.Key.Key_C, modifiers)
        return QGuiApplication.clipboard().text()


@pytest.fixture
def harness(bench):
    harness = Inspection(bench)
    harness.receive(
        creature(ME, 50, 50, DescriptionFlag.PLAYER, name="Me"),
        create(DOOR, 50, 60, name=MARKUP, flags=DescriptionFlag.DOOR | DescriptionFlag.STUCK, state=0x10008),
        create(TAPER, 53, 54, name="Taper"),
        create(COINS, name="Coins", game={"container": ME}),
        creature(RAT, 1, 1, name="Rat"),
        DeleteObject(guid=RAT, instance_stamp=0),
        Sound(guid=GHOST, sound=1),
        time=1.5,
    )
    bench.deliver(frame({ME: (50, 50, 0), DOOR: (50, 60, 0), TAPER: (53, 54, 0)}))
    harness.settle()
    return harness


def test_the_table_lists_sorts_searches_and_copies(harness):
    assert harness.column(Column.DISTANCE) == ["0.0 m", "5.0 m", "10.0 m", "carried", "removed", "never created"]
    harness.click_cell(harness.entities.table, 1)
    assert harness.selection.name.text() == "Taper"
    assert harness.copied(CONTROL) == "Taper\t5.0 m\t0x80000001\titem\t1\t0xA9B40013\treport collisions, gravity"
    assert json.loads(harness.copied(CONTROL | SHIFT))["guid"] == TAPER

    harness.entities.table.horizontalHeader().setSortIndicator(Column.NAME, Qt.SortOrder.AscendingOrder)
    assert harness.column() == [MARKUP, "Coins", "Me", "Rat", "Taper", "Unknown"]
    assert (harness.entities.current, harness.inspected.guid) == (TAPER, TAPER), "the choice follows its row"
    for words, names in {"7a9b4": [MARKUP], "ITEM gravity": ["Coins", "Taper"], "deleted": ["Rat"]}.items():
        harness.entities.search.setText(words)
        assert harness.column() == names
    harness.entities.search.clear()
    harness.entities.scope.setCurrentText("Never created")
    assert (harness.column(Column.GUID), harness.entities.count.text()) == (["0x80000099"], "1 of 6")

    harness.user.deliver(WorldReset())
    assert (harness.column(), harness.selection.name.text()) == ([], "Nothing selected")


def test_each_entity_says_why_it_cannot_be_seen(harness):
    harness.receive(create(7, state=0x104020), create(8), create(9, game={"wielder": RAT}))
    harness.user.deliver(frame({ME: (50, 50, 0), DOOR: (50, 60, 0), 7: (50, 51, 0), 8: (50, 120, 0)}))
    expected = {
        DOOR: [],
        COINS: ["It is carried by you."],
        9: ["It is wielded by Rat (0x80000003)."],
        RAT: ["It was removed at 1.50 s: the server deleted it."],
        GHOST: ["The server never created it. It was first named by Sound at 1.50 s."],
        TAPER: ["no place in the landscape"],
        7: ["hidden", "not to draw", "cloaked"],
        8: ["70 m away"],
        0x1234: ["No message"],
    }
    for guid, reasons in expected.items():
        harness.inspect(guid)
        why = harness.selection.why
        assert why.isVisible() == bool(reasons)
        assert all(reason in why.text() for reason in reasons), why.text()


def test_a_change_flashes_and_its_history_leads_to_the_message(harness):
    shown = []
    harness.user.bus.on(ShowMessage, shown.append)
    harness.bus.publish(SelectionChanged(guid=DOOR))
    assert (harness.selection.name.text(), harness.selection.fields.flashing) == (MARKUP, [])
    assert harness.selection.summary.text() == "0x7A9B4001 · door · class 1"

    harness.receive(SetState(guid=DOOR, state=0x1000E, instance_stamp=0, state_stamp=1), time=4.25)
    harness.selection.flush()
    assert harness.selection.fields.flashing == ["state", "stamps.state"]
    assert harness.text("state") == ("State", "0x0001000E\nethereal\nreport collisions\nhas physics bsp\n0x2")
    harness.click_field("state")
    harness.click_cell(harness.selection.history, 0)
    assert shown == [ShowMessage(number=7, field=("state",))]
    assert harness.copied(CONTROL) == "4.25 s #7 SetState\t0x00010008 → 0x0001000E + ethereal, + 0x2"
    assert json.loads(harness.copied(CONTROL | SHIFT)) == {
        "field": "state", "time": 4.25, "number": 7, "message": "SetState", "old": 0x10008, "new": 0x1000E,
    }  # fmt: skip

    harness.click_field("position")
    assert parse_location(harness.copied(CONTROL)) == (CELL, outdoor_pose(0xA9B4, 50, 60, 0)[1:3], 94)
    harness.user.deliver(PhaseChanged(phase=Phase.IN_WORLD))
    harness.settle()
    for title in ("Use", "Pick up", "Examine"):
        harness.user.click(harness.selection.buttons[title])
    asked = [each for each in harness.user.sent if isinstance(each, ActOnSelection | Examine)]
    assert asked == [ActOnSelection(verb=Verb.USE), Examine(guid=DOOR)]


def test_the_facts_are_in_words_and_only_actions_that_apply_are_enabled(harness):
    def shown(guid):
        harness.bus.publish(SelectionChanged(guid=guid))
        harness.settle()
        buttons = harness.selection.buttons
        return harness.selection.facts.text(), [title for title in buttons if buttons[title].isEnabled()][:-1]

    harness.user.deliver(PhaseChanged(phase=Phase.IN_WORLD))
    assert shown(DOOR) == ("Shut, 10 m away", ["Use", "Examine"])
    harness.receive(Sound(guid=DOOR, sound=0x94))
    assert shown(DOOR)[0] == "Shut, locked, 10 m away"
    harness.receive(keyed.PublicUpdatePropertyBool(guid=DOOR, key=BoolKey.LOCKED, value=0))
    assert shown(DOOR)[0] == "Shut, unlocked, 10 m away"
    assert shown(TAPER) == ("5 m away", ["Pick up", "Examine"])
    assert shown(COINS) == ("In your pack", ["Use", "Examine"])
    harness.receive(
        creature(7, 1, 1), creature(8, 1, 1, DescriptionFlag.PLAYER), DeleteObject(guid=8, instance_stamp=0)
    )
    harness.user.deliver(HealthMeasured(guid=7, fraction=0.4))
    assert (shown(7), shown(8)) == (("Health 40%, not in sight", ["Examine"]), ("Logged off", []))
    harness.user.deliver(PhaseChanged(phase=Phase.REPLAYING))
    assert shown(DOOR) == ("Shut, unlocked, 10 m away", [])


def test_a_long_value_wraps_rather_than_being_cut_off(harness):
    harness.receive(create(7, name="W" * 80))
    harness.inspect(7)
    harness.settle()
    tree = harness.selection.fields
    lines = tree.fontMetrics().horizontalAdvance("W" * 80) / tree.columnWidth(1)
    assert tree.visualItemRect(field_item(tree, "game.name")).height() >= lines * tree.fontMetrics().height()


def test_properties_and_appraisals_are_spelled_out(harness):
    shown = []
    harness.user.bus.on(ShowMessage, shown.append)
    harness.inspect(TAPER)
    harness.receive(
        keyed.PublicUpdatePropertyBool(guid=TAPER, key=BoolKey.LOCKED, value=1),
        keyed.PublicUpdatePropertyInt(guid=TAPER, key=9999, value=-1),
        keyed.PublicUpdateInstanceId(guid=TAPER, key=2, value=ME),
        keyed.PublicUpdatePropertyFloat(guid=TAPER, key=54, value=float("nan")),
        IdentifyObjectResponse(guid=TAPER, ints={IntKey.MATERIAL_TYPE: 60, IntKey.DAMAGE_TYPE: 0x11}),
    )
    assert dict(map(harness.text, ("bools.3", "ints.9999", "container", "ints.131", "ints.45", "floats.54"))) == {
        "Locked (3)": "yes",
        "Int 9999": "-1",
        "Container": "Me (0x50000001)",
        "Material type (131)": "gold (60)",
        "Damage type (45)": "0x00000011\nslash\nfire",
        "Use radius (54)": "nan",
    }
    harness.click_field("floats.54")
    assert json.loads(harness.copied(CONTROL | SHIFT))["value"] == "NaN"
    harness.click_field("ints.131")
    harness.click_cell(harness.selection.history, 0)
    assert shown == [ShowMessage(number=11, field=("ints", 131))]


def test_a_hidden_dock_does_nothing_until_it_is_shown(harness, monkeypatch):
    harness.entities.hide()
    refreshes = []
    monkeypatch.setattr(harness.entities, "refresh", lambda: refreshes.append(True))
    harness.receive(create(7))
    harness.settle()
    assert refreshes == []
    harness.user.choose("Panels", "Entities")
    harness.settle()
    assert refreshes == [True]


def test_health_works_out_rates_and_keeps_only_its_span(bench):
    health = bench.window.context.dock(HealthDock)
    report = AutonomousPosition(position=Position(cell=CELL, origin=(1, 1, 1)), stamps=ReportStamps())
    for tenth in range(31):
        bench.deliver(*with_traffic(report, time=tenth / 10))
    bench.deliver(LinkMeasured(round_trip=0.05, sent=10, received=10), QueuesMeasured(depths={"Session": 3}))
    bench.deliver(LinkMeasured(round_trip=0.042, sent=60, received=60, resent=1, resends_asked=4))
    plots = (health.round_trip, health.loss, health.heartbeat, health.queues["Session"])
    assert [plot.reading for plot in plots] == ["42 ms", "5 %", "10 Hz", "3"]

    bench.deliver(*with_traffic(report, time=8 * 3600))
    assert (health.heartbeat.reading, len(health.heartbeat.samples)) == ("0 Hz", SPAN)
    bench.deliver(WorldReset())
    assert (health.queues, health.round_trip.reading) == ({}, "")
