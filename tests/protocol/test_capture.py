"""Captures as people have them. dpkt writes the frames and, where it can, the files."""

import gzip
import io
import os
import struct
import sys
from ipaddress import ip_address
from itertools import islice

import dpkt
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.capture.reading import read_capture
from protocol.capture import CapturedMessage, CaptureError, CaptureWarning, read_messages
from protocol.capture.frames import Comment, Datagram
from protocol.capture.writer import file_bytes
from protocol.link import ClientLink
from protocol.link.fragments import split_message
from protocol.link.handshake import COOKIE, ConnectRequest
from protocol.link.packet import Flag, make_packet

CLIENT, SERVER, SECOND_PORT = ("10.0.0.2", 50000), ("10.0.0.1", 9000), ("10.0.0.1", 9001)
ACTION, EVENT, LONG = b"\xb1\xf7\0\0action", b"\xb0\xf7\0\0event", b"\x45\xf7\0\0" + bytes(range(256)) * 2
ETHERNET = bytes(12) + b"\x08\x00"


def ip(source, destination, payload):
    udp = dpkt.udp.UDP(sport=source[1], dport=destination[1], ulen=8 + len(payload), data=payload)
    addresses = {"src": ip_address(source[0]).packed, "dst": ip_address(destination[0]).packed}
    if ":" in source[0]:
        return bytes(dpkt.ip6.IP6(nxt=17, plen=len(udp), data=udp, **addresses))
    return bytes(dpkt.ip.IP(p=17, data=udp, **addresses))


def carrying(number, body, part=0, flags=0, sequence=2):
    packet = make_packet(fragments=[split_message(number, body, 9)[part]], flags=Flag.KEYED | flags)
    return packet._replace(sequence=sequence).encode(key=1)


def handshake(cookie, client=CLIENT):
    return [
        ip(client, SERVER, ClientLink("alice", "hunter2", now=0).poll(0)[0].data),
        ip(SERVER, client, make_packet({Flag.CONNECT_REQUEST: ConnectRequest(0, cookie, 0, 1, 2).pack()}).encode()),
        ip(client, SECOND_PORT, make_packet({Flag.CONNECT_RESPONSE: COOKIE.pack(cookie)}).encode()),
    ]


def play(client=CLIENT, server=SERVER):
    second_port = (server[0], server[1] + 1)
    return [
        ip(client, server, carrying(1, ACTION)),
        ip(second_port, client, carrying(0, LONG, part=1)),
        ip(second_port, client, carrying(0, LONG, part=0)),
    ]


PLAYED = [CapturedMessage(0, 1, "c2s", ACTION, 9, 1, 1, 0), CapturedMessage(0.5, 3, "s2c", LONG, 9, 2, 0, 0)]


def written(packets, link_header=ETHERNET, writer=dpkt.pcap.Writer, **options):
    file = io.BytesIO()
    capture = writer(file, **options)
    for index, packet in enumerate(packets):
        capture.writepkt(link_header + packet, ts=1_700_000_000 + index / 4)
    return file.getvalue()


