"""Logging in and out, and every way that it can fail."""

import asyncio
import socket
from functools import partial

import pytest

import acdream
from actors.messages.interaction import Select
from actors.messages.session import LinkMeasured, Phase, PhaseChanged
from actors.picker import Picker
from actors.runtime.bus import Bus
from actors.runtime.runner import Runner
from actors.session import Creation, Login
from app.address import Address
from app.client import enter_world
from app.connection import Options
from app.desktop.shell import Shell, run_shell
from protocol.messages.chat import SystemChat
from protocol.messages.login import AccountBanned, AccountBoot, CharacterError, LoggedOff

pytestmark = pytest.mark.usefixtures("no_logged_errors")


@pytest.fixture
async def world():
    async with acdream.Sandbox(lively=False) as sandbox:
        yield sandbox


def alice(world, password="secret", **options):
    return acdream.connect(world.address, "Alice", password, **{"character": "Alice", "create": True} | options)


def received(world):
    return [type(each.message).__name__ for each in world.received]


async def visit(world, **options):
    async with alice(world, **options) as me:
        name = me.entity(me.guid).name
    await asyncio.sleep(3)
    return name


async def test_the_documented_example(world):
    async with alice(world) as me:
        greetings = [line.text for line in me.chat]
        door = await me.find("Door")
        await me.use(door)
        await me.wait_until(lambda: me.entity(door.guid).ethereal, timeout=5)
        await me.pick_up(await me.find("prismatic taper"))
        await me.say("héllo")
        assert ([item.name for item in me.inventory], [line.text for line in me.chat]) == (
            ["Prismatic Taper", "Pyreal", "Training Wand"],
            [*greetings, "héllo"],
        )
    actions = [each.message.sequence for each in world.received if each.message.opcode == 0xF7B1]
    assert actions == list(range(1, len(actions) + 1))


async def test_the_steps_of_a_first_login_and_logoff(world):
    bus, phases, trips = Bus(), [], []
    bus.tap(PhaseChanged, lambda changed: phases.append(changed.phase))
    bus.tap(LinkMeasured, trips.append)
    login = Login("here", "bob", "secret", None, Creation.IF_MISSING)
    async with enter_world(bus, Address.parse(world.address), login, Options()) as me:
        assert me.entity(me.guid).name == "Bob"
        await asyncio.sleep(2)
    assert phases == [phase for phase in Phase if phase not in (Phase.AT_LIST, Phase.REPLAYING, Phase.VIEWING)]
    assert [name for name in received(world) if name not in ("AutonomousPosition", "DDDEndReply")] == [
        "DDDInterrogationResponse", "CharacterCreate", "EnterWorldRequest", "EnterWorld", "LoginComplete", "LogOff",
    ]  # fmt: skip
    assert trips


async def test_a_character_is_found_again_in_any_letter_case_or_by_being_first(world):
    assert await visit(world, character="Zoë d'Arc") == "Zoë d'Arc"
    assert await visit(world, character=" zoë D'ARC", create=False) == "Zoë d'Arc"
    assert await visit(world, character=None, create=False) == "Zoë d'Arc"


async def test_an_empty_account_gets_a_character_only_when_asked(world):
    with pytest.raises(acdream.LoginRefusedError, match="no character to play: create one with --character NAME"):
        await visit(world, character=None, create=False)
    assert "CharacterCreate" not in received(world)
    await asyncio.sleep(3)
    assert await visit(world, character="Bea", create=False) == "Bea"


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({"password": "hunter2"}, "The server refused the password for the account Alice: check both and try again."),
        (
            {"character": "Alicia", "create": False},
            "The account alice has no character called Alicia: choose one of Alice, or ask for it to be created.",
        ),
    ],
)
async def test_refusals(world, options, sentence):
    await visit(world)
    with pytest.raises(acdream.LoginRefusedError) as refusal:
        await visit(world, **options)
    assert (str(refusal.value), refusal.value.exit_code) == (sentence, 4)


async def test_a_taken_name_and_an_account_in_use(world):
    async with alice(world):
        with pytest.raises(acdream.LoginRefusedError, match="The name Alice is taken"):
            async with acdream.connect(world.address, "eve", "x", character="Alice", create=True):
                pass
        with pytest.raises(acdream.LoginRefusedError, match="logged in somewhere else"):
            await visit(world)


@pytest.mark.parametrize(
    ("message", "sentence"),
    [
        (AccountBoot(), "The server ended the connection: log in again"),
        (AccountBoot(reason=" because your DAT files are newer."), "files are newer: get the data files"),
        (AccountBanned(seconds_left=61, reason=" - spam"), r"banned for another 2 min \(spam\)"),
        (CharacterError(code=4), "shutting down"),
        (CharacterError(code=0x77), "error 0x77"),
        (LoggedOff(), "logged the character off"),
    ],
)
async def test_being_thrown_out_ends_every_wait_with_the_reason(world, message, sentence):
    async with alice(world) as me:
        world.send("Alice", message)
        with pytest.raises(acdream.DisconnectedError, match=sentence):
            await me.find("Nobody")


