"""Each parser as a function of bytes that raises only for a fault of ours, with sound inputs to start from."""

import atexit
import gzip
import io
import json
import math
import shutil
import sqlite3
import struct
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest.mock import Mock

from actors.chat.verbs import VERBS, Addressee, VerbContext, VerbError, interpret
from actors.messages.preferences import SavedServer, Theme
from app.capture.replay import load_recording
from app.capture.search.finding import find_captures
from app.cli.dat_check import check_file
from app.cli.dat_show import record_lines
from app.cli.decode import print_capture
from app.config.server_lists import parse_server_list
from app.config.settings_file import SettingsFile
from app.failures import BadInputError
from app.proxy.masking import ClientMasker
from app.proxy.relay import Relayed
from physics.locations import LocationError, parse_location
from protocol.capture import CaptureError, read_messages
from protocol.capture.frames import Datagram
from protocol.capture.log import LoggedMessage, without_password
from protocol.capture.reader import read_datagrams
from protocol.capture.scrubbing import Scrubbed
from protocol.capture.writer import file_bytes
from protocol.chat_rooms import ChatRooms
from protocol.codec import ClientMessage, Message, declared_messages, field_spans
from protocol.enums import RoomType
from protocol.filter import FilterError, parse_filter
from protocol.link import ClientLink
from protocol.link.fragments import check_message, split_message
from protocol.link.handshake import ConnectRequest
from protocol.link.packet import Flag, MalformedPacket, make_packet, pack_sequences, parse_packet
from protocol.messages.chat import HearSpeech, Talk
from resources.dat import CELL, PORTAL, DatError, DatFile
from resources.dat.sounds import Wave
from resources.dat.writer import write_dat
from resources.patches import MAX_ITERATION, DamagedStoreError, PatchStore, Version, packed
from tests.actors.rig import create, position
from tests.app.capture.test_scrubbing import ME, entity, listing, packets_of, room_line
from tests.fuzz.odd_messages import OddMessages
from tests.protocol.test_capture import FORMS, handshake, written
from tests.protocol.test_messages_properties import readable_bodies
from tests.resources.dat_samples import CELL_RECORDS, PORTAL_RECORDS
from tests.support.codec_agreement import assert_generated_code_agrees
from tests.ui.scene.worlds import village
from tests.ui.test_rebinding import DEFAULTS, KEYMAP
from tests.ui.test_sound import MP3
from ui.input.original_keymap import KeymapError, import_keymap
from ui.sound.waves import samples_of

_FILE = Path(tempfile.mkdtemp(prefix="acdream-fuzz-")) / "input"
atexit.register(shutil.rmtree, _FILE.parent)


class Target(NamedTuple):
    parse: Callable[[bytes], None]
    samples: Callable[[], list[bytes]]


TARGETS: dict[str, Target] = {}


def _starting_from(samples):
    def register(parse):
        TARGETS[parse.__name__] = Target(parse, samples)
        return parse

    return register


def _texts(*texts):
    return lambda: [text.encode() for text in texts]


def _text(data):
    """With lone surrogates, as a command line gives for bytes that it cannot read."""
    return data.decode(errors="surrogateescape")


def _as_file(data):
    _FILE.write_bytes(data)
    return _FILE


_HANDSHAKE = make_packet({Flag.CONNECT_REQUEST: ConnectRequest(0, 7, 0, 1, 2).pack()})


def _packets():
    headers = {
        Flag.ACK: bytes(4),
        Flag.REQUEST_RETRANSMIT: pack_sequences([2, 3]),
        Flag.REJECT_RETRANSMIT: pack_sequences([2]),
        Flag.TIME_SYNC: struct.pack("<d", 9.0),
        Flag.ECHO_RESPONSE: struct.pack("<2f", 1, 0),
        Flag.NET_ERROR: bytes(8),
    }
    packets = [make_packet({flag: body}) for flag, body in headers.items()]
    packets += [make_packet(headers, [each]) for each in split_message(0, create(5).encode() * 5, 9)]
    return [each._replace(sequence=2).encode() for each in (_HANDSHAKE, *packets)]


@_starting_from(_packets)
def packet(data):
    """The link also gets it with a sound checksum, before and after the handshake."""
    with suppress(MalformedPacket):
        parsed = parse_packet(data)
        assert data.startswith(parsed.encode(parsed.key()))
        for before in ([], [_HANDSHAKE.encode()]):
            link = ClientLink("alice", "secret", now=0)
            for now, datagram in enumerate([*before, data, parsed._replace(flags=parsed.flags & ~Flag.KEYED).encode()]):
                link.poll(now)
                link.receive(datagram, now)
            link.poll(5)
            assert link.deadline is None or math.isfinite(link.deadline)


@_starting_from(lambda: [body for kind in declared_messages() for body in readable_bodies(kind, wanted=1)])
def message(data):
    for direction in ("s2c", "c2s"):
        logged = LoggedMessage(0, 0.0, direction, without_password(data, direction))
        assert logged.as_text().isprintable()
        assert logged.as_json_text() == json.dumps(logged.as_json(), allow_nan=False)
        assert_generated_code_agrees(data, direction)
        assert all(0 <= span.start <= span.end <= len(data) for span in field_spans(data, direction))
        if isinstance(logged.message, Message):
            logged.message.encode()


