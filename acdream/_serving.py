"""The public names that bring the sandbox with them, which a script on a real server never needs."""

from app.party import Party
from app.sandbox import Sandbox

__all__ = ["Party", "Sandbox"]
