"""A server's patches to the game data. The sandbox is made to patch as ACE does."""

import asyncio
import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from functools import partial
from ipaddress import IPv4Address

import pytest

import acdream
from actors.messages.game_data import GameDataKnown
from actors.messages.interaction import Toast
from app.address import Address
from app.failures import BadInputError
from app.patching.versions import FILE_KEYS, open_server_data
from app.sandbox.features import handlers
from app.sandbox.village import DUNGEON, GROUND, LANDBLOCK, village_folder
from protocol.messages.data_files import DDDEnd, DDDEndReply, DDDInterrogationResponse
from protocol.messages.login import AccountBoot
from protocol.messages.patching import DDDBegin, DDDData, DDDRequestData, Revision
from resources.dat import CELL, PORTAL, DamagedRecordError
from resources.dat.catalog import ITERATION_ID
from resources.dat.game_data import LANGUAGE
from resources.dat.land import LandBlock
from resources.dat.surfaces import PalSet
from resources.dat.writer import encode, with_iteration, write_dat
from resources.library import open_library
from resources.patches import PatchError, Version, packed
from tests.app.cli.dat_command_line import acdream as command_line  # noqa: F401
from tests.app.cli.dat_command_line import home  # noqa: F401
from tests.physics.village import library
from tests.support import player
from tests.support.player import playing

NEW, LAND, FAR = 0x0F007000, LANDBLOCK << 16 | 0xFFFF, DUNGEON << 16 | 0xFFFF
SERVER = Address("example.org")


class PatchingServer:
    """Its files are at iteration 2. It has a new portal record, and the village's ground is 2 m lower."""

    def __init__(self):
        land = library().load(LandBlock, LAND)
        self.records = {
            NEW: encode(NEW, PalSet((7,))),
            LAND: encode(LAND, land._replace(height_indices=land.height_indices - 4)),
        }
        self.iteration, self.size, self.seconds = 2, 100, 5.0
        self.reports, self.asked, self.began = [], [], set()

    def check(self, world, session, report):
        held = {
            name: each.total for each in report.files for name, key in FILE_KEYS.items() if key == (each.type, each.id)
        }
        self.reports.append(held)
        if held.get(PORTAL, 0) > self.iteration:
            session.send(AccountBoot(reason=" because your DAT files are newer"))
        elif held.get(PORTAL, self.iteration) == self.iteration:
            session.send(DDDEnd())
        else:
            revisions = [
                Revision(type=0, id=1, iteration=2, to_download=(NEW, ITERATION_ID)),
                Revision(type=1, id=2, iteration=2, to_remove=(LAND, FAR)),
                *[Revision(type=1, id=3, iteration=1, to_download=(1,))] * (LANGUAGE not in held),
            ]
            session.send(DDDBegin(total_size=self.size, revisions=tuple(revisions)))
            self.began.add(id(session))
            world.clock.after(self.seconds, lambda: session.send(data(LANGUAGE, 1, b"words")))
            world.clock.after(2 * self.seconds, lambda: session.send(data(PORTAL, NEW, self.records[NEW])))

    def end(self, world, session, _):
        if id(session) in self.began:
            self.began.remove(id(session))
            session.send(DDDEnd())

    def answer(self, world, asker, request):
        self.asked.append(request.record)
        if body := self.records.get(request.record):
            world.clock.after(1, lambda: asker.send(data(CELL, request.record, body)))


def data(file, record, body):
    kind, number = FILE_KEYS[file]
    is_compressed = record == NEW
    stored = (12).to_bytes(4, "little") + zlib.compress(body) if is_compressed else body
    return DDDData(
        type=kind, id=number, record_type=1, record=record, iteration=2, compressed=is_compressed, data=stored
    )


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("app.patching.versions.user_cache_path", lambda *_, **__: tmp_path / "cache")
    return shutil.copytree(village_folder(), tmp_path / "dats")


