"""A script plays on ACE through the proxy, which loses 5% of the datagrams each way."""

import asyncio

import pytest

import acdream
from actors.messages.proxy import WatchClient
from app.capture.recording import Recording
from app.proxy.running import running_proxy
from tests.live.conftest import on_ace
from tests.live.test_items import had, seen, unused
from tests.support.watching import beliefs, showing

pytestmark = [pytest.mark.real_clock, pytest.mark.usefixtures("no_logged_errors")]


async def test_the_watcher_and_the_recording_end_equal_to_the_script(login, tmp_path):
    request, notices = WatchClient(listen="0", server=login["address"], loss=0.05), []
    with Recording(tmp_path / "proxy.pcapng") as recording:
        async with (
            running_proxy(request, recording, notices.append, has_window=True) as proxy,
            showing(str(proxy.address), proxy.capture) as watched,
            on_ace(**unused(login) | {"address": watched.address}) as player,
        ):
            me = player.me
            await me.pick_up(await me.drop(had(me, "Apple"), 3))
            await me.use(await seen(me, "Door"))
            for number in range(20):
                await me.say(f"Line {number}")
            await me.command(f"@passwd wrong-{login['password']} hunter2")
            await asyncio.sleep(5)
            assert beliefs(watched.view) == beliefs(me)
            assert any(logged.lateness for logged in proxy.capture.logs[0].messages)
            assert any(notice.endswith(f"is playing {me.name}.") for notice in notices)
            ending, ended_at = beliefs(me), watched.view.time
    assert beliefs(acdream.open_capture(recording.path).at(ended_at)) == ending
    assert not any(each.encode() in recording.path.read_bytes() for each in (login["password"], "hunter2"))
