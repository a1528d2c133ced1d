"""The commands in docs/search.md print what it says that they do."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from app.cli.main import cli
from tests.support.outside_data import data_path

GUIDE = (Path(__file__).parents[2] / "docs" / "search.md").read_text(encoding="utf-8").replace("\\\n", "")
EXAMPLES = re.findall(r"^\$ acdream (.*)\n((?:(?!\$ |```).*\n)*)", GUIDE, re.MULTILINE)


@pytest.mark.parametrize(("command", "printed"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_example(command, printed, tmp_path, monkeypatch):
    (tmp_path / "retail").mkdir()
    for name in ("retail/retail-academy.pcap", "retail/retail-mid-session.pcap"):
        shutil.copyfile(data_path(name), tmp_path / name)
    shutil.copyfile(data_path("captures/academy-door-pickup-teleport.pcap"), tmp_path / "ace.pcap")
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(cli, shlex.split(command)).output.replace(os.sep, "/") == printed
