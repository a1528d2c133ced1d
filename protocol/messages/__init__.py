"""Every wire message, by game topic. Importing this package declares them all to `decode`."""

from protocol.codec import Direction, Message, Unreadable, decode, field_spans
from protocol.messages import chat, combat, data_files, items, login, magic, movement, objects, player, properties

__all__ = [
    "Direction", "Message", "Unreadable", "chat", "combat", "data_files", "decode", "field_spans", "items", "login",
    "magic", "movement", "objects", "player", "properties",
]  # fmt: skip
