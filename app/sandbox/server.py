"""The sandbox on asyncio: two sockets and one timer around the gateway, and the controls that tests use."""

import asyncio
import math
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from random import Random
from typing import Self

from app.address import LAST_PORT
from app.failures import BadInputError
from app.sandbox import driving, movement, teleport, village, wanderers
from app.sandbox.combat.stances import make_player_killer
from app.sandbox.entity import Entity
from app.sandbox.gateway import Address, Gateway, Received
from app.sandbox.line import Line
from app.sandbox.player import Player
from app.sandbox.ports import HOST, Listener, bind_pair
from app.sandbox.world import World
from physics.coordinates import Pose
from protocol.codec import ServerMessage
from protocol.link import Datagram
from protocol.messages.movement import Movement
from resources.village import village as village_scenery


class Sandbox:
    """Serves the village on 127.0.0.1 while its `async with` block runs.

    It listens on `port` and the next; 0 finds a free pair. `loss` is the share of datagrams dropped each way and
    `delay` the seconds added each way. `seed` decides which are dropped and where creatures wander. With
    `lively=False` nothing moves by itself: there are no creatures and no other player.

    Call its methods on the loop that entered it. They raise LookupError for a name or guid that is not in the world.
    """

    def __init__(
        self, port: int = 0, loss: float = 0.0, delay: float = 0.0, seed: int = 0, *, lively: bool = True
    ) -> None:
        if not 0 <= port <= LAST_PORT:
            raise BadInputError(f"The sandbox's port must be from 0 to {LAST_PORT}, not {port}.")
        if not 0 <= loss <= 1:
            raise BadInputError(f"The sandbox's loss is a share from 0 to 1, not {loss}.")
        if not 0 <= delay < math.inf:
            raise BadInputError(f"The sandbox's delay must be 0 seconds or more, not {delay}.")
        self._wanted_port = port
        self._seed = seed
        self._is_lively = lively
        self._inbound: Line[tuple[Datagram, Address]] = Line(loss, delay, Random(f"inbound {seed}"))
        self._outbound: Line[tuple[Datagram, Address]] = Line(loss, delay, Random(f"outbound {seed}"))
        self._ports: list[tuple[asyncio.DatagramTransport, Listener]] = []
        self._timer: asyncio.TimerHandle | None = None

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        self._now = self._loop.time()
        self._world = World(village_scenery(), self._now, self._seed)
        village.build(self._world)
        if self._is_lively:
            wanderers.populate(self._world)
        self._gateway = Gateway(self._world, self._seed)
        sockets = bind_pair(self._wanted_port)
        self._port: int = sockets[0].getsockname()[1]
        self._ports = [
            await self._loop.create_datagram_endpoint(partial(Listener, offset, self._hear), sock=each)
            for offset, each in enumerate(sockets)
        ]
        self._work()
        return self

    async def __aexit__(self, *exception: object) -> None:
        ports, self._ports = self._ports, []
        if self._timer:
            self._timer.cancel()
            self._timer = None
        for transport, _ in ports:
            transport.abort()
        for _, listener in ports:
            await listener.closed.wait()

    @property
    def address(self) -> str:
        """Such as "127.0.0.1:9000"."""
        return f"{HOST}:{self._port}"

    @property
    def received(self) -> deque[Received]:
        """The latest 10,000 messages from clients, each with its account and the `loop.time()` of its handling."""
        return self._gateway.received

    def guid_of(self, name: str) -> int:
        """Of a character or an object in the landscape. If several share the name, the oldest."""
        return self._entity(name).guid

    def pose_of(self, which: str | int) -> Pose:
        """Where the server believes that an entity is, by name or guid."""
        return self._entity(which).body.pose

    def teleport(self, character: str, pose: Pose) -> None:
        """As a portal does. The character arrives 5 mm above the pose, as on ACE."""
        with self._changing() as world:
            teleport.teleport(world, self._player(character), pose)

    def force_position(self, character: str, pose: Pose) -> None:
        """Sends one UpdatePosition with a new force stamp."""
        with self._changing() as world:
            movement.force_position(world, self._player(character), pose)

    def remove(self, guid: int) -> None:
        """Deletes an object for good. A character can only log off."""
        entity = self._entity(guid)
        if isinstance(entity, Player):
            raise ValueError(f"{entity.name} is a character, and leaves only by logging off.")
        with self._changing() as world:
            world.remove(entity)

    def send(self, character: str, message: ServerMessage) -> None:
        """Sends any message as it is, except that a game event gets its recipient and sequence number."""
        with self._changing():
            self._player(character).send(message)

    def order(self, which: str | int, movement: Movement) -> None:
        """Sends everyone an UpdateMotion for an entity, by name or guid, with the next stamps.

        A character is left to its client. Anything else also walks or turns on the server, with no positions sent.
        """
        with self._changing() as world:
            entity = self._entity(which)
            if not isinstance(entity, Player):
                driving.drive(world, entity, movement)
            world.broadcast(entity, entity.motion_update(movement))

    def make_player_killer(self, character: str) -> None:
        """From now on the server walks the character to its targets itself, as ACE does for player killers."""
        with self._changing() as world:
            make_player_killer(world, self._player(character))

    def _entity(self, which: str | int) -> Entity:
        for entity in self._world.entities.values():
            if which in (entity.name, entity.guid):
                return entity
        raise LookupError(f"The sandbox's world has no {which if isinstance(which, str) else hex(which)}.")

    def _player(self, name: str) -> Player:
        for player in self._world.players:
            if player.name == name:
                return player
        raise LookupError(f"No character named {name} is in the sandbox's world.")

    @contextmanager
    def _changing(self) -> Iterator[World]:
        self._work()
        yield self._world
        self._work()

    def _hear(self, datagram: Datagram, sender: Address) -> None:
        self._inbound.put((datagram, sender), self._loop.time())
        self._work()

    def _wake(self, deadline: float) -> None:
        self._timer = None
        self._now = max(self._now, deadline)  # A timer can fire a hair early.
        self._work()

    def _work(self) -> None:
        if not self._ports:
            return
        now = self._now = max(self._now, self._loop.time())
        for datagram, sender in self._inbound.arrivals(now):
            self._gateway.receive(datagram, sender, now)
        for outgoing in self._gateway.poll(now):
            self._outbound.put(outgoing, now)
        for datagram, recipient in self._outbound.arrivals(now):
            self._ports[datagram.port_offset][0].sendto(datagram.data, recipient)
        deadline = min(self._gateway.deadline, self._inbound.deadline, self._outbound.deadline)
        if deadline < (self._timer.when() if self._timer else math.inf):
            if self._timer:
                self._timer.cancel()
            self._timer = self._loop.call_at(deadline, self._wake, deadline)
