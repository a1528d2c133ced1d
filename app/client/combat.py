"""Fighting and casting."""

from app.client.core import ClientCore


class Fighting(ClientCore):
    pass
