"""Messages for selecting things and acting on them, and toasts."""

from enum import Enum, StrEnum, auto

from actors.messages.base import ActorMessage
from actors.messages.requests import Intent
from physics.rays import Ray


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
    """An action from a key or a click. It replaces a walk in progress instead of waiting its turn."""

    verb: Verb
    guid: int | None
    """None when nothing is selected."""


class Toast(ActorMessage):
    text: str
