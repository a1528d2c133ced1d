"""Every feature that handles client messages. Importing one registers its handlers."""

from app.sandbox import chat, combat, creation, items, login, movement, teleport, use

__all__ = ["chat", "combat", "creation", "items", "login", "movement", "teleport", "use"]
