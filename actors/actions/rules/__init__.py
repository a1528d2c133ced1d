"""The rules that come with the client. Importing a module registers its rules."""

from actors.actions.rules import link, messages, positions, requests

__all__ = ["link", "messages", "positions", "requests"]
