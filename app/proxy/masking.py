"""Masks the passwords in the datagrams of a client that is not ours, so that we do not know what it is sending."""

from collections import deque

from app.proxy.relay import Relayed
from protocol.capture.log import without_password
from protocol.capture.masking import Masker
from protocol.link.fragments import Reassembler
from protocol.link.packet import Flag, Fragment, MalformedPacket, parse_packet

_MAX_HELD = 256
"""How many datagrams may wait for the rest of their messages. The oldest is dropped first."""


class ClientMasker:
    def __init__(self) -> None:
        self._start_login()

    def _start_login(self) -> None:
        self._masker, self._reassembler = Masker(), Reassembler()
        self._inspected: set[int] = set()
        """The numbers of the messages of several parts that have been seen whole."""
        self._held: deque[tuple[set[int], Relayed]] = deque()

    def mask(self, relayed: Relayed) -> list[Relayed]:
        """Returns the datagrams that are now safe to keep. One that is not a game packet never is.

        A part of a message may hold a password, so it is held until the whole message has been seen.
        """
        try:
            packet = parse_packet(relayed.data)
        except MalformedPacket:
            return []
        if relayed.is_from_server:
            if packet.flags & Flag.CONNECT_REQUEST:
                self._start_login()
            return [relayed._replace(data=self._masker.received(relayed.data))]
        for fragment in packet.fragments:
            self._inspect(fragment)
        self._held.append(({each.number for each in packet.fragments if each.parts > 1}, relayed))
        safe = [each for numbers, each in self._held if numbers <= self._inspected]
        self._held = deque((each for each in self._held if not each[0] <= self._inspected), _MAX_HELD)
        return [each._replace(time=relayed.time, data=self._masker.sent(each.data)) for each in safe]

    def _inspect(self, fragment: Fragment) -> None:
        if (body := self._reassembler.add(fragment)) is None:
            if self._reassembler.waiting_fragments > _MAX_HELD:
                self._reassembler.drop_oldest()
            return
        if fragment.parts > 1:
            self._inspected.add(fragment.number)
        if (masked := without_password(body, "c2s")) != body:
            self._masker.replace_message(fragment.number, masked, fragment.queue)
