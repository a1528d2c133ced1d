"""What reports, crash reports and recordings keep private, and which files they may replace."""

import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest

import acdream
from actors.messages.interaction import Select, Toast
from actors.messages.replay import SCRUBBED_REPORT_HOLDS, WHOLE_REPORT_HOLDS
from actors.picker import Picker
from actors.session import Creation, Login
from app.address import Address
from app.capture.crash_report import LOST_LINK_REPORTS_KEPT, save_lost_link_report
from app.capture.recording import Recording
from app.capture.recording.ring import SUMMARY_COMMENT
from app.client import enter_world
from app.connection import Options
from protocol.capture.writer import file_header
from protocol.messages.chat import Talk
from tests.app.capture.test_recording import SMALL, assert_every_packet_verifies, playing, replayed
from tests.app.capture.test_scrubbing import found_in
from tests.support.replaying import WindowBus

ACCOUNT, ALT, SENT, RECEIVED = "quokka77", "Wombat", "numbat", "bilby"
PRIVATE = [ACCOUNT, ALT, SENT, RECEIVED]
needs_modes = pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")


@asynccontextmanager
async def private_play(bus=None, conditions=None, **options):
    """Plays the second of an account's two characters, which exchanges long tells with another player."""

    def enter(name, bus, **options):
        login = Login(world.address, ACCOUNT, "hunter2", name, Creation.IF_MISSING)
        return enter_world(bus or WindowBus(), Address.parse(world.address), login, Options(**options))

    async with acdream.Sandbox(lively=False, **conditions or {}) as world:
        async with enter(ALT, None):
            pass
        await asyncio.sleep(90)
        async with enter("Hero", bus, **options) as me, playing(world, name="bob") as bob:

            async def exchange_tells():
                await me.tell("Bob", f"{SENT} " * 100)
                await bob.tell("Hero", f"{RECEIVED} " * 100)
                await asyncio.sleep(5)

            await exchange_tells()
            yield me, exchange_tells


@pytest.fixture
def log_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("app.capture.crash_report.user_log_path", lambda *_, **__: tmp_path)
    return tmp_path


async def test_a_report_leaves_out_what_a_recording_keeps_and_replays_to_the_same_world(tmp_path):
    live, (report, whole, recorded) = WindowBus(), (tmp_path / f"{name}.pcapng" for name in "abc")
    with Recording(recorded) as recording:
        async with private_play(live, {"loss": 0.2, "seed": 4}, recording=recording) as (me, _):
            assert me.save_report(report, "The dóor sticks.\nTwice.") == SCRUBBED_REPORT_HOLDS
            assert me.save_report(whole, scrub=False) == WHOLE_REPORT_HOLDS
            entities = dict(live.entities)
    assert [found_in(path, *PRIVATE, "hunter2") for path in (report, whole, recorded)] == [[], PRIVATE, PRIVATE]
    again, _, opened = await replayed(report)
    assert (again, [marker.text for marker in opened.markers]) == (
        entities,
        ["The dóor sticks.\nTwice.", "Report saved"],
    )
    assert_every_packet_verifies(report)


async def test_a_wrapped_report_masks_names_that_only_its_dropped_packets_gave(tmp_path):
    path = tmp_path / "report.pcapng"
    async with private_play(recorder_capacity=SMALL) as (me, exchange_tells):
        await asyncio.sleep(150)
        await exchange_tells()
        await me.say(f"I am also {ALT}")
        me.mark(f"as {ACCOUNT}")
        me.save_report(path, f"Not with {ALT.lower()}")
    assert found_in(path, *PRIVATE, "I am also") == ["I am also"]
    markers = [marker.text for marker in (await replayed(path))[2].markers]
    assert markers == [SUMMARY_COMMENT, "as ********", "Not with ********", "Report saved"]


