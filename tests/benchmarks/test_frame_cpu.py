"""Python's CPU time for one picture, with every entity in view and moving."""

import itertools
import time

import pytest

from actors.messages.entity import Kind
from actors.messages.world import SceneryKnown
from resources import village
from tests.ui.conftest import bench, display, qapp  # noqa: F401 (fixtures)
from tests.ui.made_up import ME, entity, frame

KINDS = (Kind.PLAYER, Kind.NPC, Kind.MONSTER) * 5 + tuple(Kind)


@pytest.mark.benchmark(timer=time.thread_time, group="frame")
@pytest.mark.parametrize("scenery", [True, False], ids=["village", "no-data"])
@pytest.mark.parametrize("count", [500, 2000])
def test_frame(benchmark, bench, monkeypatch, count, scenery):  # noqa: F811
    """Covers composing, posing, uploading, state changes and the overlay. Each draw is cut to one triangle."""
    from PySide6.QtGui import QImage
    from vispy.gloo import gl

    draw, draw_arrays = gl.glDrawElements, gl.glDrawArrays
    monkeypatch.setattr(gl, "glDrawArrays", lambda mode, first, _count: draw_arrays(mode, first, 3))
    monkeypatch.setattr(gl, "glDrawElements", lambda mode, _count, *rest: draw(mode, 3, *rest))
    view = bench.window.view
    if scenery:
        bench.hear(SceneryKnown(scenery=village.village()))
    entities = [entity(ME, Kind.PLAYER)] + [entity(1 + at, KINDS[at % len(KINDS)], f"No. {at}") for at in range(count)]
    spots = {ME: (96, 0, 0)} | {
        1 + at: (96 + (at % 25 - 12) * (0.5 + at / 1000), 10 + at / 25, at % 360) for at in range(count)
    }
    bench.place(*((each, spots[each.guid]) for each in entities))
    travel = dict.fromkeys(spots, (0, 0.3, 0))
    steps = [{guid: (x, y + 0.3 * step, heading) for guid, (x, y, heading) in spots.items()} for step in range(12)]
    frames = itertools.cycle([frame(step, travel=travel) for step in steps])
    overlay = QImage(view.size(), QImage.Format.Format_ARGB32_Premultiplied)

    def picture():
        bench.hear(next(frames))
        view.compose()
        view.canvas.set_current()
        view.canvas.events.draw()
        view.overlay.render(overlay)

    benchmark.pedantic(picture, rounds=60, warmup_rounds=5)
    assert sum(len(batch.texels) for batch in view.shot.batches) == count + 1
    assert view.renderer.draw_calls <= 12