@pytest.fixture
async def server(folder, monkeypatch):
    patching = PatchingServer()
    monkeypatch.setattr("app.sandbox.features.login.SANDBOX_NAME", "Patchwork")
    monkeypatch.setattr(player, "KEPT", (*{*player.KEPT, GameDataKnown, Toast},))
    monkeypatch.setitem(handlers._AT_CHARACTER_LIST, DDDInterrogationResponse, patching.check)
    monkeypatch.setitem(handlers._AT_CHARACTER_LIST, DDDEndReply, patching.end)
    monkeypatch.setitem(handlers._IN_WORLD, DDDRequestData, patching.answer)
    async with acdream.Sandbox(lively=False) as world:
        patching.address = world.address
        yield patching


async def visit(server, folder, account="alice"):
    """Logs in, and returns the height at which we come to stand, the game data and the toasts."""
    async with playing(server.address, account, dat_dir=folder) as visitor:
        async with visitor.me.holding(acdream.Keys(forward=1)):
            await asyncio.sleep(0.8)
        toasts = " ".join(each.text for each in visitor.seen(Toast))
        seen = round(visitor.me.pose.z), visitor.seen(GameDataKnown)[-1].library, toasts
    await asyncio.sleep(5)  # The server holds an account for a moment.
    return seen


async def test_patches_are_played_on_and_kept_and_the_users_files_stay_as_they_were(server, folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    server.seconds = 40  # In all, longer than one step of a login may take.
    height, patched, toasts = await visit(server, folder)
    assert (height, patched.load(PalSet, NEW).palettes) == (GROUND - 2, (7,))
    assert all(words in toasts for words in ("is patching the game data", "records to go", "landblock A9B4"))

    height, again, toasts = await visit(server, folder)
    assert (height, again, "atch" in toasts.replace(str(folder), "")) == (GROUND - 2, patched, False)
    assert server.reports == [{PORTAL: 1, CELL: 1}, {PORTAL: 2, CELL: 2, LANGUAGE: 1}]
    assert server.asked == [LAND]
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert open_server_data(open_library(folder), SERVER).patches.library is open_library(folder)


@pytest.mark.parametrize("host", ["127.0.0.1", "patchwork.test"])
async def test_a_replay_uses_the_patches_of_its_server(server, folder, tmp_path, monkeypatch, host):
    async def resolve(_):
        return IPv4Address("127.0.0.1")

    monkeypatch.setattr(Address, "resolve", resolve)
    path, address = tmp_path / "play.pcapng", f"{host}:{Address.parse(server.address).port}"
    async with acdream.connect(address, "alice", "secret", create=True, dat_dir=folder, record=path):
        pass
    assert acdream.open_capture(path, dat_dir=folder).at(1e6)._tables.load(PalSet, NEW).palettes == (7,)
    shutil.rmtree(tmp_path / "cache")
    assert acdream.open_capture(path, dat_dir=folder).at(1e6)._tables is open_library(folder)


async def test_two_clients_can_be_patched_at_once(server, folder):
    visits = await asyncio.gather(visit(server, folder), visit(server, folder, "bob"))
    assert [height for height, *_ in visits] == [GROUND - 2] * 2


async def test_land_that_the_server_never_sends_is_taken_from_the_users_files(server, folder):
    del server.records[LAND]
    height, _, toasts = await visit(server, folder)
    assert (height, "did not send its version of landblock A9B4" in toasts) == (GROUND, True)


@pytest.mark.parametrize(
    ("size", "record", "cause"), [(3 << 30, b"", "too large"), (100, b"short", "0x0F007000 is damaged")]
)
async def test_a_bad_patch_ends_the_login_and_is_not_reported_as_held(server, folder, size, record, cause):
    server.size, server.records[NEW] = size, record
    for _ in range(2):
        with pytest.raises(acdream.LoginRefusedError, match=cause):
            await visit(server, folder)
        await asyncio.sleep(15)
    assert server.reports == [{PORTAL: 1, CELL: 1}] * 2


async def test_a_server_that_goes_back_to_its_old_files_refuses_us_only_once(server, folder):
    await visit(server, folder)
    server.iteration = 1
    with pytest.raises(acdream.LoginRefusedError, match="newer"):
        await visit(server, folder)
    await asyncio.sleep(5)
    assert (await visit(server, folder))[0] == GROUND


def test_the_language_file_is_reported_in_any_letter_case(folder):
    write_dat(folder / "client_local_English.dat", with_iteration({}, 994), kind=3)
    files = open_server_data(open_library(folder), SERVER).report.files
    assert [(each.type, each.id, each.runs) for each in files] == [(0, 1, (-1, 1)), (1, 2, (-1, 1)), (1, 3, (-994, 1))]


def test_without_the_portal_files_iteration_nothing_is_reported(folder):
    portal = library().data.files[PORTAL]
    write_dat(folder / PORTAL, [(each.id, portal.read(each)) for each in portal.entries(print)][:-1])
    assert open_server_data(open_library(folder), SERVER).report.files == ()


@pytest.fixture
def store(folder):
    store, version = open_server_data(open_library(folder), SERVER).store, Version(PORTAL, NEW, 2)
    store.add([(version, packed(encode(NEW, PalSet((7,))), is_compressed=False))])
    assert store.read().library is store.base
    store.complete([(PORTAL, 2)], [version], [])
    return store


def test_the_dat_commands_show_what_a_server_has_patched(store, folder, command_line):  # noqa: F811
    listed = command_line("dat", "list", folder, "--patches", SERVER.host).out
    shown = command_line("dat", "show", folder, hex(NEW), "--json", "--patches", SERVER).out
    assert (listed.split()[:2], listed.count("\n")) == (["0x0F007000", "PalSet"], 1)
    assert json.loads(shown)["record"] == {"palettes": [7]}
    assert command_line("dat", "show", folder, hex(NEW)).code == 1
    code, _, complaint = command_line("view", "A9B4", "--dat-dir", folder, "--patches", "other.test")
    assert (code, "other.test:9000 has sent no patches" in complaint) == (3, True)


def test_a_store_that_is_no_database_is_started_again(store):
    store.path.write_bytes(b"rubbish" * 1000)
    assert open_server_data(store.base, SERVER).report.files[0].total == 1


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE iterations SET iteration = 'two'",
        "UPDATE iterations SET iteration = -2",
        "UPDATE iterations SET file = CAST(x'ff' AS TEXT)",
        "UPDATE records SET id = NULL",
        "ALTER TABLE records RENAME data TO dada",
        "PRAGMA writable_schema = 1; UPDATE sqlite_master SET sql = CAST(x'ff' AS TEXT) WHERE name = 'records'",
    ],
)
def test_a_store_with_damaged_tables_is_started_again(store, damage):
    with closing(sqlite3.connect(store.path)) as database:
        database.executescript(damage)
    assert open_server_data(store.base, SERVER).report.files[0].total == 1
    assert not store.path.exists()


