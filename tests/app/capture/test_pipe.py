import asyncio
import os

import pytest

from app.capture.replay import play_capture
from protocol.capture import CaptureError
from tests.app.cli.test_signals import needs_posix
from tests.support.long_capture import crowd_messages, write_capture
from tests.support.replaying import WindowBus

pytestmark = [needs_posix, pytest.mark.real_clock, pytest.mark.usefixtures("no_logged_errors")]


@pytest.fixture
def pipe(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    return path


async def test_a_pipe_is_shown_as_it_arrives_and_can_be_replayed_once_it_closes(pipe, tmp_path):
    data = write_capture(tmp_path / "a.pcapng", crowd_messages(200, crowd=10, per_second=20)).read_bytes()
    window = WindowBus()
    replay = asyncio.create_task(play_capture(window, pipe, warn=window.warnings.append))
    with await asyncio.to_thread(pipe.open, "wb", buffering=0) as writer:
        writer.write(data[: len(data) // 2])
        await window.until(lambda: len(window.entities) == 10 and window.progress)
        assert window.progress.following
        assert window.progress.played < 200
        writer.write(data[len(data) // 2 :])
    await window.until(lambda: window.progress and not window.progress.playing)
    assert (window.progress.live, window.progress.played) == (False, len(window.opened.log))
    assert window.progress.played >= 200
    replay.cancel()
    await asyncio.wait([replay])


async def test_a_pipe_of_something_else_is_refused(pipe):
    writing = asyncio.create_task(asyncio.to_thread(pipe.write_text, "12:00:00 IP localhost > localhost: UDP"))
    with pytest.raises(CaptureError, match="is not a pcap"):
        await play_capture(WindowBus(), pipe, warn=print)
    await writing
