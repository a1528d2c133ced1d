"""What a script can await: an intent, and the one answer to it."""

from enum import StrEnum

from actors.messages.base import ActorMessage


class Intent(ActorMessage):
    """The actor that takes it answers with exactly one `RequestFinished`, within a time that it states."""

    ticket: int = 0
    """Tells equal requests apart. The window leaves it 0."""


class CancelRequest(ActorMessage):
    """Nobody awaits this request any more: stop its walk, and tell the server."""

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
    """What came of it, such as the things bought."""
