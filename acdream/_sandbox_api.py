"""The public names that import the sandbox, which a script on a real server never needs."""

from app.client.party import Party
from app.sandbox.net.server import Sandbox
from app.sandbox.village import village_folder

__all__ = ["Party", "Sandbox", "village_folder"]
