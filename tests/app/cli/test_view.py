"""`acdream view`, without its window."""

import asyncio
from types import SimpleNamespace

import pytest

from actors.messages.movement import Frame, HoldKeys
from actors.runtime.bus import Bus
from app.desktop.viewing import standing_pose, view_game_data
from app.game_data import GameDataChoice
from app.sandbox.village import Room, village_folder
from physics.coordinates import to_wire
from physics.locations import parse_placement
from physics.motion.locomotion import Keys
from resources.library import open_library
from tests.app.cli.dat_command_line import acdream, home

__all__ = ["acdream", "home"]


def pose_at(text):
    return standing_pose(open_library(village_folder()), parse_placement(text))


@pytest.mark.parametrize(
    ("text", "cell", "z"),
    [
        ("A9B4", 0xA9B40025, 94),
        ("0xA9B40023 96 75 94", Room.TAPROOM, 94),
        ("0xA9B40107", Room.CELLAR, 90.5),
        ("01D9", Room.ANTECHAMBER, 0),
    ],
)
def test_a_location_with_no_height_or_no_room_gets_them(text, cell, z):
    assert (pose_at(text).cell, pose_at(text).z) == (cell, pytest.approx(z, abs=0.05))


@pytest.mark.parametrize(
    ("place", "exit_code", "complaint"),
    [
        ("1234", 3, "no landblock 1234"),
        ("0xA9B40999", 3, "no usable cell 0xA9B40999"),
        ("nowhere", 2, "not a location"),
    ],
)
def test_a_place_that_the_files_lack_is_refused(acdream, place, exit_code, complaint):
    code, _, err = acdream("view", place, "--dat-dir", village_folder())
    assert (code, complaint in err) == (exit_code, True)


async def test_the_keys_walk_the_body_until_a_wall_stops_it():
    bus, frames = Bus(), []
    bus.route(Frame, frames.append)
    choice = GameDataChoice(open_library(village_folder()))
    viewing = asyncio.create_task(view_game_data(SimpleNamespace(bus=bus), choice, pose_at("0xA9B40023 98 64 94")))
    await asyncio.sleep(1)
    bus.publish(HoldKeys(keys=Keys(forward=1)))
    await asyncio.sleep(5)
    viewing.cancel()
    await asyncio.wait([viewing])
    assert 68 < to_wire(frames[-1].pose(frames[-1].player)).origin[1] < 70


def test_a_folder_given_to_the_sandbox_gets_a_word_about_view(acdream, monkeypatch):
    async def in_sandbox(shell, script):
        pass

    def run_source(source, *_, **__):
        asyncio.run(source(SimpleNamespace(bus=Bus())))

    monkeypatch.setattr("app.desktop.shell.Shell.in_sandbox", in_sandbox)
    monkeypatch.setattr("app.cli.play_commands.run_source", run_source)
    assert "acdream view LOCATION" in acdream("--dat-dir", village_folder()).err
    assert not acdream().err
