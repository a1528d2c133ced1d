"""The flight recorder, and recordings of whole connections."""

from app.capture.recording.recorder import SCRIPT_CAPACITY, WINDOW_CAPACITY, FlightRecorder
from app.capture.recording.stream import Recording

__all__ = ["SCRIPT_CAPACITY", "WINDOW_CAPACITY", "FlightRecorder", "Recording"]
