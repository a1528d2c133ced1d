"""Selecting things, acting on them, and what is said about it."""

from enum import Enum, StrEnum, auto

from actors.messages.base import ActorMessage
from actors.messages.requests import Intent, Outcome
from physics.rays import Ray
from protocol.codec import GameAction


class Click(ActorMessage):
    ray: Ray
    double: bool = False
    examine: bool = False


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


class Request(Intent):
    """From a key or a click. It takes the place of a walk that is under way, rather than waiting its turn."""

    verb: Verb
    guid: int | None
    """None when nothing is selected."""


class ServerAction(ActorMessage):
    """Asks Interaction to send an action when the server is ready for it. One `ServerActionEnded` always follows.

    Whatever ends with UseDone must go this way, since that names nothing.
    """

    action: GameAction
    target: int | None = None
    """What the server may walk us to first."""
    urgent: bool = False
    """Does not wait for another's walk to end."""


class CancelServerAction(ActorMessage):
    """If the exchange is unsent, it stays so. Otherwise its walk stops, and it ends when the server has answered."""

    exchange: ServerAction


class ServerActionSent(ActorMessage):
    """Nothing that the server said before this can be an answer to it."""

    exchange: ServerAction


class ServerActionEnded(ActorMessage):
    exchange: ServerAction
    """The very object that was sent: compare it with `is`."""
    outcome: Outcome
    """After a UseDone, ANSWERED means only that it had no error and that no walk was cut short."""
    reason: str = ""
    """Why it failed; or, if it was answered, any complaint that the server made in the meantime."""
    error: int = 0
    """The code of that failure or complaint, if it had one."""


class Stooping(ActorMessage):
    """After a pickup the server refuses most actions, until this time at the latest. It is 0 once that is over."""

    until: float


class StandUp(ActorMessage):
    """Something other than an exchange is waiting: find out when the stoop is over."""


class Toast(ActorMessage):
    text: str
