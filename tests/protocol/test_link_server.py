"""The server link is as strict as ACE, and has its quirks. The client here is scripted, packet by packet."""

import struct
from itertools import islice

import pytest

from protocol.link import Closed, CloseReason, Connected, Delivered, LinkStats, ServerLink
from protocol.link.channel import ECHO_REQUEST
from protocol.link.fragments import MAX_WAITING_FRAGMENTS
from protocol.link.handshake import COOKIE
from protocol.link.isaac import key_stream
from protocol.link.packet import CLEAR, U32, Flag, Fragment, make_packet, pack_sequences, parse_packet, unpack_sequences

KEYS = list(islice(key_stream(2), 300))
RESPONSE = make_packet({Flag.CONNECT_RESPONSE: COOKIE.pack(77)}).encode()


def new_server():
    return ServerLink(client_id=5, cookie=77, server_seed=1, client_seed=2, now=0)


@pytest.fixture
def server():
    link = new_server()
    link.receive(RESPONSE, 0, port_offset=1)
    link.poll(0)
    assert link.take_events() == [Connected()]
    return link


def clear(sequence, headers=None, fragments=(), client_id=5):
    return make_packet(headers, fragments)._replace(sequence=sequence, id=client_id).encode(CLEAR)


def keyed(sequence, headers=None, fragments=()):
    return make_packet(headers, fragments, Flag.KEYED)._replace(sequence=sequence, id=5).encode(KEYS[sequence - 2])


def action(sequence):
    return keyed(sequence, fragments=[Fragment(sequence - 1, 1, 0, 3, U32.pack(sequence))])


def answers(server, now, *datagrams):
    for data in datagrams:
        server.receive(data, now, port_offset=0)
    return [parse_packet(datagram.data) for datagram in server.poll(now)]


def asked_for(packets):
    return [unpack_sequences(p.headers[Flag.REQUEST_RETRANSMIT]) for p in packets if p.flags == Flag.REQUEST_RETRANSMIT]


def run_out(server):
    while server.deadline is not None:
        now = server.deadline
        assert not any(packet.flags & Flag.DISCONNECT for packet in answers(server, now))
    return now


def test_only_the_right_cookie_on_the_second_port_moves_it_there():
    server = new_server()
    server.receive(RESPONSE, 0, port_offset=0)
    server.receive(make_packet({Flag.CONNECT_RESPONSE: COOKIE.pack(78)}).encode(), 0, port_offset=1)
    assert [datagram.port_offset for datagram in server.poll(0)] == [0]
    server.receive(RESPONSE, 0, port_offset=1)
    ((data, port_offset),) = server.poll(0)
    assert (parse_packet(data).sequence, parse_packet(data).flags, port_offset) == (2, Flag.KEYED | Flag.TIME_SYNC, 1)


def test_asks_only_at_a_gap_of_two_and_once_a_second(server):
    assert asked_for(answers(server, 0.1, action(3))) == []
    assert asked_for(answers(server, 0.2, action(4))) == [[2]]
    assert asked_for(answers(server, 1.1, action(6))) == []
    assert asked_for(answers(server, 1.3, action(7))) == [[2, 5]]
    assert server.take_events() == []
    answers(server, 1.4, action(2), action(5))
    assert server.take_events() == [Delivered(U32.pack(sequence), 3) for sequence in range(2, 8)]


def test_an_early_bare_ack_kills_the_packet_whose_number_it_borrows(server):
    answers(server, 0.1, clear(3, {Flag.ACK: U32.pack(2)}), action(3), action(2), action(3), action(4))
    assert server.take_events() == [Delivered(U32.pack(2), 3)]


def test_a_keyed_request_to_resend_is_not_honoured(server):
    request = {Flag.REQUEST_RETRANSMIT: pack_sequences([2])}
    assert answers(server, 0.1, keyed(2, request)) == []
    assert [(packet.sequence, packet.flags & 1) for packet in answers(server, 0.1, clear(2, request))] == [(2, 1)]


def test_an_ack_frees_only_what_is_below_it(server):
    server.send(b"data", 9)
    server.poll(0)
    resent, rejection = answers(
        server, 0.1, clear(1, {Flag.ACK: U32.pack(3)}), clear(1, {Flag.REQUEST_RETRANSMIT: pack_sequences([2, 3])})
    )
    assert resent.sequence == 3
    assert (rejection.sequence, rejection.headers) == (4, {Flag.REJECT_RETRANSMIT: pack_sequences([2])})


def test_flushes_queue_by_queue(server):
    server.send(b"world", 10)
    server.send(b"interface", 9)
    fragments = [fragment for packet in answers(server, 0.1) for fragment in packet.fragments]
    assert [(fragment.number, fragment.data) for fragment in fragments] == [(0, b"interface"), (1, b"world")]