async def test_a_crash_report_and_its_traceback_quote_nothing_private(log_folder, monkeypatch):
    def crash(*_):
        try:
            Talk(text=[f"{SENT} " * 30])
        except ValueError:
            raise KeyError(f"no {ACCOUNT}, {ALT} or\n{RECEIVED}") from sys.exception()

    async with private_play() as (me, _):
        monkeypatch.setattr(Picker, "_select", crash)
        me.post(Select(guid=None))
        with pytest.raises(acdream.DisconnectedError, match="It leaves out the account's name"):
            await me.find("Nobody")
    capture, traceback = sorted(log_folder.iterdir())
    assert found_in(capture, *PRIVATE) == found_in(traceback, *PRIVATE, SENT[:4]) == []
    assert "KeyError: 'no ********, ******** or" in traceback.read_text()
    assert "in crash" in traceback.read_text()


async def test_the_latest_lost_link_reports_are_kept(log_folder):
    other = log_folder / "lost-link-keep-this.pcapng"
    other.touch()
    async with private_play() as (me, _):
        notices = [save_lost_link_report(me._connection.recorder) for _ in range(LOST_LINK_REPORTS_KEPT + 2)]
    kept = sorted(set(log_folder.iterdir()) - {other})
    start = f"Saved a report of the lost connection. {SCRUBBED_REPORT_HOLDS} The file is: "
    assert notices[2:] == [f"{start}{path}" for path in kept]
    assert (found_in(kept[-1], *PRIVATE), other.exists()) == ([], True)


@needs_modes
@pytest.mark.parametrize("before", [None, b"", file_header()], ids=["new", "empty", "capture"])
async def test_only_the_owner_can_read_what_is_not_scrubbed(before, tmp_path):
    paths = recorded, whole = tmp_path / "all.pcapng", tmp_path / "whole.pcapng"
    for path in paths if before is not None else ():
        path.write_bytes(before)
        path.chmod(0o644)
    async with acdream.Sandbox(lively=False, empty=True) as world:
        with Recording(recorded) as recording:
            async with playing(world, recording=recording) as me:
                me.save_report(whole, scrub=False)
    assert [path.stat().st_mode & 0o777 for path in paths] == [0o600, 0o600]


@pytest.mark.parametrize("contents", [b"async def main(me): ...", b"\n", b"\x1f\x8bnot gzip"])
def test_a_file_that_is_not_a_capture_is_not_recorded_over(contents, tmp_path):
    script = tmp_path / "bot.py"
    script.write_bytes(contents)
    with pytest.raises(acdream.BadInputError, match=r"Cannot record to .*bot\.py: it exists and is not a capture\."):
        Recording(script)
    assert (list(tmp_path.iterdir()), script.read_bytes()) == ([script], contents)


async def test_each_earlier_recording_is_kept_under_a_name_of_its_own(tmp_path):
    path, contents, bus, toasts = tmp_path / "all.pcapng", [], WindowBus(), []
    bus.tap(Toast, lambda toast: toasts.append(toast.text))
    async with acdream.Sandbox(lively=False, empty=True) as world:
        for name in ("ann", "bob", "cat"):
            with Recording(path) as recording:
                async with playing(world, bus, name, recording=recording):
                    pass
            contents.append(path.read_bytes())
    names = ["all.1.pcapng", "all.2.pcapng", "all.pcapng"]
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == dict(zip(names, contents, strict=True))
    assert [text for text in toasts if "earlier" in text] == [
        f"The earlier recording is now {tmp_path / name}" for name in names[:2]
    ]


def test_a_file_that_another_process_records_to_is_refused_until_that_is_killed(tmp_path):
    path = tmp_path / "all.pcapng"
    program = "import sys; from app.capture.recording import Recording; r = Recording(sys.argv[1]); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", program, path], **pipes) as other:
        other.stdout.readline()
        with pytest.raises(acdream.BadInputError, match="another client is writing to it"):
            Recording(tmp_path / ".." / tmp_path.name / path.name)
        other.kill()
    with Recording(path):
        pass
    assert list(tmp_path.iterdir()) == [path]


async def test_a_report_does_not_replace_the_recording_under_way(tmp_path):
    path = tmp_path / "all.pcapng"
    async with acdream.Sandbox(lively=False, empty=True) as world:
        with Recording(path) as recording:
            async with playing(world, recording=recording) as me:
                with pytest.raises(acdream.BadInputError, match="another client is writing to it"):
                    me.save_report(path)
