"""Turns datagrams into messages for the world, and back, with a link and a session for each client. No I/O."""

import itertools
import math
from collections import deque
from random import Random
from typing import NamedTuple

from app.network_simulator import Address
from app.sandbox.features import login, registered  # noqa: F401 - importing the features registers their handlers
from app.sandbox.features.handlers import handle
from app.sandbox.model.faults import logging_exceptions
from app.sandbox.model.player import Session
from app.sandbox.model.world import World
from protocol.codec import Message, ServerMessage, Unreadable, decode
from protocol.link import Closed, CloseReason, Connected, Datagram, LoginRequest, ServerLink, read_cookie, read_login
from protocol.link.server import LINGER

RECEIVED_LIMIT = 10_000


class Received(NamedTuple):
    time: float
    account: str
    message: Message | Unreadable


class _Encoder:
    """Encodes a broadcast once, however many clients it goes to."""

    def __init__(self) -> None:
        self._message: ServerMessage | None = None
        self._body = b""

    def encode(self, message: ServerMessage) -> bytes:
        if message is not self._message:
            self._message, self._body = message, message.encode()
        return self._body


class _Connection:
    def __init__(self, link: ServerLink, client_id: int, cookie: int, encoder: _Encoder) -> None:
        self._encoder = encoder
        self.link = link
        self.client_id = client_id
        self.cookie = cookie
        self.session: Session | None = None
        self.should_close = False
        self.due = 0.0
        """When its link next needs polling. Asking each link at every datagram would be slow with many clients."""

    def transmit(self, message: ServerMessage) -> None:
        self.link.send(self._encoder.encode(message), message.queue)
        self.due = 0.0

    def disconnect(self) -> None:
        self.should_close, self.due = True, 0.0


class Gateway:
    def __init__(self, world: World, seed: int = 0) -> None:
        self.received: deque[Received] = deque(maxlen=RECEIVED_LIMIT)
        self._world = world
        self._random = Random(seed)
        self._encoder = _Encoder()
        self._opened_at = world.clock.now
        """When the game's clock read 0, which is noon in the village."""
        self._connections: dict[Address, _Connection] = {}

    @property
    def deadline(self) -> float:
        """When `poll` is next needed; infinity if never."""
        return min([self._world.clock.deadline, *[connection.due for connection in self._connections.values()]])

    def receive(self, datagram: Datagram, sender: Address, now: float) -> None:
        self._world.clock.advance(now)
        with logging_exceptions("reading a datagram"):
            connection = self._connections.get(sender)
            if connection is None:
                if datagram.port_offset == 0 and (request := read_login(datagram.data)):
                    self._open(request, sender, now)
            elif datagram.port_offset == 0 or read_cookie(datagram.data) == connection.cookie:
                connection.link.receive(datagram.data, now, datagram.port_offset)
                connection.due = 0.0
                self._take_events(connection, sender, now)

    def poll(self, now: float) -> list[tuple[Datagram, Address]]:
        self._world.clock.advance(now)
        outgoing = []
        for address, connection in [each for each in self._connections.items() if each[1].due <= now]:
            outgoing += [(datagram, address) for datagram in connection.link.poll(now)]
            if connection.should_close:
                connection.link.close()
            self._take_events(connection, address, now)
            deadline = connection.link.deadline
            connection.due = math.inf if deadline is None else deadline
        return outgoing

    def _open(self, request: LoginRequest, address: Address, now: float) -> None:
        taken = {connection.client_id for connection in self._connections.values()}
        client_id = next(number for number in itertools.count() if number not in taken)
        bits = self._random.getrandbits
        cookie = bits(64)
        link = ServerLink(
            client_id=client_id,
            cookie=cookie,
            server_seed=bits(32),
            client_seed=bits(32),
            now=now,
            server_time=now - self._opened_at,
        )
        connection = self._connections[address] = _Connection(link, client_id, cookie, self._encoder)
        outcome = login.accept_login(self._world, request, connection.transmit, connection.disconnect)
        if isinstance(outcome, Session):
            connection.session = outcome
        else:
            message = outcome.message
            link.refuse(message.encode(), message.queue, with_connect_request=outcome.with_connect_request)

    def _take_events(self, connection: _Connection, address: Address, now: float) -> None:
        world, session = self._world, connection.session
        for event in connection.link.take_events():
            if isinstance(event, Closed):
                del self._connections[address]
                if session:
                    self._end_session(session, event.reason)
            elif session is None:
                continue
            elif isinstance(event, Connected):
                login.on_connected(world, session)
            else:
                message = decode(event.body, "c2s")
                self.received.append(Received(now, session.account.name, message))
                handle(world, session, message)

    def _end_session(self, session: Session, reason: CloseReason) -> None:
        if reason is CloseReason.PEER_LEFT:  # ACE holds the account a little longer.
            self._world.clock.after(LINGER, lambda: login.end_session(self._world, session))
        else:
            login.end_session(self._world, session)
