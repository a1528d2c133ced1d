import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from actors.messages.entity import Kind
from actors.messages.interaction import SelectionChanged
from actors.messages.movement import JumpCharging
from app.sandbox import village
from tests.ui.factories import ME, entity


@pytest.mark.parametrize("scale", [1, 1.5, 2])
def test_the_indicator_frames_its_target_at_each_display_scale(display, scale):
    """The scale is fixed when Qt starts, so each needs a process of its own."""
    ran = subprocess.run(
        [sys.executable, "-m", "tests.ui.measure_indicator"],
        env=os.environ | {"QT_SCALE_FACTOR": str(scale)},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert ran.returncode == 0, ran.stderr
    seen = json.loads(ran.stdout)
    (left, top, right, bottom), (sign_left, sign_top, sign_right, sign_bottom) = seen["corners"], seen["sign"]
    assert seen["scale"] == scale
    assert (top, bottom) == pytest.approx((seen["head"] * scale, seen["feet"] * scale), abs=2 * scale)
    assert right - left == pytest.approx(bottom - top, abs=2)
    assert (top, bottom) == pytest.approx((sign_top, sign_bottom), abs=4 * scale), "OpenGL and QPainter agree"
    assert left + right == pytest.approx(sign_left + sign_right, abs=6 * scale)
    assert seen["miss"] < 0.05, "a click's ray goes where the pointer is"


def test_the_option_removes_the_indicator_and_the_tint(bench):
    bench.place((entity(ME, Kind.PLAYER), village.SPAWN), (entity(2, Kind.DOOR), (99, 64, 180)))
    plain, spot = bench.look(), bench.spot(2, 1.2)
    bench.deliver(SelectionChanged(guid=2))
    assert bench.look()[spot.y(), spot.x()].sum() > plain[spot.y(), spot.x()].sum() + 30
    bench.choose("View", "Target indicator")
    assert np.array_equal(bench.look(), plain)


def test_every_kind_is_drawn_and_all_in_one_call(bench):
    crowd = [
        (entity(10 * index + copy + 1, kind, ""), (85 + 2.7 * index, 66 + 9 * copy, 180))
        for index, kind in enumerate(Kind)
        for copy in range(3)
    ]
    me = (entity(ME, Kind.PLAYER), (96, 58, 0))
    bench.place(me)
    bare = bench.look()
    bench.place(me, *crowd)
    full = bench.look()
    for thing, _ in crowd:
        spot = bench.spot(thing.guid, 0.15 if thing.kind in (Kind.ITEM, Kind.OTHER) else 0.9)
        assert np.abs(full - bare)[spot.y(), spot.x()].sum() > 20, thing.kind
    assert bench.window.view.renderer.draw_calls == len(("sky", "ground", "shadows", "bodies", "glows"))


def test_the_jump_bar_shows_while_charging(bench):
    bench.place((entity(ME, Kind.PLAYER), village.SPAWN))
    plain = bench.look()
    bench.deliver(JumpCharging(full_in=0.0))
    assert (bench.look() == (255, 194, 87)).all(axis=2).sum() > 1000
    bench.deliver(JumpCharging(full_in=None))
    assert np.array_equal(bench.look(), plain)


def test_nothing_is_painted_while_nothing_changes(bench, qtbot):
    view, me = bench.window.view, (entity(ME, Kind.PLAYER), village.SPAWN)
    with qtbot.waitSignal(view.frame_drawn):
        bench.place(me)
        view.compose(settled=True)
    with qtbot.assertNotEmitted(view.frame_drawn, wait=150):
        bench.place(me)
