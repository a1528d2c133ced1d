"""Finds a connection, or a packet's messages, in a capture."""

import asyncio
from collections.abc import Callable

from app.capture.replay.loading import Capture
from protocol.capture import CaptureError
from protocol.capture.log import LoggedMessage


def choose_connection(capture: Capture, wanted: int | None, warn: Callable[[str], None]) -> int:
    """Returns the wanted connection, or else the busiest. Raises `CaptureError` if there is no such connection."""
    count = len(capture.logs)
    if wanted is None:
        if count > 1:
            warn(f"{capture.path} holds {count} connections: replaying the busiest.")
        return capture.busiest
    if not 0 <= wanted < count:
        raise CaptureError(f"{capture.path} has no connection {wanted}: it holds {count}, counted from 0.")
    return wanted


async def messages_of_packet(capture: Capture, connection: int, packet: int) -> list[LoggedMessage]:
    """Reads as far as the packet, and returns the messages that it completed on that connection."""
    messages = capture.logs[connection].messages
    found: list[LoggedMessage] = []
    checked = 0
    while True:
        new = map(messages.__getitem__, range(checked, messages.end))
        found += [each for each in new if each.packet == packet]
        checked = messages.end
        if capture.is_read or (found and found[-1].number < checked - 1):
            return found
        capture.read_batch()
        await asyncio.sleep(0)


def message_about(guid: int | None, messages: list[LoggedMessage]) -> LoggedMessage:
    """Returns the first message that names the guid, or else the first of all."""
    named = (each for each in messages if guid is not None and guid.to_bytes(4, "little") in each.body)
    return next(named, messages[0])
