"""The real window, the actors' thread and the sandbox together."""

import asyncio
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from actors.messages.interaction import Toast
from actors.messages.movement import CollisionResolved
from actors.messages.session import Phase, PhaseChanged, Traffic
from app.desktop.shell import Shell, run_shell
from app.desktop.windowed import run_window
from app.failures import BadInputError, LoginRefusedError
from app.sandbox import village
from physics.coordinates import to_wire
from tests.support.outside_data import data_path
from tests.support.skipping_loop import SkippingLoop
from tests.ui.bench import field_item, pixels_of
from tests.ui.scripted import drive, until
from ui.desktop import diagnose
from ui.docks.inspector.selection import SelectionDock
from ui.docks.toasts import ToastsDock
from ui.window import Window

DOOR_NORTH = village.INN_DOOR[1]


def acdream(*arguments, **environment):
    env = {name: value for name, value in (os.environ | environment).items() if value is not None}
    command = [sys.executable, "-c", "from app.cli.main import main; main()", *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=90)


def test_the_door_blocks_opens_and_blocks_again(qapp):
    loop, hits = SkippingLoop(), []

    async def play(bus):
        bus.tap(CollisionResolved, lambda step: hits.append(step.hit))
        await run_shell(bus, Shell.in_sandbox)

    async def script(user):
        window, world, view = user.window, user.window.world, user.window.view
        await until(lambda: window.status.connection.text().startswith(Phase.IN_WORLD) and world.pose(world.player))
        await until(lambda: any(each.name == "Door" and world.pose(each.guid) for each in world.entities.values()))
        door = next(each.guid for each in world.entities.values() if each.name == "Door")

        def north():
            return to_wire(world.pose(world.player)).origin[1]

        async def walk(key, done):
            user.press(key)
            await until(done)
            user.release(key)
            await until(lambda: not world.frame.travel[world.frame.row(world.player)].any())

        async def walk_into_the_door(key):
            hits.clear()
            await walk(key, lambda: hits.count(door) >= 10)

        def doorway():
            """The colour just inside its top, on the side away from the hinge."""
            pixels, spot = user.look(), user.spot(door, 2.2, east=-0.4)
            return pixels[round(spot.y() * view.devicePixelRatioF()), round(spot.x() * view.devicePixelRatioF())]

        def white_pixels():
            return (user.look() == 255).all(axis=2).sum()

        await walk_into_the_door(Qt.Key.Key_W)
        assert DOOR_NORTH - 1.5 < north() < DOOR_NORTH - 0.4
        user.choose("View", "Names")
        shut, unmarked = doorway(), white_pixels()
        assert shut[0] > 1.4 * shut[1] > 1.8 * shut[2], "the shut door is brown"

        user.click(view, user.spot(door, 2.0))
        await until(lambda: window.context.dock(SelectionDock).name.text() == "Door")
        assert white_pixels() > unmarked + 300, "four white triangles"
        await until(lambda: "Selected: Door" in window.context.dock(ToastsDock).log.toPlainText())
        assert not world.entities[door].ethereal
        shut = doorway()

        user.click(view, user.spot(door, 2.0), double=True)
        await until(lambda: "ethereal" in field_item(window.context.dock(SelectionDock).fields, "state").text(1))
        await until(lambda: np.abs(doorway() - shut).sum() > 60)
        await walk(Qt.Key.Key_W, lambda: north() > DOOR_NORTH + 2)

        loop.call_soon_threadsafe(lambda: loop.skip_to(loop.time() + 32))
        await until(lambda: not world.entities[door].ethereal)
        await walk_into_the_door(Qt.Key.Key_X)
        assert DOOR_NORTH + 0.4 < north() < DOOR_NORTH + 1.5

        view.composer.camera.orbit(180, 0)
        inside = doorway()
        assert inside[0] > 1.2 * inside[1] > 1.4 * inside[2], "from within, the door is seen shut again"
        window.close()

    drive(qapp, play, script, loop_factory=lambda: loop)


