"""Takes what the relay reports: it masks the passwords, and feeds the recording and the live capture."""

import logging
import socket
from collections.abc import Callable

from app.capture.recording import Recording
from app.capture.replay.live import LiveCapture
from app.network_simulator import Address
from app.proxy.masking import ClientMasker
from app.proxy.relay import MAX_CLIENTS, Relayed, Report
from protocol.capture.frames import Comment, Datagram
from protocol.capture.writer import item_block

_MAX_MASKERS = 10 * MAX_CLIENTS

log = logging.getLogger(__name__)


class Observer:
    def __init__(
        self, server: Address, capture: LiveCapture, recording: Recording | None, tell: Callable[[str], None]
    ) -> None:
        self._server, self._capture, self._recording, self._tell = server, capture, recording, tell
        self._maskers: dict[Address, ClientMasker] = {}
        """The client that was active last comes last."""
        self._has_failed = False
        capture.on_marker = self._record

    def take(self, report: Report) -> None:
        """Never raises: a datagram that cannot be handled is skipped, and the first such failure is logged."""
        try:
            if isinstance(report, str):
                self._tell(report)
                return
            for datagram in map(self._addressed, self._masker_of(report.client).mask(report)):
                self._record(datagram)
                self._capture.add(datagram)
        except Exception:
            if not self._has_failed:
                log.exception("A datagram could not be watched. Relaying goes on")
            self._has_failed = True

    def _masker_of(self, client: Address) -> ClientMasker:
        masker = self._maskers.pop(client) if client in self._maskers else ClientMasker()
        self._maskers[client] = masker
        if len(self._maskers) > _MAX_MASKERS:
            del self._maskers[next(iter(self._maskers))]
        return masker

    def _addressed(self, relayed: Relayed) -> Datagram:
        client = socket.inet_aton(relayed.client[0]), relayed.client[1]
        server = socket.inet_aton(self._server[0]), self._server[1] + relayed.port_offset
        source, destination = (server, client) if relayed.is_from_server else (client, server)
        return Datagram(relayed.time, source, destination, relayed.data)

    def _record(self, item: Datagram | Comment) -> None:
        if self._recording is None:
            return
        try:
            # A refused login is worth recording here, so this does not wait for a character to enter the world.
            if renamed := self._recording.write(item_block(item), is_in_world=True):
                self._tell(f"The earlier recording is now {renamed}")
        except OSError as error:
            self._tell(f"Recording to {self._recording.path} has stopped: {error.strerror}. Relaying goes on.")
