"""Going places."""

from app.client.core import ClientCore


class Walking(ClientCore):
    pass