@pytest.mark.parametrize("leave", [Window.close, lambda _: signal.raise_signal(signal.SIGINT)], ids=["close", "ctrl-c"])
def test_leaving_logs_off_first(qapp, leave):
    phases, traffic = [], []

    async def play(bus):
        bus.tap(PhaseChanged, lambda message: phases.append(message.phase))
        bus.tap(Traffic, lambda each: traffic.append((each.direction, each.body[:4])))
        await run_shell(bus, Shell.in_sandbox)

    async def script(user):
        await until(lambda: Phase.IN_WORLD in phases)
        leave(user.window)

    drive(qapp, play, script)
    log_off = bytes.fromhex("53f60000")
    assert [direction for direction, opcode in traffic if opcode == log_off] == ["c2s", "s2c"]
    assert phases[-2:] == [Phase.LOGGING_OFF, Phase.CLOSED]


def test_a_second_close_cuts_the_cleanup_short(qapp):
    steps = []

    async def play(bus):
        try:
            await asyncio.Event().wait()
        finally:
            steps.append("cleaning up")
            await asyncio.Event().wait()

    async def script(user):
        before = user.look()
        user.window.close()
        await until(lambda: steps)
        assert user.window.isVisible()
        assert not np.array_equal(user.look(), before), "it says that it is logging off"
        user.window.close()

    drive(qapp, play, script)


def test_a_failure_closes_the_window_and_is_raised(qapp):
    async def play(bus):
        raise LoginRefusedError("Wrong password.")

    with pytest.raises(LoginRefusedError, match="Wrong password"):
        run_window(play, title="test")
    assert not any(each.isVisible() for each in qapp.topLevelWidgets())


def test_a_screenshot_that_cannot_be_written_says_why(qapp, tmp_path):
    async def play(bus):
        bus.publish(Toast(text="done"))

    with pytest.raises(BadInputError, match=r"shot\.png: No such file or directory"):
        run_window(play, title="test", screenshot=tmp_path / "missing" / "shot.png")


def test_replay_saves_the_whole_window(display, tmp_path):
    capture, saved = data_path("captures/town-login-walk-jump.pcap"), tmp_path / "town.png"
    ran = acdream("replay", capture, "--at", 130, "--screenshot", saved)
    assert (ran.returncode, ran.stderr) == (0, "")
    pixels = pixels_of(QImage(str(saved)))
    width = pixels.shape[1]
    red, green, blue = np.moveaxis(pixels[30 : pixels.shape[0] // 2, : width // 2 + 100], 2, 0)
    assert (red > green + 25).sum() > 500, "doors and people stand out from the blue-grey ground and sky"
    assert (blue > red).mean() > 0.8
    assert (pixels[-250:-80] == (0x7D, 0xB8, 0xF5)).all(axis=2).any(), "the Messages dock has its links"
    playhead = np.flatnonzero((pixels[-60:] == (0xE0, 0xA8, 0x4A)).all(axis=2).any(axis=0))
    assert playhead.mean() / width == pytest.approx(0.70, abs=0.06)


@pytest.mark.skipif(sys.platform != "linux", reason="these settings are X11's")
@pytest.mark.parametrize(
    ("environment", "says"),
    [
        ({"DISPLAY": None, "WAYLAND_DISPLAY": None, "QT_QPA_PLATFORM": None}, "There is no display"),
        ({"QT_QPA_PLATFORM": "offscreen"}, "The window needs OpenGL"),
        ({"QT_QPA_PLATFORM": "xcb", "QT_XCB_GL_INTEGRATION": "none"}, "The window needs OpenGL"),
        ({"QT_QPA_PLATFORM": "no-such-plugin"}, "Qt cannot start its platform plugin"),
    ],
)
def test_a_machine_that_cannot_show_the_window_gets_one_sentence(display, environment, says):
    ran = acdream(**environment)
    assert (ran.returncode, ran.stdout, len(ran.stderr.splitlines())) == (3, "", 1)
    assert says in ran.stderr


@pytest.mark.parametrize(
    ("output", "says"),
    [
        ("trial unloadable: libEGL.so.1: cannot open shared object file: No such file", "system library libEGL.so.1:"),
        ('"libqxcb.so" cannot load: libxcb-cursor.so.0: cannot open shared object file', "library libxcb-cursor.so.0:"),
        ("could not connect to display :9\nFrom 6.5.0, xcb-cursor0 or libxcb-cursor0 is needed", "does not answer"),
        ("trial platform: xcb\ntrial opengl: OpenGL 1.4", "has only OpenGL 1.4"),
    ],
)
def test_the_cause_is_named(output, says):
    assert says in diagnose(output)