async def test_a_server_that_never_answers():
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(acdream.DisconnectedError, match=f"^Nothing answered at {address}: check") as failure:
            async with acdream.connect(address, "alice", "secret"):
                pass
    assert (failure.value.exit_code, asyncio.get_running_loop().time()) == (5, pytest.approx(20, abs=0.5))


async def test_a_server_that_vanishes():
    world = await acdream.Sandbox(lively=False).__aenter__()
    async with alice(world) as me:
        await world.__aexit__()
        with pytest.raises(acdream.DisconnectedError, match="stopped answering"):
            await me.wait_until(lambda: False, timeout=60)


async def test_under_pressure_datagrams_are_left_for_later_and_nothing_is_lost(world, monkeypatch):
    async with alice(world) as me:
        greetings = len(me.chat)
        with monkeypatch.context() as pressure:
            pressure.setattr(Runner, "congested", True)
            for number in range(50):
                world.send("Alice", SystemChat(text=str(number)))
                await asyncio.sleep(0.1)
            assert len(me.chat) == greetings
        await me.wait_until(lambda: len(me.chat) >= greetings + 50, timeout=3)
        assert [line.text for line in me.chat[greetings:]] == [str(number) for number in range(50)]


async def test_a_wait_that_runs_out_says_for_what(world):
    async with alice(world) as me:
        with pytest.raises(TimeoutError, match="Nothing called 'Dragon' was seen within 2 s"):
            await me.find("Dragon", timeout=2)


@pytest.mark.parametrize(("after", "logs_off"), [(0.1, False), (20, True)])
async def test_cancelling_logs_off_first_if_there_is_a_character_in_the_world(after, logs_off):
    async with acdream.Sandbox(lively=False, delay=0.3) as world:
        login = Login("here", "bob", "secret", None, Creation.IF_MISSING)
        source = partial(Shell.on_server, address=Address.parse(world.address), login=login, dat_dir=None)
        playing = asyncio.create_task(run_shell(Bus(), source))
        await asyncio.sleep(after)
        playing.cancel()
        await asyncio.wait([playing])
        assert (playing.cancelled(), received(world)[-1:] == ["LogOff"]) == (True, logs_off)
    assert asyncio.all_tasks() == {asyncio.current_task()}


async def test_a_crash_ends_the_connection_and_saves_the_traffic_without_passwords(world, monkeypatch, tmp_path):
    monkeypatch.setattr("app.capture.crash_report.user_log_path", lambda *_, **__: tmp_path)
    async with alice(world) as me:
        await me.say("@passwd secret hunter2")
        monkeypatch.setattr(Picker, "_select", lambda *_: 1 / 0)
        me.post(Select(guid=None))
        with pytest.raises(acdream.DisconnectedError, match=r"Picker failed with ZeroDivisionError.*crash-"):
            await me.find("Nobody")
    (traceback,), (capture,) = tmp_path.glob("*.txt"), tmp_path.glob("*.pcapng")
    assert "ZeroDivisionError" in traceback.read_text()
    assert {"CreateObject", "Talk"} <= {type(record.message).__name__ for record in acdream.read_capture(capture)}
    assert not any(secret in path.read_bytes() for secret in (b"secret", b"hunter2") for path in (traceback, capture))


@pytest.mark.parametrize(
    ("text", "address"), [("play.example", ("play.example", 9000)), (" 127.0.0.1 : 9050 ", ("127.0.0.1", 9050))]
)
def test_addresses(text, address):
    assert Address.parse(text) == address


@pytest.mark.parametrize("text", ["", ":9000", "host:", "host:0", "host:65535", "host:ninety", "udp://host:9000"])
def test_bad_addresses(text):
    with pytest.raises(acdream.BadInputError, match="write HOST or HOST:PORT"):
        Address.parse(text)


async def test_hanging_up_during_the_logoff_ends_the_connection_for_all_who_wait(world):
    bus = Bus()
    login = Login("here", "bob", "secret", None, Creation.IF_MISSING)
    with pytest.raises(TimeoutError):  # noqa: PT012
        async with (
            asyncio.timeout(None) as limit,
            enter_world(bus, Address.parse(world.address), login, Options()) as me,
        ):
            waiting = asyncio.create_task(me.wait_until(lambda: False))
            limit.reschedule(asyncio.get_running_loop().time() + 0.1)
    with pytest.raises(acdream.DisconnectedError):
        await waiting
    assert not bus.wanted(PhaseChanged)


async def test_a_party_can_try_again_after_a_refused_login():
    async with acdream.Party() as party:
        async with acdream.connect(party.sandbox.address, "testalice", "another", create=True):
            pass
        await asyncio.sleep(3)
        for _ in range(2):
            with pytest.raises(acdream.LoginRefusedError, match="password"):
                await party.join("Alice")
