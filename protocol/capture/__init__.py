"""Reads the game's messages out of packet captures."""

from protocol.capture.opening import CaptureError
from protocol.capture.reader import CaptureWarning, read_messages
from protocol.capture.reassembly import CapturedMessage
from protocol.capture.streams import Direction

__all__ = ["CaptureError", "CaptureWarning", "CapturedMessage", "Direction", "read_messages"]
