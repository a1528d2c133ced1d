"""The public names that bring the sandbox with them, which a script on a real server never needs."""

from app.client.party import Party
from app.sandbox.net.server import Sandbox

__all__ = ["Party", "Sandbox"]
