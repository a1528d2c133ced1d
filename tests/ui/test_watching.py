"""File → Watch a client, with the real window, the relay's process and a script."""

import asyncio
from concurrent.futures import Future

import pytest

import acdream
from actors.messages.shell import GUEST, Connect
from app.desktop.shell import run_shell
from app.sandbox.net.server import Sandbox
from tests.ui.scripted import drive, until
from ui.connecting.watching import WatchDialog
from ui.docks.traffic.replay_bar import ReplayBar


@pytest.mark.usefixtures("no_logged_errors")
def test_a_client_is_watched_paused_and_still_relayed_while_the_window_plays(qapp):
    server, proxy, has_switched, dropped = (Future() for _ in range(4))

    async def other_client():
        async with Sandbox(lively=False) as world:
            server.set_result(world.address)
            async with acdream.connect(await asyncio.wrap_future(proxy), "alice", "secret", character="Alice") as me:
                await asyncio.wrap_future(has_switched)
                dropped.set_result(await me.drop(me.carried("Pyreal"), 1))

    async def play(bus):
        await asyncio.gather(other_client(), run_shell(bus, lambda _: asyncio.Event().wait()))

    async def script(user):
        window, bar = user.window, user.window.findChild(ReplayBar)
        user.choose("File", "Watch a client")
        dialog = window.findChild(WatchDialog)
        dialog.server.setText(address := await asyncio.wrap_future(server))
        user.type(dialog.listen, f"{address}\n")
        await until(lambda: dialog.isVisible() and "forward to itself" in dialog.problem.text())
        user.type(dialog.listen, "0\n")
        proxy.set_result(await until(lambda: window.windowTitle().partition(" through ")[2]))
        await until(lambda: window.world.player and bar.live.isChecked())
        await until(lambda: window.status.connection.text().startswith("Watching"))
        bar.play.trigger()
        await until(lambda: not bar.live.isChecked())
        user.click(bar.widgetForAction(bar.live))
        await until(lambda: bar.play.text() == "Pause" and bar.live.isChecked())
        window.context.bus.send(Connect(address=None, account=GUEST))
        await until(lambda: not bar.isVisible())
        has_switched.set_result(None)
        await until(dropped.done)
        window.close()

    drive(qapp, play, script)
