import json
import os
import sys

import pytest

from app.cli import retail_facts
from app.cli.retail_facts import Finding
from app.config.dat_folder import find_dat_folder
from tests.app.cli.dat_command_line import acdream, home
from tests.resources import dat_samples as samples
from tests.resources.dat_samples import CELL_RECORDS, HIGHRES_RECORDS, PORTAL_RECORDS
from tests.resources.dat_writer import write_folder

__all__ = ["acdream", "home"]


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "dats", PORTAL_RECORDS, CELL_RECORDS, HIGHRES_RECORDS)


def test_check_counts_each_file_under_its_usual_name(acdream, folder):
    (folder / "client_portal.dat").rename(folder / "Client_Portal.DAT")
    code, out, err = acdream("dat", "check", folder, "--json")
    assert (code, "has no record 0x01000002" in err) == (1, True), (
        "the samples parse, but refer to others that are absent"
    )
    assert json.loads(out) == {
        "built": {"models": 3, "landblocks": 2, "cells": 1, "failed": 3},
        "files": {
            "client_portal.dat": {"iteration": 5, "entries": 24, "parsed": 23, "failed": 0},
            "client_cell_1.dat": {"iteration": 3, "entries": 5, "parsed": 5, "failed": 0},
            "client_highres.dat": {"iteration": 2, "entries": 2, "parsed": 2, "failed": 0},
        },
    }
    assert "1 of types not read yet" in err
    assert err.count("Retail facts not tested") == 3
    assert "\x1b" not in err


def test_check_shows_progress_on_a_terminal(acdream, folder, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    _, out, err = acdream("dat", "check", folder)
    assert ("100%" in err, "Models" in err, "100%" in out) == (True, True, False)


def test_check_lists_failures_up_to_a_limit_and_exits_1(acdream, tmp_path):
    broken = {0x02001000 + number: b"" for number in range(60)}
    code, out, _ = acdream("dat", "check", write_folder(tmp_path, PORTAL_RECORDS | broken, CELL_RECORDS))
    assert code == 1
    assert "23 parsed, 60 failed" in out
    assert (out.count("cannot be read"), out.count("0x02001000")) == (50, 1)
    assert "and 10 more" in out


@pytest.mark.parametrize(
    "command", [["dat", "check", "{}"], ["dat", "show", "{}", "1"], ["where", "A9B4", "--dat-dir", "{}"]]
)
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "has no client_cell_1.dat"),
        (lambda path: os.truncate(path, 2000), "client_cell_1.dat is truncated"),
        (lambda path: path.write_text("<html>" * 100), "client_cell_1.dat is not a DAT file"),
        (lambda path: path.parent.rename(path.parent.with_name("moved")), "dats cannot be read"),
    ],
)
def test_a_bad_file_exits_3_with_its_cause(acdream, folder, command, spoil, cause):
    spoil(folder / "client_cell_1.dat")
    code, out, err = acdream(*(word.format(folder) for word in command))
    assert (code, out) == (3, "")
    assert cause in err


def test_facts_are_tested_on_a_file_at_its_final_iteration(acdream, tmp_path):
    portal = {
        0x08000219: PORTAL_RECORDS[0x08000002],
        0x08000DCB: samples.words(2, 0x05001A9A, 0) + samples.floats(0, 0, 0.5),
        0x12000074: samples.words(0x12000074, 0),
    }
    code, out, _ = acdream("dat", "check", write_folder(tmp_path, portal, CELL_RECORDS, iterations=(2072, 3)))
    assert code == 1
    assert "0x08000219" not in out
    assert "Wrong: Surface 0x08000DCB, texture, diffuse: read (83892890 (0x05001A9A), 0.5), expected" in out
    assert "Wrong: number of GfxObj: read 0, expected 15318" in out
    assert "Wrong: Setup 0x02000001: read nothing" in out
    assert "Wrong: Scene 0x12000074: read a record that lacks a part" in out
    assert out.count("Retail facts not tested") == 1


def test_the_cell_files_totals_are_reported_without_failing(acdream, tmp_path, monkeypatch):
    wild = [topic for topic in retail_facts.TOPICS if topic.subject == "LandBlock 0x9AB1FFFF"]
    monkeypatch.setattr(retail_facts, "TOPICS", wild)
    block = bytearray(samples.land_block(0x9AB1FFFF, [120, 139, *[93] * 78, 110]))
    block[4] = 0  # it has no info
    code, out, _ = acdream("dat", "check", write_folder(tmp_path, {}, {0x9AB1FFFF: bytes(block)}, iterations=(5, 982)))
    assert code == 0
    assert "Retail facts: 5 right, 0 wrong." in out
    assert "Differs, as copies of this file do: number of entries: read 2, expected 805348" in out


