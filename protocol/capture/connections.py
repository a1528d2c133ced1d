"""Sorts captured packets into connections and directions, and reassembles their messages."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from protocol.capture.frames import Address
from protocol.capture.roles import is_from_server
from protocol.link.fragments import MAX_WAITING_FRAGMENTS, Reassembler
from protocol.link.handshake import COOKIE, ConnectRequest
from protocol.link.packet import Flag, Packet
from protocol.link.send_times import SendTimes

REMEMBERED_FRAGMENTS = 100_000
"""A duplicate fragment is recognised if fewer than this many others came since the original."""

MAX_CONNECTIONS = 100_000

Direction = Literal["c2s", "s2c"]
_HANDSHAKE = Flag.LOGIN_REQUEST | Flag.CONNECT_REQUEST | Flag.CONNECT_RESPONSE


class TooManyConnections(Exception):
    """The capture has more than `MAX_CONNECTIONS` connections."""


class CapturedMessage(NamedTuple):
    time: float
    """Seconds since the file's first record."""
    packet: int
    """The record that completed the message, counted from 1."""
    direction: Direction
    body: bytes
    queue: int
    fragments: int
    number: int
    """The sender's message number. Messages can finish out of this order; a live receiver would restore it."""
    connection: int
    """The connection's index, counted from 0 in the order of each connection's first message."""
    lateness: float = 0.0
    """Seconds by which a server's message was delayed because a packet was lost and resent."""


@dataclass(slots=True, eq=False)
class _Connection:
    cookie: int | None = None
    index: int | None = None
    send_times: SendTimes = field(default_factory=SendTimes)
    reassemblers: dict[Direction, Reassembler] = field(
        default_factory=lambda: {"c2s": Reassembler(), "s2c": Reassembler()}
    )


@dataclass(slots=True, eq=False)
class _Conversation:
    """A client's address and a server's pair of ports, which may carry one connection after another."""

    server_ports: set[int]
    connection: _Connection
    awaits_login_answer: bool = False


class ConnectionTracker:
    def __init__(self) -> None:
        self._routes: dict[tuple[Address, Address], tuple[_Conversation, Direction]] = {}
        self._by_cookie: dict[bytes, _Conversation] = {}
        self._connections: list[_Connection] = []
        self._recent: set[int] = set()
        self._older: set[int] = set()
        self._abandoned_messages = 0
        self.connections_with_messages = 0

    @property
    def unfinished_messages(self) -> int:
        reassemblers = (each for connection in self._connections for each in connection.reassemblers.values())
        return self._abandoned_messages + sum(reassembler.waiting_messages for reassembler in reassemblers)

    def locate(self, packet: Packet, source: Address, destination: Address) -> tuple[_Connection, Direction] | None:
        """Follows a packet's handshake, and returns its connection and direction. None if it has nothing to follow."""
        if not packet.fragments and not packet.flags & _HANDSHAKE:
            return None
        conversation, direction = self._routes.get((source, destination)) or self._route(packet, source, destination)
        if packet.flags & _HANDSHAKE or packet.sequence == 0:
            self._track_handshake(packet, conversation)
        return conversation.connection, direction

    def add(
        self, packet: Packet, source: Address, destination: Address, record: int, time: float
    ) -> list[CapturedMessage]:
        """Adds a packet, and returns the messages that it completes."""
        if (stream := self.locate(packet, source, destination)) is None:
            return []
        connection, direction = stream
        reassembler = connection.reassemblers[direction]
        lateness = time - connection.send_times.estimate(packet, time) if direction == "s2c" else 0.0
        messages = []
        for fragment in packet.fragments:
            if self._is_repeat(hash((reassembler, fragment))) or (body := reassembler.add(fragment)) is None:
                continue
            if connection.index is None:
                connection.index = self.connections_with_messages
                self.connections_with_messages += 1
            number, parts, _, queue, _, _ = fragment
            messages.append(
                CapturedMessage(time, record, direction, body, queue, parts, number, connection.index, lateness)
            )
        while reassembler.waiting_fragments > MAX_WAITING_FRAGMENTS:
            reassembler.drop_oldest()
            self._abandoned_messages += 1
        return messages

    def _route(self, packet: Packet, source: Address, destination: Address) -> tuple[_Conversation, Direction]:
        """Assigns a new pair of addresses to an existing conversation or a new one, and decides its direction."""
        as_sender = self._by_cookie.get(packet.headers.get(Flag.CONNECT_RESPONSE, b""))
        as_sender = as_sender or self._on_other_port(source, destination)
        as_receiver = self._on_other_port(destination, source)
        to_client = not as_sender and (as_receiver or is_from_server(packet, source[1], destination[1]))
        client, server = (destination, source) if to_client else (source, destination)
        conversation = as_sender or as_receiver or _Conversation(set(), self._new_connection())
        conversation.server_ports.add(server[1])
        self._routes[server, client] = conversation, "s2c"
        self._routes[client, server] = conversation, "c2s"
        return self._routes[source, destination]

    def _on_other_port(self, client: Address, server: Address) -> _Conversation | None:
        """The client's conversation with the port next to this one, if that still lacks its second port."""
        host, port = server
        for neighbour in (port - 1, port + 1):
            conversation, direction = self._routes.get((client, (host, neighbour)), (None, None))
            if conversation and direction == "c2s" and conversation.server_ports == {neighbour}:
                return conversation
        return None

    def _track_handshake(self, packet: Packet, conversation: _Conversation) -> None:
        """Starts a new connection at the answer to a LoginRequest. A connected server ignores the request itself."""
        if packet.flags & Flag.LOGIN_REQUEST:
            conversation.awaits_login_answer = True
        elif body := packet.headers.get(Flag.CONNECT_REQUEST):
            cookie = ConnectRequest.unpack(body).cookie
            if cookie != conversation.connection.cookie or conversation.awaits_login_answer:
                conversation.connection = self._new_connection(cookie)
            conversation.awaits_login_answer = False
            self._by_cookie[COOKIE.pack(cookie)] = conversation
        elif packet.fragments and conversation.awaits_login_answer:
            # A refusal of the client's version comes in place of the ConnectRequest.
            conversation.connection = self._new_connection()
            conversation.awaits_login_answer = False

    def _new_connection(self, cookie: int | None = None) -> _Connection:
        if len(self._connections) >= MAX_CONNECTIONS:
            raise TooManyConnections(f"has more than {MAX_CONNECTIONS:,} connections")
        self._connections.append(_Connection(cookie))
        return self._connections[-1]

    def _is_repeat(self, fingerprint: int) -> bool:
        """Whether a fragment was seen before. It compares content, since numbers restart at an uncaptured login."""
        if fingerprint in self._recent or fingerprint in self._older:
            return True
        if len(self._recent) >= REMEMBERED_FRAGMENTS:
            self._older, self._recent = self._recent, set()
        self._recent.add(fingerprint)
        return False
