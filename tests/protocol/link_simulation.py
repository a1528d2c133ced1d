"""A client link and a server link joined by a seeded, unreliable path, on a clock that jumps."""

import heapq
import random
from dataclasses import dataclass
from itertools import count

from protocol.link import ClientLink, Closed, Connected, Delivered, ServerLink, read_login
from protocol.link.packet import parse_packet


@dataclass
class NetworkConditions:
    loss: float = 0.0
    duplication: float = 0.0
    corruption: float = 0.0
    delay: float = 0.02
    jitter: float = 0.0


class Simulation:
    """Runs both links. Tests set `drop(direction, packet)`, `on_login(server)` and `on_connected(server)`."""

    def __init__(self, seed=0, conditions=None, now=1000.0):
        self.random = random.Random(seed)
        self.conditions = conditions or NetworkConditions()
        self.drop = lambda direction, packet: False
        self.on_login = self.on_connected = lambda server: None
        self.now = now
        self.client = ClientLink("alice", "secret", now=self.now)
        self.server = None
        self.client_events, self.server_events = [], []
        self.sent = {"c2s": [], "s2c": []}
        self._in_flight = []
        self._order = count()

    @property
    def client_got(self):
        return [event.body for event in self.client_events if isinstance(event, Delivered)]

    @property
    def server_got(self):
        return [event.body for event in self.server_events if isinstance(event, Delivered)]

    @property
    def client_closed(self):
        return next((event.reason for event in self.client_events if isinstance(event, Closed)), None)

    def connect(self):
        self.run_until(lambda: Connected() in self.client_events, within=30)
        return self

    def drop_next(self, direction, matches=lambda packet: True, times=1):
        dropped = []

        def drop(way, packet):
            if way == direction and len(dropped) < times and matches(packet):
                dropped.append(packet)
                return True
            return False

        self.drop = drop
        return dropped

    def run_until(self, condition, within):
        """Runs until the condition holds, and returns the seconds that it took."""
        start = self.now
        while not condition():
            assert self._step(start + within) or condition(), f"not within {within} s; client: {self.client_closed}"
        return self.now - start

    def run_for(self, seconds):
        end = self.now + seconds
        while self._step(end):
            pass

    def _step(self, end):
        times = [link.deadline for link in (self.client, self.server) if link and link.deadline is not None]
        due = min(times + [arrival[0] for arrival in self._in_flight[:1]], default=float("inf"))
        self.now = max(self.now, min(due, end))
        if due > end:
            return False
        while self._in_flight and self._in_flight[0][0] <= self.now:
            _, _, direction, data, port_offset = heapq.heappop(self._in_flight)
            self._arrive(direction, data, port_offset)
        self._poll("c2s", self.client, self.client_events)
        if self.server:
            self._poll("s2c", self.server, self.server_events)
        return True

    def _arrive(self, direction, data, port_offset):
        if direction == "s2c":
            self.client.receive(data, self.now)
        elif self.server and self.server.deadline is not None:
            self.server.receive(data, self.now, port_offset)
            events = self.server.take_events()
            self.server_events += events
            if Connected() in events:
                self.on_connected(self.server)
        elif read_login(data):
            bits = self.random.getrandbits
            self.server = ServerLink(
                client_id=bits(4), cookie=bits(64), server_seed=bits(32), client_seed=bits(32), now=self.now
            )
            self.on_login(self.server)

    def _poll(self, direction, link, events):
        # Polling only when the link asks for it shows up a deadline that is too late.
        if link.deadline is not None and link.deadline <= self.now:
            for datagram in link.poll(self.now):
                self._launch(direction, datagram)
            assert link.deadline is None or link.deadline > self.now
        events += link.take_events()

    def _launch(self, direction, datagram):
        chance, conditions = self.random.random, self.conditions
        packet = parse_packet(datagram.data)
        self.sent[direction].append(packet)
        if self.drop(direction, packet) or chance() < conditions.loss:
            return
        for _ in range(1 + (chance() < conditions.duplication)):
            data = bytearray(datagram.data)
            if chance() < conditions.corruption:
                data[self.random.randrange(len(data))] ^= self.random.randrange(1, 256)
            arrival = self.now + conditions.delay + chance() * conditions.jitter
            heapq.heappush(self._in_flight, (arrival, next(self._order), direction, bytes(data), datagram.port_offset))
