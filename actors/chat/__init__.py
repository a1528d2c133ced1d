from actors.chat.chat import Chat

__all__ = ["Chat"]
