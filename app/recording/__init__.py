"""The flight recorder, and recordings of whole connections."""

from app.recording.recorder import SCRIPT_CAPACITY, WINDOW_CAPACITY, FlightRecorder
from app.recording.stream import Recording

__all__ = ["SCRIPT_CAPACITY", "WINDOW_CAPACITY", "FlightRecorder", "Recording"]
