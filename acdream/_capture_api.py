"""The public names for asking a capture about its world."""

from actors.messages.replay import CapturedConnection as CapturedConnection
from actors.messages.replay import Marker as Marker
from app.capture.replay.opened import OpenedCapture as OpenedCapture
from app.capture.replay.opened import open_capture as open_capture
from app.capture.replay.view import CaptureView as CaptureView
