"""Seeking gives the world that playing gives, and the replay's controls."""

import asyncio
import math

import pytest

from actors.messages.interaction import Select, SelectionChanged, Toast
from actors.messages.replay import Seek, SeekMessage, SetPlaying, SetSpeed, StepMessages
from actors.messages.session import Traffic, WorldReset
from tests.support.outside_data import data_path
from tests.support.replaying import assert_seeking_equals_playing, watching_replay

CAPTURES = data_path("captures")
ACADEMY = CAPTURES / "academy-door-pickup-teleport.pcap"
pytestmark = pytest.mark.usefixtures("no_logged_errors")


@pytest.mark.parametrize("name", ["academy-door-pickup-teleport", "slice-melee-kill", "equip-and-appraise"])
def test_after_a_seek_every_actor_holds_what_it_would_after_playing(name):
    assert_seeking_equals_playing(CAPTURES / f"{name}.pcap")


async def test_the_window_hears_the_same_world_after_a_seek_either_way():
    async with watching_replay(ACADEMY, at=0) as viewer:
        await viewer.until(lambda: viewer.progress.time > 58)
        await viewer.do(SetPlaying(playing=False))
        time, played = viewer.progress.time, viewer.world()
        assert (len(played["entities"]) > 20, len(played["chat"]) > 3) == (True, True)
        for elsewhere in (70, 5):
            await viewer.do(Seek(time=elsewhere))
            assert viewer.world() != played
            await viewer.do(Seek(time=time))
            assert viewer.world() == played


async def test_the_selection_survives_a_seek_even_to_before_its_entity():
    async with watching_replay(ACADEMY, at=50) as viewer:
        door = next(guid for guid, entity in viewer.entities.items() if entity.name == "Door")
        await viewer.do(SetPlaying(playing=False), Select(guid=door))
        selections = []
        for time in (60, 0, 40):
            await viewer.do(Seek(time=time))
            selections.append(viewer.latest[SelectionChanged].guid)
    assert selections == [door, None, door]


async def test_a_step_plays_one_message_of_many_at_one_instant_and_goes_back():
    async with watching_replay(ACADEMY, at=0) as viewer:
        times = viewer.opened.log.times
        number = next(each for each in range(40, 90) if times[each - 1] == times[each] == times[each + 2])
        await viewer.do(SeekMessage(number=number))
        before, resets = viewer.world(), viewer.counts[WorldReset]
        await viewer.do(StepMessages(count=1))
        assert (viewer.latest[Traffic].number, viewer.counts[WorldReset]) == (number + 1, resets)
        await viewer.do(StepMessages(count=-1))
        assert (viewer.progress.played, viewer.progress.playing, viewer.world()) == (number + 1, False, before)


async def test_it_plays_at_the_chosen_speed_stops_at_the_end_and_starts_again():
    async with watching_replay(CAPTURES / "slice-melee-kill.pcap", at=93) as viewer:
        start = viewer.progress.time
        await viewer.do(SetSpeed(speed=4))
        await asyncio.sleep(1)
        await viewer.do(SetPlaying(playing=False))
        assert viewer.progress.time == pytest.approx(start + 4.44, abs=0.4)
        await asyncio.sleep(60)
        assert viewer.progress.time < start + 4.6
        await viewer.do(SetPlaying(playing=True))
        await viewer.until(lambda: not viewer.progress.playing)
        assert viewer.progress.played == len(viewer.opened.log) == 45
        assert viewer.latest[Toast].text == "The capture ends here"
        await viewer.do(SetPlaying(playing=True))
        assert (viewer.progress.playing, viewer.progress.played < 45) == (True, True)


@pytest.mark.parametrize("at", [1e6, math.inf, math.nan])
async def test_a_start_past_the_end_shows_the_end_and_says_so(at):
    async with watching_replay(CAPTURES / "slice-melee-kill.pcap", at=at) as viewer:
        assert viewer.progress.played == 45
        assert "showing that moment" in viewer.warnings[-1]
