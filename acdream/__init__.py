"""An Asheron's Call client that you can see into. These names are the public Python API."""

from actors.messages.chat import ChatLine
from actors.messages.entity import Entity
from app.capture import Record, read_capture
from app.client import Client, connect
from app.failures import AcdreamError, ActionFailedError, BadInputError, DisconnectedError, LoginRefusedError
from app.sandbox import Sandbox
from protocol.capture import CaptureError

__all__ = [
    "AcdreamError",
    "ActionFailedError",
    "BadInputError",
    "CaptureError",
    "ChatLine",
    "Client",
    "DisconnectedError",
    "Entity",
    "LoginRefusedError",
    "Record",
    "Sandbox",
    "connect",
    "read_capture",
]
