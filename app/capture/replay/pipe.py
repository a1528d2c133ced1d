"""Follows a capture that tcpdump or dumpcap is writing to a pipe."""

import asyncio
import sys
from collections.abc import Callable
from pathlib import Path
from queue import Queue

from app.capture.replay.index import SLICE, timer
from app.capture.replay.live import LiveCapture
from app.desktop.background import in_background
from protocol.capture import CaptureError
from protocol.capture.frames import Comment, Datagram
from protocol.capture.reader import read_datagrams

_MAX_UNREAD = 10_000


async def follow_pipe(path: Path, capture: LiveCapture, warn: Callable[[str], None]) -> None:
    """Adds the pipe's packets to the capture until the pipe closes. Raises `CaptureError` if it had no message."""
    loop, arrived = asyncio.get_running_loop(), asyncio.Event()
    unread: Queue[Datagram | Comment] = Queue(_MAX_UNREAD)
    warnings: list[str] = []

    def read() -> None:
        # Python aborts if it closes standard input at exit while a thread is reading. This reference keeps it open.
        _stdin = sys.stdin
        for item in read_datagrams(path, warnings.append):
            unread.put(item)
            if not arrived.is_set():
                loop.call_soon_threadsafe(arrived.set)

    reading = asyncio.ensure_future(in_background(read))
    reading.add_done_callback(lambda _: arrived.set())
    try:
        while not (reading.done() and unread.empty()):
            await capture.wait_for_room()
            arrived.clear()
            is_out_of_time = timer(SLICE)
            while not (unread.empty() or is_out_of_time()):
                capture.add(unread.get())
            await (arrived.wait() if unread.empty() and not reading.done() else asyncio.sleep(0))
        reading.result()
    finally:
        reading.cancel()
    for warning in warnings:
        warn(warning)
    capture.finish()
    if not capture.logs:
        raise CaptureError(f"{path} has no message to replay.")
