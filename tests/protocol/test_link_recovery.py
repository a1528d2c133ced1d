"""How the client link recovers from loss. The server here is scripted, packet by packet."""

from itertools import islice

import pytest

from protocol.link import ClientLink, Connected
from protocol.link.handshake import ConnectRequest
from protocol.link.isaac import key_stream
from protocol.link.packet import U32, Flag, Fragment, make_packet, pack_sequences, parse_packet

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
