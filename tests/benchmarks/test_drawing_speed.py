"""Python's CPU time for drawing. Each draw call is cut to one triangle, so the GPU's own work is left out."""

import gc
import itertools
import time
from types import SimpleNamespace

import numpy as np
import pytest

from actors.messages.effects import ScriptPlayed
from actors.messages.entity import Kind
from app.sandbox.village import DUNGEON, Model, Motions
from app.sandbox.village.ids import BODY_PALETTE, EFFECT_TABLE, Dye, Dyed
from physics.collision.blocks import load_block
from protocol.enums import Command
from protocol.messages.objects import Appearance, SubPalette
from protocol.names import PlayScript
from resources.dat import GameData
from resources.library import Library
from tests.benchmarks.release import figures, own_benchmark
from tests.physics.synthetic_land import with_maze
from tests.ui.conftest import display, qapp  # noqa: F401 (fixtures)
from tests.ui.factories import entity
from tests.ui.scene.harness import ME, At, HeadlessScene, WindowedScene, bodies_shown, frame_of
from tests.ui.scene.worlds import VillageEditor, add_town
from ui.scene.terrain.streaming import Tier

ALWAYS_ON_RADAR = 4
TOWN, NEXT_TOWN = 0xA9B4, 0xABB4
RUNNING = {"command": Command.RUN_FORWARD, "speeds": (1.5, 0, 0), "travel": (0, 0.2, 0)}


def figure(what, value, unit, at_most):
    return {"what": what, "value": value, "unit": unit, "at_most": at_most}


def against(release, test, what, seconds):
    old = own_benchmark(release, f"test_drawing_speed.py::{test}")["stats"]["median"]
    return figures(what, 1000 * old, 1000 * seconds, 2, "ms")


def triangles_in(tiers):
    return sum(len(piece.indices) for prepared in tiers for piece in prepared.contents.pieces) // 3


@pytest.fixture(scope="module")
def towns(tmp_path_factory):
    editor, folder = VillageEditor(), tmp_path_factory.mktemp("towns")
    add_town(editor, TOWN, furniture=3)
    add_town(editor, NEXT_TOWN, furniture=1)
    editor.library(folder)
    return folder


class SceneWithHud(WindowedScene):
    """The view of the real window, with its HUD."""

    def make_composer(self, _world):
        from ui.window import Window

        self.window = Window("test", self.bus, lambda: None)
        self.view = self.window.view
        self.view.canvas.events.draw.ignore_callback_errors = False
        self.view.setFixedSize(*self._size)
        self.window.show()
        return self.view.composer

    def grab(self):
        return self.window.screenshot()

    def close(self):
        self.window.dispose()


@pytest.fixture
def open_scene(qapp, monkeypatch):  # noqa: F811
    from PySide6.QtCore import QPoint
    from PySide6.QtGui import QImage, QRegion
    from PySide6.QtWidgets import QWidget
    from vispy.gloo import gl

    from ui.hud.radar import Radar
    from ui.scene import view
    from ui.scene.gpu import gl as objects

    draw_ranges, draw_arrays, one = objects.draw_ranges, gl.glDrawArrays, np.array([3], np.int32)
    monkeypatch.setattr(objects, "draw_ranges", lambda offsets, _counts: draw_ranges(offsets, one))
    monkeypatch.setattr(gl, "glDrawArrays", lambda mode, first, _count: draw_arrays(mode, first, 3))
    monkeypatch.setattr(
        view, "time", clock := SimpleNamespace(monotonic=lambda: clock.now, thread_time=time.thread_time)
    )
    opened, clock.now = [], 0.0

    def open_one(library, size):
        scene, numbers = SceneWithHud(library, size=size), itertools.count()
        overlay, radar = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied), scene.view.findChild(Radar)

        def draw_frame(frame):
            clock.now += 1 / 60
            scene.deliver(frame)
            if next(numbers) % 6 == 0:  # Its timer is for 10 Hz.
                radar.refresh()
            scene.view.compose()
            scene.view.canvas.set_current()
            scene.view.canvas.events.draw()
            scene.view.canvas.native.hide()  # Or Qt would read its pixels back.
            scene.view.render(overlay, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)

        opened.append(scene)
        return scene, draw_frame

    yield open_one
    for scene in opened:
        scene.close()


