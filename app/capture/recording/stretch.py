"""Cuts a stretch out of a replay. Like a report from a wrapped recorder, it starts with a summary of what came before.

It is made from the connection's messages, as they were delivered, in new packets. So it does not matter how the
original numbered them, or how many servers sent them.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from ipaddress import IPv4Address
from itertools import chain, count, islice
from pathlib import Path

from actors.messages.movement import Frame
from actors.messages.replay import Marker, SaveReport
from actors.messages.session import Traffic
from actors.messages.world import EntityRemoved, EntitySpawned
from actors.movement import STEP
from actors.playback import ActorFactory, Moment, ReplayRunner
from actors.runtime.actor import Actor, WorldReader, handles, state_inputs
from actors.runtime.bus import Bus
from app.capture.recording.ring import message_entries
from app.capture.recording.summary import KeptMessage, Summary
from app.capture.recording.updating import replay_order
from app.capture.report import write_report
from app.failures import BadInputError
from protocol.capture.log import MessageLog
from protocol.capture.names import PrivateNames
from protocol.capture.opening import enclosing_archive, read_file
from protocol.capture.scrubbing import Scrubbed
from protocol.capture.writer import Entry, EntryKind
from protocol.codec import Message
from protocol.link.packet import SERVER_ID, TIME_SYNC, Flag, make_packet
from protocol.messages.login import PingResponse
from protocol.messages.objects import PlayerCreate
from protocol.messages.properties import PublicUpdatePropertyString
from protocol.properties import StringKey

_SERVER = IPv4Address("127.0.0.1"), 9000


class _Summarizer(WorldReader):
    """Feeds a summary from a replay, as the flight recorder does from a connection."""

    def __init__(self, bus: Bus, summary: Summary) -> None:
        super().__init__(bus)
        self.summary = summary
        self._latest: Traffic | None = None
        self._frame: Frame | None = None
        self._saw_login = False

    def messages(self, now: float) -> list[KeptMessage]:
        """Returns the summary. If the capture began in mid-play, that includes what the replay had inferred."""
        names = (
            PublicUpdatePropertyString(key=StringKey.NAME, guid=each.guid, value=each.name)
            for each in self.entities.values()
            if not each.class_id and f"{each.guid:08X}" not in each.name
        )
        # With no login, a replay knows the player by an event's recipient. This event says nothing else.
        player = [PingResponse(recipient=self.player)] if self.player and not self._saw_login else []
        kept = replay_order(self.summary.kept(), now, self._frame, self.player)
        return [*map(_made_up, player), *kept, *map(_made_up, names)]

    @handles
    def _on_traffic(self, traffic: Traffic) -> None:
        self._latest = traffic
        self._saw_login |= isinstance(traffic.message, PlayerCreate)
        self.summary.note_traffic(traffic)

    @handles
    def _on_frame(self, frame: Frame) -> None:
        self._frame = frame

    @handles
    def _on_spawned(self, spawned: EntitySpawned) -> None:
        if spawned.cause is None and self._latest:  # No message described it, so the latest one revealed it.
            self.summary.add_placeholder(spawned.guid, spawned.physics.stamps.instance, self._latest)
        self.summary.confirm(spawned.guid, spawned.physics)

    @handles
    def _on_removed(self, removed: EntityRemoved) -> None:
        self.summary.forget(removed.guid)


def _made_up(message: Message) -> KeptMessage:
    return KeptMessage(0, message.encode(), message.queue)


def save_stretch(
    request: SaveReport,
    source: Path | float,
    messages: MessageLog,
    markers: list[Marker],
    make_actors: ActorFactory,
    known: PrivateNames | None = None,
) -> str:
    """Writes a stretch of a capture, and returns sentences that say what it holds.

    `source` is its file, or for a live one its start in seconds since 1970. `known` has names from before `messages`.
    It plays the capture up to the stretch, so give it a thread. Raises `BadInputError` or `CaptureError`.
    """
    start, end = request.stretch or (0.0, messages.times[-1])
    if not (0 <= start <= end < math.inf and end >= messages.times[0]):
        raise BadInputError(f"There is nothing to save from {start:.1f} s to {end:.1f} s.")
    if (
        isinstance(source, Path)
        and request.path.exists()
        and request.path.samefile(enclosing_archive(source) or source)
    ):
        raise BadInputError(f"{request.path} is being replayed: save the stretch under another name.")
    began = next(read_file(source))[0] / 1e9 if isinstance(source, Path) else source
    first, last = bisect_left(messages.times, start), bisect_right(messages.times, end)
    runner = summarizing_runner(messages, make_actors)
    runner.advance(Moment(start, first))
    summary = summary_at(start, runner)
    title = f"A stretch from {start:.3f} s of a longer capture: the messages at this instant sum up what came before"
    comments = [Marker(start, title), *(each for each in markers if start <= each.time <= end)]
    comments += [Marker(end, text) for text in (request.note.strip(), "End of the stretch") if text]
    packets = _in_packets(start, summary, messages, range(first, last))
    entries = chain(
        (Entry(time, EntryKind.COMMENT, text.encode(errors="replace")) for time, text in comments),
        islice(packets, 1),  # A reader knows the connection only from its first message on.
        [] if messages.clock_offset is None else [_time_sync(start, start + messages.clock_offset)],
        packets,
    )
    in_order = sorted(entries, key=lambda entry: entry.time)
    items = (entry._replace(time=began + entry.time).addressed(*_SERVER) for entry in in_order)
    return write_report(request.path, Scrubbed(items, _private_names(messages, known)) if request.scrub else items)


def summarizing_runner(messages: MessageLog, make_actors: ActorFactory) -> ReplayRunner:
    """Returns a runner that can be given to `summary_at`, once it has played far enough."""

    def with_summarizer(bus: Bus, clock: Callable[[], float]) -> list[Actor]:
        actors = list(make_actors(bus, clock))
        return [*actors, _Summarizer(bus, Summary(state_inputs(actors)))]

    return ReplayRunner(messages, with_summarizer)


def summary_at(time: float, runner: ReplayRunner) -> list[KeptMessage]:
    """Returns the messages that sum up what the runner has played. The runner cannot go on afterwards."""
    runner.run_timers(time + STEP)  # So that the frame shows the last of those messages.
    return runner.actor(_Summarizer).messages(time)


def _in_packets(start: float, summary: list[KeptMessage], messages: MessageLog, numbers: range) -> Iterator[Entry]:
    counters = {"c2s": count(1), "s2c": count(1)}
    for kept in summary:
        yield from message_entries(start, kept.direction, next(counters[kept.direction]), kept.body, kept.queue)
    for logged in map(messages.__getitem__, numbers):
        direction, queue = logged.direction, (logged.declared_as or PingResponse).queue
        yield from message_entries(logged.time, direction, next(counters[direction]), logged.body, queue)


def _time_sync(time: float, server_time: float) -> Entry:
    packet = make_packet({Flag.TIME_SYNC: TIME_SYNC.pack(server_time)})
    return Entry(time, EntryKind.RECEIVED, packet._replace(sequence=1, id=SERVER_ID, iteration=1).encode())


def _private_names(messages: MessageLog, known: PrivateNames | None) -> PrivateNames:
    """Returns the names that the whole connection shows to be private, since the stretch may lack their lists."""
    names = known.copy() if known else PrivateNames()
    for logged in messages:
        if isinstance(logged.message, Message):
            names.learn(logged.message)
    return names
