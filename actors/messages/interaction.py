"""Messages for selecting things and acting on them, and toasts."""

from enum import Enum, StrEnum, auto

from actors.messages.base import ActorMessage
from actors.messages.requests import Intent
from physics.rays import Ray


class Click(ActorMessage):
    ray: Ray
    double: bool = False
    examine: bool = False
    name_plate: int | None = None
    """The entity whose name was clicked. It is taken instead of what the ray hits."""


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


class TargetChanged(ActorMessage):
    """The combat target: the creature last selected or attacked. It stays while an item or a door is selected."""

    guid: int | None


class HoldTool(ActorMessage):
    """Makes the next thing that is clicked or selected the target of a tool. None puts the tool away."""

    guid: int | None


class ToolChanged(ActorMessage):
    guid: int | None
    """The tool that is waiting for its target."""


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
