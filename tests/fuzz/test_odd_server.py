"""Whatever a server says, no actor crashes or hangs, and the recorder can still tell of it."""

import pytest

from actors.playback import Moment, ReplayRunner
from app.capture.replay import load_recording
from tests.fuzz.odd_play import SEEDS, cyclic_containers, from_capture, play_with_an_odd_server
from tests.support.outside_data import data_path
from tests.support.replaying import replay_actors

pytestmark = [pytest.mark.usefixtures("no_logged_errors"), pytest.mark.filterwarnings("error::RuntimeWarning")]
for_each_seed = pytest.mark.parametrize("seed", SEEDS)


async def play_and_replay(report, seed, rounds, **options):
    me = await play_with_an_odd_server(seed, rounds, **options)
    me.save_report(report)
    reel = load_recording(report, pytest.fail)
    assets = ReplayRunner(reel.messages, replay_actors)
    assets.advance(Moment(reel.end))
    assert assets.played == len(reel.messages) > 0


@for_each_seed
async def test_in_the_village(tmp_path, seed):
    await play_and_replay(tmp_path / "report.pcapng", seed, rounds=60, prelude=cyclic_containers)


@for_each_seed
async def test_among_real_traffic(tmp_path, seed):
    prelude = from_capture(data_path("captures/equip-and-appraise.pcap"))
    await play_and_replay(tmp_path / "report.pcapng", seed, rounds=60, prelude=prelude)
