"""Replays a capture: reading it, indexing it, and following the window's controls."""

from app.capture.replay.loading import check_capture, load_recording
from app.capture.replay.opening import play_capture, play_live

__all__ = ["check_capture", "load_recording", "play_capture", "play_live"]
