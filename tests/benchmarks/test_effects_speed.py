"""Python's CPU time for composing a frame's particles."""

import time

import pytest

from actors.messages.entity import Kind
from app.sandbox.village import Model
from tests.ui.factories import entity
from tests.ui.scene.harness import ME, At, HeadlessScene
from tests.ui.scene.worlds import village


@pytest.mark.benchmark(timer=time.thread_time, group="frame")
@pytest.mark.parametrize(("portals", "target"), [(4, 3), (200, 8)])
def test_particles(benchmark, portals, target):
    """Times a whole frame's composing. 200 portals ask for more particles than are drawn."""
    scene = HeadlessScene(village())
    places = [At(90 + number % 12, 52 + number / 12, 94) for number in range(portals)]
    things = [(entity(2 + number, Kind.PORTAL, "", setup=Model.PORTAL), at) for number, at in enumerate(places)]
    scene.place((entity(ME, Kind.OTHER), At(96, 40, 94)), *things)
    scene.compose(settled=True).allocator.take_pending()
    frame = benchmark.pedantic(lambda: scene.compose(after=1 / 60), rounds=120, warmup_rounds=5)
    count = len(frame.particles.vertices) // 6
    assert count > 150
    what = f"Composing a frame with {portals} portals and {count:,} particles"
    benchmark.extra_info["figures"] = [
        {"what": what, "value": 1000 * benchmark.stats["median"], "unit": "ms", "at_most": target}
    ]
