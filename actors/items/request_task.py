"""One request being carried out, and what it can see.

The steps of an errand are a generator. It is resumed after each message, and yields the time by which it wants to be
resumed anyway. It returns the guids that came of it, or raises `RequestError`.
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
from actors.requests.refusals import Notice, complaint_in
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
"""How its sentences for that end. They come with no error code."""


class RequestError(Exception):
    def __init__(self, outcome: Outcome, reason: str, *, quiet: bool = False) -> None:
        super().__init__(reason)
        self.outcome = outcome
        self.reason = reason
        self.quiet = quiet
        """The player is not told."""


def not_sent(reason: str) -> RequestError:
    return RequestError(Outcome.NOT_SENT, reason)


class Surroundings(WorldReader):
    """The latest that the other actors have published, and when each door last began to swing."""

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self.phase = Phase.CONNECTING
        self.belongings = Inventory()
        self.container: Pack | None = None
        self.vendor: Vendor | None = None
        self.swung_at: dict[int, float] = {}

    @handles
    def _note_phase(self, changed: PhaseChanged) -> None:
        self.phase = changed.phase

    @handles
    def _note_belongings(self, belongings: Inventory) -> None:
        self.belongings = belongings

    @handles
    def _note_container(self, changed: ContainerChanged) -> None:
        self.container = changed.container

    @handles
    def _note_vendor(self, changed: VendorChanged) -> None:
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
    def __init__(self, request: Intent, world: Surroundings) -> None:
        self.request = request
        self.world = world
        self.steps = carry_out(request, self)
        self.due: float | None = None
        self.exchange: ServerAction | None = None
        """The one that has not ended yet."""
        self.withdrawn = False
        """It sends nothing more, but still sees what came of its latest action."""
        self.entities_before = world.entities
        """As they were when its latest action was sent."""
        self._log: dict[type[BaseModel], list[Any]] = {}

    def entity(self, guid: int) -> Entity:
        if guid not in self.world.entities:
            raise RequestError(Outcome.GONE, "It is not there.")
        return self.world.entities[guid]

    def own(self, guid: int) -> Entity:
        if item := self.world.belongings.find(guid):
            return item
        raise not_sent(f"You do not have the {self.entity(guid).name}.")

    def hear(self, message: BaseModel) -> None:
        if isinstance(message, ServerActionSent) and message.exchange is self.exchange:
            self._log.clear()
            self.entities_before = self.world.entities
        self._log.setdefault(type(message), []).append(message)

    def heard(self, kind: type[M]) -> list[M]:
        """Since its latest action."""
        return self._log.get(kind, [])

    def complaints(self) -> list[str]:
        """The refusals that the server has put in the chat."""
        return [said for kind in get_args(Notice) for each in self.heard(kind) if (said := complaint_in(each))]

    def ask(self, action: GameAction, target: int | None = None) -> Steps[ServerActionEnded]:
        if self.withdrawn:
            raise RequestError(Outcome.CANCELLED, "It was withdrawn.")
        self._log.clear()
        self.exchange = exchange = ServerAction(action=action, target=target, urgent=isinstance(self.request, Request))
        self.world.emit(exchange)
        while not (ended := [each for each in self.heard(ServerActionEnded) if each.exchange is exchange]):
            yield None
        self.exchange = None
        return ended[0]

    def do(self, action: GameAction, target: int | None = None) -> Steps[None]:
        """Fails unless the server answers that it was done."""
        ended = yield from self.ask(action, target)
        if ended.outcome is not Outcome.ANSWERED:
            raise self.failure(ended)

    def failure(self, ended: ServerActionEnded) -> RequestError:
        """Some refusals are explained just after the reply, or only in a line of chat."""
        said = (ended.reason, *self.complaints(), *(line.text for line in self.heard(SystemChat)))
        reason = next(filter(None, said), "The server gave no reason.")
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
def carry_out(request: Intent, errand: RequestTask) -> Steps[Guids]:
    """Each kind of request registers its steps."""
    raise NotImplementedError(type(request).__name__)