def person(guid, number):
    """Returns a person in one of 100 different outfits."""
    dyes = zip((Dyed.SHIRT, Dyed.TROUSERS), divmod(number % 100, 10), strict=True)
    swaps = tuple(SubPalette(palette=list(Dye)[dye], offset=run // 8, length=4) for run, dye in dyes)
    plain = entity(guid, Kind.NPC, f"No. {number}", setup=Model.HUMAN, motion_table=Motions.HUMAN)
    appearance, game = (
        Appearance(palette=BODY_PALETTE, sub_palettes=swaps),
        plain.game.replace(radar_behavior=ALWAYS_ON_RADAR),
    )
    return plain.model_copy(update={"appearance": appearance, "game": game, "effect_table": EFFECT_TABLE})


def running_crowd(scene, count):
    """Places a crowd and two portals in view. Returns an endless supply of frames in which all the crowd runs."""

    def places(step):
        crowd = {1 + at: (96 + (at % 25 - 12) * (0.5 + at / 1000), 50 + at / 25, 94, at % 360) for at in range(count)}
        runners = {ME: (96, 40, 94, 0), **crowd}.items()
        return {guid: At(x, y + 0.2 * step, *rest, **RUNNING) for guid, (x, y, *rest) in runners} | portals

    portals = {0x70000001: At(92, 48, 94), 0x70000002: At(100, 48, 94)}
    things = [
        (entity(guid, Kind.PORTAL, setup=Model.PORTAL) if guid in portals else person(guid, number), at)
        for number, (guid, at) in enumerate(places(0).items())
    ]
    scene.place(*things)
    scene.grab()
    return itertools.cycle([frame_of(places(step)) for step in range(12)])


@pytest.mark.benchmark(timer=time.thread_time, group="frame")
@pytest.mark.parametrize(("count", "has_data"), [(500, True), (2000, True), (2000, False)])
def test_frame(benchmark, open_scene, towns, release, count, has_data):
    """Times composing, posing, camera collision, particles, uploads, state changes, names and the HUD.

    A round is 30 frames, in which one spell is cast. The release has neither effects nor a HUD.
    """
    library = Library(GameData(towns)) if has_data else None
    solid = library and load_block(library, TOWN)
    scene, draw_frame = open_scene(library, (1280, 720))
    frames, casters = running_crowd(scene, count), itertools.count(1)

    def half_a_second():
        scene.deliver(ScriptPlayed(guid=next(casters), time=0, effect=PlayScript.ATTRIB_UP_RED))
        for frame in itertools.islice(frames, 30):
            draw_frame(frame)

    benchmark.pedantic(half_a_second, rounds=7, warmup_rounds=1)
    assert bodies_shown(scene.view.last_frame) >= count + 3
    if solid:
        blocks = scene.composer.assets.landscape.streamer.blocks
        assert triangles_in(blocks[tier, TOWN].prepared for tier in Tier) > 200_000
        assert len(scene.view.last_frame.particles.vertices) > 600
    what = f"A frame with {count:,} animated entities, " + ("in a town" if has_data else "without game data")
    seconds, benchmark.extra_info["draw_calls"] = benchmark.stats["median"] / 30, scene.view.renderer.draw_calls
    if count == 500:
        benchmark.extra_info["figures"] = against(release, "test_frame[500-town]", what, seconds)
    else:
        benchmark.extra_info["figures"] = [figure(what, 1000 * seconds, "ms", 16)]


@pytest.mark.benchmark(timer=time.process_time, group="streaming")
def test_a_town_becomes_drawable(benchmark, towns, release):
    """Times building a town's ground, objects, cells and textures from files that have only been opened."""

    def prepare():
        streamer = HeadlessScene(Library(GameData(towns))).composer.assets.landscape.streamer
        return [streamer.prepare(tier, NEXT_TOWN) for tier in Tier]

    assert triangles_in(benchmark.pedantic(prepare, rounds=3)) > 100_000
    what, seconds = "Preparing a town's landblock", benchmark.stats["median"]
    benchmark.extra_info["figures"] = against(release, "test_a_town_becomes_drawable", what, seconds)


@pytest.mark.benchmark(timer=time.process_time, group="streaming")
def test_arriving_in_a_dungeon_of_4213_cells(benchmark, tmp_path):
    """Times from files that have only been opened to the first frame that shows the rooms in sight."""
    with_maze(tmp_path)

    def arrive():
        scene = HeadlessScene(Library(GameData(tmp_path)), DUNGEON)
        scene.place((person(ME, 0), At(320, 320, 0, 0, (DUNGEON << 16 | 0x100) + 32 * 65 + 32)))
        while (frame := scene.compose()).status:
            time.sleep(1 / 60)
        scene.composer.close()
        return frame

    assert benchmark.pedantic(arrive, rounds=1).indoors
    what = "Arriving in a dungeon of 4,213 cells, until the first picture"
    benchmark.extra_info["figures"] = [figure(what, benchmark.stats["median"], "s", 1)]


@pytest.mark.benchmark(group="streaming")
def test_crossing_a_border(benchmark, open_scene, towns):
    """Times each frame while crossing two borders, toward a town that loads meanwhile."""
    scene, draw_frame = open_scene(Library(GameData(towns)), (320, 240))
    assets, frames = scene.composer.assets, []
    scene.landblock = TOWN - 0x100
    scene.place((person(ME, 0), At(190, 60, 130, 90)))
    scene.grab()
    gc.freeze()  # As the program does once it has started.

    def cross():
        for east in (194, 386):
            frame = frame_of({ME: At(east, 60, 130, 90, **RUNNING)}, landblock=scene.landblock)
            for number in itertools.takewhile(lambda number: not number or assets.loading, itertools.count()):
                began = time.thread_time()
                draw_frame(frame)
                frames.append(time.thread_time() - began)
                time.sleep(1 / 60)
                assert number < 5000

    benchmark.pedantic(cross, rounds=1)
    gc.unfreeze()
    assert assets.landscape.streamer.rooms(NEXT_TOWN)
    benchmark.extra_info["figures"] = [figure("The longest frame on crossing a border", 1000 * max(frames), "ms", 50)]
