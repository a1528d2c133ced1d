"""Looking into real captures from Python, and saving stretches of them."""

import math
import random

import pytest

import acdream
from actors.messages.interaction import Toast
from actors.messages.replay import SaveReport
from actors.messages.session import ServerTime
from actors.playback import Moment, Playback, ReplayRunner
from app.capture.recording.stretch import save_stretch
from app.capture.replay import load_recording
from app.capture.replay.view import watching_actors
from app.game_data import NO_GAME_DATA
from protocol.capture.reader import read_datagrams
from protocol.link.packet import parse_packet, server_time_in
from protocol.messages.appraisal import IdentifyObjectResponse
from tests.support.outside_data import data_path
from tests.support.replaying import watching_replay

ACADEMY, MID_SESSION = (data_path("retail") / f"retail-{name}.pcap" for name in ("academy", "mid-session"))
LOGIN = data_path("captures") / "town-login-walk-jump.pcap"
APPRAISING = data_path("captures") / "equip-and-appraise.pcap"
STATE = ("guid", "inventory", "equipment", "vitals", "coins", "burden", "vendor", "questions", "stance", "spells")
pytestmark = pytest.mark.usefixtures("no_logged_errors")


@pytest.fixture(scope="module")
def academy():
    return acdream.open_capture(ACADEMY)


def state(view):
    """A stretch gives a placeholder its name as a property, so those are compared without their properties."""
    entities = {each.guid: each if each.class_id else dict(each) | {"properties": None} for each in view.entities}
    return {name: getattr(view, name) for name in STATE} | entities


def poses(view):
    return {each.guid: pose for each in view.entities if (pose := view.pose_of(each))}


def test_the_retail_academy_has_one_named_player_with_vitals_and_inventory(academy):
    me = academy.at(1200)
    assert ([each.character for each in academy.connections], academy.warnings) == ([me.name], ())
    assert all(0 < vital.current <= vital.maximum for vital in me.vitals)
    assert me.inventory
    assert me.equipment
    assert me.chat
    assert [each for each in me.entities if each.name.startswith("Unknown")] == []
    assert me.query(me.name) == (me.entity(me.guid),)


def test_views_are_the_same_in_any_order_and_stay_as_they_were(monkeypatch):
    monkeypatch.setattr("app.capture.replay.opened._SPACING", 0.01)
    times = [record.time for record in acdream.read_capture(APPRAISING)][::60]
    forwards, shuffled = acdream.open_capture(APPRAISING), acdream.open_capture(APPRAISING)
    expected = {time: (state(view), poses(view), view.chat) for time in times for view in [forwards.at(time)]}
    views = [shuffled.at(time) for time in random.Random(1).sample(times, len(times))]
    assert {view.time: (state(view), poses(view), view.chat) for view in views} == expected


def test_two_passes_over_every_moment_play_each_message_at_most_twice(monkeypatch):
    capture, wake, played = acdream.open_capture(MID_SESSION), Playback.wake, []
    monkeypatch.setattr(Playback, "wake", lambda self: (played.append(self.played), wake(self)))
    for tenths in [*range(130)] * 2:
        capture.at(tenths / 10)
    assert capture.connections[0].messages <= len(played) <= 2 * capture.connections[0].messages


def test_an_appraisal_is_known_from_its_moment_on_with_its_numbers():
    capture = acdream.open_capture(APPRAISING)
    first = next(each for each in acdream.read_capture(APPRAISING) if isinstance(each.message, IdentifyObjectResponse))
    reply, appraisal = first.message, capture.at(first.time).appraisal_of(first.message.guid)
    assert capture.at(first.time - 0.001).appraisal_of(reply.guid) is None
    assert appraisal.ints == reply.ints
    assert appraisal.ints["EncumbranceVal"] == appraisal.ints.encumbrance_val == reply.ints[5]
    assert appraisal.ints.get("NumDeaths") is None
    with pytest.raises(LookupError, match="Did you mean 'ARMOR_LEVEL'"):
        appraisal.ints.get("ArmourLevel")


