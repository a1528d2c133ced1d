"""Requests that a script can await, and their results."""

from enum import StrEnum

from actors.messages.base import ActorMessage


class Intent(ActorMessage):
    """A request. The actor that handles it answers with exactly one `RequestFinished`, within its own timeout."""

    ticket: int = 0
    """Tells equal requests apart. The window leaves it 0."""


class CancelRequest(ActorMessage):
    """Cancels a request that nobody awaits any more: stops its walk, and tells the server."""

    request: Intent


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
    guids: tuple[int, ...] = ()
    """The resulting items, such as the things bought."""
