"""`acdream run`, the pytest plugin and the package, each in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import acdream
from app.cli.scripts import load_script

ROOT = Path(__file__).parents[3]


@pytest.fixture
def python(tmp_path):
    def run(*arguments, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.py").write_text(text, encoding="utf-8")
        environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)

    return run


RUN = ("-P", "-m", "acdream", "run", "--headless")
PYTEST = ("-P", "-m", "pytest", "-p", "pytest_asyncio.plugin", "-p", "acdream.pytest_plugin", "-q", "--tb=short")


def test_a_script_gets_its_character_its_arguments_and_its_neighbours(python, tmp_path):
    script = "import sys, words\nasync def main(me):\n    await me.say(words.HELLO)\n    print(me.chat[-1], sys.argv)"
    ran = python(*RUN, "--record", "it.pcapng", "app.py", "--", "-x", app=script, words="HELLO = 'hi'")
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "You say, \"hi\" ['app.py', '-x']\n", "")
    assert "LoggedOff" in [type(each.message).__name__ for each in acdream.read_capture(tmp_path / "it.pcapng")]


def test_a_failing_script_shows_its_own_traceback_and_logs_off(python, tmp_path):
    script = "async def main(me):\n    await me.find('Dragon', timeout=0.01)\n"
    ran = python(*RUN, "--record", "it.pcapng", "bot.py", bot=script)
    assert (ran.returncode, ran.stderr.splitlines()) == (
        1,
        [
            "Traceback (most recent call last):",
            '  File "bot.py", line 2, in main',
            "    await me.find('Dragon', timeout=0.01)",
            "TimeoutError: Nothing called 'Dragon' was seen within 0.01 s.",
        ],
    )
    assert "LoggedOff" in [type(each.message).__name__ for each in acdream.read_capture(tmp_path / "it.pcapng")]


@pytest.mark.parametrize(
    ("script", "code", "words"),
    [
        ("def main(me): pass", 3, "needs an `async def main(me)`"),
        ("async def main(me) pass", 1, "SyntaxError"),
        ("async def main(me):\n    raise SystemExit(7)", 7, ""),
    ],
)
def test_other_ends_of_a_script(python, script, code, words):
    ran = python(*RUN, "bot.py", bot=script)
    assert (ran.returncode, words in ran.stderr, "scripts.py" in ran.stderr) == (code, True, False)


@pytest.mark.parametrize(
    ("first_line", "encoding"),
    [("", "utf-8"), ("", "utf-8-sig"), ("", "utf-16"), ("\ufeff", "utf-16-be"), ("# coding: koi8-r", "koi8-r")],
)
def test_a_script_s_byte_order_mark_or_coding_line_gives_its_encoding(tmp_path, monkeypatch, first_line, encoding):
    for name in ("path", "argv"):
        monkeypatch.setattr(sys, name, list(getattr(sys, name)))
    monkeypatch.setitem(sys.modules, "__script__", None)
    (tmp_path / "bot.py").write_bytes(f"{first_line}\nWORD = 'Да'\nasync def main(me): pass".encode(encoding))
    load_script(tmp_path / "bot.py", [], pytest.fail)
    assert sys.modules["__script__"].WORD == "Да"


@pytest.mark.parametrize(
    ("run", "culprit", "use"),
    [
        ("app", "app", "import acdream\nacdream.connect"),
        ("bot", "protocol", "import acdream\nacdream.connect"),
        ("bot", "protocol", "from acdream.messages import UseItem"),
        ("bot", "resources", "from acdream.dat import GameData"),
    ],
)
def test_in_a_checkout_a_file_that_hides_one_of_our_packages_is_named(python, tmp_path, run, culprit, use):
    ran = python(f"{run}.py", **{culprit: "", run: use})
    assert ran.stderr.splitlines()[-1] == (
        f"ImportError: {tmp_path / culprit}.py hides acdream's own package `{culprit}`, which a checkout keeps at the "
        "top level. Install acdream without -e, as in `pip install .`, or rename yours."
    )


def test_the_plugin_loads_nothing_else_until_it_is_used(python):
    test = "import sys\ndef test():\n    assert not {'app', 'numpy', 'pydantic'} & set(sys.modules)"
    assert python(*PYTEST, test_other=test).returncode == 0


def test_a_failing_test_leaves_captures_and_says_how_to_replay_them(python, tmp_path):
    test = """import pytest
@pytest.mark.asyncio
@pytest.mark.ac(delay=0.01, empty=True)
async def test_it(ac, ac_me):
    await (await ac.join("Zoë d'Arc")).say("here")
    assert [each.name for each in ac_me.query()] == ["somebody else"]
"""
    ran = python(*PYTEST, test_server=test)
    assert "1 failed" in ran.stdout
    assert "[\"Zoë d'Arc\"] == ['somebody else']" in ran.stdout
    captures = sorted((tmp_path / "ac-captures").iterdir())
    assert [line.split()[2].strip("'") for line in ran.stdout.splitlines() if line.startswith("acdream replay")] == [
        str(path) for path in captures
    ]
    assert "here" in [getattr(each.message, "text", "") for each in acdream.read_capture(captures[1])]
