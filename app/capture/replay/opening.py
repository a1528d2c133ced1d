"""Opens a capture for the window: chooses its connection and its first moment, and starts the replay."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from actors.playback import Moment
from actors.runtime.bus import Bus
from app.capture.replay.finding import choose_connection, message_about, messages_of_packet
from app.capture.replay.loading import Capture
from app.capture.replay.player import Replay
from app.capture.replay.view import SETTLING, CaptureView, watching_actors
from app.game_data import choose_game_data

_SAMPLE = 10_000
"""How many messages are read before the busiest connection is chosen."""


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
    sharing_view: Callable[[Callable[[], CaptureView | None]], AbstractContextManager[object]] = nullcontext,
) -> None:
    """Replays a file until cancelled, or with `then_stop` until it has reached `at`. Raises `CaptureError`.

    `connection`, `packet` and `guid` say where it opens, as in `OpenCapture`. `sharing_view` is given a function
    that returns a view of the moment shown, and is entered for as long as the replay runs.
    """

    def warn_both(text: str) -> None:
        warn(text)
        warnings.append(text)

    def needs_more() -> bool:
        lacks_connection = (connection or 0) >= len(capture.logs)
        return then_stop or lacks_connection or capture.count < _SAMPLE or (at or 0) > capture.logs[0].end

    warnings: list[str] = []
    capture = Capture(path, warn_both)
    while not capture.is_read and needs_more():
        capture.read_batch()
        await asyncio.sleep(0)
    connection = choose_connection(capture, connection, warn_both)
    log = capture.logs[connection]
    if at is None:
        at = log.last_visible if then_stop else log.first_visible or log.summary().start
    elif capture.is_read and not at <= log.end:
        warn_both(f"The last message in {path} is at {log.end:.1f} s: showing that moment.")
        at = log.end
    game_data = await choose_game_data(dat_dir)
    replay = Replay(bus, capture, watching_actors(game_data), warnings, connection, guid)
    replay.seek(Moment(at + SETTLING))
    replay.playing = not then_stop
    if packet is not None:
        if found := await messages_of_packet(capture, connection, packet):
            replay.pause_after(found[-1].number, showing=message_about(guid, found).number)
        else:
            warn_both(f"Packet {packet:,} of {path} completes no message of this connection: replaying from the start.")
    with sharing_view(replay.view):
        await replay.run(then_stop=then_stop)
