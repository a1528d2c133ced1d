"""Requests that a script can await, and their results."""

from enum import StrEnum
from typing import Any

from actors.messages.base import ActorMessage


class Intent(ActorMessage):
    """A request. The request engine answers it with exactly one `RequestFinished`."""

    ticket: int = 0
    """Tells equal requests apart. The window leaves it 0."""


class CancelRequest(ActorMessage):
    """Cancels a request that nobody awaits any more: stops its walk, and tells the server."""

    request: Intent


class RequestWithdrawn(ActorMessage):
    """Answers `CancelRequest` at once. The request finishes later, if it has to hear the server or undo something."""

    request: Intent
    done: tuple[str, ...]


class Outcome(StrEnum):
    ANSWERED = "answered"
    """The server carried it out, as far as anything that it sends can show."""
    REFUSED = "refused"
    LOCKED = "locked"
    CANCELLED = "cancelled"
    GONE = "gone"
    TIMED_OUT = "timed out"
    NO_ROUTE = "no route"
    DIED = "died"
    FIZZLED = "fizzled"
    NOT_SENT = "not sent"


class RequestFinished(ActorMessage):
    request: Intent
    outcome: Outcome
    reason: str = ""
    result: Any = None
    """What the request's steps returned, such as the guids of the things bought."""
    done: tuple[str, ...] = ()
    """A sentence for each step that stands although the request failed."""


class WorldCaughtUp(ActorMessage):
    """WorldState has published the effects of all that came before a PingResponse."""


class CaughtUp(ActorMessage):
    """A `StateSource` has published the effects of all that came before a PingResponse."""

    source: str
