from actors.chat import requests  # noqa: F401  It registers its requests.
from actors.chat.chat import Chat

__all__ = ["Chat"]
