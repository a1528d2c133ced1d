import io
import json
import math

import pytest
from typer.testing import CliRunner

from app.capture.reading import read_capture
from app.cli.decode import print_capture
from app.cli.main import cli
from protocol.capture import CaptureError
from protocol.messages.chat import SystemChat, Talk
from protocol.messages.objects import SetState, Sound
from tests.support.described import capture_of

DOOR_OPENS = SetState(guid=0x7A9B4001, state=0x1000C, instance_stamp=0, state_stamp=1)


@pytest.fixture
def capture(tmp_path):
    def write(*messages):
        path = tmp_path / "play.pcap"
        path.write_bytes(capture_of(*messages))
        return path

    return write


def printed(path, *, as_json, warn=pytest.fail):
    out = io.StringIO()
    print_capture(path, as_json=as_json, out=out, warn=warn)
    return out.getvalue().splitlines()


def test_records_carry_typed_messages(capture):
    first, second = read_capture(capture(Talk(text="hi"), DOOR_OPENS))

    assert (first.time, first.packet, first.direction, first.message) == (0, 1, "c2s", Talk(text="hi"))
    assert (second.time, second.connection, second.body, second.message) == (0.25, 0, DOOR_OPENS.encode(), DOOR_OPENS)


def test_plain_lines(capture):
    assert printed(capture(Talk(text="hi"), DOOR_OPENS), as_json=False) == [
        "    0.000      1 c2s Talk                              sequence=0 text='hi'",
        "    0.250      2 s2c SetState                          guid=0x7A9B4001"
        " state=ETHEREAL|REPORT_COLLISIONS|HAS_PHYSICS_BSP instance_stamp=0 state_stamp=1",
    ]


def test_json_lines(capture):
    (line,) = printed(path := capture(DOOR_OPENS), as_json=True)

    assert json.loads(line) == {
        "time": 0,
        "packet": 1,
        "direction": "s2c",
        "opcode": 0xF74B,
        "sub_opcode": None,
        "name": "SetState",
        "hex": "4bf7000001409b7a0c00010000000100",
        "fields": {"guid": 0x7A9B4001, "state": 0x1000C, "instance_stamp": 0, "state_stamp": 1},
        "error": None,
        "file": str(path),
        "connection": 0,
        "entity": None,
    }


def test_json_stays_strict_with_a_nan(capture):
    (line,) = printed(capture(Sound(guid=1, sound=2, volume=math.nan)), as_json=True)
    assert json.loads(line, parse_constant=pytest.fail)["fields"]["volume"] == "NaN"


def test_unreadable_messages_are_listed_with_the_reason(capture):
    path, warnings = capture(DOOR_OPENS, DOOR_OPENS.encode()[:6], b"\x34\x12\0\0"), []
    _, cut, unknown = map(json.loads, printed(path, as_json=True, warn=warnings.append))

    assert (cut["name"], cut["error"]) == ("SetState", "guid needs 4 bytes at offset 4, but 2 remain")
    assert (unknown["name"], unknown["opcode"], unknown["fields"]) == ("Unknown", 0x1234, {})
    assert warnings == [f"2 of the messages in {path} could not be read; their lines say why."]
    assert printed(path, as_json=False, warn=warnings.append)[2].endswith(
        "opcode=0x1234 error='unknown message type' hex=34120000"
    )


@pytest.mark.parametrize("as_json", [False, True])
def test_server_text_cannot_drive_the_terminal(capture, as_json):
    (line,) = printed(capture(SystemChat(text="\x1b]0;owned\x07\r\n\x9d")), as_json=as_json)
    assert line.isprintable()
    assert "owned" in line


@pytest.mark.parametrize("as_json", [False, True])
def test_passwords_are_masked(capture, as_json):
    path = capture(Talk(text="@passwd hunter2 hunter3"))
    (line,) = printed(path, as_json=as_json)

    assert "@passwd ********" in line
    assert "hunter" not in line + repr(list(read_capture(path)))
    assert b"hunter".hex() not in line


def test_an_output_that_lacks_a_character_gets_an_escape(capture):
    out = io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True)
    print_capture(capture(SystemChat(text="Zoë")), as_json=False, out=out, warn=pytest.fail)
    assert rb"'Zo\xeb'" in out.buffer.getvalue()


def test_a_missing_file_is_one_sentence(tmp_path):
    with pytest.raises(CaptureError, match="does not exist"):
        printed(tmp_path / "none.pcap", as_json=False)


def test_the_filter_chooses_the_lines_and_a_mistake_in_it_is_pointed_at(capture):
    path = str(capture(Talk(text="hi"), DOOR_OPENS))

    def decode(text):
        ran = CliRunner().invoke(cli, ["decode", path, "--json", "--filter", text])
        return ran.exit_code, [json.loads(line)["name"] for line in ran.stdout.splitlines()], ran.stderr.splitlines()

    assert decode("guid == 7a9b4001 and state & ethereal") == (0, ["SetState"], [])
    assert decode("Sound") == (0, [], [f"None of the 2 messages in {path} matches the filter."])
    assert decode("c2s or stale") == (
        2,
        [],
        ["acdream: Only playing shows what is stale: use this in acdream replay.", "  c2s or stale", "         ^^^^^"],
    )
