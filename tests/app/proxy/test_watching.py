"""Scripts play the sandbox through the proxy, while a window watches."""

import asyncio

import pytest

import acdream
from actors.messages.interaction import Toast
from actors.messages.replay import ChooseConnection, DropMarker, FollowLive, SaveReport, Seek, SetPlaying, StepMessages
from actors.messages.session import WorldReset
from app.capture.recording import Recording
from app.capture.replay import live
from app.network_simulator import NetworkConditions
from app.sandbox.net.server import Sandbox
from tests.support.watching import beliefs, watched_proxy

pytestmark = pytest.mark.usefixtures("no_logged_errors")


@pytest.fixture
async def world():
    async with Sandbox(lively=False) as sandbox:
        yield sandbox


def playing(proxy, name):
    return acdream.connect(proxy.address, f"{name.lower()[::-1]}_login", "hunter2", character=name)


def said(view):
    return [line.text for line in view.chat if line.text.startswith("Line")]


async def test_at_five_percent_loss_the_watcher_ends_equal_to_the_script(world):
    async with watched_proxy(world.address, NetworkConditions(0.05, 0.05)) as proxy, playing(proxy, "Alice") as me:
        taper = await me.pick_up(await me.find("Prismatic Taper"))
        for number in range(30):
            await me.say(f"Line {number}")
            await asyncio.sleep(0.1)
        await me.drop(next(item for item in me.inventory if item.name == "Pyreal"), 5)
        await asyncio.sleep(5)
        assert beliefs(proxy.view) == beliefs(me)
        assert taper.guid in [item.guid for item in proxy.view.inventory]
        assert said(proxy.view) == [f"Line {number}" for number in range(30)]
        assert any(logged.lateness for logged in proxy.capture.logs[0].messages)


async def test_the_window_steps_back_while_relaying_goes_on_and_returns_to_live(world, tmp_path):
    async with watched_proxy(world.address) as proxy, playing(proxy, "Alice") as me:
        window = proxy.window
        await me.say("Line 1")
        await asyncio.sleep(0.05)
        assert said(proxy.view) == ["Line 1"]
        await window.do(DropMarker(text="Here"), SetPlaying(playing=False))
        await asyncio.sleep(10)
        await me.say("Line 2")
        await window.do(StepMessages(count=-1))
        assert "Line 2" not in said(proxy.view)
        assert (window.progress.live, window.progress.following) == (True, False)
        await window.do(Seek(time=0), FollowLive())
        await window.do()
        assert (said(proxy.view), window.progress.following) == (["Line 1", "Line 2"], True)

        await window.do(SaveReport(path=tmp_path / "report.pcapng"))
        report = acdream.open_capture(tmp_path / "report.pcapng")
        assert beliefs(report.at(1e6)) == beliefs(me)
        assert "Here" in [marker.text for marker in report.markers]
        assert b"ecila_login" not in report.path.read_bytes()


async def test_clients_are_told_apart_and_no_password_is_kept(world, tmp_path):
    path = tmp_path / "both.pcapng"
    with Recording(path) as recording:
        async with watched_proxy(world.address, recording=recording) as proxy, playing(proxy, "Alice") as alice:
            async with playing(proxy, "Bob") as bob:
                await bob.command("@passwd hunter2 hunter3")
                await proxy.window.do()
                assert proxy.view.name == "Alice"
                await proxy.window.do(ChooseConnection(connection=1))
                assert beliefs(proxy.view)["entities"] == beliefs(bob)["entities"]
                assert proxy.view.name == "Bob"
            await asyncio.sleep(1)
            assert (proxy.view.name, proxy.window.progress.following) == (alice.name, True)
    assert [notice.split(" ", 1)[1] for notice in proxy.notices[:5]] == [
        "has connected.", "is playing Alice.", "has connected.", "is playing Bob.", "has disconnected."
    ]  # fmt: skip
    assert [each.character for each in acdream.open_capture(path).connections] == ["Alice", "Bob"]
    kept = path.read_bytes() + b"".join(logged.body for part in proxy.capture.logs for logged in part.messages)
    assert b"@passwd" in kept
    assert b"hunter" not in kept


async def test_long_play_goes_on_in_parts_of_which_the_oldest_are_dropped(world, monkeypatch, tmp_path):
    monkeypatch.setattr(live, "PART_SIZE", 40_000)
    monkeypatch.setattr(live, "MAX_SIZE", 80_000)
    async with watched_proxy(world.address) as proxy, playing(proxy, "Alice") as me:
        first = proxy.capture.logs[0]
        await me.pick_up(await me.find("Prismatic Taper"))
        await proxy.window.do(SetPlaying(playing=False))
        while first in proxy.capture.logs or proxy.window.counts[WorldReset] < 6:
            await me.say("Line " + "long " * 40)
            await asyncio.sleep(0.1)
        await me.say("Line last")
        await asyncio.sleep(1)
        assert sum(part.size for part in proxy.capture.logs) <= live.MAX_SIZE
        assert (proxy.view.name, said(proxy.view)[-1]) == ("Alice", "Line last")
        assert beliefs(proxy.view) | {"chat": []} == beliefs(me) | {"chat": []}
        await proxy.window.do(SaveReport(path=tmp_path / "report.pcapng", note="I am ecila_login"))
        assert proxy.window.latest[Toast].text.startswith("Saved")
        assert b"ecila_login" not in (tmp_path / "report.pcapng").read_bytes()


async def test_relaying_and_recording_survive_the_decoder(world, monkeypatch, tmp_path, caplog):
    monkeypatch.setattr(live.LiveCapture, "add", lambda *_: 1 / 0)
    with Recording(tmp_path / "it.pcapng") as recording:
        async with watched_proxy(world.address, recording=recording) as proxy, playing(proxy, "Alice") as me:
            await me.say("Line 1")
            await asyncio.sleep(1)
    assert said(acdream.open_capture(recording.path).at(1e6)) == ["Line 1"]
    assert caplog.messages == ["A datagram could not be watched. Relaying goes on"]
    caplog.clear()
