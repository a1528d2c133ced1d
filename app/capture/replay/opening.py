"""Opens a capture for the window: chooses its connection and its first moment, and starts the replay."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from pathlib import Path

from actors.messages.proxy import AwaitingTraffic
from actors.messages.replay import SaveReport
from actors.messages.session import WorldReset
from actors.playback import Moment
from actors.runtime.bus import Bus
from app.capture.recording.stretch import save_stretch
from app.capture.replay.finding import choose_connection, message_about, messages_of_packet
from app.capture.replay.following import LiveReplay
from app.capture.replay.index import SLICE, timer
from app.capture.replay.live import LiveCapture, live_capture
from app.capture.replay.loading import Capture, FileLog
from app.capture.replay.pipe import follow_pipe
from app.capture.replay.player import Replay
from app.capture.replay.view import SETTLING, CaptureView, watching_actors
from app.game_data import choose_game_data
from protocol.capture.opening import is_stream

_SAMPLE = 10_000
"""How many messages are read before the busiest connection is chosen."""
_AWAITING_PIPE = "Waiting for the game's traffic in the pipe."


SharingView = Callable[[Callable[[], CaptureView | None]], AbstractContextManager[object]]


class FileReplay(Replay[FileLog]):
    """Reads the file as far as the index needs it."""

    _capture: Capture

    def _prepare(self, goal: Moment) -> bool:
        is_out_of_time = timer(SLICE)
        while not self._capture.is_read and goal.time >= self._log.end:
            self._capture.read_batch()
            if is_out_of_time():
                return False
        return self.index.extend(self._clamp(goal), is_out_of_time)

    def _report_writer(self, request: SaveReport) -> Callable[[], str]:
        path, markers = self._capture.path, self._capture.markers.copy()
        return partial(save_stretch, request, path, self._log.messages, markers, self._make_actors)


async def play_capture(
    bus: Bus,
    path: Path,
    *,
    warn: Callable[[str], None],
    at: float | None = None,
    then_stop: bool = False,
    dat_dir: Path | None = None,
    connection: int | None = None,
    packet: int | None = None,
    guid: int | None = None,
    sharing_view: SharingView = nullcontext,
) -> None:
    """Replays a file until cancelled, or with `then_stop` until it has reached `at`. Raises `CaptureError`.

    `connection`, `packet` and `guid` say where it opens, as in `OpenCapture`. `sharing_view` is given a function
    that returns a view of the moment shown, and is entered for as long as the replay runs. A pipe is followed live.
    """

    def warn_both(text: str) -> None:
        warn(text)
        warnings.append(text)

    def needs_more() -> bool:
        lacks_connection = (connection or 0) >= len(capture.logs)
        return then_stop or lacks_connection or capture.count < _SAMPLE or (at or 0) > capture.logs[0].end

    warnings: list[str] = []
    if is_stream(path):
        with live_capture(lambda _: None) as live:
            try:
                async with asyncio.TaskGroup() as tasks:
                    reading = tasks.create_task(follow_pipe(path, live, warn_both))
                    await play_live(bus, live, _AWAITING_PIPE, dat_dir, sharing_view, warnings, at, then_stop=then_stop)
                    reading.cancel()
            except ExceptionGroup as group:
                raise group.exceptions[0] from None
        return
    capture = Capture(path, warn_both)
    while not capture.is_read and needs_more():
        capture.read_batch()
        await asyncio.sleep(0)
    connection = choose_connection(capture, connection, warn_both)
    log = capture.logs[connection]
    if at is None:
        at = log.last_visible if then_stop else log.first_visible or log.summary().start
    elif capture.is_read and not at <= capture.end_of(log):
        warn_both(f"The last message in {path} is at {log.end:.1f} s: showing that moment.")
        at = log.end
    game_data = await asyncio.to_thread(capture.game_data_for, connection, await choose_game_data(dat_dir))
    replay = FileReplay(bus, capture, watching_actors(game_data), warnings, connection, guid)
    replay.seek(Moment(at + SETTLING))
    replay.playing = not then_stop
    if packet is not None:
        if found := await messages_of_packet(capture, connection, packet):
            replay.pause_after(found[-1].number, showing=message_about(guid, found).number)
        else:
            warn_both(f"Packet {packet:,} of {path} completes no message of this connection: replaying from the start.")
    with closing(capture), sharing_view(replay.view):
        await replay.run(then_stop=then_stop)


async def play_live(
    bus: Bus,
    capture: LiveCapture,
    advice: str,
    dat_dir: Path | None = None,
    sharing_view: SharingView = nullcontext,
    notices: list[str] | None = None,
    at: float | None = None,
    *,
    then_stop: bool = False,
) -> None:
    """Shows `advice` until the capture has a message, and then follows it. The rest is as in `play_capture`."""

    def needs_more() -> bool:
        ends = [log.end for log in capture.logs if log.messages]
        return not ends or (then_stop and at is None) or max(ends) < (at or 0)

    game_data = await choose_game_data(dat_dir)
    bus.publish(WorldReset())
    bus.publish(AwaitingTraffic(advice=advice))
    while not capture.is_read and needs_more():
        capture.changed.clear()
        await capture.changed.wait()
    if not capture.logs:
        return
    replay = LiveReplay(bus, capture, watching_actors(game_data), [] if notices is None else notices)
    if at is not None:
        replay.seek(Moment(at + SETTLING))
    with sharing_view(replay.view):
        await replay.run(then_stop=then_stop)
