"""Reads the game's messages out of packet captures."""

from protocol.capture.connections import CapturedMessage, Direction
from protocol.capture.opening import CaptureError
from protocol.capture.reader import read_messages

__all__ = ["CaptureError", "CapturedMessage", "Direction", "read_messages"]