async def test_a_view_looks_inside_an_event_loop_and_refuses_to_act():
    view = acdream.open_capture(LOGIN).at(math.inf)
    assert f"as {view.name!r}" in repr(view)
    nearest = view.query()[0]
    assert await view.find(nearest.name) == nearest
    with pytest.raises(TimeoutError, match=r"Nothing called 'Nobody' was seen at .* of the capture"):
        await view.find("Nobody")
    with pytest.raises(AttributeError, match="read-only view"):
        view.use(nearest)
    for bad in (-1, math.nan):
        with pytest.raises(acdream.BadInputError):
            acdream.open_capture(MID_SESSION).at(bad)


def test_a_cut_file_and_a_missing_connection_are_named(tmp_path, caplog):
    (cut := tmp_path / "cut.pcap").write_bytes(MID_SESSION.read_bytes()[:-10])
    assert "is cut short" in acdream.open_capture(cut).warnings[0]
    assert "is cut short" in caplog.text
    with pytest.raises(acdream.CaptureError, match="has no connection 1"):
        acdream.open_capture(MID_SESSION, connection=1)


@pytest.mark.parametrize(("source", "start"), [(ACADEMY, 530), (MID_SESSION, 7.5), (APPRAISING, 20)])
def test_a_stretch_replays_to_the_same_world(source, start, academy, tmp_path):
    request = SaveReport(path=tmp_path / "a.pcapng", stretch=(start, start + 5), scrub=False)
    actors = watching_actors(NO_GAME_DATA, has_window=False)
    save_stretch(request, source, load_recording(source, pytest.fail).messages, [], actors)
    whole, stretch = academy if source == ACADEMY else acdream.open_capture(source), acdream.open_capture(request.path)
    assert (stretch.warnings, len(stretch.connections), stretch.duration) == ((), 1, pytest.approx(5))
    for seconds in (0, 2, 5):
        expected, view = whole.at(start + seconds), stretch.at(seconds)
        assert state(view) == state(expected)
        assert poses(view).keys() == poses(expected).keys()
        assert all(math.dist(view.pose_of(guid).point, pose.point) < 1 for guid, pose in poses(expected).items())
        for each in expected.enchantments:
            assert view.time_left(each.spell) == pytest.approx(expected.time_left(each.spell), abs=0.01)


def test_a_replay_and_its_stretch_know_the_servers_clock(tmp_path):
    def clock_at(messages, seconds):
        runner = ReplayRunner(messages, lambda *_: [])
        runner.advance(Moment(seconds))
        return [each.seconds for each in runner.actor(Playback).current_state() if isinstance(each, ServerTime)]

    packets = [(each.time, parse_packet(each.payload)) for each in read_datagrams(APPRAISING, pytest.fail)]
    captured, reading = [(time, sync) for time, packet in packets if (sync := server_time_in(packet))][-1]
    whole, at = load_recording(APPRAISING, pytest.fail).messages, captured - packets[0][0]
    assert clock_at(whole, at) == pytest.approx([reading], abs=1)
    request = SaveReport(path=tmp_path / "a.pcapng", stretch=(10, 15))
    save_stretch(request, APPRAISING, whole, [], watching_actors(NO_GAME_DATA, has_window=False))
    assert clock_at(load_recording(request.path, pytest.fail).messages, 2) == pytest.approx(
        clock_at(whole, 12), abs=0.1
    )


async def test_a_replay_saves_a_scrubbed_stretch_but_never_over_itself(tmp_path):
    source, link, saved = tmp_path / "a.pcap", tmp_path / "link.pcap", tmp_path / "b.pcapng"
    source.write_bytes(original := LOGIN.read_bytes())
    link.hardlink_to(source)
    account = next(each.message.account for each in acdream.read_capture(source) if hasattr(each.message, "account"))
    async with watching_replay(source) as viewer:
        for path, outcome in ((link, "is being replayed"), (saved, "Saved the report")):
            await viewer.do(SaveReport(path=path, note="Look"))
            await viewer.until(lambda outcome=outcome: outcome in viewer.latest[Toast].text)
    assert source.read_bytes() == original
    assert account not in [getattr(each.message, "account", None) for each in acdream.read_capture(saved)]
    assert "Look" in [marker.text for marker in acdream.open_capture(saved).markers]
