"""The public names that import the sandbox, which a script on a real server never needs."""

from app.client.party import Party as Party
from app.sandbox.net.server import Sandbox as Sandbox
from app.sandbox.village import village_folder as village_folder