def big_endian_pcap(packets):
    records = (
        struct.pack(">IIII", 7, 250_000 * index, len(packet), len(packet)) + packet
        for index, packet in enumerate(packets)
    )
    return struct.pack(">IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 101) + b"".join(records)


def two_interface_pcapng(packets):
    """Big-endian: Ethernet in microseconds, and raw IP in 1024ths of a second from a later start."""

    def block(kind, body):
        body += bytes(-len(body) % 4)
        return struct.pack(">II", kind, len(body) + 12) + body + struct.pack(">I", len(body) + 12)

    def packet_block(interface, ticks, frame):
        return block(6, struct.pack(">IIIII", interface, 0, ticks, len(frame), len(frame)) + frame)

    return b"".join(
        [
            block(0x0A0D0D0A, struct.pack(">IHHq", 0x1A2B3C4D, 1, 0, -1)),
            block(1, struct.pack(">HHI", 1, 0, 0)),
            block(1, struct.pack(">HHI HHB3x HHq", 101, 0, 0, 9, 1, 0x8A, 14, 8, 100)),
            packet_block(0, 100_000_000, ETHERNET + packets[0]),
            block(4, bytes(4)),
            packet_block(1, 256, packets[1]),
            packet_block(1, 512, packets[2]),
        ]
    )


def clipped(size):
    frames = [ETHERNET + packet for packet in play()]
    return written([]) + b"".join(struct.pack("=IIII", 7, 0, size, len(each)) + each[:size] for each in frames)


def as_aclog(packet):
    return packet[:2] + bytes(7) + packet[9:10] + bytes(2) + packet[12:]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("captures") / "play.cap"

    def read(content):
        path.write_bytes(content)
        warnings = []
        return list(read_messages(path, warnings.append)), [text.removeprefix(f"{path} ") for text in warnings]

    return read


FORMS = {
    "pcap": written(play()),
    "nanoseconds": written(play(), nano=True),
    "big-endian": big_endian_pcap(play()),
    "pcapng": written(play(), writer=dpkt.pcapng.Writer),
    "pcapng with two interfaces": two_interface_pcapng(play()),
    "gzip": gzip.compress(written(play(), writer=dpkt.pcapng.Writer), mtime=0),
    "two VLAN tags": written(play(), bytes(12) + b"\x88\xa8\0\1\x81\x00\0\2\x08\x00"),
    "PPPoE": written(play(), bytes(12) + b"\x88\x64\x11\0\0\1\0\0\0\x21"),
    "Ethernet trailer": written([packet + b"FCS!" for packet in play()]),
    "loopback": written(play(), b"\2\0\0\0", linktype=0),
    "OpenBSD loopback": written(play(), b"\0\0\0\2", linktype=108),
    "raw IP": written(play(), b"", linktype=101),
    "Linux cooked": written(play(), bytes(dpkt.sll.SLL()), linktype=113),
    "Linux cooked 2": written(play(), bytes(dpkt.sll2.SLL2()), linktype=276),
    "IPv6": written(play(("::2", 50000), ("::1", 9000)), bytes(12) + b"\x86\xdd"),
    "aclog": written(map(as_aclog, play())),
    "client on the usual server port": written(play(("10.0.0.2", 9000), ("10.0.0.1", 40123))),
    "one host": written(play(("127.0.0.1", 1234), ("127.0.0.1", 40123))),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_messages(read, form):
    assert read(FORMS[form]) == (PLAYED, [])


def test_other_traffic_counts_as_records_and_no_more(read):
    noise = [
        ip(CLIENT, ("10.0.0.9", 53), bytes(dpkt.dns.DNS(qd=[dpkt.dns.DNS.Q(name="example.invalid")]))),
        ip(CLIENT, SERVER, bytes(20)),
        bytes(dpkt.ip.IP(p=6, data=dpkt.tcp.TCP(dport=9000, data=carrying(1, ACTION)))),
        b"",
    ]
    assert read(written(noise + play())) == ([m._replace(time=m.time + 1, packet=m.packet + 4) for m in PLAYED], [])


def test_copies_and_retransmissions_give_nothing_new(read):
    resent = ip(SECOND_PORT, CLIENT, carrying(0, LONG, part=1, flags=Flag.RETRANSMISSION))
    assert read(written([*play(), resent, *play()])) == (PLAYED, [])


def test_a_packet_that_comes_again_with_other_contents_is_reported(read):
    resent = carrying(1, ACTION, flags=Flag.RETRANSMISSION)
    _, (warning,) = read(written([ip(CLIENT, SERVER, each) for each in (carrying(1, ACTION[:-1] + b"?"), resent)]))
    assert "has 1 packet that came again with other contents, first at packet 2. One copy was corrupted" in warning


def test_a_message_of_unknown_direction_is_placed_by_its_port(read):
    messages, _ = read(written([ip(SERVER, ("10.0.0.2", 1234), carrying(5, b"\1\2\3\4"))]))
    assert [message.direction for message in messages] == ["s2c"]


def test_connections_side_by_side_and_one_after_another(read):
    other = ("10.0.0.2", 50001)
    side_by_side = [packet for pair in zip(play(), play(other), strict=True) for packet in pair]
    messages, warnings = read(written(handshake(1) + handshake(2, other) + side_by_side + handshake(3) + play()))
    assert [(message.connection, message.body) for message in messages] == [
        (0, ACTION), (1, ACTION), (0, LONG), (1, LONG), (2, ACTION), (2, LONG),
    ]  # fmt: skip
    assert warnings == []
    assert "hunter2" not in repr(messages)


def test_a_login_request_that_the_server_ignored_starts_no_connection(read):
    messages, _ = read(written([*handshake(1), *play()[:2], handshake(1)[0], play()[2]]))
    assert [(message.connection, message.body) for message in messages] == [(0, ACTION), (0, LONG)]


def test_each_refusal_without_an_offer_is_a_connection(read):
    messages, _ = read(written(2 * [handshake(1)[0], ip(SERVER, CLIENT, carrying(0, EVENT, sequence=0))]))
    assert [message.connection for message in messages] == [0, 1]


def test_numbers_that_start_again_after_an_unseen_login_are_not_copies(read):
    messages, _ = read(written([ip(SERVER, CLIENT, carrying(0, body)) for body in (EVENT, EVENT + b"!")]))
    assert [message.body for message in messages] == [EVENT, EVENT + b"!"]


@pytest.mark.parametrize("form", ["pcap", "pcapng"])
def test_a_file_cut_short_gives_what_it_holds(read, form):
    assert read(FORMS[form][:-10]) == (
        PLAYED[:1],
        [
            "is cut short after 2 packets; what comes before that was read.",
            "lacks fragments of 1 message, which had to be left out.",
        ],
    )


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (FORMS["gzip"][:-4], "is cut short after 3 packets"),
        (FORMS["gzip"] + b"junk", "is damaged after 3 packets (its compression is broken)"),
        (FORMS["pcap"] + b"\xff" * 16, "is damaged after 3 packets (a record has an impossible length)"),
        (written([*play(), play()[2][:80]]), "keeps only the start of 1 game packet;"),
    ],
    ids=["cut gzip", "broken gzip", "damaged", "clipped"],
)
def test_a_bad_end_costs_only_a_warning(read, content, warning):
    messages, (text,) = read(content)
    assert messages == PLAYED
    assert text.startswith(warning)


