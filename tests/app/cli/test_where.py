import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from physics.coordinates import Pose, heading_of, map_label, outdoor_cell, outdoor_pose
from physics.locations import LocationError, parse_location, parse_placement
from tests.app.cli.dat_command_line import acdream, home
from tests.resources.dat_samples import CELL_RECORDS, PORTAL_RECORDS
from tests.resources.dat_writer import write_folder

__all__ = ["acdream", "home"]

UNTURNED = {"rotation": None, "heading": None}
START = UNTURNED | {"cell": 0xA9B40019, "x": 84, "y": 7.1, "z": 94, "map": "42.1N, 33.6E", "ground": None}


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
        "/* @teleloc 0xA9B40000 [84 7.1 94] 1 0 0 0 */",
        "A9B40019 [84 7.1 94]",
        "2847146009 84 7.1 94",
        "2017-01-02 10:11:12,345 INFO: [CORPSE] Corpse (0x80000A01) at 0xA9B40019 [84 7.1 94] 1 0 0 0 has decayed.",
        'Bob tells you, "I am at 0xA9B40019 [84 7.1 94], hurry."',
    ],
)
def test_positions_quoted_or_not(where, text):
    assert where(text) == where(*text.split())
    assert where(text) | UNTURNED == START


@pytest.mark.parametrize(
    "text",
    [
        "42.1N, 33.6E",
        "42.1N 33.6E",
        "42.1n,33.6e",
        "@tele 42.1 N 33.6 E",
        "33.6E 42.1N",
        "0xA9B40019",
        "/tele Bob 42.1n,33.6e",
        'Al says, "Meet at 42.1N, 33.6E."',
    ],
)
def test_map_coordinates_and_cells_name_the_middle_of_a_cell(where, text):
    assert where(text) == START | {"y": 12, "z": None}


@pytest.mark.parametrize(
    "text",
    [
        "/* @teleloc 0xA9B40000 [84.000000 7.100000 94.000000] 0.6 0 0 -0.8 */",
        "VALUES (0x7A9B4000, 412, 0xA9B40019, 84, 7.1, 94, 0.6, 0, 0, -0.8, False, '2005-02-09 10:00:00'); /* Door */",
        "(12, 2, 0xA9B40019, 84, 7.1001, 94, 1, 0, 0, 0) /* Home */\n/* @teleloc 0xA9B40019 [84 7.1 94] .6 0 0 -.8 */;",
        "VALUES (1342177281, 1, 2847146009, 84, 7.1, 94, 0.6, 0, 0, -0.8) /* Location */",
        "@telexyz 2847146009 84 7.1 94 0 0 -0.8 0.6",
        "Position: [Cell: 0xA9B4 | Offset: 84, 7.1, 94 | Facing: 0, 0, -0.8, 0.6]",
    ],
)
def test_the_forms_of_content_files_and_commands_keep_their_rotation(acdream, where, text):
    assert where(text) == START | {"rotation": [0.6, 0, 0, -0.8], "heading": 106.26}
    line = "0xA9B40019 [84.000000 7.100000 94.000000] 0.600000 0.000000 0.000000 -0.800000"
    assert acdream("where", text).out.startswith(f"Location:  {line}\nHeading:   106.3 ")


@pytest.mark.parametrize("show", [str, repr])
@pytest.mark.parametrize("pose", [outdoor_pose(0xA9B4, 84, 7.5, 94, 270), Pose(0x00010100, 12, 164, -6, 0)])
def test_a_printed_pose_reads_back(show, pose):
    location, rotation = parse_placement(show(pose))
    assert (location.cell, *location.point, location.z, heading_of(rotation)) == pytest.approx(pose, abs=1e-3)


@pytest.mark.parametrize(("text", "label"), [("37s,67w", "37.0S, 67.0W"), ("0n0w", "0.0N, 0.0E")])
def test_terse_map_coordinates(where, text, label):
    assert where(text)["map"] == label


@pytest.mark.parametrize("text", ["A9B4", "0xa9b4", "0xA9B4FFFF"])
def test_a_landblock_names_its_middle(where, text):
    assert where(text) == START | {"cell": 0xA9B40025, "x": 96, "y": 96, "z": None, "map": "42.5N, 33.7E"}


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
        ("9999999999 1 1 1", "is not a cell"),
        ("0xA9B40019 1 1 1 1e999 0 0 0", "is not a rotation"),
        ("0xA9B40019 [84,5 7,1 94,0] 1,0 0,0 0,0 0,0", "is not a location"),
        ("from 1N 2E to 3N 4E", "2 different locations"),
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
    nothing = UNTURNED | {"cell": 0xA9B40100, "x": None, "y": None, "z": None, "map": None, "ground": None}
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
