"""Prints where a sign and its indicator fall, in the screen's own pixels."""

import json

import numpy as np
from PySide6.QtTest import QTest

from actors.messages.entity import Kind
from actors.messages.interaction import SelectionChanged
from app.sandbox import village
from tests.ui.bench import Bench
from tests.ui.factories import ME, entity
from ui.application import qt_application
from ui.scene.indicator import BRIGHT_GREEN


def bounds(mask):
    rows, columns = np.nonzero(mask)
    return [int(edge) for edge in (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)]


def measure():
    bench = Bench()
    assert QTest.qWaitForWindowExposed(bench.window)
    me, sign = (entity(ME, Kind.PLAYER), village.SPAWN), entity(2, Kind.SIGN, "", radar_color=10)
    bench.place(me)
    bare = bench.look()
    bench.place(me, (sign, (97.5, 66, 180)))
    with_sign = bench.look()
    bench.deliver(SelectionChanged(guid=2))
    selected = bench.look()
    bench.click(bench.window.view, bench.spot(2, 0))
    origin, direction = bench.sent[-1].ray
    return {
        "scale": bench.window.devicePixelRatioF(),
        "corners": bounds((selected == BRIGHT_GREEN).all(axis=2)),
        "sign": bounds((with_sign - bare)[..., 0] > 8),
        "feet": bench.spot(2, 0).y(),
        "head": bench.spot(2, 2.5).y(),
        "miss": np.linalg.norm(np.cross(np.subtract(bench.window.world.pose(2)[1:4], origin), direction)),
    }


if __name__ == "__main__":
    application = qt_application()
    print(json.dumps(measure()))
