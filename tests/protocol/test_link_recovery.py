"""How the client link repeats its handshake and recovers from loss. The server here is scripted, packet by packet."""

from itertools import islice, pairwise

import pytest

from protocol.link import ClientLink, Closed, CloseReason, Connected, Delivered, LinkStats
from protocol.link.channel import ECHO_REQUEST
from protocol.link.handshake import ConnectRequest
from protocol.link.isaac import key_stream
from protocol.link.packet import U32, Flag, Fragment, make_packet, pack_sequences, parse_packet, unpack_sequences

KEYS = list(islice(key_stream(1), 5000))
OFFER = ConnectRequest(server_time=0, cookie=77, client_id=5, server_seed=1, client_seed=2)


def clear(sequence, headers=None):
    return make_packet(headers)._replace(sequence=sequence).encode()


def keyed(sequence, headers=None, fragments=(), flags=0):
    return make_packet(headers, fragments, Flag.KEYED | flags)._replace(sequence=sequence).encode(KEYS[sequence - 2])


def message(sequence):
    """Packet 3 carries the server's first message, and each message's body is its packet's number."""
    return keyed(sequence, fragments=[Fragment(sequence - 3, 1, 0, 9, U32.pack(sequence))])


def resend_request(*sequences):
    return clear(2, {Flag.REQUEST_RETRANSMIT: pack_sequences(sequences)})


def answers(client, now, *datagrams):
    for data in datagrams:
        client.receive(data, now)
    return [parse_packet(datagram.data) for datagram in client.poll(now)]


def resent(packets):
    return [packet.sequence for packet in packets if packet.flags & Flag.RETRANSMISSION]


def send_packets(client, count, now=0):
    for _ in range(count):
        client.send(bytes(448), 3)
    return [packet.sequence for packet in answers(client, now)]


@pytest.fixture
def client():
    """Connected at time 0. Its first probe, packet 2, is not yet confirmed."""
    link = ClientLink("alice", "secret", now=0)
    link.poll(0)
    answers(link, 0, clear(0, {Flag.CONNECT_REQUEST: OFFER.pack()}))
    assert [packet.sequence for packet in answers(link, 0, keyed(2, {Flag.TIME_SYNC: bytes(8)}))] == [2]
    assert link.take_events() == [Connected()]
    return link


def test_a_request_to_resend_confirms_only_the_packets_before_the_first_missing_one(client):
    assert send_packets(client, 5) == [3, 4, 5, 6, 7]
    answers(client, 1)
    assert resent(answers(client, 1.1, resend_request(4, 6))) == [4, 6]
    # Both copies are lost too. The server has 2, 3 and 5, and has said nothing of 7 or of the probe, 8.
    assert resent(answers(client, 2)) == [4, 6, 7, 8]


def test_an_ack_stops_before_the_first_missing_packet(client):
    *_, probe = answers(client, 1, message(3), message(5))
    assert probe.headers[Flag.ACK] == U32.pack(3)
    *_, probe = answers(client, 2, message(4))
    assert probe.headers[Flag.ACK] == U32.pack(5)


def echo_of(probe, sequence, flags=0):
    return keyed(sequence, {Flag.ECHO_RESPONSE: probe.headers[Flag.ECHO_REQUEST] + bytes(4)}, flags=flags)


def requested(packets):
    return [n for packet in packets for n in unpack_sequences(packet.headers.get(Flag.REQUEST_RETRANSMIT, b""))]


def next_probe(client):
    """Its time, the packets resent with it, and the probe."""
    now = client.deadline
    *others, probe = answers(client, now)
    return now, resent(others), probe


def test_a_packet_that_the_server_holds_is_not_resent_even_just_after_the_first_gap(client):
    send_packets(client, 5)
    assert resent(answers(client, 0.1, resend_request(3, 7))) == [3, 7]
    answers(client, 1)
    assert resent(answers(client, 2)) == [3, 7, 8]


def test_a_request_to_resend_never_takes_back_an_ack(client):
    send_packets(client, 5)
    answers(client, 0.1, clear(2, {Flag.ACK: U32.pack(1)}), resend_request(6), resend_request(3, 4))
    answers(client, 1)
    assert resent(answers(client, 2)) == [6, 7, 8]


