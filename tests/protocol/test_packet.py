"""Packets, keys, fragments and the handshake's bodies. The quoted bytes are ACE's and the original client's."""

import itertools
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.link import ClientLink, Delivered, LoginRequest, read_cookie, read_login
from protocol.link.checksum import hash32
from protocol.link.fragments import Inbox, Reassembler, split_message
from protocol.link.isaac import KeyWindow, key_stream
from protocol.link.packet import CLEAR, Flag, Fragment, MalformedPacket, make_packet, parse_packet

ACE_BARE_ACK = bytes.fromhex("0300000000400000f0b0e8ad0b00f2f20400010001000000")
ACE_LAST_FRAGMENT = bytes.fromhex("0300000006000000c2ac15b30b00b9b61400010001000000000000800200140001000a00606723b9")
ORIGINAL_LOGIN = bytes.fromhex(
    "0000000000000100f48b26a8000000002f00000004003138303200002300000002000000000000004ed8996a"
    "040061633031000000000000070000000670617373776f"
)
ORIGINAL_CONNECT_RESPONSE = bytes.fromhex("000000000000080080d45ea300000000080001004095519d5bce0a4b")


def test_hash_takes_leftover_bytes_high_first():
    assert hash32(bytes.fromhex("6f84a54adf7a0e")) == 707170927


def test_first_keys_of_seed_zero():
    assert list(islice(key_stream(0), 3)) == [0x182600F3, 0x300B4A8D, 0x301B6622]


def test_a_key_is_good_once_and_only_within_reach():
    keys = list(islice(key_stream(7), 10))
    window = KeyWindow(7, reach=3)
    assert [window.accept(keys[index]) for index in (4, 3, 3, 4, 0)] == [False, True, False, True, True]


def test_bare_ack_has_a_clear_checksum():
    packet = parse_packet(ACE_BARE_ACK)
    assert (packet.sequence, packet.headers, packet.key()) == (3, {Flag.ACK: b"\1\0\0\0"}, CLEAR)
    assert packet.id == 11


def test_keyed_packet_gives_up_its_key():
    packet = parse_packet(ACE_LAST_FRAGMENT)
    second_key = list(islice(key_stream(48116228), 2))[1]
    assert packet.fragments == [Fragment(number=1, parts=2, part=1, queue=10, data=bytes.fromhex("606723b9"))]
    assert packet.key() == second_key
    assert packet.encode(second_key) == ACE_LAST_FRAGMENT


@pytest.mark.parametrize(
    "data",
    [
        b"",
        ACE_BARE_ACK[:-1],
        make_packet({Flag.ACK: b"\1"}).encode(),
        make_packet({Flag.REQUEST_RETRANSMIT: b"\xff\xff\xff\xff"}).encode(),
        make_packet(fragments=[Fragment(0, 1, 0, 9, bytes(449))]).encode(),
        make_packet(fragments=[Fragment(0, 2, 2, 9, b"data")]).encode(),
        make_packet(flags=0x80).encode(),
    ],
    ids=["empty", "cut", "short header", "endless list", "huge fragment", "index past count", "unknown flag"],
)
def test_malformed_packets_are_refused(data):
    with pytest.raises(MalformedPacket):
        parse_packet(data)


def test_login_request_is_the_original_clients_to_the_byte():
    link = ClientLink("ac01", "passwo", now=0, timestamp=0x6A99D84E)
    assert link.poll(0) == [(ORIGINAL_LOGIN, 0)]
    assert read_login(ORIGINAL_LOGIN) == LoginRequest("ac01", "passwo", "1802", 2, 0x6A99D84E)


def test_routing_needs_an_intact_packet_of_the_right_kind():
    assert read_cookie(ORIGINAL_CONNECT_RESPONSE) == 0x4B0ACE5B9D519540
    assert read_cookie(ORIGINAL_LOGIN) is None
    assert read_login(ORIGINAL_LOGIN[:-1] + b"x") is None
    assert read_login(make_packet({Flag.LOGIN_REQUEST: b"\xff\xff"}).encode()) is None


def test_no_repr_shows_the_password():
    values = [read_login(ORIGINAL_LOGIN), parse_packet(ORIGINAL_LOGIN), ClientLink("ac01", "passwo", now=0).poll(0)]
    assert "passwo" not in repr(values)