def test_a_store_that_another_client_has_locked_is_kept(store, monkeypatch):
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, timeout=0))
    with closing(sqlite3.connect(store.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(BadInputError, match="locked"):
            open_server_data(store.base, SERVER)
    assert store.read().iterations == {PORTAL: [2]}


def test_a_store_that_cannot_be_opened_is_kept(store):
    store.path.unlink()
    store.path.mkdir()
    with pytest.raises(BadInputError, match="unable to open"):
        open_server_data(store.base, SERVER)


def test_a_damaged_patch_names_the_store(store):
    with closing(sqlite3.connect(store.path)) as database, database:
        database.execute("UPDATE records SET data = x'0c000000ffff'")
    with pytest.raises(DamagedRecordError, match=f"delete .*{store.path.name}"):
        store.read().library.load(PalSet, NEW)


def test_a_store_is_bounded_and_never_claims_what_it_lacks(store, monkeypatch):
    monkeypatch.setattr("resources.patches.MAX_STORE_BYTES", 100_000)
    with pytest.raises(PatchError, match="full"):
        store.add([(Version(PORTAL, 1, 3), bytes(200_000))])
    with pytest.raises(PatchError, match="log in again"):
        store.complete([(PORTAL, 3)], [Version(PORTAL, 1, 3)], [])
    assert store.read().iterations == {PORTAL: [2]}