def test_an_ack_beyond_what_was_sent_confirms_no_later_packet(client):
    answers(client, 0, clear(2, {Flag.ACK: U32.pack(50)}))
    assert next_probe(client)[1] == []
    assert next_probe(client)[1] == [3]


def test_unanswered_probes_resend_64_packets_then_one_and_stop_their_echoes(client):
    send_packets(client, 100)
    rounds = [(*next_probe(client), client.is_stalled) for _ in range(9)]
    assert [now for now, *_ in rounds] == list(range(1, 10))
    assert [copies for _, copies, *_ in rounds] == [list(range(2, 66))] * 7 + [[2]] * 2
    assert [(Flag.ECHO_REQUEST in probe.headers, is_stalled) for *_, probe, is_stalled in rounds] == (
        [(True, False)] * 7 + [(False, True)] * 2
    )


@pytest.mark.parametrize("reply", [clear(2, {Flag.ACK: U32.pack(2)}), resend_request(2)], ids=["ack", "request"])
def test_progress_or_a_request_to_resend_allows_eight_more_echoes(client, reply):
    for _ in range(9):
        now, *_ = next_probe(client)
    answers(client, now, reply)
    assert [Flag.ECHO_REQUEST in next_probe(client)[2].headers for _ in range(9)] == [True] * 8 + [False]


def test_an_ack_that_confirms_nothing_new_leaves_the_link_stalled(client):
    for _ in range(9):
        now, *_ = next_probe(client)
    answers(client, now, clear(2, {Flag.ACK: U32.pack(1)}))
    assert client.is_stalled


def test_a_resent_probe_loses_its_echo_request(client):
    copy, _ = answers(client, 1)
    assert (copy.flags, copy.key()) == (Flag.KEYED | Flag.ACK | Flag.RETRANSMISSION, next(key_stream(2)))


@pytest.mark.parametrize(("round_trip", "timeout"), [(0.01, 0.2), (0.4, 0.6), (1.75, 2)])
def test_the_timeout_follows_the_round_trip_until_eight_probes_fail(client, round_trip, timeout):
    sent_at, _, probe = next_probe(client)
    client.receive(echo_of(probe, 3), sent_at + round_trip)
    assert client.stats.round_trip == pytest.approx(round_trip)
    times = [next_probe(client)[0] for _ in range(9)]
    assert times[0] == sent_at + max(1, round_trip)
    assert [after - before for before, after in pairwise(times)] == pytest.approx([timeout] * 7 + [max(timeout, 1)])


def test_a_resent_echo_confirms_but_is_not_timed(client):
    now, _, probe = next_probe(client)
    client.receive(echo_of(probe, 3, Flag.RETRANSMISSION), now + 0.5)
    assert (client.stats.round_trip, next_probe(client)[1]) == (None, [])


def test_a_probe_follows_a_message_sooner_than_it_follows_silence(client):
    answers(client, 0, clear(2, {Flag.ACK: U32.pack(2)}))
    assert client.deadline == 1
    answers(client, 0.1, message(3))
    assert client.deadline == 0.25


def test_echo_requests_count_seconds_and_headers_half_seconds_from_the_start():
    client = ClientLink("alice", "secret", now=1000)
    hello = clear(0, {Flag.CONNECT_REQUEST: OFFER.pack()}), keyed(2, {Flag.TIME_SYNC: bytes(8)})
    (probe,) = answers(client, 1003, *hello)
    assert (probe.headers[Flag.ECHO_REQUEST], probe.time, probe.id) == (ECHO_REQUEST.pack(3), 6, 5)


def test_128_packets_of_messages_may_be_unconfirmed(client):
    assert send_packets(client, 140) == list(range(3, 130))
    assert [packet.sequence for packet in answers(client, 0.1, clear(2, {Flag.ACK: U32.pack(3)}))] == [130, 131]


