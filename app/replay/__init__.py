"""Replays a capture: reading it, indexing it, and obeying the window's controls."""

from app.replay.loading import Capture, Reel, check_capture, load_recording
from app.replay.player import Replay, play_capture

__all__ = ["Capture", "Reel", "Replay", "check_capture", "load_recording", "play_capture"]
