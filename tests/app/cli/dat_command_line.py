"""Runs the command line in this process, on a machine whose home folder holds nothing."""

import sys
from typing import NamedTuple

import pytest

from app.cli.main import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    for name in ("ACDREAM_DAT_DIR", "WINEPREFIX", "SYSTEMDRIVE"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: folder / "Dokumente")
    return folder


@pytest.fixture
def acdream(home, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["acdream", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Outcome(stopped.value.code, *capsys.readouterr())

    return run