@pytest.mark.parametrize(
    ("account", "password", "cause"),
    [("", "hunter2", "empty"), ("zoë", "hunter2", "ASCII"), ("a", "hunter2é", "ASCII"), ("a", "hunter2" * 19, "127")],
)
def test_credentials_that_cannot_be_sent(account, password, cause):
    with pytest.raises(ValueError, match=cause) as error:
        ClientLink(account, password, now=0)
    assert "hunter2" not in str(error.value)


@given(st.lists(st.integers(4, 1400), max_size=6), st.randoms(use_true_random=True))
def test_inbox_restores_any_order_and_drops_copies(sizes, random):
    bodies = [random.randbytes(size) for size in sizes]
    fragments = 2 * [fragment for number, body in enumerate(bodies) for fragment in split_message(number, body, 9)]
    random.shuffle(fragments)
    inbox = Inbox(first_number=0)
    assert [message for fragment in fragments for message in inbox.add(fragment)] == [Delivered(b, 9) for b in bodies]


def test_a_key_that_the_stream_gives_twice_is_good_twice(monkeypatch):
    monkeypatch.setattr("protocol.link.isaac.key_stream", lambda _: itertools.chain([5, 6, 5], itertools.count(100)))
    window = KeyWindow(0, reach=10)
    assert not window.accept(1), "a damaged packet, which makes it look all the way ahead"
    assert [window.accept(key) for key in (5, 6, 5, 5)] == [True, True, True, False]


def test_an_inbox_is_overfull_only_while_too_many_fragments_wait(monkeypatch):
    monkeypatch.setattr("protocol.link.fragments.MAX_WAITING_FRAGMENTS", 3)
    inbox, states = Inbox(first_number=0), []
    for number in (0, 2, 4):
        first, second = (split_message(each, bytes(500), 9) for each in (number, number + 1))
        for fragment in (*second, first[0], first[0]):
            inbox.add(fragment)
        states.append(inbox.is_overfull)
        assert len(inbox.add(first[1])) == 2
    for number in range(6, 10):
        inbox.add(Fragment(number, 2, 0, 9, b"half"))
        states.append(inbox.is_overfull)
    assert states == [False] * 6 + [True]


def test_an_inbox_goes_on_after_skipping_a_lost_message():
    inbox = Inbox(first_number=0)
    for fragment in (Fragment(0, 2, 0, 9, b"half"), Fragment(1, 1, 0, 9, b"kept")):
        inbox.add(fragment)
    assert inbox.skip_missing() == [Delivered(b"kept", 9)]
    assert [inbox.add(each) for each in split_message(2, bytes(500), 9)] == [[], [Delivered(bytes(500), 9)]]


@pytest.mark.parametrize("password", ["", "x" * 127])
def test_the_shortest_and_longest_credentials_survive(password):
    login = LoginRequest("a" * 127, password)
    assert LoginRequest.unpack(login.pack()) == login


def test_a_fragment_keeps_its_id_and_needs_its_flag():
    packet = make_packet(fragments=[Fragment(0, 1, 0, 9, b"data", id=7)])
    assert parse_packet(packet.encode()).fragments == packet.fragments
    with pytest.raises(MalformedPacket):
        parse_packet(packet._replace(flags=0).encode())


def test_copies_of_a_waiting_or_delivered_message_take_no_room(monkeypatch):
    monkeypatch.setattr("protocol.link.fragments.MAX_WAITING_FRAGMENTS", 2)
    inbox, states = Inbox(first_number=1), []
    for number in (0, 2, 2, 3, 4):
        inbox.add(Fragment(number, 1, 0, 9, b"data"))
        states.append(inbox.is_overfull)
    assert states == [False] * 4 + [True]


def test_dropping_the_oldest_unfinished_message_frees_its_fragments():
    reassembler = Reassembler()
    for number, part in ((0, 0), (0, 1), (1, 0)):
        reassembler.add(Fragment(number, 3, part, 9, b"data"))
    reassembler.drop_oldest()
    assert (reassembler.waiting_messages, reassembler.waiting_fragments) == (1, 1)
