"""Servers, character lists and lost links, with no window."""

import asyncio
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from pydantic import SecretStr

import acdream
from actors.messages import console, lobby, shell
from actors.messages.interaction import Select, Toast
from actors.messages.probes import ProbeLine
from actors.messages.session import Phase
from actors.session import Creation, Login
from app.address import Address
from app.connection import Options
from app.desktop.new_window import WindowLogin
from app.desktop.shell import Shell, run_shell
from protocol.messages.login import CharacterCreate
from tests.support.headless_shell import FakeWindow, running_shell


@pytest.fixture
async def world(no_logged_errors):
    async with acdream.Sandbox(lively=False, delay=0.05) as sandbox:
        yield sandbox


@pytest.fixture
def keyring(monkeypatch):
    """A fake keyring. Background work stays on this thread, since the virtual clock does not wait for others."""

    async def at_once(work):
        return work()

    kept = {}
    monkeypatch.setattr("app.desktop.shell.in_background", at_once)
    monkeypatch.setattr("app.config.passwords.stored_password", lambda *key: kept.get(key))
    monkeypatch.setattr("app.config.passwords.store_password", lambda *key: kept.update({key[:2]: key[2]}))
    monkeypatch.setattr("app.config.passwords.forget_password", lambda *key: kept.pop(key, None))
    return kept


def connect(world, password="secret", **more):
    return shell.Connect(address=world.address, account="ann", password=SecretStr(password), **more)


def names(listed):
    return [(each.name, bool(each.seconds_until_deletion)) for each in listed.characters]


async def test_creating_deleting_restoring_playing_and_coming_back_to_the_list(world, keyring):
    async with running_shell() as window:
        listing = partial(window.ask, answer=lobby.CharactersListed)
        assert names(await listing(connect(world))) == []
        await listing(
            lobby.CreateCharacter(name="Zoë d'Arc", profession=lobby.PROFESSIONS["Mage"], gender=lobby.Gender.FEMALE)
        )
        made = next(each.message for each in world.received if isinstance(each.message, CharacterCreate))
        assert (made.gender, made.focus, made.skills[34], made.skills[33], made.skills[44]) == (2, 100, 3, 2, 1)

        refused = await listing(lobby.CreateCharacter(name="zoë d'arc"))
        assert refused.refusal == "The name zoë d'arc is taken: choose another character name."
        await asyncio.sleep(1)
        zoe, bea = (await listing(lobby.CreateCharacter(name="Bea"))).characters
        assert names(await listing(lobby.DeleteCharacter(guid=bea.guid))) == [("Zoë d'Arc", False), ("Bea", True)]
        assert "does not belong" in (await listing(lobby.EnterAs(guid=bea.guid))).refusal
        assert names(await listing(lobby.RestoreCharacter(guid=bea.guid))) == [("Zoë d'Arc", False), ("Bea", False)]

        for character in (zoe, bea):
            await window.ask(lobby.EnterAs(guid=character.guid), Phase.IN_WORLD)
            assert (await window.run_code("await me.say('hi'); me.name")).text == repr(character.name)
            await listing(lobby.LogOffToList())
            received_before = len(world.received)
            assert (await window.run_code("me.entities")).text == "()"
            await asyncio.sleep(120)
            assert len(world.received) == received_before, "nothing is sent for a character that has left"
        assert (await window.ask(shell.Disconnect(), shell.Stopped)).problem == ""


@pytest.mark.parametrize("profession", lobby.PROFESSIONS.values())
def test_every_profession_spends_all_its_attribute_credits(profession):
    assert sum(profession.attributes) == lobby.ATTRIBUTE_CREDITS