def test_probes_stop_at_250_unconfirmed_packets(client):
    sent = []
    for second in range(1, 260):
        sent += answers(client, second, clear(2, {Flag.ACK: U32.pack(1)}))
    assert (max(packet.sequence for packet in sent), client.deadline) == (251, 260)


def test_a_gap_is_requested_at_once_and_again_after_the_timeout(client):
    assert requested(answers(client, 0.5, message(5))) == [3, 4]
    assert (client.is_holding_back, client.next_expected) == (True, 0)
    assert requested(answers(client, 1.4, message(4))) == []
    assert (client.deadline, requested(answers(client, 1.5))) == (1.5, [3])
    answers(client, 1.6, message(3))
    assert (client.is_holding_back, client.next_expected, client.stats.resends_asked) == (False, 3, 3)


def test_a_bare_ack_shows_that_the_last_packets_were_lost(client):
    assert requested(answers(client, 0.1, clear(0xFFFFFFFF, {Flag.ACK: U32.pack(1)}))) == []
    assert requested(answers(client, 0.1, clear(3, {Flag.ACK: U32.pack(1)}))) == [3]


@pytest.mark.parametrize(("newest", "accepted"), [(4098, True), (4099, False)])
def test_at_most_4096_packets_are_awaited(client, newest, accepted):
    answers(client, 0.1, clear(100, {Flag.ACK: U32.pack(1)}), message(newest))
    assert client.is_holding_back == accepted


def test_messages_behind_a_rejected_packet_wait_until_no_other_packet_is_missing(client):
    now, _, probe = next_probe(client)
    rejection = make_packet({Flag.REJECT_RETRANSMIT: pack_sequences([2, 3, 7])})._replace(sequence=6).encode()
    assert requested(answers(client, now, message(5), rejection, echo_of(probe, 7))) == [4]
    assert client.take_events() == []
    answers(client, now, message(4), echo_of(probe, 8))
    assert client.take_events() == [Delivered(U32.pack(4), 9), Delivered(U32.pack(5), 9)]


def test_messages_wait_for_an_earlier_one_if_nothing_was_rejected(client):
    now, _, probe = next_probe(client)
    answers(client, now, keyed(3, fragments=[Fragment(1, 1, 0, 9, b"late")]), echo_of(probe, 4))
    assert client.take_events() == []


def test_stats_count_packets_and_resends_go_to_the_first_port(client):
    for data in (message(4), message(6), b"junk", message(5)[:-1] + b"x", resend_request(2)):
        client.receive(data, 0.1)
        assert {datagram.port_offset for datagram in client.poll(0.1)} <= {0}
    assert client.stats == LinkStats(round_trip=None, sent=6, received=7, resent=1, resends_asked=2, rejected=2)


def test_a_message_carries_a_probe_only_when_one_is_due(client):
    client.send(b"data", 3)
    assert [packet.flags for packet in answers(client, 0.1)] == [Flag.KEYED | Flag.FRAGMENTS]
    client.send(b"data", 3)
    *_, packet = answers(client, 1)
    assert packet.flags == Flag.KEYED | Flag.FRAGMENTS | Flag.ACK | Flag.ECHO_REQUEST


def test_nothing_sent_after_close_goes_out(client):
    client.close()
    client.send(b"late", 3)
    assert [packet.flags for packet in answers(client, 0.1)] == [Flag.DISCONNECT] * 3


@pytest.mark.parametrize(
    "data",
    [
        clear(2, {Flag.ACK: U32.pack(2)})[:-1] + b"x",
        make_packet(flags=Flag.DISCONNECT).encode(key=1),
        make_packet(fragments=[Fragment(0, 1, 0, 9, b"data")], flags=Flag.KEYED)._replace(sequence=3).encode(key=1),
        b"junk",
    ],
    ids=["ack", "disconnect", "message", "no packet"],
)
def test_a_damaged_datagram_is_counted_and_has_no_other_effect(client, data):
    assert resent(answers(client, 1, data, data)) == [2]
    assert (client.stats.rejected, client.take_events()) == (2, [])


