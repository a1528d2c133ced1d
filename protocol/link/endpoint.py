"""The base of both link roles: datagrams and the time go in; datagrams, events and a deadline come out."""

from abc import ABC, abstractmethod

from protocol.link.events import Closed, CloseReason, Datagram, LinkEvent, LinkStats
from protocol.link.fragments import Inbox
from protocol.link.packet import MalformedPacket, Packet, parse_packet

NEVER = float("inf")


class Endpoint(ABC):
    def __init__(self, now: float) -> None:
        self._now = self._started_at = now
        self._is_closed = False
        self._events: list[LinkEvent] = []
        self._outgoing: list[Datagram] = []
        self._sent = self._received = self._resent = self._resends_asked = self._rejected = 0

    @property
    def deadline(self) -> float | None:
        """When `poll` is next needed, or None once closed. Read it again after every other call."""
        if self._is_closed:
            return None
        return self._now if self._outgoing else max(self._now, self._next_due())

    @property
    def round_trip(self) -> float | None:
        return None

    @property
    def stats(self) -> LinkStats:
        return LinkStats(self.round_trip, self._sent, self._received, self._resent, self._resends_asked, self._rejected)

    def poll(self, now: float) -> list[Datagram]:
        """Runs the timers that are due, and returns the datagrams to send now."""
        self._now = now
        if not self._is_closed:
            self._run_timers()
        outgoing, self._outgoing = self._outgoing, []
        self._sent += len(outgoing)
        return outgoing

    def take_events(self) -> list[LinkEvent]:
        events, self._events = self._events, []
        return events

    @abstractmethod
    def _next_due(self) -> float: ...

    @abstractmethod
    def _run_timers(self) -> None: ...

    def _parse(self, data: bytes, now: float) -> Packet | None:
        if self._is_closed:
            return None
        self._now = now
        self._received += 1
        try:
            return parse_packet(data)
        except MalformedPacket:
            self._rejected += 1
            return None

    def _deliver(self, packet: Packet, inbox: Inbox, sent_at: float) -> None:
        for fragment in packet.fragments:
            self._events += inbox.add(fragment, sent_at)
        if inbox.is_overfull:
            self._finish(CloseReason.OVERFLOW)

    def _finish(self, reason: CloseReason) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._events.append(Closed(reason))
