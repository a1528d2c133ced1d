"""A running item request, and the state that it reads.

A task's steps are a generator. It is resumed after each message, and yields the time by which it must be resumed
anyway. It returns the guids of the resulting items, or raises `RequestError`.
"""

from collections.abc import Callable, Generator
from functools import singledispatch
from typing import Any, TypeVar, get_args

from pydantic import BaseModel

from actors.messages.entity import Entity
from actors.messages.interaction import Request, ServerAction, ServerActionEnded, ServerActionSent
from actors.messages.items import ContainerChanged, Inventory, Pack, Vendor, VendorChanged
from actors.messages.requests import Intent, Outcome
from actors.messages.session import Phase, PhaseChanged
from actors.messages.world import EntityChanged, EntityRemoved
from actors.requests.refusals import Notice, refusal_text
from actors.runtime.actor import WorldReader, handles
from actors.runtime.bus import Bus
from protocol.codec import GameAction
from protocol.messages.chat import SystemChat

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)
Steps = Generator[float | None, None, T]
Guids = tuple[int, ...]

EFFECT_TIMEOUT = 10.0
"""Seconds that we wait, after the server's reply, to see what it did."""
_ACE_CANNOT_FIND_IT = " not found!"
"""The ending of ACE's messages about a missing object, which have no error code."""


class RequestError(Exception):
    def __init__(self, outcome: Outcome, reason: str, *, quiet: bool = False) -> None:
        super().__init__(reason)
        self.outcome = outcome
        self.reason = reason
        self.quiet = quiet
        """If set, no toast is shown."""


def not_sent(reason: str) -> RequestError:
    return RequestError(Outcome.NOT_SENT, reason)


class ItemWorldView(WorldReader):
    """The latest state that the other actors have published, and when each door last began to swing."""

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self.phase = Phase.CONNECTING
        self.inventory = Inventory()
        self.container: Pack | None = None
        self.vendor: Vendor | None = None
        self.swung_at: dict[int, float] = {}

    @handles
    def _on_phase_changed(self, changed: PhaseChanged) -> None:
        self.phase = changed.phase

    @handles
    def _on_inventory(self, inventory: Inventory) -> None:
        self.inventory = inventory

    @handles
    def _on_container_changed(self, changed: ContainerChanged) -> None:
        self.container = changed.container

    @handles
    def _on_vendor_changed(self, changed: VendorChanged) -> None:
        self.vendor = changed.vendor

    def handle(self, message: BaseModel) -> None:
        if isinstance(message, EntityChanged):
            entity, before = message.entity, self.entities.get(message.entity.guid)
            if before and before.is_open != entity.is_open:
                self.swung_at[entity.guid] = self.now
        elif isinstance(message, EntityRemoved):
            self.swung_at.pop(message.guid, None)
        super().handle(message)


class RequestTask:
    def __init__(self, request: Intent, world: ItemWorldView) -> None:
        self.request = request
        self.world = world
        self.steps = run_request(request, self)
        self.due: float | None = None
        self.server_action: ServerAction | None = None
        """The action that is awaiting its reply."""
        self.cancelled = False
        """If set, the task sends nothing more, but still waits for the result of its latest action."""
        self.entities_before = world.entities
        """The entities as they were when the latest action was sent."""
        self._log: dict[type[BaseModel], list[Any]] = {}

    def entity(self, guid: int) -> Entity:
        if guid not in self.world.entities:
            raise RequestError(Outcome.GONE, "It is not there.")
        return self.world.entities[guid]

    def own(self, guid: int) -> Entity:
        if item := self.world.inventory.find(guid):
            return item
        raise not_sent(f"You do not have the {self.entity(guid).name}.")

    def record(self, message: BaseModel) -> None:
        if isinstance(message, ServerActionSent) and message.server_action is self.server_action:
            self._log.clear()
            self.entities_before = self.world.entities
        self._log.setdefault(type(message), []).append(message)

    def received(self, kind: type[M]) -> list[M]:
        """Returns the messages of this type that have arrived since the latest action."""
        return self._log.get(kind, [])

    def refusals(self) -> list[str]:
        """Returns the text of each refusal that has arrived since the latest action."""
        return [text for kind in get_args(Notice) for each in self.received(kind) if (text := refusal_text(each))]

    def send_action(self, action: GameAction, target: int | None = None) -> Steps[ServerActionEnded]:
        if self.cancelled:
            raise RequestError(Outcome.CANCELLED, "It was withdrawn.")
        self._log.clear()
        self.server_action = server_action = ServerAction(
            action=action, target=target, urgent=isinstance(self.request, Request)
        )
        self.world.emit(server_action)
        while not (ended := [each for each in self.received(ServerActionEnded) if each.server_action is server_action]):
            yield None
        self.server_action = None
        return ended[0]

    def do(self, action: GameAction, target: int | None = None) -> Steps[None]:
        """Sends an action, and raises `RequestError` unless the server answers that it was done."""
        ended = yield from self.send_action(action, target)
        if ended.outcome is not Outcome.ANSWERED:
            raise self.failure(ended)

    def failure(self, ended: ServerActionEnded) -> RequestError:
        """Builds the error for a failed action. The reason may follow the reply, or come only as a line of chat."""
        text = (ended.reason, *self.refusals(), *(line.text for line in self.received(SystemChat)))
        reason = next(filter(None, text), "The server gave no reason.")
        return RequestError(Outcome.GONE if reason.endswith(_ACE_CANNOT_FIND_IT) else ended.outcome, reason)

    def wait(self, condition: Callable[[], object], until: float) -> Steps[bool]:
        while not condition():
            if self.world.now >= until:
                return False
            yield until
        return True

    def expect(self, effect: Callable[[], T | None], otherwise: str = "Nothing came of it.") -> Steps[T]:
        yield from self.wait(effect, self.world.now + EFFECT_TIMEOUT)
        if value := effect():
            return value
        raise RequestError(Outcome.TIMED_OUT, otherwise)


@singledispatch
def run_request(request: Intent, task: RequestTask) -> Steps[Guids]:
    """Returns the steps for a request. Each type of request registers its own."""
    raise NotImplementedError(type(request).__name__)
