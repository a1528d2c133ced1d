"""The embedded stand-in server: an invented village, served as strictly as ACE serves Dereth."""

from app.sandbox.gateway import Received
from app.sandbox.server import Sandbox

__all__ = ["Received", "Sandbox"]
