"""Histories of real traffic: every entry leads to real bytes, reads as words, and is the same after a seek."""

import pytest

from actors.messages.inspector import Inspected
from actors.messages.interaction import Select
from actors.playback import Moment, ReplayRunner
from actors.playback.snapshot import Snapshot
from actors.runtime.bus import Bus
from app.capture.replay.loading import load_recording
from app.wiring import game_actors
from protocol.codec import field_spans
from tests.support.outside_data import data_path, fail_unless_slice
from ui.bus import UiBus
from ui.docks.inspector.field_rows import FieldRows
from ui.docks.inspector.formatting import change_text
from ui.world_view import WorldView

IMPLIED = ("scale", "translucency")
"""They have values even where a description leaves them out."""


def everything_known(runner):
    bus, ui_bus = Bus(), UiBus(None)
    world = WorldView(ui_bus)
    for kind in ui_bus.subscribed_types:
        bus.route(kind, ui_bus.deliver)
    runner.attach(bus)
    reports: dict[int, Inspected] = {}
    for guid in [*world.entities, *world.absent]:
        runner.post(Select(guid=guid))
        reports[guid] = world.inspected
    return world, reports


@pytest.mark.parametrize("name", ["academy-door-pickup-teleport", "equip-and-appraise", "slice-melee-kill"])
def test_histories(name):
    connection_log = load_recording(data_path(f"captures/{name}.pcap"), fail_unless_slice)
    runner = ReplayRunner(connection_log.messages, lambda bus, clock: game_actors(bus, None, clock=clock))
    runner.advance(Moment(connection_log.end / 2))
    checkpoint = Snapshot(runner)
    runner.advance(Moment(connection_log.end))
    world, reports = everything_known(runner)

    spans = {
        each.number: {span.path for span in field_spans(each.body, each.direction)} for each in connection_log.messages
    }
    entries = [
        (field, change) for each in reports.values() for field, all_ in each.histories.items() for change in all_
    ]
    assert len(entries) > 50
    for field, (cause, path, old, new) in entries:
        assert change_text(field, old, new, world.label)
        if cause.number is not None and field not in IMPLIED:
            assert (connection_log.messages[cause.number].name, connection_log.messages[cause.number].time) == (
                cause.name,
                cause.time,
            )
            assert path in spans[cause.number] or new is None, (field, cause)
    for report in reports.values():
        assert all(row.title and row.text is not None for row in FieldRows(world).rows(report))

    resumed = checkpoint.restore()
    resumed.advance(Moment(connection_log.end))
    assert everything_known(resumed)[1] == reports
