"""The client link against the server link, with chosen packets lost."""

import random

import pytest

from protocol.link import ClientLink, Closed, CloseReason, Connected, Delivered
from protocol.link.fragments import MAX_WAITING_FRAGMENTS
from protocol.link.handshake import ConnectRequest
from protocol.link.packet import U32, Flag, Fragment, make_packet
from tests.protocol.link_simulation import NetworkConditions, Simulation

BOOT = b"\xdc\xf7\0\0"


def has(flag):
    return lambda packet: packet.flags & flag


def settled():
    simulation = Simulation().connect()
    simulation.run_for(3.3)
    return simulation


def test_messages_sent_before_the_handshake_wait_for_it():
    simulation = Simulation()
    simulation.client.send(b"early", 3)
    simulation.run_for(1)
    assert simulation.client_events == [Connected()]
    assert simulation.server_events == [Connected(), Delivered(b"early", 3)]


def test_an_idle_link_stays_up_and_measures_its_round_trip():
    simulation = Simulation(conditions=NetworkConditions(delay=0.05)).connect()
    simulation.run_for(200)
    assert simulation.client_events == simulation.server_events == [Connected()]
    assert simulation.client.stats.round_trip == pytest.approx(0.1)
    assert simulation.client.stats.resent == simulation.client.stats.resends_asked == 0
    assert not any(packet.flags == Flag.ACK for packet in simulation.sent["c2s"])


@pytest.mark.parametrize(
    ("direction", "flag", "seconds"),
    [
        ("c2s", Flag.LOGIN_REQUEST, 2.1),
        ("s2c", Flag.CONNECT_REQUEST, 2.6),
        ("c2s", Flag.CONNECT_RESPONSE, 0.4),
        ("s2c", Flag.TIME_SYNC, 2.1),
    ],
)
def test_handshake_survives_the_loss_of_any_packet(direction, flag, seconds):
    simulation = Simulation()
    dropped = simulation.drop_next(direction, has(flag))
    simulation.run_until(lambda: simulation.client_events == [Connected()], within=seconds)
    assert dropped


def test_handshake_starts_again_when_a_copy_of_the_login_cancels_the_offer():
    simulation = Simulation(conditions=NetworkConditions(duplication=1))
    simulation.run_for(0.01)
    simulation.conditions.duplication = 0
    simulation.connect()
    assert simulation.server_events == [Closed(CloseReason.LOGIN_REPEATED), Connected()]


def test_a_late_copy_of_an_old_offer_is_ignored():
    simulation = Simulation()
    lost_offer = simulation.drop_next("s2c")
    simulation.run_until(lambda: any(map(has(Flag.CONNECT_RESPONSE), simulation.sent["c2s"])), within=3)
    simulation.client.receive(lost_offer[0].encode(), simulation.now)
    simulation.run_for(0.1)
    assert simulation.client_events == [Connected()]


@pytest.mark.parametrize(
    ("lost", "reason", "seconds"),
    [(Flag.LOGIN_REQUEST, CloseReason.UNREACHABLE, 20), (Flag.CONNECT_RESPONSE, CloseReason.HANDSHAKE_STALLED, 20.2)],
)
def test_handshake_gives_up(lost, reason, seconds):
    simulation = Simulation()
    simulation.drop_next("c2s", has(lost), times=1000)
    assert simulation.run_until(lambda: simulation.client_closed, within=30) == pytest.approx(seconds, abs=0.1)
    assert simulation.client_events == [Closed(reason)]
    assert simulation.client.deadline is None


@pytest.mark.parametrize("with_connect_request", [True, False])
@pytest.mark.parametrize("lost", [0, Flag.CONNECT_REQUEST, Flag.FRAGMENTS])
def test_a_refusal_is_delivered_once_and_is_not_a_connection(with_connect_request, lost):
    simulation = Simulation(conditions=NetworkConditions(duplication=1))
    simulation.on_login = lambda server: server.refuse(BOOT, 9, with_connect_request=with_connect_request)
    simulation.drop_next("s2c", has(lost))
    simulation.run_for(12)
    assert simulation.client_events == [Delivered(BOOT, 9), Closed(CloseReason.REFUSED)]


def test_a_lost_last_action_is_resent_unasked_and_promptly():
    simulation = settled()
    simulation.drop_next("c2s", has(Flag.FRAGMENTS))
    simulation.client.send(b"use door", 3)
    simulation.run_until(lambda: simulation.server_got == [b"use door"], within=0.25)
    assert simulation.server.stats.resends_asked == 0


def test_an_echo_that_waited_behind_a_gap_does_not_slow_later_recovery():
    simulation = Simulation()
    simulation.drop = lambda direction, packet: direction == "c2s" and packet.sequence == 2
    simulation.run_for(14)
    simulation.drop_next("c2s", has(Flag.FRAGMENTS))
    simulation.run_until(lambda: simulation.client.stats.round_trip, within=3)
    simulation.client.send(b"use door", 3)
    simulation.run_until(lambda: simulation.server_got == [b"use door"], within=2.5)


def test_a_lost_reply_is_fetched_promptly():
    simulation = settled()
    simulation.client.send(b"use door", 3)
    simulation.run_until(lambda: simulation.server_got, within=0.1)
    simulation.drop_next("s2c", has(Flag.FRAGMENTS))
    simulation.server.send(b"use done", 9)
    simulation.run_until(lambda: simulation.client_got == [b"use done"], within=0.35)


def test_a_lone_lost_message_from_the_server_is_fetched_within_about_a_second():
    simulation = settled()
    simulation.drop_next("s2c", has(Flag.FRAGMENTS))
    simulation.server.send(b"door shuts", 10)
    simulation.run_until(lambda: simulation.client_got == [b"door shuts"], within=1.1)


