"""The overlays and the Go To box, over the real actors of a replay with no game data."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from actors.messages.interaction import Select
from actors.messages.movement import RoutePlanned
from actors.messages.session import WorldReset
from actors.playback import Moment, ReplayRunner
from actors.runtime.bus import Bus
from app.wiring import game_actors
from physics.coordinates import outdoor_pose
from protocol.capture.log import MessageLog
from protocol.enums import DescriptionFlag
from protocol.messages.objects import PlayerCreate, SetState
from tests.actors.rig import ME, create, creature, motion, position, walk_to
from tests.ui.bench import field_item
from ui.docks.inspector.entities import EntitiesDock
from ui.docks.inspector.selection import SelectionDock
from ui.docks.probes import ProbesDock
from ui.overlays import layers
from ui.overlays.controller import Overlays
from ui.overlays.legend import Legend

DOOR, COINS = 0x7A9B4001, 0x80000002
CORNER = np.array(outdoor_pose(0xA9B4, 0, 0, 0)[1:4])
MESSAGES = {
    0: [
        PlayerCreate(guid=ME),
        creature(ME, 50, 50, DescriptionFlag.PLAYER),
        create(DOOR, 50, 70, name="Door", flags=DescriptionFlag.DOOR, state=0x8, game={"use_radius": 2.0}),
        create(COINS, game={"container": DOOR}),
        create(9, 40, 40, state=0x4, game={"use_radius": float("nan")}),
    ],
    1: [SetState(guid=DOOR, state=0xC, instance_stamp=0, state_stamp=1)],
    2: [position(ME, 53, 50, 1, teleport=1)],
    3: [motion(ME, walk_to(DOOR, distance_to_object=2), 1)],
}


class OverlayRig:
    def __init__(self, bench):
        self.user, log, bus = bench, MessageLog(), Bus()
        for time, messages in MESSAGES.items():
            for message in messages:
                log.append(time, "s2c", message.encode())
        for kind in bench.bus.subscribed_types:
            bus.route(kind, bench.bus.deliver)
        self.replay = ReplayRunner(log, lambda bus, clock: game_actors(bus, None, clock=clock))
        self.replay.attach(bus)
        self.composer = bench.window.view.composer

    def until(self, time):
        self.replay.advance(Moment(time))
        self.user.window.view.compose(settled=True)
        self.user.window.findChild(Overlays).refresh()
        while self.user.sent:
            self.replay.post(self.user.sent.pop(0))

    def points(self, title, color):
        sketch = self.composer.sketches[title]
        return sketch.lines[(sketch.colors == color).all(axis=1)].reshape(-1, 3) - CORNER

    def box(self, title, color):
        points = self.points(title, color)
        return [*points.min(axis=0), *points.max(axis=0)]

    def notes(self, title):
        return [note.text for note in self.composer.sketches[title].notes]


@pytest.fixture
def rig(bench):
    return OverlayRig(bench)


def test_each_overlay_draws_what_the_actors_know(rig):
    user = rig.user
    rig.until(0.5)
    plain = user.look()
    for layer in layers.LAYERS:
        user.choose("Probes", layer.title)
    user.sent.append(Select(guid=DOOR))
    rig.until(0.6)
    rig.until(0.6)
    assert np.count_nonzero((user.look() != plain).any(axis=2)) > 1000

    door = pytest.approx([49.5, 69.5, 94, 50.5, 70.5, 96.4])
    assert rig.box("Collision shapes", layers.SOLID) == door
    assert rig.box("Use radius", layers.OUT_OF_REACH) == pytest.approx([47.02, 67.02, 94.05, 52.98, 72.98, 94.05])
    assert rig.box("Pick spheres", layers.PICK)[3:] == pytest.approx([51.5, 71.5, 96.7])
    assert "0xA9B40013" in rig.notes("Cell borders")
    assert set((rig.points("Cell borders", layers.BORDER)[:, :2] % 24).ravel()) == {0}

    rig.until(1.5)
    assert 70.5 not in rig.points("Collision shapes", layers.SOLID)[:, 1]
    selection = user.window.context.dock(SelectionDock)
    selection.refresh()
    assert field_item(selection.fields, "collision").text(1) == "lets you through\ncylinder, r 0.50 m, h 2.40 m"

    rig.until(3.5)
    assert rig.notes("Walks") == ["walk to within 2.00 m"]
    assert rig.notes("Server positions")[1:] == ["teleport at 2.0 s, UpdatePosition #6"]
    assert rig.box("Server positions", layers.CORRECTION)[0] == 50
    user.deliver(RoutePlanned(points=[outdoor_pose(0xA9B4, x, 1, 94)[1:4] for x in (1, 9)]))
    rig.until(20)
    assert (rig.notes("Walks"), rig.box("Walks", layers.WALK)[3]) == ([], 9.25)

    box, action = user.window.context.dock(ProbesDock).switches["Walks"]
    legend, trail = user.window.findChild(Legend), (layers.OURS, "Your trail")
    assert trail in legend.entries
    box.click()
    assert trail not in legend.entries
    assert not action.isChecked()
    assert "Walks" not in rig.composer.sketches
    user.deliver(WorldReset())
    assert rig.composer.sketches == {}


def test_go_to_flies_to_a_place_or_a_guid_and_says_what_it_cannot_find(rig, qtbot):
    user, flights = rig.user, []
    fly_to, rig.composer.fly_to = (
        rig.composer.fly_to,
        lambda point, cell, _: flights.append((*(point - CORNER).round(2), cell)),
    )
    rig.until(0.5)
    box = user.window.context.dock(EntitiesDock).go_to
    user.tap(Qt.Key.Key_G, Qt.KeyboardModifier.ControlModifier)
    qtbot.waitUntil(box.line.hasFocus)

    def go(text):
        box.line.setText(text)
        user.tap(Qt.Key.Key_Return)
        return flights.pop() if flights else None, box.warning.text()

    door = (50, 70, 95, 0xA9B40013), ""
    assert go("Your location is: 0xA9B40019 [84 7.1 90] 1 0 0 0") == ((84, 7.1, 91, 0xA9B40019), "")
    assert go("42.1N, 33.6E") == ((84, 12, 95, 0xA9B40019), box.warning.text())
    assert "your own height" in box.warning.text()
    assert go("7a9b4001") == go(str(DOOR)) == go("0x80000002") == door
    assert [each.guid for each in user.sent if isinstance(each, Select)] == [DOOR, DOOR, COINS]
    assert go("0x7A9B4777")[1].startswith("No message has named the guid 0x7A9B4777. No game data")
    assert go("<b>north")[1].startswith("'<b>north' is not a location.")
    rig.composer.fly_to = fly_to
    go("/* @teleloc 0xA9B40000 [84 7.1 90] 0.707107 0 0 -0.707107 */")
    assert rig.composer.camera.heading == pytest.approx(90)
