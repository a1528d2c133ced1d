"""Passes datagrams between clients and one server. It decodes nothing, and sends nothing of its own."""

import asyncio
import math
import socket
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address
from typing import NamedTuple

from app.network_simulator import Address, NetworkConditions, simulate
from protocol.link import Datagram
from protocol.link.packet import Flag

MAX_CLIENTS = 200
"""Each has a socket, and macOS allows a process 256 by default."""
IDLE_TIMEOUT = 90.0
"""Seconds with no datagram either way after which a client is forgotten. ACE drops a silent one after 60."""
SHORT_TIMEOUT = 10.0
"""The same for a client that has disconnected, or that the server never answered."""
ANSWER_TIMEOUT = 4.0
"""Seconds without an answer after which the user is told. ACE sends something every 2 s."""

_CHECK_INTERVAL = 1.0
_MAX_DATAGRAM = 65_535
_RECEIVE_BUFFER = 1 << 20
_FLAGS = struct.Struct("<4xI12x")


class Relayed(NamedTuple):
    """A datagram as the client saw it: one that it sent, even if that was then lost, or one that it was given."""

    time: float
    """Seconds since 1970."""
    client: Address
    port_offset: int
    is_from_server: bool
    data: bytes


Report = Relayed | str
"""A datagram, or a sentence for the user."""


@dataclass(slots=True)
class _Client:
    upstream: socket.socket
    """One socket for both of the server's ports, since ACE ignores a client whose address changes."""
    active_at: float
    unanswered_since: float = math.inf
    was_answered: bool = False
    is_server_silent: bool = False
    has_left: bool = False


class Relay:
    """Relays on the running loop until it is closed. It takes over the two listening sockets."""

    def __init__(
        self,
        listening: list[socket.socket],
        server: Address,
        network: NetworkConditions | None,
        report: Callable[[Report], None],
    ) -> None:
        self._listening, self._report = listening, report
        self._server = [server, (server[0], server[1] + 1)]
        self._round_trip = 2 * network.delay if network else 0.0
        self._to_server = simulate(network, "outbound", self._send_to_server)
        self._to_client = simulate(network, "inbound", self._send_to_client)
        self._clients: dict[Address, _Client] = {}
        self._is_refusing = False
        self._emptied: asyncio.Event | None = None
        self._loop = asyncio.get_running_loop()
        self._epoch = time.time() - self._loop.time()
        self._timer = self._loop.call_later(_CHECK_INTERVAL, self._check_clients)
        for port_offset, each in enumerate(listening):
            self._read(each, self._on_client_datagram, port_offset)

    async def serve_remaining_clients(self) -> None:
        """Accepts no new client, and returns when the last has gone."""
        self._emptied = asyncio.Event()
        if self._clients:
            await self._emptied.wait()

    def close(self) -> None:
        self._timer.cancel()
        for each in (*self._listening, *(client.upstream for client in self._clients.values())):
            self._close(each)
        self._clients.clear()

    def _read(self, source: socket.socket, handle: Callable[..., None], argument: object) -> None:
        def receive() -> None:
            try:
                data, sender = source.recvfrom(_MAX_DATAGRAM)
            except OSError:  # Windows reports here that an earlier datagram found no listener.
                return
            handle(argument, data, sender)

        source.setblocking(False)
        with suppress(OSError):  # Some systems refuse a size that others would only trim.
            source.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
        self._loop.add_reader(source, receive)

    def _close(self, source: socket.socket) -> None:
        self._loop.remove_reader(source)
        source.close()

    def _on_client_datagram(self, port_offset: int, data: bytes, address: Address) -> None:
        if (client := self._clients.get(address) or self._admit(address)) is None:
            return
        client.active_at = now = self._loop.time()
        self._to_server(Datagram(data, port_offset), address)
        self._report(Relayed(self._epoch + now, address, port_offset, False, data))
        client.unanswered_since = min(client.unanswered_since, now)
        flags = _FLAGS.unpack_from(data)[0] if len(data) >= _FLAGS.size else 0
        if flags & Flag.LOGIN_REQUEST and client.has_left:
            client.has_left = False
            self._report(f"{name_of(address)} has connected.")
        elif flags & Flag.DISCONNECT and not client.has_left:
            client.has_left = True
            self._report(f"{name_of(address)} has disconnected.")

    def _on_server_datagram(self, address: Address, data: bytes, sender: Address) -> None:
        if sender not in self._server:
            return
        self._to_client(Datagram(data, self._server.index(sender)), address)
        client = self._clients[address]
        if client.is_server_silent:
            self._report(f"The server is answering {name_of(address)} now.")
        client.active_at, client.unanswered_since = self._loop.time(), math.inf
        client.was_answered, client.is_server_silent = True, False

    def _send_to_server(self, datagram: Datagram, address: Address) -> None:
        if client := self._clients.get(address):
            with suppress(OSError):  # It is lost, as on any network.
                client.upstream.sendto(datagram.data, self._server[datagram.port_offset])

    def _send_to_client(self, datagram: Datagram, address: Address) -> None:
        with suppress(OSError):
            self._listening[datagram.port_offset].sendto(datagram.data, address)
            self._report(Relayed(self._epoch + self._loop.time(), address, datagram.port_offset, True, datagram.data))

    def _admit(self, address: Address) -> _Client | None:
        if self._emptied:
            return None
        try:
            upstream = self._open_upstream()
        except OSError as error:
            if not self._is_refusing:
                self._report(f"New clients are ignored until one leaves: {error.strerror or error}.")
            self._is_refusing = True
            return None
        self._is_refusing = False
        self._read(upstream, self._on_server_datagram, address)
        self._report(f"{name_of(address)} has connected.")
        return self._clients.setdefault(address, _Client(upstream, self._loop.time()))

    def _open_upstream(self) -> socket.socket:
        if len(self._clients) >= MAX_CLIENTS:
            raise OSError(f"the proxy takes {MAX_CLIENTS} at once")
        upstream = socket.socket(type=socket.SOCK_DGRAM)
        upstream.bind(("127.0.0.1" if IPv4Address(self._server[0][0]).is_loopback else "0.0.0.0", 0))
        return upstream

    def _check_clients(self) -> None:
        self._timer = self._loop.call_later(_CHECK_INTERVAL, self._check_clients)
        due = self._loop.time() - self._round_trip
        for address, client in list(self._clients.items()):
            is_playing = client.was_answered and not client.has_left
            if due - client.active_at > (IDLE_TIMEOUT if is_playing else SHORT_TIMEOUT):
                self._close(self._clients.pop(address).upstream)
                if not client.has_left:
                    self._report(f"{name_of(address)} has gone silent.")
            elif due - client.unanswered_since > ANSWER_TIMEOUT and not (client.is_server_silent or client.has_left):
                client.is_server_silent = True
                advice = "" if client.was_answered else ": check its address, and that it is running"
                self._report(f"The server at {name_of(self._server[0])} is not answering {name_of(address)}{advice}.")
        if self._emptied and not self._clients:
            self._emptied.set()


def name_of(address: Address) -> str:
    return f"{address[0]}:{address[1]}"
