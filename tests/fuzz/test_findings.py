"""What fuzzing has found, and the limits that keep any input cheap."""

import gzip
import struct

import pytest

from actors.chat.verbs import VerbContext, VerbError, interpret
from actors.messages.preferences import SavedServer, Theme
from app.config.server_lists import parse_server_list
from app.config.settings_file import SettingsFile
from protocol.capture import read_messages
from protocol.chat_rooms import ChatRooms
from protocol.enums import RoomType
from resources.dat.cursor import Cursor
from resources.dat.errors import LayoutError
from resources.dat.region import REGION_ID, read_region
from resources.patches import DamagedStoreError, PatchStore
from tests.fuzz.targets import TARGETS
from tests.protocol.test_capture import FORMS, PLAYED
from tests.resources.dat_samples import PORTAL_RECORDS
from tests.ui.scene.worlds import village


def test_a_capture_that_unpacks_without_end_is_read_up_to_the_limit(tmp_path):
    path, warnings, size = tmp_path / "bomb.pcap.gz", [], 1 << 20
    empty_record = gzip.compress(bytes(8) + size.to_bytes(4, "little") * 2 + bytes(size))
    path.write_bytes(gzip.compress(FORMS["pcap"]) + empty_record * 1000)
    assert list(read_messages(path, warnings.append)) == PLAYED
    assert ["unpacks to over 200 times its size" in warning for warning in warnings] == [True]


def test_a_region_with_an_absurd_height_is_damaged():
    sound, height = PORTAL_RECORDS[REGION_ID][4:], read_region(Cursor(PORTAL_RECORDS[REGION_ID][4:])).land.heights[9]
    with pytest.raises(LayoutError, match="table of heights"):
        read_region(Cursor(sound.replace(struct.pack("<f", height), struct.pack("<f", 3e38))))


def test_a_line_is_measured_as_the_wire_measures_it():
    situation = VerbContext(rooms=ChatRooms(dict.fromkeys(RoomType, 2)))
    assert interpret(situation, "/cg " + "\N{GRINNING FACE}" * 14_000)[0].encode()
    with pytest.raises(VerbError, match="at most 30,000 letters"):
        interpret(situation, "/cg " + "\N{GRINNING FACE}" * 17_000)


def test_a_port_of_endless_digits_costs_its_own_server():
    ports = (("Odd", "9" * 5000), ("Fine", "9000"))
    items = (f"<ServerItem><name>{name}</name><server_host>a:{port}</server_host></ServerItem>" for name, port in ports)
    servers, notice = parse_server_list(f"<a>{''.join(items)}</a>".encode(), "The list")
    assert ([server.name for server in servers], notice.endswith("address: Odd.")) == (["Fine"], True)


@pytest.mark.parametrize(
    ("text", "change", "says"),
    [
        (f"count = {'9' * 5000}", {"theme": Theme.LIGHT}, "not valid TOML"),
        (f"deep = {'[' * 150}{']' * 150}", {"theme": Theme.LIGHT}, "cannot be saved"),
        ("", {"servers": (SavedServer(name="A", address="a", dat_dir="/\udcff"),)}, "cannot be saved"),
        ("", {"servers": (SavedServer(name="A", address="a", dat_dir="/a\tb"),)}, "cannot be saved"),
    ],
    ids=["digits", "nesting", "a folder whose name is not text", "a change that would not read back"],
)
def test_settings_that_cannot_be_read_or_saved_are_named_and_left_alone(tmp_path, text, change, says):
    path, complaints = tmp_path / "settings.toml", []
    path.write_text(text)
    file = SettingsFile(path, complaints.append)
    file.change(lambda _: change)
    assert ([says in complaint for complaint in complaints], path.read_text()) == ([True], text)
    assert all(getattr(file.current, name) == value for name, value in change.items())


def test_a_patch_store_with_an_absurd_length_is_damaged(tmp_path):
    (sound,) = TARGETS["patch_store"].samples()
    (path := tmp_path / "store").write_bytes(sound[:304] + b"\xff" * 38 + sound[304:])
    with pytest.raises(DamagedStoreError):
        PatchStore(path, village()).read()
