"""The base of the scripting client: the latest world state, waits and requests."""

import asyncio
import inspect
import itertools
import linecache
import math
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from operator import methodcaller
from os import PathLike
from typing import Any, SupportsInt, TypeVar

from pydantic import BaseModel

from actors.messages.character import LifeChanged
from actors.messages.entity import Entity, Kind
from actors.messages.movement import Frame, HoldKeys
from actors.messages.requests import CancelRequest, Intent, Outcome, RequestFinished, RequestWithdrawn
from actors.messages.session import Phase, PhaseChanged
from actors.runtime.actor import WorldReader, handlers_of, handles
from actors.runtime.bus import Bus
from app.client.arguments import checking_arguments
from app.client.events import Events
from app.client.spelling import did_you_mean
from app.connection import Connection
from app.failures import (
    AcdreamError,
    ActionCancelledError,
    ActionFailedError,
    ActionTimeoutError,
    BadInputError,
    DiedError,
    DisconnectedError,
    FizzledError,
    GoneError,
    LockedError,
    NoRouteError,
    RefusedError,
)
from physics.coordinates import Pose
from physics.motion.locomotion import Keys
from protocol.players import plain_name

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

DEFAULT_TIMEOUT = 30.0

__tracebackhide__ = methodcaller("errisinstance", (AcdreamError, TimeoutError))
"""Hides this module's frames from pytest's report when the error is a game failure or a timeout."""

_FAILURES: dict[Outcome, type[ActionFailedError]] = {
    Outcome.REFUSED: RefusedError,
    Outcome.NOT_SENT: RefusedError,
    Outcome.LOCKED: LockedError,
    Outcome.GONE: GoneError,
    Outcome.CANCELLED: ActionCancelledError,
    Outcome.TIMED_OUT: ActionTimeoutError,
    Outcome.DIED: DiedError,
    Outcome.FIZZLED: FizzledError,
    Outcome.NO_ROUTE: NoRouteError,
}


def _guid_of(entity: Entity | int) -> int:
    return int(entity) if isinstance(entity, SupportsInt) else entity.guid


def _unmet(condition: Callable[[], object]) -> str:
    """Returns the start of a sentence that names a condition and the line where it was written."""
    code = getattr(getattr(condition, "func", condition), "__code__", None)
    if code is None:
        return f"The condition {condition!r} was not met"
    source = linecache.getline(code.co_filename, code.co_firstlineno).strip()
    name = source if "lambda" in source else code.co_name
    return f"The condition at {code.co_filename}:{code.co_firstlineno} (`{name}`) was not met"


class _View(WorldReader):
    """The latest state that the actors have published."""

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self.phase = Phase.CONNECTING
        self.frame: Frame | None = None

    @handles
    def _on_phase_changed(self, changed: PhaseChanged) -> None:
        self.phase = changed.phase

    @handles
    def _on_frame(self, frame: Frame) -> None:
        self.frame = frame


