"""Finds a packet's messages in a capture that is still being read."""

import asyncio

from app.capture.replay.loading import Capture
from protocol.capture.log import LoggedMessage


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