async def test_a_password_is_kept_only_once_it_has_worked_and_only_if_asked(world, keyring):
    async with running_shell() as window:
        assert "the keyring has none" in (await window.ask(connect(world, ""), shell.Stopped)).problem
        await window.ask(connect(world), lobby.CharactersListed)
        assert (
            "refused the password" in (await window.ask(connect(world, "wrong", remember=True), shell.Stopped)).problem
        )
        assert keyring == {}
        await window.ask(connect(world, remember=True), lobby.CharactersListed)
        await window.ask(connect(world, ""), lobby.CharactersListed)
        assert keyring == {("ann", Address.parse(world.address)): "secret"}
    assert "secret" not in repr(connect(world))


async def test_a_connection_leaves_no_listener_behind_so_each_probe_writes_once(keyring):
    listeners, lines = [], []
    async with running_shell() as window:
        window.bus.tap(ProbeLine, lines.append)
        for _ in range(2):
            listed = await window.ask(shell.Connect(address=None, account=shell.GUEST), lobby.CharactersListed)
            await window.ask(lobby.EnterAs(guid=listed.characters[0].guid), Phase.IN_WORLD)
            await window.run_code("await me.use(await me.find('Inn Sign')); 1")
            listeners.append(sum(map(len, window.bus._listeners.values())))
    assert (listeners[1], [line.text[:5] for line in lines]) == (listeners[0], ["[use]"] * 2)


@pytest.mark.parametrize("catches", [False, True])
async def test_a_crash_ends_a_script_s_run_badly_unless_the_script_has_dealt_with_it(monkeypatch, catches):
    async def script(me):
        monkeypatch.setattr("actors.picker.Picker._select", lambda *_: 1 / 0)
        me.post(Select(guid=None))
        with suppress(acdream.DisconnectedError):
            await (me.find("Nobody") if catches else asyncio.sleep(1))

    with nullcontext() if catches else pytest.raises(acdream.DisconnectedError, match="Picker failed"):
        await run_shell(FakeWindow().bus, partial(Shell.in_sandbox, script=script), once=True)


async def test_a_file_that_is_no_capture_leaves_the_connection_alone(keyring, tmp_path):
    async with running_shell() as window:
        window.seen.pop(Toast).get_nowait()
        window.bus.tap(Toast, window.seen[Toast].put_nowait)
        assert "nothing.pcap" in (await window.ask(shell.OpenCapture(path=tmp_path / "nothing.pcap"), Toast)).text
        assert window.seen[Phase.LOGGING_OFF].empty()


async def test_after_a_restart_of_the_server_the_same_character_comes_back(settings_path):
    async with acdream.Sandbox(lively=False) as world:
        address = Address.parse(world.address)
        login = Login("it", "ann", "secret", "Bea", Creation.IF_MISSING)
        window = FakeWindow()
        playing = asyncio.create_task(
            run_shell(window.bus, partial(Shell.on_server, address=address, login=login, dat_dir=None))
        )
        await window.next(Phase.IN_WORLD)
    waits = [await window.next(shell.Reconnecting) for _ in range(3)]
    assert "stopped answering" in waits[0].problem
    assert waits[0].seconds < waits[1].seconds < waits[2].seconds
    async with acdream.Sandbox(port=address.port, lively=False):
        # This server has forgotten her, and she is not made again behind the player's back.
        assert (await window.next(lobby.CharactersListed)).refusal == "Bea is no longer on this account."
        assert names(await window.ask(lobby.CreateCharacter(name="Cy"), lobby.CharactersListed)) == [("Cy", False)]
        playing.cancel()
        await asyncio.wait([playing])
    toasts = [window.seen[Toast].get_nowait().text for _ in range(window.seen[Toast].qsize())]
    (report,) = [text.partition(": ")[2] for text in toasts if "report of the lost connection" in text]
    assert Path(report).is_relative_to(settings_path.parent)
    assert "CreateObject" in {type(each.message).__name__ for each in acdream.read_capture(report)}


