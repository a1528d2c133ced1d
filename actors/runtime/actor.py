"""The actors' base class: a plain object with synchronous handlers and a next deadline."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar, TypeVar, get_args, get_type_hints

from pydantic import BaseModel

from actors.messages.entity_table import EntityTable
from actors.messages.world import EntityChanged, EntityRemoved, PlayerKnown
from actors.runtime.bus import Bus, Listener

Handler = Callable[[Any, Any], None]
H = TypeVar("H", bound=Handler)

_HANDLED: dict[Handler, tuple[type[BaseModel], ...]] = {}


def handles(method: H) -> H:
    """Registers a method for the message type, or union of types, that its argument is annotated with."""
    annotation = next(iter(get_type_hints(method).values()))
    _HANDLED[method] = get_args(annotation) or (annotation,)
    return method


def handlers_of(owner: object) -> dict[type[BaseModel], list[Handler]]:
    """Returns an object's handlers by message type. A base class's handlers come first."""
    table: dict[type[BaseModel], list[Handler]] = {}
    for base in reversed(type(owner).__mro__):
        for method in vars(base).values():
            if callable(method) and method in _HANDLED:
                for kind in _HANDLED[method]:
                    table.setdefault(kind, []).append(method)
    return table


class Actor:
    latest_only: ClassVar[tuple[type[BaseModel], ...]] = ()
    """Types that do not wake the actor: it is handed just the newest, before its next message."""
    filtered: ClassVar[tuple[type[BaseModel], ...]] = ()
    """Frequent types that seldom concern it: one is queued only if `wants` accepts it."""

    def __init__(self, bus: Bus) -> None:
        self.emit = bus.publish
        self.now = 0.0
        self._handlers = handlers_of(self)

    @property
    def kinds(self) -> Iterable[type[BaseModel]]:
        """The types of message that it is sent."""
        return self._handlers.keys()

    def listen(self, *kinds: type[BaseModel]) -> None:
        """Adds types that have no handler of their own, for an actor that overrides `handle`. Call it in `__init__`."""
        self._handlers = {kind: [] for kind in kinds} | self._handlers

    @property
    def deadline(self) -> float | None:
        """When `wake` is next due."""
        return None

    def wants(self, message: Any) -> bool:
        """Whether to queue a message of a `filtered` type. It is asked as the message is published."""
        return True

    def start(self) -> None:
        """Called once, when every actor is listening."""

    def wake(self) -> None:
        """Called when the deadline has come."""

    def current_state(self) -> Iterable[BaseModel]:
        """Returns the messages that tell a new listener this actor's state. Override it if there is any.

        After a seek, the window is sent these. And the flight recorder keeps the server messages that such an actor
        handles, so that a report rebuilds the state however long ago they came.
        """
        return ()

    def handle(self, message: BaseModel) -> None:
        for handler in self._handlers[type(message)]:
            handler(self, message)


class WorldReader(Actor):
    """An actor that reads the entities. It holds WorldState's table as of the last change that it has handled."""

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self.entities = EntityTable()
        self.player: int | None = None

    @handles
    def _on_table_changed(self, changed: EntityChanged | EntityRemoved) -> None:
        self.entities = changed.entities

    @handles
    def _on_player_known(self, known: PlayerKnown) -> None:
        self.player = known.guid


def subscribe(actor: Actor, bus: Bus, queue: Listener, keep_latest: Listener) -> list[Callable[[], None]]:
    """Routes an actor's messages to its runner. Returns the functions that stop the routes."""
    listeners: dict[type, Listener] = dict.fromkeys(actor.filtered, partial(_queue_if, actor.wants, queue))
    listeners |= dict.fromkeys(actor.latest_only, keep_latest)
    return [bus.route(kind, listeners.get(kind, queue)) for kind in actor.kinds]


def _queue_if(is_wanted: Callable[[BaseModel], bool], queue: Listener, message: BaseModel) -> None:
    if is_wanted(message):
        queue(message)


def state_inputs(actors: Iterable[Actor]) -> set[type[BaseModel]]:
    """Returns the types of message that are handled by the actors that declare a state."""
    stateful = (actor for actor in actors if type(actor).current_state is not Actor.current_state)
    return {kind for actor in stateful for kind in actor.kinds}


def earliest(*deadlines: float | None) -> float | None:
    first = None
    for deadline in deadlines:
        if deadline is not None and (first is None or deadline < first):
            first = deadline
    return first