def test_an_ack_on_a_sequenced_packet_confirms_and_frees_what_it_covers(client):
    send_packets(client, 2)
    assert resent(answers(client, 0.1, keyed(3, {Flag.ACK: U32.pack(3)}), resend_request(2, 3, 4))) == [4]


@pytest.mark.parametrize("flag", [Flag.DISCONNECT, Flag.NET_ERROR_DISCONNECT])
def test_the_server_can_disconnect(client, flag):
    assert answers(client, 0.1, make_packet(flags=flag).encode()) == []
    assert client.take_events() == [Closed(CloseReason.PEER_LEFT)]


def test_the_link_times_out_exactly_45_seconds_after_the_last_packet(client):
    answers(client, 0.5, clear(2, {Flag.ACK: U32.pack(1)}))
    while client.deadline is not None:
        client.poll(now := client.deadline)
    assert (now, client.take_events()) == (45.5, [Closed(CloseReason.TIMED_OUT)])


def test_messages_are_numbered_in_turn_and_fill_packets_without_overflowing_them(client):
    for size in (216, 216, 4, 421):
        client.send(bytes(size), 3)
    packets = answers(client, 1)[1:]
    assert [[fragment.number for fragment in packet.fragments] for packet in packets] == [[1, 2], [3, 4], []]
    assert (client.last_sent, [Flag.ACK in packet.headers for packet in packets]) == (4, [False, False, True])


def datagrams_until_closed(client):
    sent = []
    while (now := client.deadline) is not None:
        sent += [(now, datagram.port_offset) for datagram in client.poll(now)]
    return sent


def test_an_unanswered_login_is_repeated_after_two_seconds_and_then_twice_a_second():
    sent = datagrams_until_closed(ClientLink("alice", "secret", now=0))
    assert sent == [(0, 0), *((halves / 2, 0) for halves in range(4, 40))]


def test_while_the_second_port_is_silent_the_response_is_repeated_and_later_the_login():
    client = ClientLink("alice", "secret", now=0)
    client.poll(0)
    client.receive(clear(0, {Flag.CONNECT_REQUEST: OFFER.pack()}), 0)
    sent = datagrams_until_closed(client)
    assert [now for now, port_offset in sent if port_offset == 0] == list(range(3, 28))
    assert [now for now, port_offset in sent if port_offset == 1] == [quarters / 4 for quarters in range(112)]


@pytest.mark.parametrize(("interval", "closes_at"), [(4, 20), (25, 104)])
def test_each_new_offer_gives_the_handshake_more_time_until_the_fifth(interval, closes_at):
    client = ClientLink("alice", "secret", now=0)
    for second in range(closes_at + 1):
        assert client.take_events() == []
        if second % interval == 0:
            offer = OFFER._replace(server_time=second, cookie=second)
            client.receive(clear(0, {Flag.CONNECT_REQUEST: offer.pack()}), second)
        client.poll(second)
    assert [event.reason for event in client.take_events()] == [CloseReason.HANDSHAKE_STALLED]


def test_a_refused_client_sends_nothing_more_and_closes_after_three_seconds():
    client, offer = ClientLink("alice", "secret", now=0), clear(0, {Flag.CONNECT_REQUEST: OFFER.pack()})
    refusal = make_packet(fragments=[Fragment(0, 1, 0, 9, b"boot")], flags=Flag.KEYED).encode(key=1)
    assert (answers(client, 1, refusal, offer), client.deadline) == ([], 4)
    client.poll(4)
    assert client.take_events() == [Delivered(b"boot", 9), Closed(CloseReason.REFUSED)]


def test_an_unverifiable_message_is_a_refusal_only_in_packet_zero():
    client = ClientLink("alice", "secret", now=0)
    client.receive(message(3), 0)
    assert (client.take_events(), client.stats.rejected) == ([], 1)


def test_a_bare_ack_can_complete_the_handshake():
    client = ClientLink("alice", "secret", now=0)
    sent = answers(client, 0, clear(0, {Flag.CONNECT_REQUEST: OFFER.pack()}), clear(3, {Flag.ACK: U32.pack(1)}))
    assert (client.take_events(), requested(sent)) == ([Connected()], [2, 3])
