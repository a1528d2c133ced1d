"""The states of a request, what can stop one, and how each kind of request registers its steps."""

from collections.abc import Callable, Generator
from enum import Enum, auto
from types import UnionType
from typing import Any, NamedTuple, TypeVar, get_args, get_type_hints

from pydantic import BaseModel

from actors.messages.requests import Intent, Outcome

T = TypeVar("T")
Steps = Generator[float | None, None, T]
"""A request's code. It is resumed after each message, and yields the time by which it must be resumed anyway."""
F = TypeVar("F", bound=Callable[..., Steps[Any]])


class Stop(Enum):
    """A cause for stopping a request. Unless the request succeeds anyway, it ends with this outcome and reason."""

    WITHDRAWN = Outcome.CANCELLED, "It was withdrawn."
    REPLACED = Outcome.CANCELLED, "Another request took its place."
    ESCAPE = Outcome.CANCELLED, "The player stopped it."
    KEY_PRESSED = Outcome.CANCELLED, "The player took over."
    MOVED = Outcome.CANCELLED, "The player moved."
    TELEPORTED = Outcome.CANCELLED, "The character was teleported."
    DIED = Outcome.DIED, "The character died."
    LEFT_WORLD = Outcome.CANCELLED, "The character left the world."


class State(Enum):
    QUEUED = auto()
    RUNNING = auto()
    STOPPING = auto()
    """It starts nothing new, but waits for the answer to what it has sent and undoes what it can."""
    FINISHED = auto()


class Event(Enum):
    TURN_CAME = auto()
    STOPPED = auto()
    STEPS_ENDED = auto()
    ABORTED = auto()
    """No answer can come any more: the character is out of the world, or the link is lost."""


TRANSITIONS = {
    (State.QUEUED, Event.TURN_CAME): State.RUNNING,
    (State.QUEUED, Event.STOPPED): State.FINISHED,
    (State.QUEUED, Event.ABORTED): State.FINISHED,
    (State.RUNNING, Event.STOPPED): State.STOPPING,
    (State.RUNNING, Event.STEPS_ENDED): State.FINISHED,
    (State.RUNNING, Event.ABORTED): State.FINISHED,
    (State.STOPPING, Event.STEPS_ENDED): State.FINISHED,
    (State.STOPPING, Event.ABORTED): State.FINISHED,
}
"""Any other event changes nothing, so the first cause of a stop is the one that is reported."""


class Order(Enum):
    """What a new request does about the others in its queue."""

    IN_TURN = auto()
    REPLACE = auto()
    """It stops them all."""
    REPLACE_KEYSTROKES = auto()
    """One from the window stops the window's others of its kind that are still waiting."""
    AT_ONCE = auto()
    """It starts without waiting, and holds up the queue only while it awaits the server's reply."""


ACTIONS = "actions"
"""The queue for what the server lets a character do only one of at a time: handling items, casting and recalling."""
WALKS = "walks"
"""The queue for requests that move the character along a route."""
ATTACKS = "attacks"


class Policy(NamedTuple):
    queue: str
    """Requests with the same queue run one at a time."""
    order: Order = Order.IN_TURN
    stops_on: tuple[Stop, ...] = ()
    """Besides WITHDRAWN, REPLACED and LEFT_WORLD; and TELEPORTED, if its latest action has a target to walk to."""
    stopped_by: tuple[type[BaseModel], ...] = ()
    """Messages that stop it as Escape would."""
    receives: tuple[type[BaseModel] | UnionType, ...] = ()
    """The messages that its steps read, besides the server's notices."""
    in_portal_space: bool = False
    """It can start there, rather than waiting for the arrival."""


class Kind(NamedTuple):
    steps: Callable[..., Steps[Any]]
    policy: Policy
    receives: frozenset[type[BaseModel]]


KINDS: dict[type[Intent], Kind] = {}


def request_steps(policy: Policy) -> Callable[[F], F]:
    """Registers `steps(request, task)` for the type of request, or union of types, of its first argument.

    The steps return the request's result, or raise `RequestError`.
    """

    def register(steps: F) -> F:
        receives = frozenset(kind for each in policy.receives for kind in _members(each))
        for kind in _members(next(iter(get_type_hints(steps).values()))):
            KINDS[kind] = Kind(steps, policy, receives)
        return steps

    return register


def _members(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) or (annotation,)