@pytest.mark.parametrize(
    ("found", "holds"), [((1.8354, [2]), True), ((1.837, [2]), False), ((1.835, [2, 2]), False), (None, False)]
)
def test_facts_compare_floats_to_a_thousandth(found, holds):
    assert Finding("", found, (1.835, (2,))).holds == holds


@pytest.mark.parametrize("record_id", [*PORTAL_RECORDS, *CELL_RECORDS, *HIGHRES_RECORDS], ids=hex)
def test_show_prints_every_type(acdream, folder, record_id):
    code, out, _ = acdream("dat", "show", folder, f"{record_id:x}")
    assert code == 0
    assert f"0x{record_id:08X} in client_" in out
    assert len(out.splitlines()) > 1


def test_show_prints_an_id_from_each_file_that_has_it(acdream, folder):
    def headings(*options):
        out = acdream("dat", "show", folder, "0x01000100", *options).out
        return [line.partition(":")[0] for line in out.splitlines() if not line.startswith(" ")]

    assert headings() == ["GfxObj 0x01000100 in client_portal.dat", "EnvCell 0x01000100 in client_cell_1.dat"]
    assert headings("--file", "cell") == ["EnvCell 0x01000100 in client_cell_1.dat"]


def test_show_summarises_long_arrays_unless_asked(acdream, folder):
    brief, whole = (acdream("dat", "show", folder, "A9B40100", *options).out for options in ([], ["--all"]))
    assert "environment: 0x0D000001" in brief
    assert ("... 12 more" in brief, "0xA9B40114" in brief) == (True, False)
    assert ("more" in whole, "0xA9B40114" in whole) == (False, True)


def test_text_in_a_record_cannot_drive_the_terminal(acdream, tmp_path):
    out = acdream("dat", "show", write_folder(tmp_path, {0x13000000: samples.region("\x1b[2J")}, {}), "13000000").out
    assert r"name: '\x1b[2J'" in out


@pytest.mark.parametrize(
    ("record", "code", "advice"),
    [
        ("door", 2, "hexadecimal"),
        ("0x123456789", 2, "hexadecimal"),
        ("0xA9B40019", 1, "see its landblock, 0xA9B4FFFF"),
        ("A9B4", 1, "is 0xA9B4FFFF"),
        ("02000001", 1, "record 0x02000001 cannot be read"),
    ],
)
def test_show_explains_an_id_that_it_cannot_print(acdream, tmp_path, record, code, advice):
    outcome = acdream("dat", "show", write_folder(tmp_path, {0x02000001: b"?"}, {}), record)
    assert outcome.code == code
    assert advice in outcome.err


@pytest.mark.parametrize(
    "place",
    [
        "Documents/Asheron's Call",
        "Dokumente/Asheron's Call",
        "OneDrive - Work/Documents/Asheron's Call",
        ".wine/drive_c/turbine/ASHERON'S CALL",
        ".wine/drive_c/users/alice/Documents/Asheron's Call",
        "Games/ac/drive_c/Program Files (x86)/Turbine/Asheron's Call",
        "Library/Application Support/CrossOver/Bottles/AC/drive_c/Turbine/Asheron's Call",
        "own [prefix]/drive_c/Turbine/Asheron's Call",
        "C/ACE/Dats",
    ],
)
def test_the_folder_is_found_in_the_usual_places(acdream, home, monkeypatch, place):
    monkeypatch.setenv("WINEPREFIX", str(home / "own [prefix]"))
    monkeypatch.setenv("SYSTEMDRIVE", str(home / "C"))
    (home / "C/Turbine/Asheron's Call").mkdir(parents=True)  # a usual place without the files is passed over
    folder = write_folder(home / place, {}, {})
    (folder / "client_cell_1.dat").rename(folder / "CLIENT_CELL_1.DAT")
    code, _, err = acdream("dat", "check")
    assert code == 0
    assert f"Game data: {folder} (found " in err


def test_a_given_folder_beats_the_variable_which_beats_the_usual_places(home, monkeypatch):
    write_folder(home / "Documents/Asheron's Call", {}, {})
    monkeypatch.setenv("ACDREAM_DAT_DIR", "~/elsewhere")
    assert str(find_dat_folder()) == f"{home / 'elsewhere'} (from ACDREAM_DAT_DIR)"
    assert find_dat_folder(home / "given" / "client_portal.dat").path == home / "given"


def test_check_says_when_there_is_nothing_to_check(acdream):
    code, _, err = acdream("dat", "check")
    assert code == 3
    assert "ACDREAM_DAT_DIR" in err