def test_without_a_callback_an_incomplete_capture_gives_a_python_warning(tmp_path):
    (path := tmp_path / "cut.pcap").write_bytes(FORMS["pcap"] + b"cut")
    with pytest.warns(CaptureWarning, match="is cut short after 3 packets"):
        assert len(list(read_capture(path))) == len(PLAYED)


def events(sequences, number=lambda sequence: sequence, **options):
    return [ip(SERVER, CLIENT, carrying(number(each), EVENT, sequence=each, **options)) for each in sequences]


@pytest.mark.parametrize(
    ("packets", "warnings"),
    [
        (events([2, 3, 6, 7, 9]), ["has 3 packets missing from the middle; the first gap is before packet 4."]),
        (events([2, 5, 3]) + events([4], flags=Flag.RETRANSMISSION), []),
        (events([2, 4, 6], number=lambda sequence: sequence // 2), []),
    ],
    ids=["lost", "late and resent", "they held no message"],
)
def test_missing_packets_are_counted(read, packets, warnings):
    assert read(written([play()[0], *packets]))[1] == warnings


def test_a_capture_of_one_port_says_what_it_lacks(read):
    ack = make_packet({Flag.ACK: bytes([5, 0, 0, 0])})._replace(sequence=3)
    _, (warning,) = read(written([*events([2, 3]), ip(SERVER, CLIENT, ack.encode())]))
    assert warning.startswith("has a connection with nothing from the client. The game uses two ports")


@pytest.mark.parametrize("first", [2, 90_000])
def test_sequence_numbers_that_cannot_be_one_logins_are_two_connections(read, first):
    mixed = [
        each for pair in zip(events(range(500, 503)), events(range(first, first + 3)), strict=True) for each in pair
    ]
    assert [message.connection for message in read(written(mixed))[0]] == [0, 1] * 3


def test_a_handshake_alone_is_explained(read):
    assert read(written(handshake(1))) == ([], ["has game packets, but none of them carries a message."])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"hello", "is not a pcap or pcapng capture"),
        (gzip.compress(b"hello"), "is not a pcap or pcapng capture"),
        (b"PK\3\4....", "unpack it first"),
        (FORMS["pcap"][:10], "is cut short after 0 packets, before any game traffic"),
        (written([ip(CLIENT, SERVER, b"something else entirely")]), "has no Asheron's Call traffic in its 1 packet"),
        (written(play(), linktype=127), r"unsupported link type \(127\)"),
        (written([packet[:50] for packet in play()]), "larger snapshot length"),
        (clipped(40), "keeps only the first 40 bytes of its packets; capture again with a larger snapshot length"),
        (clipped(54), "larger snapshot length"),
        (written(play(), bytes(12) + b"\x88\x47\0\0\1\0"), "inside MPLS cannot be read"),
    ],
    ids=[
        "empty",
        "text",
        "gzipped text",
        "zip",
        "header cut",
        "other traffic",
        "radio",
        "clipped",
        "no UDP",
        "no header",
        "MPLS",
    ],
)
def test_a_useless_file_is_named_with_its_cause(read, content, cause):
    with pytest.raises(CaptureError, match=rf"play\.cap .*{cause}"):
        read(content)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("gone.pcap", "does not exist"), ("", "is a folder"), ("n" * 300, "cannot be read")],
    ids=["missing", "folder", "name too long"],
)
def test_a_path_that_is_no_file(tmp_path, name, cause):
    with pytest.raises(CaptureError) as error:
        next(read_messages(tmp_path / name))
    assert str(error.value).startswith(f"{tmp_path / name} {cause}")


