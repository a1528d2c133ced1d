"""Every wire message, by game topic. Importing this package declares them all to `decode`."""

from protocol.codec import Direction, Message, Unreadable, decode, field_spans
from protocol.messages import chat, data_files, items, login, movement, objects

__all__ = [
    "Direction", "Message", "Unreadable", "chat", "data_files", "decode", "field_spans", "items", "login",
    "movement", "objects",
]  # fmt: skip