@pytest.mark.parametrize("start", [1000, 0xFFF0], ids=["plain", "the stamp wraps"])
def test_messages_held_up_by_an_outage_are_dated_to_when_they_were_sent(start):
    simulation = Simulation(now=start).connect()
    simulation.drop = lambda *_: True
    times = []
    for _ in range(4):
        simulation.run_for(7.3)
        simulation.server.send(b"news", 9)
        times.append(simulation.now)
    simulation.drop = lambda *_: False
    simulation.run_for(5)
    assert [event.sent_at for event in simulation.client_events[1:]] == pytest.approx(times, abs=1)


def test_a_packet_that_the_server_has_forgotten_does_not_block_the_rest():
    simulation = settled()
    simulation.drop = lambda _, packet: any(fragment.data == b"doomed" for fragment in packet.fragments)
    simulation.server.send(b"doomed", 9)
    simulation.server.send(b"later", 10)
    simulation.run_for(119)
    assert simulation.client_got == []
    simulation.run_for(4)
    assert simulation.client_got == [b"later"]


@pytest.mark.parametrize("direction", ["c2s", "s2c"])
def test_bursts_beyond_every_window_arrive_whole(direction):
    simulation = settled()
    body = random.Random(1).randbytes(5000 * 448)
    simulation.drop_next(direction, has(Flag.FRAGMENTS), times=4500 if direction == "s2c" else 100)
    (simulation.client if direction == "c2s" else simulation.server).send(body, 5)
    simulation.run_until(lambda: simulation.client_got + simulation.server_got == [body], within=20)


def test_a_path_that_holds_packets_back_does_not_look_like_a_drifting_clock():
    simulation = Simulation()
    held = simulation.drop_next("c2s", has(Flag.KEYED), times=10_000)
    simulation.run_for(14.5)
    simulation.drop = lambda direction, packet: False
    for packet in held:
        simulation.server.receive(packet.encode(packet.key()), simulation.now, 0)
    simulation.run_for(10)
    assert simulation.client_events == simulation.server_events == [Connected()]


def test_times_out_when_the_server_falls_silent():
    simulation = settled()
    simulation.server.close()
    assert simulation.run_until(lambda: simulation.client_closed, within=48) > 45
    assert simulation.client_closed is CloseReason.TIMED_OUT


def test_close_sends_what_waits_and_then_disconnects():
    simulation = settled()
    simulation.client.send(b"log off", 4)
    simulation.client.close()
    simulation.run_for(0.1)
    assert simulation.server_events[1:] == [Delivered(b"log off", 4), Closed(CloseReason.PEER_LEFT)]
    assert simulation.client_events[1:] == [Closed(CloseReason.CLOSED_HERE)]
    assert simulation.client.poll(simulation.now + 100) == []


def test_the_server_learns_that_we_left_though_two_disconnects_are_lost():
    simulation = settled()
    dropped = simulation.drop_next("c2s", has(Flag.DISCONNECT), times=2)
    simulation.client.close()
    simulation.run_for(0.1)
    assert (len(dropped), simulation.server_events[1:]) == (2, [Closed(CloseReason.PEER_LEFT)])


def test_an_endless_backlog_closes_the_link():
    link = ClientLink("alice", "secret", now=0)
    for _ in range(MAX_WAITING_FRAGMENTS + 1):
        link.send(b"data", 3)
    assert link.take_events() == [Closed(CloseReason.OVERFLOW)]


@pytest.mark.parametrize(("body", "queue"), [(b"abc", 3), (b"data", -1), (b"data", 1 << 16)])
def test_a_message_that_would_block_the_server_is_refused(body, queue):
    with pytest.raises(ValueError, match="must"):
        ClientLink("alice", "secret", now=0).send(body, queue)


AWKWARD_WORDS = (0, 1, 2, 3, 300, 0x7F800000, 0x7FC00000, 0x7F7FFFFF, 0xFF7FFFFF, 0xFFFFFFFF)


def odd_datagram(rng, client_id):
    """A datagram of random bytes, or of random headers and fragments with a valid checksum."""
    if rng.random() < 0.1:
        return rng.randbytes(rng.randrange(60))
    headers = {
        flag: b"".join(U32.pack(rng.choice(AWKWARD_WORDS)) for _ in range(rng.choice((0, 1, 1, 2, 2, 8))))
        for flag in rng.sample([flag for flag in Flag if flag > Flag.FRAGMENTS], rng.randrange(3))
    }
    fragments = [
        Fragment(rng.choice(AWKWARD_WORDS), rng.randint(1, 3), rng.randint(0, 1), 9, bytes(rng.randrange(9)))
        for _ in range(rng.choice((0, 0, 1, 2)))
    ]
    packet = make_packet(headers, fragments, rng.choice((0, 0, Flag.KEYED, Flag.RETRANSMISSION)))
    return packet._replace(sequence=rng.choice(AWKWARD_WORDS), id=client_id).encode()


@pytest.mark.parametrize("seconds_in", [0.03, 0.05, 2], ids=["logging in", "responding", "connected"])
def test_no_datagram_raises_or_stops_the_clock(seconds_in):
    for seed in range(40):
        rng, simulation = random.Random(seed), Simulation(seed)
        simulation.run_for(seconds_in)
        client_id = ConnectRequest.unpack(simulation.sent["s2c"][0].headers[Flag.CONNECT_REQUEST]).client_id
        for _ in range(30):
            simulation.client.receive(odd_datagram(rng, client_id), simulation.now)
            simulation.server.receive(odd_datagram(rng, client_id), simulation.now, rng.choice((0, 0, 0, 1)))
            simulation.run_for(0.001)
        simulation.run_for(0.5)
        assert simulation.client.deadline is None or simulation.client.deadline > simulation.now, seed
