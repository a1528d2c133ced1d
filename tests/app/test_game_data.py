"""Which game data a connection gets."""

import shutil
import threading

import pytest

import acdream
from actors.messages.game_data import GameDataKnown, RecordDamaged
from actors.messages.interaction import Toast
from actors.messages.shell import SANDBOX_NAME
from actors.runtime.actor import handlers_of
from actors.runtime.bus import Bus
from app.failures import BadInputError
from app.game_data import GameDataFinder, choose_game_data
from app.sandbox.village import village_folder
from protocol.messages.login import ServerName
from protocol.messages.objects import PlayerCreate
from resources.dat import CELL, PORTAL, DatError
from resources.dat.models import Setup
from resources.library import open_library


async def supplied(first, dat_dir):
    bus, seen = Bus(), []
    finder = GameDataFinder(bus, await choose_game_data(dat_dir), spectating=True)
    for kind in handlers_of(finder):
        bus.route(kind, finder.handle)
    bus.route(GameDataKnown, lambda known: seen.append(known.library))
    bus.route(Toast, lambda toast: seen.append(toast.text))
    bus.publish(first)
    bus.publish(PlayerCreate(guid=1))
    return seen


def server(name):
    return ServerName(online=1, limit=1, name=name)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Where the game installs under Wine."""
    monkeypatch.setenv("WINEPREFIX", str(tmp_path))
    monkeypatch.delenv("ACDREAM_DAT_DIR", raising=False)
    return shutil.copytree(village_folder(), tmp_path / "drive_c/Turbine/Asheron's Call")


async def test_the_sandbox_gets_the_village_whatever_was_given(folder):
    assert await supplied(server(SANDBOX_NAME), folder) == [open_library(village_folder())]


@pytest.mark.parametrize("first", [server("Coldeve"), PlayerCreate(guid=1)])
async def test_any_other_server_gets_the_folder_once_and_the_user_is_told(folder, first):
    assert await supplied(first, folder) == [f"Game data: {folder} (as given)", open_library(folder)]
    assert await supplied(first, None) == [f"Game data: {folder} (found under Wine)", open_library(folder)]


@pytest.mark.real_clock
async def test_a_connection_searches_once_and_off_the_loop(monkeypatch):
    searches = []
    monkeypatch.setattr("app.game_data.find_dat_folder", lambda _: searches.append(threading.current_thread()))
    async with acdream.Sandbox() as world, acdream.connect(world.address, "alice", "secret", create=True):
        assert [each is threading.current_thread() for each in searches] == [False]


async def test_a_bad_folder_is_an_error_if_given_and_a_notice_if_found(folder):
    (folder / CELL).write_bytes((folder / CELL).read_bytes()[:2000])
    (notice,) = await supplied(server("Coldeve"), None)
    assert notice.startswith("Playing without game data.")
    assert "is truncated" in notice
    async with acdream.Sandbox() as world:
        for given, cause in ((folder, "is truncated"), (folder.parent, f"has no {PORTAL}")):
            with pytest.raises(BadInputError, match=cause):
                async with acdream.connect(world.address, "alice", "secret", create=True, dat_dir=given):
                    pass
        assert not world.received


async def test_damage_is_told_once_and_not_again_to_the_next_connection():
    async with acdream.Party() as party:
        alice = await party.join("Alice")
        published = alice.events(RecordDamaged, timeout=5)
        with pytest.raises(DatError):
            open_library(village_folder()).load(Setup, 0x0200DEAD)
        assert "0x0200DEAD" in (await anext(published)).problem
        bob = await party.join("Bob")
        with pytest.raises(TimeoutError):
            await anext(bob.events(RecordDamaged, timeout=5))
