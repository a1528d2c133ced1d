"""The scripting client: a character in the world, as a script sees it."""

from app.client.connecting import Client, connect, enter_world, stay_connected

__all__ = ["Client", "connect", "enter_world", "stay_connected"]