@checking_arguments
class ClientCore:
    """Every wait raises `TimeoutError` when its time is up, and `DisconnectedError` if the connection ends."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._bus = connection.bus
        self._view = _View(self._bus)
        self._waiters: dict[asyncio.Event, None] = {}
        self._alive = True
        self._tickets = itertools.count(1)
        for kind in handlers_of(self._view):
            self._follow(kind, self._view.handle)
        for kind, handlers in handlers_of(self).items():
            for handler in handlers:
                self._follow(kind, partial(handler, self))
        connection.ended.add_done_callback(lambda _: self._wake_waiters())

    @property
    def guid(self) -> int:
        """Our character's guid."""
        return self._view.player or 0

    @property
    def name(self) -> str:
        return self.entity(self.guid).name

    @property
    def phase(self) -> Phase:
        return self._view.phase

    @property
    def entities(self) -> tuple[Entity, ...]:
        return tuple(self._view.entities.values())

    @property
    def pose(self) -> Pose:
        """Our character's pose, in world coordinates."""
        pose = self.pose_of(self.guid)
        if pose is None:
            raise LookupError("The character is not in the world.")
        return pose

    def pose_of(self, guid: Entity | int) -> Pose | None:
        """Returns an entity's pose, or None if it is carried or unknown."""
        return self._view.frame.pose(_guid_of(guid)) if self._view.frame else None

    def distance_to(self, entity: Entity | int) -> float:
        """Returns the metres between our origin and the entity's: infinite when either is not in the landscape."""
        distance = self._view.frame.distance(self.guid, _guid_of(entity)) if self._view.frame else None
        return math.inf if distance is None else distance

    def entity(self, guid: Entity | int) -> Entity:
        """Returns the entity as it is now. Entities are immutable, so one that you hold does not change."""
        guid = _guid_of(guid)
        try:
            return self._view.entities[guid]
        except KeyError:
            raise LookupError(f"No entity 0x{guid:08X} is known.") from None

    def query(
        self,
        name: str | None = None,
        *,
        kind: Kind | str | None = None,
        class_id: int | None = None,
        within: float | None = None,
    ) -> tuple[Entity, ...]:
        """Returns the other entities in the landscape that match, nearest first. A name matches whole, in any case."""
        if kind and kind not in list(Kind):
            raise BadInputError(f"{kind!r} is not one of the kinds: {', '.join(Kind)}.")
        kind, name = kind and Kind(kind), name and plain_name(name)
        fitting = (
            each
            for each in self.entities
            if kind in (None, each.kind)
            and class_id in (None, each.game.class_id)
            and name in (None, plain_name(each.name))
        )
        placed = sorted((self.distance_to(each), each.guid) for each in fitting if self.pose_of(each.guid))
        # Only a name can mean ourselves: a search for players wants the others.
        return tuple(
            self.entity(guid)
            for distance, guid in placed
            if (name or guid != self.guid) and (within is None or distance <= within)
        )

    async def find(
        self,
        name: str | None = None,
        *,
        kind: Kind | str | None = None,
        class_id: int | None = None,
        within: float | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Entity:
        """Returns the nearest entity that `query` gives, waiting until there is one."""

        def nearest() -> Entity | None:
            return next(iter(self.query(name, kind=kind, class_id=class_id, within=within)), None)

        try:
            return await self._wait(nearest, timeout, f"Nothing {f'called {name!r}' if name else 'that fits'} was seen")
        except TimeoutError as late:
            raise TimeoutError(f"{late}{self._why_unseen(name) if name else ''}") from None

    def events(
        self, kind: type[M], where: Callable[[M], object] | None = None, *, timeout: float | None = None
    ) -> Events[M]:
        """Streams each new `ChatLine`, `EntityChanged` or wire message, for `async for`. `timeout` is per item."""
        return Events(self._connection, kind, where, timeout)

    async def wait_until(self, condition: Callable[[], T | None], *, timeout: float | None = DEFAULT_TIMEOUT) -> T:
        """Returns the condition's first true value. It is tried whenever the world, a pose or the chat changes."""
        return await self._wait(condition, timeout, partial(_unmet, condition))

    async def arrival(self, *, timeout: float | None = DEFAULT_TIMEOUT) -> None:
        """Returns when we stand in the world: at once, or at the end of a login or a trip through portal space."""
        await self._wait(lambda: self.phase is Phase.IN_WORLD and self.pose_of(self.guid), timeout, "We did not arrive")

    @asynccontextmanager
    async def holding(self, keys: Keys) -> AsyncIterator[None]:
        """Holds movement keys during the block. Their release is sent before it ends, so it cancels nothing later."""
        self._check_able("hold keys")
        self.post(HoldKeys(keys=keys))
        try:
            yield
        finally:
            self.post(HoldKeys(keys=Keys()))
            await self._connection.settled()

    def mark(self, text: str = "") -> None:
        """Drops a marker into the flight recorder, and into any recording."""
        self._connection.recorder.mark(text)

    def save_report(self, path: str | PathLike[str], note: str = "", *, scrub: bool = True) -> str:
        """Writes the flight recorder's capture, for `acdream replay`, and returns sentences that say what it holds.

        Private names and chat are left out, unless `scrub` is false. It works after the connection has ended, too.
        """
        return self._connection.recorder.save(path, note, scrub=scrub)

    def post(self, message: BaseModel) -> None:
        """Hands the actors a message, as the window does."""
        self._bus.publish(message)

    @contextmanager
    def watching(self, kind: type[M]) -> Iterator[list[M]]:
        """Collects the actors' messages of one type during the block. Each makes waits check their conditions."""
        seen: list[M] = []
        stop = self._bus.tap(kind, partial(self._on_message, seen.append))
        try:
            yield seen
        finally:
            stop()

    async def perform(self, intent: Intent, what: str, timeout: float | None = DEFAULT_TIMEOUT) -> Any:
        """Posts an intent and returns its result, or raises if it fails. `what` completes "Could not ...".

        If the time runs out or the task is cancelled, the intent is cancelled.
        """
        request = intent.model_copy(update={"ticket": next(self._tickets)})
        with self.watching(RequestFinished) as finished:

            def answer() -> RequestFinished | None:
                return next((each for each in finished if each.request.ticket == request.ticket), None)

            self.post(request)
            try:
                result = await self._wait(answer, timeout, f"Could not {what}")
            except TimeoutError as late:
                raise ActionTimeoutError(str(late), done=await self._withdraw(request)) from None
            except BaseException:
                self.post(CancelRequest(request=request))
                raise
        if result.outcome is not Outcome.ANSWERED:
            if self._connection.ended.done() and (lost := self._connection.ended.result()):
                raise lost
            raise _FAILURES[result.outcome](f"Could not {what} ({result.outcome}). {result.reason}", done=result.done)
        return result.result

    async def _withdraw(self, request: Intent) -> tuple[str, ...]:
        """Cancels a request, and returns the steps of it that have been done so far."""
        with self.watching(RequestWithdrawn) as withdrawn:
            self.post(CancelRequest(request=request))
            await self._connection.settled()
        return next((each.done for each in withdrawn if each.request.ticket == request.ticket), ())

    def _check_able(self, what: str) -> None:
        """Raises as the request engine would, for a call that fails or returns without reaching it."""
        if self._connection.ended.done():
            raise self._connection.ended.result() or DisconnectedError("The connection has ended.")
        if not self._alive:
            raise DiedError(f"Could not {what} ({Outcome.DIED}). The character is dead.")

    @handles
    def _on_life_changed(self, changed: LifeChanged) -> None:
        self._alive = changed.alive

    def _why_unseen(self, name: str) -> str:
        if others := self.query(name):
            return f" The nearest of that name is {others[0]!r}, {self.distance_to(others[0]):.0f} m away."
        if any(each.carried and plain_name(each.name) == plain_name(name) for each in self.entities):
            return " One is carried or in a container, where `find` does not look: see `me.carried` and `me.contents`."
        return did_you_mean(name, (each.name for each in self.query()))

    def _follow(self, kind: type[M], record: Callable[[M], None]) -> None:
        """Passes `record` each message of a type until the connection ends. Each makes waits check their conditions."""
        stop = self._bus.tap(kind, partial(self._on_message, record))
        self._connection.ended.add_done_callback(lambda _: stop())

    async def _wait(self, condition: Callable[[], T | None], timeout: float | None, what: str | Callable[[], str]) -> T:
        changed = asyncio.Event()
        self._waiters[changed] = None
        try:
            async with asyncio.timeout(timeout) as limit:
                while True:
                    # A condition sees all the effects of a server message, or none.
                    await self._connection.settled()
                    changed.clear()
                    if value := condition():
                        if inspect.iscoroutine(value):  # It would count as true without having run.
                            value.close()
                            raise TypeError(f"A condition cannot wait, as {value.__name__}() does. Await that itself.")
                        return value
                    if self._connection.ended.done():
                        raise self._connection.ended.result() or DisconnectedError("The connection has ended.")
                    await changed.wait()
        except TimeoutError:
            if limit.expired():
                raise TimeoutError(f"{what() if callable(what) else what} within {timeout:g} s.") from None
            raise
        finally:
            del self._waiters[changed]

    def _on_message(self, record: Callable[[M], None], message: M) -> None:
        record(message)
        self._wake_waiters()

    def _wake_waiters(self) -> None:
        for waiter in self._waiters:
            waiter.set()
