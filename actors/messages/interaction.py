"""Selecting things, acting on them, and what is said about it."""

from enum import Enum, StrEnum, auto

from pydantic import Field

from actors.messages.base import ActorMessage
from physics.rays import Ray


class Click(ActorMessage):
    ray: Ray
    double: bool = False


class Picked(ActorMessage):
    """A click hit something."""

    guid: int
    name: str


class Select(ActorMessage):
    guid: int | None


class Group(Enum):
    RADAR = auto()
    ITEM = auto()
    MONSTER = auto()
    PLAYER = auto()


class SelectNearby(ActorMessage):
    group: Group
    step: int = 0
    """0 takes the nearest; 1 and -1 the next farther and nearer than the selection."""


class SelectPrevious(ActorMessage):
    """Goes back to what was selected before."""


class SelectionChanged(ActorMessage):
    guid: int | None


class Verb(StrEnum):
    INTERACT = "interact"
    """Picks up a loose item, and uses anything else."""
    USE = "use"
    PICK_UP = "pick up"


class ActOnSelection(ActorMessage):
    verb: Verb


class Request(ActorMessage):
    verb: Verb
    guid: int | None
    """None when nothing is selected."""
    ticket: int = 0
    """Comes back in the `RequestFinished`."""


class Outcome(StrEnum):
    ANSWERED = "answered"
    """A pickup succeeded. For a Use, the server raised no error, which does not prove that it acted."""
    REFUSED = "refused"
    CANCELLED = "cancelled"
    GONE = "gone"
    TIMED_OUT = "timed out"
    NOT_SENT = "not sent"


class RequestFinished(ActorMessage):
    request: Request
    outcome: Outcome
    reason: str = ""


class Toast(ActorMessage):
    text: str


class Say(ActorMessage):
    """A leading @ makes it a server command."""

    text: str = Field(max_length=30_000)


class ChatLine(ActorMessage):
    text: str
    sender: str = ""
    chat_type: int = 0
    """The server's number for the kind of line: 2 speech, 3 a tell, 0 a notice, and so on."""
