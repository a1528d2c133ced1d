import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from actors.session import Creation
from app.cli import main as cli
from app.terminal import printable
from protocol.messages.login import CharacterList

RUN = [sys.executable, "-c", "from app.cli.main import main; main()"]


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs the command line here, noting what it would have played in a window."""
    for variable in [name for name in os.environ if name.startswith("ACDREAM_") and name != "ACDREAM_SETTINGS"]:
        monkeypatch.delenv(variable)
    monkeypatch.setattr("keyring.get_password", lambda *key: {("acdream", "kept@127.0.0.1:9000"): "stored"}.get(key))

    def invoke(arguments, **variables):
        played = []
        monkeypatch.setattr("app.cli.play_commands.run_source", lambda *shown, **_: played.append(shown[:2]))
        monkeypatch.setattr(sys, "argv", ["acdream", *arguments.split()])
        for name, value in variables.items():
            monkeypatch.setenv(f"ACDREAM_{name}", value)
        with pytest.raises(SystemExit) as exit_:
            cli.main()
        return exit_.value.code, capsys.readouterr(), played[0] if played else None

    return invoke


@pytest.mark.parametrize("variables", [{}, {"LIVE": "0", "TEST_HOST": "127.0.0.1"}, {"LIVE": ""}])
def test_with_no_server_it_plays_in_the_sandbox(run, variables):
    code, _, (play, _) = run("", **variables)
    assert (code, play.func.__name__) == (0, "in_sandbox")


@pytest.mark.parametrize(
    ("arguments", "variables", "expected"),
    [
        ("--server 127.0.0.1:9050 --account ann", {"PASSWORD": "pw"}, (9050, "ann", "pw")),
        ("-a ann -v pw -h 127.0.0.1:9050 -rodat off", {}, (9050, "ann", "pw")),
        ("-h 127.0.0.1:9050 -a ann:pw", {}, (9050, "ann", "pw")),
        ("--server 127.0.0.1 --account kept", {}, (9000, "kept", "stored")),
        ("", {"LIVE": "1"}, (9000, "testaccount", "testpassword")),
        ("", {"LIVE": "1", "TEST_PORT": "9050", "TEST_USER": "ann", "TEST_PASS": "pw"}, (9050, "ann", "pw")),
    ],
)
def test_flags_launchers_and_variables(run, arguments, variables, expected):
    _, _, (play, _) = run(arguments, **variables)
    address, login = play.keywords["address"], play.keywords["login"]
    assert (address, login.account, login.password) == (("127.0.0.1", expected[0]), *expected[1:])
    assert (login.creation, "password=" in repr(login)) == (Creation.BY_THE_PLAYER, False)


@pytest.mark.parametrize(
    ("arguments", "created"),
    [("", None), ("run bot.py", None), ("--character Bea", "Bea"), ("run bot.py --create", "Ann")],
)
def test_an_empty_account_gets_a_character_only_when_a_flag_asks(run, arguments, created, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text("async def main(me): pass")
    login = run(f"{arguments} -h 127.0.0.1 -a ann:pw")[2][0].keywords["login"]
    assert (login.new_name if login.may_create(CharacterList(characters=(), account="ann")) else None) == created
    assert (login.creation is Creation.BY_THE_PLAYER) == (not arguments)


@pytest.mark.parametrize("password", ["pa$$word", "$ACDREAM_X", "%ACDREAM_X%", "~", "~/x", "*"])
def test_windows_expands_only_the_home_folder_in_a_path(run, password, monkeypatch):
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    play, options = run(f"-h 127.0.0.1 -a ann -v {password} --dat-dir ~/$ACDREAM_X", X="expanded")[2]
    assert (play.keywords["login"].password, options.dat_dir) == (password, Path.home() / "$ACDREAM_X")
    assert str(Path.home() / "nowhere.pcap") in run("decode ~/nowhere.pcap")[1].err


def test_the_heartbeat_can_be_set(run):
    assert run("", HEARTBEAT_MOVING="0.5", HEARTBEAT_IDLE="2")[2][1].heartbeat == (0.5, 2)


@pytest.mark.parametrize(
    ("arguments", "variables", "words"),
    [
        ("decode nowhere.pcap", {}, "nowhere.pcap"),
        ("replay nowhere.pcap", {}, "nowhere.pcap"),
        ("--server 127.0.0.1:x --account ann", {}, "is not a server address"),
        ("--server 127.0.0.1 --account ann", {}, "set ACDREAM_PASSWORD"),
        ("", {"TEST_PORT": "many"}, "ACDREAM_TEST_PORT is not usable"),
    ],
)
def test_bad_input_is_one_sentence_and_exit_code_3(run, arguments, variables, words):
    code, output, _ = run(arguments, **variables)
    assert (code, output.out, output.err.count("\n")) == (3, "", 1)
    assert words in output.err


@pytest.mark.parametrize(
    "arguments", ["--server 127.0.0.1", "--account ann", "--account ann tour", "--bogus", "decode"]
)
def test_bad_usage_is_exit_code_2(run, arguments):
    assert run(arguments)[::2] == (2, None)


def test_version(run):
    code, output, _ = run("--version")
    assert (code, output.out.split()[0]) == (0, "acdream")


def test_server_text_cannot_drive_the_terminal():
    assert printable("Zoë\x1b[2J\n[use]") == r"Zoë\x1b[2J\n[use]"


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("arguments", "first", "number"),
    [
        ("sandbox --port 0", "The sandbox is serving on 127.0.0.1:", signal.SIGTERM),
        ("sandbox --port 0", "The sandbox is serving on 127.0.0.1:", getattr(signal, "SIGHUP", None)),
        ("tour --headless", "Picked up", signal.SIGINT),
    ],
)
def test_an_interrupt_ends_a_headless_run_cleanly(arguments, first, number):
    with subprocess.Popen(
        [*RUN, *arguments.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        line = process.stdout.readline()
        process.send_signal(number)
        _, errors = process.communicate(timeout=30)
    assert (line.startswith(first), process.returncode, "Traceback" in errors) == (True, 0, False)


def test_the_library_and_the_headless_modes_never_load_qt():
    probe = "import sys, acdream, app.cli.main, app.desktop.shell, app.cli.scripts; acdream.connect; "
    probe += "print(sorted({'PySide6', 'vispy', 'ui'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stdout == "[]\n"


@pytest.mark.parametrize("more", ["", " -rodat off"])
def test_a_launch_for_gdle_is_refused_with_the_reason(run, more):
    code, output, played = run(f"-h 127.0.0.1 -p 9000 -a ann:hunter2{more}")
    assert (code, "GDLE" in output.err, "hunter2" in output.err, played) == (2, True, False, None)
