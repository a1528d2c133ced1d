"""Messages for selecting things and acting on them, and toasts."""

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
    """An action from a key or a click. It replaces a walk in progress instead of waiting its turn."""

    verb: Verb
    guid: int | None
    """None when nothing is selected."""


class ServerAction(ActorMessage):
    """Asks Interaction to send an action when the server is ready for it. One `ServerActionEnded` always follows.

    Every action that ends with UseDone must be sent this way, since UseDone does not name its action.
    """

    action: GameAction
    target: int | None = None
    """What the server may walk us to first."""
    urgent: bool = False
    """If set, it does not wait for another action's walk to end."""


class CancelServerAction(ActorMessage):
    """Drops an unsent action. For a sent one it stops the walk, and the action ends at the server's reply."""

    server_action: ServerAction


class ServerActionSent(ActorMessage):
    """The action has been sent. Nothing that the server said earlier can be its reply."""

    server_action: ServerAction


class ServerActionEnded(ActorMessage):
    server_action: ServerAction
    """The same object that was queued: compare it with `is`."""
    outcome: Outcome
    """After a UseDone, ANSWERED means only that it had no error and that no walk was cut short."""
    reason: str = ""
    """Why it failed or, if it was answered, the text of any refusal that arrived meanwhile."""
    error: int = 0
    """The code of that failure or refusal, if it had one."""


class PickupRecovery(ActorMessage):
    """After a pickup the server refuses most actions, until this time at the latest. It is 0 once that is over."""

    until: float


class ProbePickupRecovery(ActorMessage):
    """Asks Interaction to find out when the pickup recovery ends, for a request that is not a `ServerAction`."""


class Toast(ActorMessage):
    text: str
