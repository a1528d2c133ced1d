"""The flight recorder and recordings, against the sandbox."""

import asyncio
import math
import shutil
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

import acdream
from actors.messages.base import ActorMessage
from actors.messages.character import SheetChanged
from actors.messages.interaction import Toast
from actors.messages.items import Inventory
from actors.messages.movement import Frame
from actors.messages.replay import ChooseConnection, DropMarker, SaveReport, Seek
from actors.messages.session import Send, Traffic, WorldReset
from actors.messages.world import AbilitiesChanged, PlayerKnown
from actors.runtime.actor import Actor, handles
from actors.session import Creation, Login
from app import wiring
from app.address import Address
from app.capture.recording import Recording
from app.capture.recording.ring import SUMMARY_COMMENT
from app.client import enter_world
from app.connection import Options
from physics.motion.locomotion import Keys
from protocol.capture import read_messages
from protocol.capture.containers import read_records
from protocol.capture.frames import find_udp
from protocol.capture.writer import file_header
from protocol.link.handshake import ConnectRequest
from protocol.link.isaac import key_stream
from protocol.link.packet import CLEAR, Flag, parse_packet
from protocol.messages.chat import HearSpeech, Talk
from tests.support.replaying import WindowBus, watching_replay

pytestmark = pytest.mark.usefixtures("no_logged_errors")

PASSWORD = "login-hunter1"
SMALL = 12_000


@asynccontextmanager
async def playing(world, bus=None, name="alice", password=PASSWORD, **options):
    login = Login(world.address, name, password, name.title(), Creation.IF_MISSING)
    async with enter_world(bus or WindowBus(), Address.parse(world.address), login, Options(**options)) as me:
        yield me


async def replayed(path):
    async with watching_replay(path, at=0) as viewer:
        await viewer.do(Seek(time=1e9))
        assert viewer.warnings == []
        return viewer.entities, dict(viewer.latest), viewer.opened


def packets_in(path):
    with path.open("rb") as file:
        datagrams = [find_udp(link_type, frame) for _, link_type, frame, *_ in read_records(file.read(4), file.read)]
    return [(port == 12345, parse_packet(payload)) for (_, port), _, payload, _ in datagrams if payload]


def assert_every_packet_verifies(path):
    packets = packets_in(path)
    offer = ConnectRequest.unpack(
        next(each.headers[Flag.CONNECT_REQUEST] for _, each in packets if each.flags & Flag.CONNECT_REQUEST)
    )
    streams = {True: key_stream(offer.client_seed), False: key_stream(offer.server_seed)}
    keys = {is_ours: {next(stream) for _ in range(5_000)} for is_ours, stream in streams.items()}
    for is_ours, packet in packets:
        assert packet.key() in (keys[is_ours] if packet.flags & Flag.KEYED else {CLEAR})


async def test_a_report_saved_after_the_buffer_wrapped_replays_to_the_same_world(tmp_path):
    conditions = {"loss": 0.1, "delay": 0.1, "seed": 3}
    live, path = WindowBus(), tmp_path / "report.pcapng"
    async with (
        acdream.Sandbox(lively=False, **conditions) as world,
        playing(world, live, recorder_capacity=SMALL) as me,
    ):
        await me.pick_up(await me.find("Prismatic Taper"))
        dropped = await me.drop(next(item for item in me.inventory if (item.game.stack_size or 0) > 2), 2)
        async with playing(world, name="bob"):
            await me.find("Bob")
        await me.use(await me.find("Door"))
        for turn in (1, -1):
            async with me.holding(Keys(turn=turn)):
                await asyncio.sleep(10)
        await asyncio.sleep(150)
        me.mark("here")
        await asyncio.sleep(1)
        me.save_report(path)
        entities, latest = dict(live.entities), dict(live.latest)
    again, latest_again, opened = await replayed(path)

    assert [marker.text for marker in opened.markers] == [SUMMARY_COMMENT, "here", "Report saved"]
    assert opened.markers[2].time - opened.markers[1].time == pytest.approx(1)
    assert not any(logged.direction == "c2s" and logged.name == "PutItemInContainer" for logged in opened.log)
    assert (again, dropped.guid in again, opened.log.stale) == (entities, True, {})
    for guid in latest[Frame].guids.tolist():
        assert math.dist(latest[Frame].pose(guid)[1:4], latest_again[Frame].pose(guid)[1:4]) < 0.01
    assert set(latest[Frame].guids) == set(latest_again[Frame].guids)
    published = (PlayerKnown, Inventory, AbilitiesChanged)
    assert [latest_again[kind] for kind in published] == [latest[kind] for kind in published]
    assert latest_again[SheetChanged].sheet == latest[SheetChanged].sheet
    assert path.stat().st_size < 8 * SMALL
    assert_every_packet_verifies(path)