@pytest.mark.parametrize(("queue", "packets"), [(10, [[0, 2], [1]]), (9, [[0], [1, 2]])])
def test_a_small_message_overtakes_except_on_the_interface_queue(server, queue, packets):
    for size in (300, 300, 20):
        server.send(bytes(size), queue)
    assert [[fragment.number for fragment in packet.fragments] for packet in answers(server, 0.1)] == packets


@pytest.mark.parametrize(
    "data",
    [
        keyed(2, {Flag.ECHO_RESPONSE: bytes(8)}),
        keyed(2, fragments=[Fragment(1, 3, part, 3, bytes(448)) for part in range(3)]),
        keyed(259),
        clear(2, {Flag.ECHO_REQUEST: bytes(4)}, client_id=6),
        action(2)[:-1] + b"x",
    ],
    ids=["echo response", "over 1024 bytes", "key out of reach", "other id", "bad checksum"],
)
def test_rejects(server, data):
    assert answers(server, 0.1, data) == []
    assert (server.stats.rejected, server.take_events()) == (1, [])


def test_drops_a_client_that_jumps_too_far(server):
    answers(server, 0.1, clear(260, {Flag.ACK: U32.pack(2)}))
    assert run_out(server) == pytest.approx(2.1)
    assert server.take_events() == [Closed(CloseReason.SEQUENCE_JUMP)]


@pytest.mark.parametrize(
    ("heard", "ends_at"),
    [(b"", 15), (clear(1, {Flag.REQUEST_RETRANSMIT: pack_sequences([2])}), 15), (clear(1, {Flag.ACK: bytes(4)}), 61)],
    ids=["nothing", "request to resend", "bare ack"],
)
def test_times_out_in_silence(server, heard, ends_at):
    answers(server, 1, heard)
    assert run_out(server) == ends_at
    assert server.take_events() == [Closed(CloseReason.TIMED_OUT)]


@pytest.mark.parametrize(("speed", "reason"), [(1, CloseReason.TIMED_OUT), (1.5, CloseReason.CLOCK_DRIFT)])
def test_checks_the_clients_clock(server, speed, reason):
    for second in range(2, 17):
        answers(server, second, keyed(second, {Flag.ECHO_REQUEST: ECHO_REQUEST.pack(second * speed)}))
    run_out(server)
    assert server.take_events() == [Closed(reason)]


def test_messages_that_never_finish_are_bounded(server):
    for sequence, first in enumerate(range(1, MAX_WAITING_FRAGMENTS + 2, 50), 2):
        server.receive(clear(sequence, fragments=[Fragment(first + n, 2, 0, 3, b"x") for n in range(50)]), 0, 0)
    assert server.take_events() == [Closed(CloseReason.OVERFLOW)]


def test_a_copy_of_the_last_packet_is_not_handled_again(server):
    echo = clear(2, {Flag.ECHO_REQUEST: ECHO_REQUEST.pack(0)})
    assert [len(answers(server, now, echo)) for now in (0.1, 0.2)] == [1, 0]


def test_stats_add_up(server):
    request = clear(1, {Flag.REQUEST_RETRANSMIT: pack_sequences([2])})
    for now, sequence in ((0.25, 4), (1.25, 5)):
        answers(server, now, action(sequence), request, keyed(300))
    assert server.stats == LinkStats(round_trip=None, sent=6, received=7, resent=2, resends_asked=4, rejected=2)


def test_time_sync_counts_on_from_the_game_clock():
    server = ServerLink(client_id=5, cookie=77, server_seed=1, client_seed=2, now=100, server_time=5000)
    server.receive(RESPONSE, 101, port_offset=1)
    assert answers(server, 101)[-1].headers == {Flag.TIME_SYNC: struct.pack("<d", 5001)}


def test_a_packet_numbered_zero_leaves_the_expected_number_alone(server):
    answers(server, 0.1, action(2), clear(0, {Flag.ECHO_REQUEST: bytes(4)}), action(3))
    assert server.take_events() == [Delivered(U32.pack(2), 3), Delivered(U32.pack(3), 3)]


@pytest.mark.parametrize(("echoes", "reason"), [(9, CloseReason.TIMED_OUT), (10, CloseReason.CLOCK_DRIFT)])
def test_it_takes_ten_worsening_echoes_in_a_row(server, echoes, reason):
    for second, drift in enumerate([0, 3, 4, 0, *range(3, 3 + echoes)], 2):
        answers(server, second, keyed(second, {Flag.ECHO_REQUEST: ECHO_REQUEST.pack(second + drift)}))
    run_out(server)
    assert server.take_events() == [Closed(reason)]


@pytest.mark.parametrize(
    ("tail", "packets"), [(32, [[(0, 0), (1, 1)], [(1, 0)]]), (33, [[(0, 0)], [(1, 0)], [(1, 1)]])]
)
def test_a_messages_last_fragment_goes_early_if_it_fits(server, tail, packets):
    server.send(bytes(400), 10)
    server.send(bytes(448 + tail), 10)
    assert [[(each.number, each.part) for each in packet.fragments] for packet in answers(server, 0.1)] == packets
