"""Creating a character."""

from ui.connecting.creation.page import CreationPage

__all__ = ["CreationPage"]
