"""Watching another client's traffic, through the proxy or from a pipe."""

from pydantic import Field

from actors.messages.base import ActorMessage

MAX_DELAY = 60.0


class WatchClient(ActorMessage):
    """Starts the proxy and shows what passes through it. If it is running with these settings, it is shown again."""

    listen: str
    """PORT, or ADDRESS:PORT."""
    server: str
    loss: float = Field(default=0.0, ge=0, le=1)
    delay: float = Field(default=0.0, ge=0, le=MAX_DELAY)


class WatchFailed(ActorMessage):
    """The proxy could not start."""

    problem: str


class AwaitingTraffic(ActorMessage):
    """A live capture is open, and has nothing to show until a client logs in."""

    advice: str


class Watching(ActorMessage):
    """The window now shows the proxy that this request started."""

    request: WatchClient
