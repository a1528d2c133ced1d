import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from physics.coordinates import Pose, map_label, outdoor_cell
from physics.locations import LocationError, parse_location
from tests.app.cli.dat_command_line import acdream, home
from tests.resources.dat_samples import CELL_RECORDS, PORTAL_RECORDS
from tests.resources.dat_writer import write_folder

__all__ = ["acdream", "home"]

START = {"cell": 0xA9B40019, "x": 84, "y": 7.1, "z": 94, "map": "42.1N, 33.6E", "ground": None}


@pytest.fixture
def where(acdream):
    def run(*arguments):
        code, out, err = acdream("where", *arguments, "--json")
        assert code == 0, err
        return json.loads(out)

    return run


@pytest.fixture
def folder(home):
    return write_folder(home / "Documents/Asheron's Call", PORTAL_RECORDS, CELL_RECORDS)


@pytest.mark.parametrize(
    "text",
    [
        "Your location is: 0xA9B40019 [84.000000 7.100000 94.000000] 0.756161 0.000000 0.000000 -0.654385",
        "[12:03:44] Your location is: 0xA9B40019 [84 7.1 94] 1 0 0 0\r\n",
        "Location: 0xA9B40019 [84 7.1 94] 1 0 0 -1E-05",
        "@teleloc a9b40019 84 7.1 94 -1 0 0 0",
        "/TELELOC 0XA9B40019 [84, 7.1, 94]",
        "`A9B40019[84\N{NO-BREAK SPACE}7.1 94]`",
        "0xA9B40001 [84 7.1 94]",
        "0xAAB40001 [-108 7.1 94]",
    ],
)
def test_positions_quoted_or_not(where, text):
    assert where(text) == where(*text.split()) == START


@pytest.mark.parametrize(
    "text", ["42.1N, 33.6E", "42.1N 33.6E", "42.1n,33.6e", "@tele 42.1 N 33.6 E", "33.6E 42.1N", "0xA9B40019"]
)
def test_map_coordinates_and_cells_name_the_middle_of_a_cell(where, text):
    assert where(text) == START | {"y": 12, "z": None}


@pytest.mark.parametrize(("text", "label"), [("37s,67w", "37.0S, 67.0W"), ("0n0w", "0.0N, 0.0E")])
def test_terse_map_coordinates(where, text, label):
    assert where(text)["map"] == label


@pytest.mark.parametrize("text", ["A9B4", "0xa9b4", "0xA9B4FFFF"])
def test_a_landblock_names_its_middle(where, text):
    assert where(text) == {"cell": 0xA9B40025, "x": 96, "y": 96, "z": None, "map": "42.5N, 33.7E", "ground": None}


@given(st.integers(0, 2039), st.integers(0, 2039))
def test_every_cells_map_label_leads_back_to_it(column, row):
    x, y = 24.0 * column + 12, 24.0 * row + 12
    cell = outdoor_cell(x, y)
    assert parse_location(map_label(Pose(cell, x, y, 0))) == parse_location(f"{cell:08X}") == (cell, (x, y), None)


@given(
    st.lists(st.sampled_from(["0xA9B40019", "FFFF", "1e999", "-", "9", "9" * 400, ".", " ", "n", "e", ":", "\0", "٣"]))
)
def test_any_text_is_a_place_on_the_map_or_our_own_error(pieces):
    try:
        location = parse_location("".join(pieces))
    except LocationError:
        return
    assert location.cell >> 24 < 0xFF


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Holtburg", "map coordinates such as '42.1N, 33.6E'"),
        ("0xA9B40019 [84 7.1]", "is not a location"),
        ("0xA9B40019 nan 0 0", "is not a location"),
        ("0xA9B40019 1e999 0 0", "too far"),
        ("0xA9B40041 1 1 1", "0xA9B40041 is not a cell"),
        ("103N 0E", "off the map"),
        ("0x00000001 -1 0 0", "off the map"),
        ("FFFF", "off the map"),
    ],
)
def test_what_cannot_be_read_gets_a_sentence(acdream, text, advice):
    code, out, err = acdream("where", text)
    assert (code, out) == (2, "")
    assert advice in err


def test_the_ground_comes_from_the_folder_that_was_found(acdream, where, folder):
    assert where("0xA9B40019 84 6 94") == START | {"y": 6, "ground": 28}
    assert where("42.1N 33.6E")["z"] == 29
    _, out, err = acdream("where", "42.1N 33.6E")
    assert out.splitlines() == [
        "Location:  0xA9B40019 [84.000000 12.000000 29.000000]",
        "Landblock: A9B4",
        "Map:       42.1N, 33.6E",
        "Ground:    29.000 m",
    ]
    assert str(folder) in err


def test_indoors_there_is_no_map_and_no_ground(where, folder):
    nothing = {"cell": 0xA9B40100, "x": None, "y": None, "z": None, "map": None, "ground": None}
    assert where("0xA9B40100") == nothing
    assert where("0xA9B40100 [12.3199 -28.482 0.005]") == nothing | {"x": 12.3199, "y": -28.482, "z": 0.005}


def test_a_landblock_that_the_files_lack_has_no_ground(acdream, folder):
    code, out, err = acdream("where", "1234", "--dat-dir", folder, "--json")
    assert (code, json.loads(out)["ground"]) == (0, None)
    assert "has no record 0x1234FFFF" in err


def test_broken_files_that_nobody_named_do_not_stop_the_conversion(acdream, folder):
    os.truncate(folder / "client_portal.dat", 2000)
    code, out, err = acdream("where", "A9B4")
    assert (code, "Ground:    unknown" in out, "is truncated" in err) == (0, True, True)
    assert acdream("--dat-dir", folder, "where", "A9B4").code == 3


def test_a_broken_highres_file_does_not_matter(where, folder):
    (folder / "client_highres.dat").write_bytes(b"")
    assert where("A9B4", "--dat-dir", folder)["ground"] == 44
