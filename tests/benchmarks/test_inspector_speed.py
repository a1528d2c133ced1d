"""The inspector's cost: the docks in the window's thread, and the Inspector actor in the actors' thread."""

import gc
import itertools
import time
import tracemalloc
from collections import deque
from statistics import median

import numpy as np
import pytest
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDockWidget

from actors.inspector.history import MAX_MOVES
from actors.messages.interaction import Select
from protocol.messages import decode
from protocol.messages.objects import SetState
from tests.actors.rig import ME, creature, position
from tests.actors.traffic import InspectorHarness, with_traffic
from tests.benchmarks.release import figures, own_benchmark
from tests.ui.bench import field_item
from tests.ui.conftest import bench, display, qapp  # noqa: F401 (fixtures)
from tests.ui.factories import frame
from ui.bus import UiBus
from ui.docks.inspector.entities import EntitiesDock
from ui.docks.inspector.field_tree import FLASH_SECONDS
from ui.docks.inspector.selection import SelectionDock
from ui.docks.traffic.dock import MessagesDock
from ui.layout import Preset

ENTITIES, MESSAGES_A_SECOND, FRAMES_A_SECOND, SECONDS = 2_000, 500, 30, 3
GUIDS = range(0x80000000, 0x80000000 + ENTITIES)
WATCHED = GUIDS[0]


def _population():
    return [creature(guid, 1, 1, name=f"Drudge {at}") for at, guid in enumerate((ME, *GUIDS))]


def _update(number):
    """Returns one update. Nine in ten are positions and the rest states; ten a second are about the watched entity."""
    guid = WATCHED if number % 50 == 1 else GUIDS[number * 7 % ENTITIES]
    if number % 10:
        return position(guid, number % 190, 5, number + 1)
    return SetState(guid=guid, state=0x408 | number % 20 // 10 << 2, instance_stamp=0, state_stamp=number + 1)


def _batches(harness, received, first):
    """Yields the messages that the window receives in each frame."""
    for step in itertools.count():
        received.clear()
        due = range(step * MESSAGES_A_SECOND // FRAMES_A_SECOND, (step + 1) * MESSAGES_A_SECOND // FRAMES_A_SECOND)
        harness.receive(*map(_update, due), time=step / FRAMES_A_SECOND)
        drift = np.random.default_rng(step).uniform(0, 0.3, first.positions.shape)
        yield [*received, first.model_copy(update={"positions": first.positions + drift})]


def _cost_of_a_frame(bus, batches):
    """Returns this thread's CPU milliseconds a frame for delivery, timers, layout and painting, played in real time."""
    waiting = deque(itertools.islice(batches, SECONDS * FRAMES_A_SECOND))
    loop, timer = QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer)
    end, began = time.monotonic() + SECONDS, time.thread_time()

    def deliver_what_is_due():
        while waiting and len(waiting) > (end - time.monotonic()) * FRAMES_A_SECOND:
            for message in waiting.popleft():
                bus.deliver(message)
        if not waiting:
            loop.quit()

    timer.timeout.connect(deliver_what_is_due)
    timer.start(1000 // FRAMES_A_SECOND)
    loop.exec()
    timer.stop()
    return 1000 * (time.thread_time() - began) / (SECONDS * FRAMES_A_SECOND)


def _without_docks(bus):
    bare = UiBus(bus.send)
    for kind, handlers in bus._handlers.items():
        for handler in handlers:
            if not getattr(handler, "__module__", "").startswith(("ui.docks", "ui.overlays")):
                bare.on(kind, handler)
    return bare


@pytest.mark.parametrize("shown", [True, False], ids=["in the Inspect layout", "hidden"])
def test_docks(benchmark, bench, request, shown):  # noqa: F811
    """Compares the same window with and without its docks subscribed, in turns. The 3D view is frozen in both."""
    harness, received = InspectorHarness(), []
    for kind in bench.bus.subscribed_types:
        harness.bus.route(kind, received.append)
    harness.receive(*_population())
    harness.bus.publish(Select(guid=WATCHED))
    spots = np.random.default_rng(1).uniform(0, 190, (ENTITIES + 1, 3)).tolist()
    first = frame(dict(zip((ME, *GUIDS), spots, strict=True)))
    context = bench.window.context
    context.layout.apply(Preset.INSPECT)
    context.reveal(context.dock(MessagesDock))
    bench.window.view.compose = bench.window.view.refresh = lambda: None
    bench.window.view.setUpdatesEnabled(False)
    bench.deliver(*received, first)
    selection = context.dock(SelectionDock)
    selection.refresh()
    selection.fields.setCurrentItem(field_item(selection.fields, "position"))
    for dock in () if shown else bench.window.findChildren(QDockWidget):
        dock.hide()
    batches, bare, added = _batches(harness, received, first), _without_docks(bench.bus), []

    def compare():
        QTest.qWait(round(1000 * FLASH_SECONDS) + 500)
        alone = _cost_of_a_frame(bare, batches)
        added.append(_cost_of_a_frame(bench.bus, batches) - alone)

    benchmark.pedantic(compare, rounds=3)
    assert context.dock(EntitiesDock).entity_list.total == ENTITIES + 1
    assert len(selection.history.changes) == MAX_MOVES or not shown
    what = f"All docks, {request.node.callspec.id}, with 2,000 entities, 500 messages and 30 frames a second"
    benchmark.extra_info["figures"] = [{"what": what, "value": median(added), "unit": "ms a frame", "at_most": 3.0}]
    if shown:
        old = own_benchmark(request.getfixturevalue("release"), f"test_inspector_speed.py::{request.node.name}")
        _, ratio = figures(what, old["extra_info"]["figures"][0]["value"], median(added), 2, "ms")
        benchmark.extra_info["figures"].append(ratio)


@pytest.mark.benchmark(timer=time.thread_time)
def test_histories(benchmark):
    harness = InspectorHarness()
    population, moves = _population(), [position(GUIDS[0], step, 5, step + 1) for step in range(MAX_MOVES + 1)]
    harness.receive(*population)
    updates = list(with_traffic(*map(_update, range(20_000)), first=harness.count))
    benchmark.pedantic(lambda: [harness.bus.publish(message) for message in updates], rounds=1)

    tracemalloc.start()
    harness = InspectorHarness()
    harness.receive(*(decode(each.encode(), "s2c") for each in population[:201]))
    for move, guid in itertools.product(moves, GUIDS[:200]):
        harness.receive(decode(move.model_copy(update={"guid": guid}).encode(), "s2c"))
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert len(harness.inspect(WATCHED).histories["position"]) == MAX_MOVES
    rate = len(updates) / 2 / benchmark.stats["min"]
    benchmark.extra_info["figures"] = [
        {
            "what": "WorldState and the Inspector",
            "value": rate,
            "unit": "messages/s",
            "at_least": 20 * MESSAGES_A_SECOND,
        },
        {"what": "A moving entity with its history", "value": held / 200 / 1000, "unit": "kB", "at_most": 30},
    ]
