"""The link against bytes that ACE wrote or judged."""

import struct
from itertools import islice

import pytest

from protocol.link import ClientLink, Connected, Delivered, LoginRequest, ServerLink, read_login
from protocol.link.checksum import hash32
from protocol.link.handshake import COOKIE, ConnectRequest
from protocol.link.isaac import KeyWindow, key_stream
from protocol.link.packet import Flag, make_packet, parse_packet
from protocol.link.server import KEY_REACH
from tests.support.outside_data import load_json


def each(file, **wanted):
    cases = [case for case in load_json(f"vectors/{file}.json")["cases"] if wanted.items() <= case.items()]
    assert cases
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.get("name"))


def raw(holder):
    return bytes.fromhex(holder["hex"])


def offer_in(datagram):
    return ConnectRequest.unpack(parse_packet(raw(datagram)).headers[Flag.CONNECT_REQUEST])


def bodies(link):
    return [event.body for event in link.take_events() if isinstance(event, Delivered)]


@each("isaac")
def test_keys(case):
    assert list(islice(key_stream(case["seed"]), len(case["keys"]))) == case["keys"]


@each("hash32")
def test_hash(case):
    assert hash32(raw(case)) == case["hash"]


@each("key_search")
def test_key_search(case):
    window = KeyWindow(case["seed"], KEY_REACH)
    assert [window.accept(step["key"]) for step in case["steps"]] == [step["accepted"] for step in case["steps"]]


@each("client_messages", kind="LoginRequest")
def test_login_request(case):
    read = case["ace_read"]
    login = LoginRequest(read["account"], read["password"], read["version"], read["auth_type"], read["timestamp"])
    assert read_login(raw(case)) == login
    assert login.pack() == parse_packet(raw(case)).headers[Flag.LOGIN_REQUEST]


@each("client_messages", kind="datagram")
def test_client_datagram(case):
    read, packet = case["ace_read"], parse_packet(raw(case))
    server = ServerLink(client_id=packet.id, cookie=0, server_seed=0, client_seed=case["client_seed"], now=0)
    server.receive(raw(case), 0, port_offset=0)

    def numbers(flag, layout):
        return struct.unpack(layout, packet.headers.get(flag, bytes(struct.calcsize(layout))))

    assert (server.stats.rejected == 0) == read["checksum_ok"]
    assert read["header"].items() - {("size", len(raw(case)) - 20)} <= {
        (name, getattr(packet, name)) for name in ("sequence", "flags", "checksum", "id", "time", "iteration")
    }
    assert numbers(Flag.ACK, "<I") == (read["ack"],)
    assert numbers(Flag.TIME_SYNC, "<d") == (read["time_sync"],)
    assert numbers(Flag.ECHO_REQUEST, "<f") == (read["echo_time"],)
    assert numbers(Flag.FLOW, "<IH") == (read["flow_bytes"], read["flow_interval"])
    assert [
        {"sequence": f.number, "count": f.parts, "index": f.part, "queue": f.queue, "data": f.data.hex()}
        for f in packet.fragments
    ] == read["fragments"]


class StoppedClockServer(ServerLink):
    """The vectors were made with ACE's game clock stopped, while its timers ran."""

    @property
    def _server_time(self):
        return self._offer.server_time


SECONDS_WHEN_DUE = {"ack alone": 2, "ack, TimeSync and EchoResponse together": 20}


@each("server_packets")
def test_server_writes_what_ace_wrote(case):
    first, *steps = case["steps"]
    offer = offer_in(first["datagrams"][0])
    assert (offer.server_seed, offer.client_seed) == (case["server_seed"], case["client_seed"])
    server, now = StoppedClockServer(now=0, **offer._asdict()), 0
    assert server.poll(now) == [(raw(first["datagrams"][0]), 0)]

    for step in steps:
        given = step["input"] or {}
        now = SECONDS_WHEN_DUE.get(step["step"], now)
        if step["step"] == "TimeSync":
            server.receive(make_packet({Flag.CONNECT_RESPONSE: COOKIE.pack(offer.cookie)}).encode(), now, 1)
        for _ in range(given.get("omitted", 0)):
            # Each answer spends a number and a key, but no message number.
            server.receive(make_packet({Flag.ECHO_REQUEST: bytes(4)})._replace(id=offer.client_id).encode(), now, 0)
            server.poll(now)
        for message in given.get("messages", ()):
            server.send(bytes.fromhex(message), given["queue"])
        if "client_datagram" in given:
            server.receive(bytes.fromhex(given["client_datagram"]), now, 0)
        assert [data for data, _ in server.poll(now)] == [raw(each) for each in step["datagrams"]], step["step"]


@each("server_packets", name="fragmentation")
def test_client_reassembles_what_ace_split(case):
    client = ClientLink("alice", "secret", now=0)
    for step in case["steps"]:
        for datagram in step["datagrams"]:
            client.receive(raw(datagram), 0)
    assert [body.hex() for body in bodies(client)] == [
        message for step in case["steps"] for message in step["input"].get("messages", ())
    ]


@each("live_transcripts")
def test_client_follows_a_live_ace(case):
    client = ClientLink("walker", "pw", now=0)
    for datagram in case["datagrams"]:
        if datagram["sender"] == "ace":
            client.receive(raw(datagram), datagram["t"])
    events = client.take_events()
    opcodes = [int.from_bytes(event.body[:4], "little") for event in events if isinstance(event, Delivered)]

    # The transcript lists messages as they finished, which is not always the order of their numbers.
    assert sorted(opcodes) == sorted(case["server_message_opcodes"])
    assert (events[0] == Connected()) == any(datagram["server_port_offset"] for datagram in case["datagrams"])
    assert client.stats.rejected == 0


@each("live_transcripts", account="walker")
def test_server_accepts_all_that_a_live_ace_accepted(case):
    login, offer, *rest = case["datagrams"]
    server = ServerLink(now=0, **offer_in(offer)._asdict())
    sent = [datagram for datagram in rest if datagram["sender"] != "ace"]
    for datagram in sent:
        server.receive(raw(datagram), datagram["t"], datagram["server_port_offset"])

    assert read_login(raw(login)).account == case["account"]
    assert server.stats.rejected == 0
    assert len(bodies(server)) == len({f.number for each in sent for f in parse_packet(raw(each)).fragments}) > 0