class SpeechLog(ActorMessage):
    texts: tuple[str, ...]


class NewFeature(Actor):
    """The recorder has no rule for what it handles."""

    texts = ()

    def current_state(self):
        yield SpeechLog(texts=self.texts)

    @handles
    def _on_speech(self, speech: HearSpeech):
        self.texts += (speech.text,)


async def test_a_feature_that_declares_its_state_keeps_it_through_a_wrapped_report_and_seeks(tmp_path, monkeypatch):
    monkeypatch.setattr(wiring.items, "ACTORS", (*wiring.items.ACTORS, NewFeature))
    path = tmp_path / "report.pcapng"
    async with acdream.Sandbox(lively=False) as world, playing(world, recorder_capacity=SMALL) as me:
        await me.say("one")
        await me.say("two")
        await asyncio.sleep(150)
        await me.say("three")
        me.save_report(path)
    async with watching_replay(path, at=0) as viewer:
        assert viewer.opened.markers[0].text == SUMMARY_COMMENT
        for time, texts in ((1e9, ("one", "two", "three")), (1, ("one", "two"))):
            await viewer.do(Seek(time=time))
            assert viewer.latest[SpeechLog].texts == texts


async def test_a_report_saved_at_any_moment_on_a_lossy_link_lacks_no_message_and_repeats_none(tmp_path):
    live, path = WindowBus(), tmp_path / "report.pcapng"
    received = []
    live.tap(Traffic, lambda traffic: received.append(traffic.body) if traffic.direction == "s2c" else None)
    async with acdream.Sandbox(loss=0.2, seed=1) as world, playing(world, live, recorder_capacity=SMALL) as me:
        for batch in range(8):
            for line in range(10):
                me.post(Send(message=Talk(text=f"{batch} {line} " + "x" * 500)))
                await asyncio.sleep(0.3)
            me.save_report(path)
            read = read_messages(path, lambda _: None)  # It may lack a packet that the client still awaits.
            saved = sorted((each.number, each.body) for each in read if each.direction == "s2c")
            delivered = [number for number, _ in saved if number < len(received)]
            assert delivered == list(range(delivered[0], len(received)))
            assert saved[len(delivered) - 1][1] == received[-1]
    assert delivered[0] > 0


async def test_no_password_is_stored_and_the_altered_packets_verify(tmp_path):
    report, recorded = tmp_path / "report.pcapng", tmp_path / "all.pcapng"
    lines = [
        "@passwd hunter2 hunter3",
        " @PassWD hunter4 hünter5",
        "/passwd hunter6 hunter7",
        "@passwd" + " " * 430 + "hunter8 " + "hunter9" * 90,
        "@" + " " * 500 + "passwd hunter10 x",
    ]
    async with acdream.Sandbox(lively=False, loss=0.3, seed=2) as world:
        with Recording(recorded) as recording:
            async with playing(world, recording=recording) as me:
                for line in [*lines * 3, "a hunt"]:
                    me.post(Send(message=Talk(text=line)))
                    await asyncio.sleep(1)
                await asyncio.sleep(20)
            me.save_report(report)
    for path in (report, recorded):
        assert b"nter" not in path.read_bytes().replace(b"Enter", b"").replace(b"enter", b"")
        said = [each.message.text for each in acdream.read_capture(path, pytest.fail) if isinstance(each.message, Talk)]
        assert (len(said), sum(text.endswith(" ********") for text in said), "a hunt" in said) == (16, 15, True)
        resent = [each for ours, each in packets_in(path) if ours and each.flags & Flag.RETRANSMISSION]
        assert any(b"********" in fragment.data for packet in resent for fragment in packet.fragments)
        assert_every_packet_verifies(path)


