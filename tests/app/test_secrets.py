"""A password goes to the server and nowhere else."""

import asyncio
import logging
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from pydantic import BaseModel

import acdream
from actors.messages.lobby import CharactersListed
from actors.messages.shell import Connect, Stopped
from actors.runtime.bus import Bus
from app.cli import main as cli
from tests.support.headless_shell import running_shell

SECRET = "xyzzy"
"""Every password here has it."""
PASSWORD, WRONG = f"{SECRET}-1", f"{SECRET}-2"

SCRIPT = f"""
import asyncio, sys
from actors.messages.chat import TypeLine
from actors.messages.interaction import Group, SelectNearby
from actors.messages.probes import SwitchProbe
from actors.probes.registry import PROBES

async def main(me):
    if "works" in sys.argv:
        return
    for name in PROBES:
        me.post(SwitchProbe(name=name, on=True))
    await me.say("@passwd {WRONG} {PASSWORD}")
    await me.say("/passwd {WRONG} {PASSWORD}")
    me.post(TypeLine(text="/PASSWD {WRONG} {PASSWORD}"))
    await me.command("passwd {PASSWORD} {PASSWORD}")
    me.save_report("report.pcapng")
    if "fails" in sys.argv:
        await me.command("passwd {WRONG} {PASSWORD}", timeout=0)
    me.post(SelectNearby(group=Group.ITEM))
    await me.find("Nobody")
"""
FAILING_TESTS = """
import os

async def test_after_a_change_of_password(ac_me):
    await ac_me.command(f"@passwd {os.environ['ACDREAM_PASSWORD']} {os.environ['ACDREAM_PASSWORD']}")
    assert not ac_me

async def test_with_a_refused_login(ac):
    await ac.join("A" * 99)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """All that acdream writes goes here."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ACDREAM_SETTINGS", str(tmp_path / "settings.toml"))
    monkeypatch.setattr("app.capture.crash_report.user_log_path", lambda *_, **__: tmp_path)
    return tmp_path


@pytest.fixture
def all_output(monkeypatch, caplog, capfd):
    """A function that returns the terminal's text, the log, and the repr of every message on any bus."""
    reprs, publish = [], Bus.publish

    def publish_and_record(bus, message: BaseModel):
        if type(message).__name__ != "Frame":
            reprs.append(f"{message!r} {message}")
        publish(bus, message)

    monkeypatch.setattr(Bus, "publish", publish_and_record)
    caplog.set_level(logging.DEBUG)
    return lambda: "\n".join([*capfd.readouterr(), caplog.text, *reprs])


@pytest.fixture
def server():
    """On a thread, as the command line has a loop of its own."""
    loop = asyncio.SelectorEventLoop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    sandbox = acdream.Sandbox(lively=False, empty=True)
    yield asyncio.run_coroutine_threadsafe(sandbox.__aenter__(), loop).result().address
    asyncio.run_coroutine_threadsafe(sandbox.__aexit__(None, None, None), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


def assert_kept_secret(text, folder):
    assert [line for line in text.splitlines() if SECRET in line or SECRET.encode().hex() in line] == []
    written = [path for path in folder.rglob("*") if path.is_file() and path.suffix not in (".py", ".pyc")]
    assert [path.name for path in written if SECRET.encode() in path.read_bytes()] == []
    return {path.suffix for path in written}


def test_on_the_command_line(folder, all_output, server, monkeypatch):
    (folder / "bot.py").write_text(SCRIPT)
    monkeypatch.setattr("actors.picker.Picker._nearest_first", lambda *_: 1 / 0)
    monkeypatch.setattr("sys.path", list(sys.path))

    def run(*arguments, **variables):
        with monkeypatch.context() as changed:
            changed.setattr(sys, "argv", ["acdream", *arguments])
            for name, value in variables.items():
                changed.setenv(f"ACDREAM_{name}", value)
            with pytest.raises(SystemExit) as ending:
                cli.main()
        return ending.value.code

    def play(account, *arguments, **variables):
        recording = f"--record={account[:3]}{len(list(folder.iterdir()))}.pcapng"
        return run(
            "run", "bot.py", "--headless", recording, "-h", server, "-a", account, "--create", *arguments, **variables
        )

    monkeypatch.setattr("keyring.get_password", lambda _, who: PASSWORD if who.startswith("kept@") else None)
    monkeypatch.setattr("getpass.getpass", lambda _: PASSWORD)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    assert play("ann", "fails", "-v", PASSWORD) == 1
    assert play(f"bob:{PASSWORD}", "crashes") == 5
    assert play("cat", "works", PASSWORD=PASSWORD) == 0
    assert play("dan", "works", LIVE="1", TEST_USER="dan", TEST_PORT=server.split(":")[1], TEST_PASS=PASSWORD) == 0
    assert play("kept", "works") == play("asked", "works") == 0
    assert play("cat", "-v", WRONG) == 4
    assert play("eve", "-v", f"{PASSWORD}é") == 3
    assert run("decode", "report.pcapng") == run("decode", "--json", "report.pcapng") == 0

    text = all_output()
    assert all(sign in text for sign in ("Traceback", "Picker failed", "@passwd ********"))
    assert assert_kept_secret(text, folder) == {".pcapng", ".txt"}


async def test_in_the_connect_dialog_and_the_console(folder, all_output):
    async with acdream.Sandbox(lively=False, empty=True) as world, running_shell() as window:
        output = await window.run_code(f'await me.command("@passwd {WRONG} {PASSWORD}", timeout=0)')
        assert output.is_error
        await window.ask(
            Connect(address=world.address, account="ann", password=PASSWORD, remember=True), CharactersListed
        )
        assert (await window.ask(Connect(address=world.address, account="ann", password=WRONG), Stopped)).problem
        with suppress(acdream.LoginRefusedError):
            await acdream.connect(world.address, "ann", WRONG, record="refused.pcapng").__aenter__()
    assert assert_kept_secret(all_output(), folder) == {".pcapng"}


def test_in_the_report_of_a_failing_test(folder):
    (folder / "test_mine.py").write_text(FAILING_TESTS)
    environment = os.environ | {
        "ACDREAM_PASSWORD": PASSWORD,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONPATH": str(Path(acdream.__file__).parents[1]),
    }
    plugins = ["-p", "acdream.pytest_plugin", "-p", "pytest_asyncio.plugin", "--asyncio-mode=auto"]
    command = [sys.executable, "-m", "pytest", *plugins, "--tb=long", "--showlocals", "--log-level=DEBUG"]
    result = subprocess.run([*command, "--junitxml=junit.xml"], env=environment, capture_output=True, text=True)
    assert "2 failed" in result.stdout
    assert {".pcapng", ".xml"} <= assert_kept_secret(result.stdout + result.stderr, folder)