@pytest.mark.parametrize("form", ["pcap", "pcapng with two interfaces", "gzip"])
@given(changes=st.dictionaries(st.integers(0, 199), st.integers(0, 255), min_size=1, max_size=4))
def test_damage_gives_messages_or_our_own_error(read, form, changes):
    content = bytes(changes.get(position, byte) for position, byte in enumerate(FORMS[form]))
    try:
        messages, _ = read(content)
    except CaptureError:
        return
    assert len(messages) <= len(play())


def test_a_file_with_too_many_connections_is_read_up_to_the_limit(read, monkeypatch):
    monkeypatch.setattr("protocol.capture.connections.MAX_CONNECTIONS", 2)
    messages, (warning,) = read(written([frame for port in range(3) for frame in play((CLIENT[0], 5000 + 2 * port))]))
    assert len(messages) == 4
    assert "has more than 2 connections after 7 packets; what comes before that was read" in warning


@pytest.mark.parametrize("count", [99, 100, 101, 250])
def test_a_long_file_cut_short_gives_every_message_and_comment_in_order(tmp_path, count):
    ends, items = [(ip_address(host).packed, port) for host, port in (SERVER, CLIENT)], []
    for number in range(count):
        items.append(Datagram(number, *ends, carrying(number, EVENT, sequence=2 + number)))
        items += [Comment(number, f"After {number}")] * (number % 7 == 0)
    (path := tmp_path / "cut.pcapng").write_bytes(file_bytes(items) + b"cut")
    seen, warnings = [], []
    for message in read_messages(path, warnings.append, lambda _, text: seen.append(text)):
        seen.append(message.number)
    assert seen == [each.text if isinstance(each, Comment) else each.time for each in items]
    assert warnings == [f"{path} is cut short after {len(items)} packets; what comes before that was read."]


@pytest.mark.skipif(sys.platform != "linux", reason="it opens both ends of a named pipe at once")
def test_a_pipe_gives_a_message_without_waiting_for_more(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with path.open("r+b", buffering=0) as pipe:
        pipe.write(FORMS["pcap"])
        assert list(islice(read_messages(path), len(PLAYED))) == PLAYED
