import asyncio
import socket
from contextlib import ExitStack, closing, suppress
from dataclasses import replace

import pytest

from actors.messages.proxy import WatchClient
from app.failures import BadInputError
from app.network_simulator import NetworkConditions
from app.ports import bind_pair
from app.proxy import relay
from app.proxy.masking import ClientMasker
from app.proxy.relay import Relay, Relayed
from app.proxy.running import running_proxy
from protocol.link.fragments import split_message
from protocol.link.handshake import LoginRequest
from protocol.link.packet import Flag, make_packet, parse_packet
from protocol.messages.chat import HearSpeech, Talk


class Bench:
    def __init__(self, stack):
        self._stack, self.reports = stack, []
        self.server = [stack.enter_context(each) for each in bind_pair(0)]

    def start(self, network=None):
        listening = bind_pair(0)
        self.ports = [each.getsockname() for each in listening]
        self._stack.enter_context(closing(Relay(listening, self.server[0].getsockname(), network, self.reports.append)))

    def client(self):
        client = self._stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        client.bind(("127.0.0.1", 0))
        return client

    @property
    def notices(self):
        return [each for each in self.reports if isinstance(each, str)]


@pytest.fixture
async def bench():
    with ExitStack() as stack:
        yield Bench(stack)


async def received(source, after=0.01):
    await asyncio.sleep(after)
    source.setblocking(False)
    found = []
    with suppress(BlockingIOError):
        while True:
            found.append(source.recvfrom(70_000))
    return found


async def test_both_ports_are_relayed_unchanged_from_one_address_and_only_the_server_is_heard(bench):
    bench.start()
    client, sources = bench.client(), set()
    for server, port in zip(bench.server, bench.ports, strict=True):
        for data in (b"", b"not a packet", bytes(range(256)) * 30):
            client.sendto(data, port)
            ((came, source),) = await received(server)
            sources.add(source)
            server.sendto(came[::-1], source)
            bench.client().sendto(b"a stranger's", source)
            assert (came, await received(client)) == (data, [(data[::-1], port)])
    assert len(sources) == 1
    assert [await received(each, 200) for each in (client, *bench.server)] == [[], [], []]


async def test_clients_are_bounded_and_expire_and_a_silent_server_is_named(bench, monkeypatch):
    monkeypatch.setattr(relay, "MAX_CLIENTS", 2)
    bench.start()
    clients = [bench.client() for _ in range(4)]
    for client in clients:
        client.sendto(b"hello", bench.ports[0])
    assert len(await received(bench.server[0], relay.SHORT_TIMEOUT + 2)) == 2
    clients[3].sendto(b"hello", bench.ports[0])
    assert len(await received(bench.server[0])) == 1
    assert sum("the proxy takes 2 at once" in each for each in bench.notices) == 1
    assert sum("is not answering" in each and "that it is running" in each for each in bench.notices) == 2


async def test_on_a_bad_line_the_reports_are_what_the_client_sent_and_was_given(bench):
    bench.start(NetworkConditions(loss=0.3, delay=0.5))
    client = bench.client()
    for number in range(40):
        client.sendto(bytes([number]), bench.ports[0])
    assert await received(bench.server[0], 0.49) == []
    for data, source in (arrived := await received(bench.server[0], 0.02)):
        bench.server[1].sendto(data, source)
    given = [data for data, _ in await received(client, 0.51)]
    assert 0 < len(given) < len(arrived) < 40
    reported = [each.data for each in bench.reports if isinstance(each, Relayed)]
    assert reported == [bytes([number]) for number in range(40)] + given


@pytest.mark.parametrize(
    ("listen", "server", "words"),
    [
        ("{port}", "localhost:{port}", "forward to itself"),
        ("{next}", "127.0.0.1:{port}", "forward to itself"),
        ("0.0.0.0:{port}", "127.0.0.2:{next}", "forward to itself"),
        ("{port}", "127.0.0.2:{port}", "choose another port"),
        ("65535", "127.0.0.1:{port}", "write PORT or ADDRESS:PORT"),
        ("localhost", "127.0.0.1:{port}", "write PORT or ADDRESS:PORT"),
        ("0", "127.0.0.1:nine", "not a server address"),
        ("0", "0.0.0.0:{port}", "use 127.0.0.1"),
    ],
)
async def test_bad_addresses_are_explained(bench, listen, server, words):
    port = bench.server[0].getsockname()[1]
    listen, server = (each.format(port=port, next=port + 1) for each in (listen, server))
    with pytest.raises(BadInputError, match=words):
        async with running_proxy(WatchClient(listen=listen, server=server), None, print, has_window=False):
            pass


def masked(*packets, is_from_server=False):
    masker = ClientMasker()
    relayed = (Relayed(0, ("127.0.0.1", 1), 0, is_from_server, each.encode(7)) for each in packets)
    return [safe.data for each in relayed for safe in masker.mask(each)]


@pytest.mark.parametrize(
    "body",
    [
        LoginRequest("ann", "hunter2").pack(),
        LoginRequest("ann:hunter2", "", auth_type=1).pack(),
        replace(LoginRequest("ann", "hunter2"), auth_type=0x40000002).pack(),
        LoginRequest("ann", "hunter2").pack().replace(b"ann", b"\xe5nn"),
        b"\xff\xffhunter2",
    ],
    ids=["password", "after the name", "ticket", "accented name", "malformed"],
)
def test_any_login_is_kept_without_its_password(body):
    (kept,) = masked(make_packet({Flag.LOGIN_REQUEST: body}))
    assert parse_packet(kept).flags & Flag.LOGIN_REQUEST
    assert b"hunter" not in kept


def test_a_password_is_masked_in_whatever_order_its_fragments_come_and_in_anothers_speech():
    fragments = split_message(5, Talk(text="@passwd " + "hunter2 " * 130).encode(), 3)
    packets = [make_packet(fragments=[each]) for each in reversed(fragments)]
    assert masked(*packets[:2]) == []
    speech = HearSpeech(text="/passwd hunter2", sender_name="Bob", sender=1).encode()
    kept = masked(*packets, packets[0]) + masked(
        make_packet(fragments=split_message(1, speech, 9)), is_from_server=True
    )
    assert [parse_packet(each).key() for each in kept] == [7] * 5
    assert b"hunter" not in b"".join(kept)
