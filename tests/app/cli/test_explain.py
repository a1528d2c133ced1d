"""`acdream explain`, and the problems that the pytest plugin prints."""

import json
import subprocess
import sys

from typer.testing import CliRunner

from app.cli.main import cli
from tests.support.outside_data import data_path

FAILING_TEST = """
import pytest

@pytest.mark.asyncio
async def test_it(ac_me, ac_sandbox):
    ac_sandbox.add_door("Gate", at=(0, 2), locked=True)
    await ac_me.use(await ac_me.find("Gate"))
"""


def explain(*arguments):
    result = CliRunner().invoke(cli, ["explain", str(data_path("ace/ace-solo.pcapng")), *arguments])
    assert result.exit_code == 0
    return result.stdout.splitlines()


def test_text_and_json_have_the_same_rows_in_order_of_time():
    lines, rows = explain(), [json.loads(line) for line in explain("--json")]
    assert all(line.endswith(row["text"]) for line, row in zip(lines, rows, strict=True))
    assert [row["time"] for row in rows] == sorted(row["time"] for row in rows)
    assert rows[-1]["guid"] is None
    (locked,) = (row for row in rows if row["problem"])
    assert (locked["guid"], locked["rule"]) == (0x7A9B4001, "locked")
    assert all(step["packet"] for step in locked["steps"])
    assert explain("--problems") == [line for line in lines if "PROBLEM" in line]


def test_a_failing_test_prints_its_problems(tmp_path):
    (tmp_path / "test_gate.py").write_text(FAILING_TEST)
    plugins = ["--disable-plugin-autoload", "-p", "pytest_asyncio.plugin", "-p", "acdream.pytest_plugin"]
    ran = subprocess.run([sys.executable, "-m", "pytest", *plugins], cwd=tmp_path, capture_output=True, text=True)
    section = ran.stdout.partition("acdream problems")[2].partition("acdream captures")[0]
    assert "Alice at " in section, ran.stdout
    assert "Use Gate: It is locked" in section
