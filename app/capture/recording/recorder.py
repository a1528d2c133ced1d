"""The flight recorder: it keeps one connection's latest datagrams, and enough of the rest to rebuild the world."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator
from ipaddress import IPv4Address
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from actors.messages.interaction import Toast
from actors.messages.replay import DropMarker, SaveReport
from actors.messages.session import DatagramReceived, SendDatagram, Traffic, WorldReset
from actors.messages.world import EntityRemoved, EntitySpawned, PlayerKnown
from actors.runtime.actor import Actor, state_inputs
from actors.runtime.bus import Bus
from app.capture.recording.ring import Ring
from app.capture.recording.stream import Recording
from app.capture.recording.summary import Summary
from protocol.capture.frames import Comment, Datagram
from protocol.capture.masking import Masker
from protocol.capture.names import PrivateNames
from protocol.capture.writer import Entry, EntryKind, packet_block
from protocol.codec import Message
from protocol.link import ClientLink
from protocol.messages import redact
from protocol.tuples import new_tuple

if TYPE_CHECKING:
    from protocol.capture.scrubbing import Scrubbed

MAX_MARKER_LENGTH = 1_000
WINDOW_CAPACITY = 12 << 20
SCRIPT_CAPACITY = 384 << 10
"""In bytes of datagrams."""

log = logging.getLogger(__name__)


class FlightRecorder:
    """Records a connection, masking passwords before it stores them. Create it before the link sends anything."""

    def __init__(
        self,
        bus: Bus,
        link: ClientLink,
        server: tuple[IPv4Address, int],
        actors: Iterable[Actor],
        *,
        capacity: int = SCRIPT_CAPACITY,
        recording: Recording | None = None,
    ) -> None:
        self._bus, self._link, self._server, self._recording = bus, link, server, recording
        self._loop = asyncio.get_running_loop()
        self._epoch = time.time() - self._loop.time()
        self._masker, self._summary = Masker(), Summary(state_inputs(actors))
        self._ring = Ring(capacity, self._summary, link)
        self._names = PrivateNames()
        """Kept for the whole connection, since the ring may drop the lists that gave them."""
        self._markers = 0
        self._is_in_world = False
        self._closed_at: float | None = None
        self._taps = [
            bus.tap(SendDatagram, self._on_sent),
            bus.tap(DatagramReceived, self._on_received),
            bus.tap(Traffic, self._on_traffic),
            bus.tap(EntitySpawned, lambda spawned: self._summary.confirm(spawned.guid, spawned.physics)),
            bus.tap(EntityRemoved, lambda removed: self._summary.forget(removed.guid)),
            bus.tap(PlayerKnown, self._on_player_known),
        ]
        self._services = [bus.tap(DropMarker, self._drop_marker), bus.tap(SaveReport, self._on_save_report)]

    def close(self) -> None:
        """Stops recording. A report can still be saved until the next `WorldReset`, as after a failed connection."""

        def release(_: WorldReset) -> None:
            for stop in self._services:
                stop()

        for stop in self._taps:
            stop()
        self._closed_at = self._now
        self._services.append(self._bus.tap(WorldReset, release))

    def mark(self, text: str = "") -> str:
        """Adds a marker. Returns its text, which is a number if none was given."""
        self._markers += 1
        text = text[:MAX_MARKER_LENGTH] or f"Marker {self._markers}"
        self._add(EntryKind.COMMENT, text.encode(errors="replace"))
        return text

    def save(self, path: str | os.PathLike[str], note: str = "", *, scrub: bool = True) -> str:
        """Writes a report, and returns sentences that say what it holds.

        Raises `BadInputError` if it cannot, leaving any earlier file as it was.
        """
        return self._report_writer(Path(path).expanduser(), note, scrub)()

    def scrubbed(self) -> "Scrubbed":
        """Returns what a report would hold."""
        from protocol.capture.scrubbing import Scrubbed

        return Scrubbed(self._snapshot(""), self._names.copy())

    @property
    def _now(self) -> float:
        return self._epoch + self._loop.time() if self._closed_at is None else self._closed_at

    def _snapshot(self, note: str) -> Iterator[Datagram | Comment]:
        """Returns what is recorded now, to be iterated later on any thread."""
        comments = [Comment(self._now, text) for text in (note.strip(), "Report saved") if text]
        return chain((entry.addressed(*self._server) for entry in self._ring.entries()), comments)

    def _report_writer(self, path: Path, note: str, scrub: bool) -> Callable[[], str]:
        """Takes a snapshot, and returns the function that writes it, which can run on any thread."""
        items, names = self._snapshot(note), self._names.copy()

        def write() -> str:
            # Scrubbing loads every message's class, which would slow each start.
            from app.capture.report import write_report
            from protocol.capture.scrubbing import Scrubbed

            return write_report(path, Scrubbed(items, names) if scrub else items)

        return write

    def _on_sent(self, sent: SendDatagram) -> None:
        self._add(EntryKind.SENT_TO_SECOND_PORT if sent.port_offset else EntryKind.SENT, self._masker.sent(sent.data))

    def _on_received(self, received: DatagramReceived) -> None:
        self._add(EntryKind.RECEIVED, self._masker.received(received.data))

    def _add(self, kind: EntryKind, data: bytes) -> None:
        entry = new_tuple(Entry, (self._now, kind, data))
        self._ring.add(entry)
        if self._recording is None:
            return
        try:
            block = packet_block(entry, *self._server)
            if renamed := self._recording.write(block, is_in_world=self._is_in_world):
                self._bus.publish(Toast(text=f"The earlier recording is now {renamed}"))
        except OSError as error:
            notice = f"Recording to {self._recording.path} has stopped: {error.strerror}. Play goes on."
            log.warning("%s", notice)
            self._bus.publish(Toast(text=notice))

    def _on_traffic(self, traffic: Traffic) -> None:
        message = traffic.message
        self._summary.note_traffic(traffic)
        if isinstance(message, Message):
            self._names.learn(message)
            if traffic.direction == "c2s" and (masked := redact(traffic.body, message)) is not traffic.body:
                self._masker.replace_message(self._link.last_sent, masked, message.queue)

    def _on_player_known(self, known: PlayerKnown) -> None:
        self._is_in_world |= known.guid is not None

    def _drop_marker(self, marker: DropMarker) -> None:
        self._bus.publish(Toast(text=f"Marked: {self.mark(marker.text)}"))

    def _on_save_report(self, request: SaveReport) -> None:
        save_in_background(self._bus, request.path, self._report_writer(request.path, request.note, request.scrub))


def save_in_background(bus: Bus, path: Path, write: Callable[[], str]) -> None:
    """Writes a report on another thread, since it would hold up the actors, and shows the outcome as a toast."""

    def report_result(saving: asyncio.Future[str]) -> None:
        bus.publish(Toast(text=str(saving.exception() or f"Saved the report {path}. {saving.result()}")))

    asyncio.get_running_loop().run_in_executor(None, write).add_done_callback(report_result)