async def test_a_bot_stays_connected_across_a_restart():
    visits = []

    async def main(me):
        visits.append(me)
        if len(visits) == 1:
            await me.find("Nobody", timeout=600)
        return me.name

    async with acdream.Sandbox(lively=False) as world:
        bot = asyncio.create_task(acdream.stay_connected(main, world.address, "ann", "secret", create=True))
        await asyncio.sleep(5)
    await asyncio.sleep(200)
    async with acdream.Sandbox(port=Address.parse(world.address).port, lively=False):
        assert (await bot, len(visits)) == ("Ann", 2)
        with pytest.raises(acdream.LoginRefusedError, match="password"):
            await acdream.stay_connected(main, world.address, "ann", "wrong")


async def test_so_does_a_script_and_its_character_is_made_again_as_it_was_at_first():
    names = []

    async def script(me):
        names.append(me.name)
        if len(names) == 1:
            await me.find("Nobody", timeout=600)

    async with acdream.Sandbox(lively=False) as world:
        address, login = Address.parse(world.address), Login("it", "ann", "secret", "Bea", Creation.IF_MISSING)
        source = partial(Shell.on_server, address=address, login=login, dat_dir=None, script=script)
        running = asyncio.create_task(run_shell(FakeWindow().bus, source, Options(reconnect=True), once=True))
        await asyncio.sleep(5)
    async with acdream.Sandbox(port=address.port, lively=False):
        await running
    assert names == ["Bea", "Bea"]


async def test_the_console():
    async with running_shell() as window:
        assert (await window.run_code("door = await me.find('Door')\ndoor.name")).text == "'Door'"
        assert (await window.run_code("print(_, 2, sep='-')")).text == "Door-2"
        failure = await window.run_code("await me.find('Nobody', timeout=1)")
        assert failure.is_error
        assert failure.text.splitlines()[1:3] == [
            '  File "<console 3>", line 1, in <module>',
            "    await me.find('Nobody', timeout=1)",
        ]
        assert failure.text.count("File") == 1
        assert (await window.run_code("await me.use('Door')")).text.count("File") == 1
        assert "put `await` before" in (await window.run_code("me.say('hi')")).text
        assert "SyntaxError" in (await window.run_code("1 +")).text
        assert "SystemExit" in (await window.run_code("raise SystemExit")).text
        window.bus.publish(console.RunCode(source="await asyncio.Event().wait()"))
        await asyncio.sleep(1)
        assert (await window.ask(console.InterruptCode(), console.CodeOutput)).text == "Interrupted"
        assert (await window.run_code("str(me.phase)")).text == "'In the world'"


@pytest.mark.parametrize("in_sandbox", [True, False], ids=["sandbox", "server"])
async def test_a_new_window_gets_its_login_through_a_pipe(world, keyring, monkeypatch, in_sandbox):
    started = asyncio.Queue()

    def start(command, input, **options):  # noqa: A002
        started.put_nowait((command, input, options))
        return SimpleNamespace(returncode=0)

    monkeypatch.setattr("subprocess.run", start)
    async with running_shell() as first:
        await first.next(Toast)  # That the character was created.
        same = shell.ConnectInNewWindow(request=shell.Connect(address=None, account="Guest"))
        assert "Choose another" in (await first.ask(same, Toast)).text
        request = shell.Connect(address=None, account="ann") if in_sandbox else connect(world, 'pa$$ "word')
        first.bus.publish(shell.ConnectInNewWindow(request=request))
        command, piped, options = await started.get()
        assert (command[1:], "env" in options) == (["-P", "-m", "acdream", "--login-from-stdin"], False)

        second, login = FakeWindow(), WindowLogin.model_validate_json(piped)
        task = asyncio.create_task(run_shell(second.bus, partial(Shell.in_new_window, login=login)))
        await second.next(lobby.CharactersListed)
        listed = await second.ask(lobby.CreateCharacter(name="Ann"), lobby.CharactersListed)
        await second.ask(lobby.EnterAs(guid=listed.characters[0].guid), Phase.IN_WORLD)
        assert (await second.run_code("len(me.query('Traveller'))")).text.strip() == str(int(in_sandbox))
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