@_starting_from(lambda: [form for form in FORMS.values() if len(form) < 4000])
def capture(data):
    """Also packed, since damage to a packed file seldom gets past gzip."""
    for content in (data, gzip.compress(data, 1, mtime=0)):
        with suppress(CaptureError):
            print_capture(_as_file(content), as_json=True, out=io.StringIO(), warn=str)
            times = load_recording(_FILE, str).messages.times
            assert all(math.isfinite(time) for time in times)


def _zipped(method, members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as zipped:
        for name, content in members.items():
            zipped.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


def _archives():
    methods = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA
    plain = [_zipped(method, {"a.pcap": FORMS["pcap"], "é/b.pcapng.gz": FORMS["gzip"]}) for method in methods]
    return [*plain, *(_zipped(method, {"inner.zip": plain[1], "notes.txt": b"hi"}) for method in methods[:2])]


@_starting_from(_archives)
def archive(data):
    for source in find_captures(_as_file(data)):
        assert source.path.is_relative_to(_FILE)
        assert ".." not in source.path.parts
        if not source.problem:
            with suppress(CaptureError):
                list(read_messages(source.path, str))


def _private_captures():
    said = Talk(text="@passwd old new"), room_line(7, RoomType.ALLEGIANCE, "hello " * 90)
    return [written([*handshake(7), *packets_of(*listing("alice"), entity(ME, "Hero"), *said)])]


@_starting_from(_private_captures)
def private_capture(data):
    """Its datagrams go through the proxy's masking, and through scrubbing."""
    with suppress(CaptureError):
        items, masker = list(read_datagrams(_as_file(data), str)), ClientMasker()
        for each in items:
            if isinstance(each, Datagram):
                masker.mask(Relayed(each.time, ("127.0.0.1", 1), 0, each.source[1] < each.destination[1], each.payload))
        list(file_bytes(Scrubbed(items)))


def _show_all(path):
    with suppress(DatError), DatFile(path) as file:
        check_file(file)
        for entry in file.entries(str):
            with suppress(DatError):
                list(record_lines(file, entry, whole=False))


def _dat_files():
    records = sorted(PORTAL_RECORDS.items())[:5]
    return [write_dat(_FILE, records, block=256, fanout=2, compressed={records[1][0]}).read_bytes()]


@_starting_from(_dat_files)
def dat_file(data):
    _show_all(_as_file(data))


def _dat_records():
    """Each is its file's kind, its id and its bytes. The village adds one of each other type, and the game's tables."""
    portal = village().data.files[PORTAL]
    entries = {each.id if each.id >> 24 == 0x0E else each.id >> 24: each for each in portal.entries(str)}
    sampled = {key >> 24 for key in PORTAL_RECORDS}
    others = {each.id: portal.read(each) for kind, each in entries.items() if kind not in sampled}
    files = {1: PORTAL_RECORDS | others, 2: CELL_RECORDS}
    return [struct.pack("<BI", kind, key) + data for kind, records in files.items() for key, data in records.items()]


@_starting_from(_dat_records)
def dat_record(data):
    kind, record_id = struct.unpack_from("<BI", data.ljust(5))
    _show_all(write_dat(_FILE, [(record_id, data[5:])], kind=2 if kind == 2 else 1))


def _patch_stores():
    _FILE.unlink(missing_ok=True)
    store, records = PatchStore(_FILE, village()), sorted(PORTAL_RECORDS.items())[:2]
    added = {Version(PORTAL, key, 2): packed(data, is_compressed=False) for key, data in records}
    store.add(added.items())
    store.complete([(PORTAL, 2), (CELL, 3)], added, [Version(CELL, 0xA9B4FFFF, 3)])
    with closing(sqlite3.connect(_FILE)) as database:
        database.executescript("PRAGMA page_size = 512; VACUUM")  # Or most damage would fall on empty space.
    return [_FILE.read_bytes()]


@_starting_from(_patch_stores)
def patch_store(data):
    """Damage must be known as such: any other failure of a store refuses the login."""
    with suppress(DamagedStoreError):
        library, iterations, _ = PatchStore(_as_file(data), village()).read()
        assert all(0 < number <= MAX_ITERATION for numbers in iterations.values() for number in numbers)
        for file in library.data.files.values() if library is not village() else ():
            for entry in file.entries(str):
                with suppress(DatError):
                    file.read(entry)


@cache
def _logged():
    odd = OddMessages(Random(0))
    speech = HearSpeech(text="hello", sender_name="Bob", sender=5, chat_type=2)
    bodies = [each.encode() for each in (create(5), position(5, math.nan, 1, 1), speech)]
    bodies += [b"", bodies[0][:30], *(odd.message(lambda _: True).encode() for _ in range(5))]
    logged = [LoggedMessage(number, number / 2, "s2c", body) for number, body in enumerate(bodies)]
    return [*logged, LoggedMessage(20, 20.0, "c2s", Talk(text="hi").encode(), stale="old")]


@_starting_from(
    _texts(
        "Update* and not (guid == 0x50000001 or stale) && s2c",
        "text contains \"hello\" || name == 'Thing' or *Object*",
        "physics.state & (ETHEREAL | HIDDEN) and time >= 1.5e3 and size < 99",
        "opcode in {0xF745, 63304} and origin.0 not in (-1, 2.5) or !c2s",
        "game.item_type != MISC and 0x00000005 and cell > 10",
    )
)
def filter_text(data):
    text = _text(data)
    try:
        is_wanted = parse_filter(text)
    except FilterError as error:
        start, end = error.start, error.end
    else:
        start = end = 0
        list(map(is_wanted, _logged()))
    assert 0 <= start <= end <= len(text)


@_starting_from(
    _texts("Your location is: 0xA9B40019 [84 7.1 9e1] 1 0 0 0", "42.1N, 33.6E", "@teleloc a9b40100 1 -2 3", "A9B4")
)
def location(data):
    with suppress(LocationError):
        cell, point, z = parse_location(_text(data))
        assert 0 < cell < 1 << 32
        assert all(map(math.isfinite, (*(point or ()), z or 0)))


@_starting_from(_texts("hello", ":waves", "/afk msg away", *(f"/{verb.names[0]} add Bob, hi" for verb in VERBS)))
def chat_line(data):
    situation = VerbContext(5, last_teller=Addressee("Bob", 6), rooms=ChatRooms(dict.fromkeys(RoomType, 2)))
    with suppress(VerbError):
        for effect in interpret(situation, _text(data)):
            if isinstance(effect, ClientMessage):
                check_message(effect.encode(), effect.queue)


_SETTINGS = """\
version = 1
theme = "dark"  # or "light"
key_preset = 'original'
layout = ""

[keys]
jump = ["Space", "Num 0"]
auto_run = []

[[servers]]
name = "Zoë's world"
address = "127.0.0.1:9000"
account = "zoe"
dat_dir = "C:/Turbine/Asheron's Call"
"""
_TERSE_SETTINGS = 'keys.jump = "J"\nServers = [{name = "A", address = "a:1"}, {name = "B", address = "b", x = [1.5]}]\n'
_ADDED = SavedServer(name="New", address="127.0.0.1:9050")


@_starting_from(_texts(_SETTINGS, _TERSE_SETTINGS, 'keys = {jump = ["J"]}\n[other.deep]\nday = 2020-01-01\n'))
def settings(data):
    """A file that is refused is left alone, and any other takes a change and reads back."""
    complaints = []
    file = SettingsFile(_as_file(data), complaints.append)
    was_refused = bool(complaints)
    file.change(lambda old: {"theme": Theme.LIGHT, "keys": {"use": ("R",)}, "servers": (*old.servers, _ADDED)})
    if was_refused or "more than 100 levels deep" in str(complaints):  # tomlkit's limit, which only a save meets.
        assert _FILE.read_bytes() == data
    else:
        assert (SettingsFile(_FILE, complaints.append).current, complaints) == (file.current, [])


_SERVER_LISTS = (
    '<?xml version="1.0"?><ArrayOfServerItem xmlns="a"><ServerItem><name>Zoë &amp; co</name><emu>ACE</emu>'
    "<server_host>127.0.0.1</server_host><server_port>9000</server_port><type>PvE</type></ServerItem>"
    "</ArrayOfServerItem>",
    "<!DOCTYPE a [<!-- b -->]><a><ServerItem><alias><![CDATA[A]]></alias>"
    "<connect_string>127.0.0.1:9000</connect_string></ServerItem></a>",
)


@_starting_from(_texts(*_SERVER_LISTS))
def server_list(data):
    with suppress(BadInputError):
        parse_server_list(data, "The list")


@_starting_from(lambda: [KEYMAP.encode(encoding) for encoding in ("utf-8", "utf-16")])
def keymap(data):
    with suppress(KeymapError):
        imported = import_keymap(_as_file(data), DEFAULTS, {"Ctrl+S"})
        assert imported.keys.keys() <= DEFAULTS.keys()
        assert "Ctrl+S" not in sum(imported.keys.values(), ())


def _waves():
    """Each is 20 bytes of header, then data: PCM, IMA ADPCM, Microsoft's ADPCM and MP3."""
    forms = (1, 2, 16, 0), (0x11, 64, 4, 121), (2, 64, 4, 116), (0x55, 1, 0, 0)
    headers = [struct.pack("<2H2I4H", code, 1, 11025, 22050, block, bits, 2, per) for code, block, bits, per in forms]
    return [*(header + bytes(4) + bytes(range(124)) for header in headers[:-1]), headers[-1] + MP3]


@_starting_from(_waves)
def sound(data):
    library = Mock(find=lambda *_: Wave(data[:20], data[20:]))
    samples = samples_of.__wrapped__(library, 1)
    assert library.report.called if samples is None else (abs(samples) <= 1).all()
