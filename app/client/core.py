"""The base of the scripting client: waits, events and requests."""

import asyncio
import inspect
import itertools
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from operator import methodcaller
from os import PathLike
from types import UnionType
from typing import Any, TypeVar, cast, overload

from pydantic import BaseModel

from actors.messages.movement import HoldKeys
from actors.messages.requests import CancelRequest, Intent, Outcome, RequestFinished, RequestWithdrawn
from actors.messages.session import Phase
from actors.runtime.actor import handlers_of
from app.client.arguments import checking_arguments
from app.client.events import Events, Kinds, Where
from app.client.world import DEFAULT_TIMEOUT, WorldQueries
from app.connection import Connection
from app.failures import (
    AcdreamError,
    ActionCancelledError,
    ActionFailedError,
    ActionTimeoutError,
    DiedError,
    DisconnectedError,
    FizzledError,
    GoneError,
    LockedError,
    NoRouteError,
    RefusedError,
)
from physics.motion.locomotion import Keys

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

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


@checking_arguments
class ClientCore(WorldQueries):
    """Every wait raises `TimeoutError` when its time is up, and `DisconnectedError` if the connection ends."""

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection = connection
        self._bus = connection.bus
        self._waiters: dict[asyncio.Event, None] = {}
        self._tickets = itertools.count(1)
        for kind, handlers in handlers_of(self).items():
            for handler in handlers:
                self._follow(kind, partial(handler, self))
        connection.ended.add_done_callback(lambda _: self._wake_waiters())

    @overload
    def events(self, kind: type[M], where: Where[M] = None, *, timeout: float | None = None) -> Events[M]: ...

    @overload
    def events(
        self, kind: Kinds, *more: Kinds | Where[Any], where: Where[Any] = None, timeout: float | None = None
    ) -> Events[Any]: ...

    def events(
        self, kind: Kinds, *more: Kinds | Where[Any], where: Where[Any] = None, timeout: float | None = None
    ) -> Events[Any]:
        """Streams each new `ChatLine`, `EntityChanged` or wire message, for `async for`. `timeout` is per item.

        Several types can be given one after another, or as a tuple or a union. `where` may follow them unnamed.
        """
        kinds = [kind, *more]
        if more and where is None and not isinstance(more[-1], type | tuple | list | UnionType):
            where = cast(Where[Any], kinds.pop())
        return Events(self._connection, kinds, where, timeout)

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

    def _now(self) -> float:
        return asyncio.get_running_loop().time()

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
