"""Captures of the original servers are read as one login each, and play when their packets came."""

import math
from operator import attrgetter

import dpkt
import pytest

from actors.messages.movement import Frame
from actors.messages.world import EntityChanged, Ignored, PlayerKnown
from actors.movement import STEP
from actors.playback import Moment, ReplayRunner
from app.capture.replay import load_recording
from physics.coordinates import from_wire
from protocol.capture import read_messages
from protocol.capture.reader import read_datagrams
from protocol.capture.scrubbing import Scrubbed
from protocol.codec import GameEvent
from protocol.link.packet import Flag, parse_packet
from protocol.messages.movement import AutonomousPosition
from tests.support.outside_data import data_path
from tests.support.replaying import WindowBus, replay_actors

ACADEMY, MID_SESSION = (data_path(f"retail/retail-{name}.pcap") for name in ("academy", "mid-session"))
pytestmark = pytest.mark.usefixtures("no_logged_errors")


def frames(path):
    with path.open("rb") as file:
        return list(dpkt.pcap.Reader(file))


@pytest.fixture
def read(tmp_path):
    """Writes timed frames to a file, and returns how many messages each connection has, and the warnings."""

    def read(timed):
        with (path := tmp_path / "edited.pcap").open("wb") as file:
            dpkt.pcap.Writer(file).writepkts(timed)
        warnings = []
        connections = [each.connection for each in read_messages(path, warnings.append)]
        counts = [connections.count(each) for each in range(max(connections) + 1)]
        return counts, [each.removeprefix(f"{path} ") for each in warnings]

    return read


@pytest.mark.parametrize(("path", "count"), [(ACADEMY, 7926), (MID_SESSION, 77)], ids=["academy", "mid-session"])
def test_every_message_plays_within_a_second_of_its_packet_and_events_keep_their_order(path, count):
    times = {each.packet: each.time for each in read_messages(path, pytest.fail)}
    played = list(load_recording(path, pytest.fail).messages)
    assert len(played) == count
    assert all(0 <= each.time - times[each.packet] <= 1 for each in played)
    sequences = [
        int.from_bytes(each.body[8:12], "little") for each in played if each.message.opcode == GameEvent.opcode
    ]
    assert sequences == list(range(sequences[0], sequences[-1] + 1))


@pytest.mark.parametrize("start", [462, 470, 1263, 5000])
def test_a_capture_that_starts_anywhere_in_the_login_is_one_connection(read, start):
    counts, _ = read(frames(ACADEMY)[start:7700])
    assert len(counts) == 1


def test_a_gap_across_a_change_of_server_is_counted(read):
    whole = frames(ACADEMY)
    counts, warnings = read(whole[:1200] + whole[1400:2000])
    assert len(counts) == 1
    assert "missing from the middle; the first gap is before packet 1,204" in warnings[0]


def test_two_captures_in_one_file_are_two_connections(read):
    assert read(frames(MID_SESSION) + frames(ACADEMY)) == ([77, 7926], [])


def test_the_player_stands_where_its_client_reported_and_has_the_name_that_its_allegiance_lists():
    messages = load_recording(MID_SESSION, pytest.fail).messages
    runner, window = ReplayRunner(messages, replay_actors), WindowBus()
    runner.attach(window)
    reports = [each for each in messages if isinstance(each.message, AutonomousPosition)]
    for report in reports:
        runner.advance(Moment(report.time + STEP))
        pose = window.latest[Frame].pose(window.latest[PlayerKnown].guid)
        assert math.dist(pose.point, from_wire(report.message.position).point) < 0.01
    assert len(reports) > 5
    assert window.counts[Ignored] == 0
    assert not window.latest[EntityChanged].entity.name.startswith("Unknown")


def test_scrubbing_removes_the_address_in_a_referral():
    payloads = map(attrgetter("payload"), Scrubbed(list(read_datagrams(ACADEMY, pytest.fail))[:470]))
    (referral,) = [body for payload in payloads if (body := parse_packet(payload).headers.get(Flag.REFERRAL))]
    assert referral[8:16] == bytes.fromhex("0200233000000000")