async def test_a_recording_is_readable_at_once_and_takes_one_connection_after_another(tmp_path):
    path = tmp_path / "all.pcapng"
    path.write_bytes(file_header())
    async with acdream.Sandbox(lively=False) as world:
        with Recording(path) as recording:
            for name in ("alice", "bob"):
                async with playing(world, name=name, recording=recording) as me:
                    await me.say(f"I am {name}")
                    await asyncio.sleep(1 if name == "bob" else 0.1)
                    assert f"I am {name}".encode() in path.read_bytes()
    async with watching_replay(path) as viewer:
        assert [each.character for each in viewer.opened.connections] == ["Alice", "Bob"]
        assert "holds 2 connections" in viewer.warnings[0]
        for connection, name in enumerate(("Alice", "Bob")):
            await viewer.do(ChooseConnection(connection=connection))
            assert viewer.entities[viewer.world()["player"].guid].name == name


async def test_a_failed_start_spares_the_old_file_and_a_bad_path_is_refused_before_connecting(tmp_path):
    path = tmp_path / "all.pcapng"
    path.write_bytes(file_header())
    async with acdream.Sandbox(lively=False) as world:
        with pytest.raises(acdream.BadInputError, match=r"Cannot record to .*missing.*No such file"):
            await acdream.connect(world.address, "alice", "x", record=tmp_path / "missing" / "a.pcapng").__aenter__()
        assert not world.received
        async with playing(world):
            pass
        with pytest.raises(acdream.LoginRefusedError):
            await acdream.connect(world.address, "alice", "wrong", record=path).__aenter__()
    assert path.read_bytes() == file_header()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
async def test_a_full_disk_gives_one_notice_and_play_goes_on():
    bus, toasts = WindowBus(), []
    bus.tap(Toast, lambda toast: toasts.append(toast.text))
    async with acdream.Sandbox(lively=False) as world:
        with Recording("/dev/full") as recording:
            async with playing(world, bus, recording=recording) as me:
                await me.use(await me.find("Door"))
    assert [text for text in toasts if "Recording" in text] == [
        f"Recording to {Path('/dev/full')} has stopped: No space left on device. Play goes on."
    ]


async def test_the_window_can_save_a_report_after_the_end_until_something_else_starts(tmp_path):
    bus = WindowBus()
    async with acdream.Sandbox(lively=False) as world, playing(world, bus):
        bus.publish(DropMarker())
    for path, says in ((tmp_path / "a.pcapng", "Saved the report"), (tmp_path, "Cannot save the report")):
        bus.publish(SaveReport(path=path))
        await asyncio.sleep(0.1)
        assert bus.latest[Toast].text.startswith(says)
    bus.publish(WorldReset())
    assert (bus.wanted(SaveReport), [each.name for each in tmp_path.iterdir()]) == (False, ["a.pcapng"])
    assert (await replayed(tmp_path / "a.pcapng"))[2].markers[0].text == "Marker 1"


@pytest.mark.skipif(not shutil.which("tshark"), reason="tshark is not installed")
async def test_tshark_opens_a_wrapped_report_and_shows_its_markers(tmp_path):
    path = tmp_path / "report.pcapng"
    async with acdream.Sandbox(lively=False) as world, playing(world, recorder_capacity=SMALL // 4) as me:
        await asyncio.sleep(100)
        me.mark("the dóor sticks")
        me.save_report(path)
    fields = [part for name in ("udp.length", "ip.checksum.status", "frame.comment") for part in ("-e", name)]
    command = ["tshark", "-n", "-o", "ip.check_checksum:TRUE", "-r", path, "-T", "fields", *fields]
    shown = await asyncio.to_thread(subprocess.run, command, capture_output=True, encoding="utf-8", check=True)
    rows = [line.split("\t") for line in shown.stdout.splitlines()]
    assert [comment for _, _, comment in rows if comment] == [SUMMARY_COMMENT, "the dóor sticks", "Report saved"]
    assert [int(length) - 8 for length, _, comment in rows if not comment] == [
        len(packet.encode()) for _, packet in packets_in(path)
    ]
    assert {status for _, status, _ in rows} == {"1"}
