"""A Locust user who plays a character.

Locust runs each user in a greenlet, and gevent makes a thread one more greenlet. So one asyncio loop runs all of a
process's characters in such a thread, and each user's greenlet waits for its task there.
"""

import asyncio
import inspect
import itertools
import logging
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, contextmanager
from contextvars import ContextVar
from functools import cache, partial, wraps
from typing import Any, TypeVar

from locust import User
from locust.exception import StopUser

from app.client.connecting import Client, connect
from app.client.party import shared_password
from app.failures import AcdreamError
from app.reconnecting import with_backoff
from protocol.address import DEFAULT_PORT

T = TypeVar("T")

REQUEST_TYPE = "acdream"
_DIGITS_AS_LETTERS = str.maketrans("0123456789", "abcdefghij")

_numbers = itertools.count()
_is_timing = ContextVar("is_timing", default=False)
"""Set during a timed call, since the calls that it makes are part of it."""

log = logging.getLogger("acdream")


class CharacterUser(User):  # type: ignore[misc]  # Locust is optional, so it is not type-checked.
    """A user with an account and a character of its own. Each `async def` task is called with the logged-in `me`.

    Locust is told the time and any failure of each awaited call on `me`, and of each login and logoff.
    """

    abstract = True
    host = f"127.0.0.1:{DEFAULT_PORT}"
    account_prefix = "load"

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        _adapt_tasks(cls)

    def __init__(self, environment: Any) -> None:
        super().__init__(environment)
        worker, number = getattr(environment.runner, "worker_index", 0), next(_numbers)
        self.account = f"{self.account_prefix}{worker}x{number}"
        self.character = f"{self.account_prefix} {worker} {number}".translate(_DIGITS_AS_LETTERS).title()
        self._me: Client | None = None
        self._session = AsyncExitStack()
        self._last_failure: Exception | None = None

    def connect(self) -> AbstractAsyncContextManager[Client]:
        """Returns the login. Override it for other accounts, or to pass `dat_dir` or `record`."""
        return connect(self.host, self.account, shared_password(), character=self.character, create=True)

    def play(self, steps: Callable[[Client], Awaitable[T]]) -> T:
        """Runs `steps(me)` and waits for the result. It logs in first, unless the character is in the world."""
        return _run(self._play(steps))

    def on_stop(self) -> None:
        """Logs off. An override must call it."""
        _run(self._log_off())

    async def _play(self, steps: Callable[[Client], Awaitable[T]]) -> T:
        if self._me is None or self._me._connection.ended.done():
            await self._log_off()
            self._me = await self._log_in()
        return await steps(self._me)

    async def _log_in(self) -> Client:
        """Logs in, with the usual waits between attempts. A failure that no retry would mend stops the user."""

        async def attempt(_: object) -> Client:
            with self._timed("login"):
                return await self._session.enter_async_context(self.connect())

        try:
            me = await with_backoff(attempt, lambda *_: None)
        except AcdreamError as error:
            log.error("%r cannot log in: %r", self.account, str(error))
            raise StopUser from None
        for name, _ in inspect.getmembers(Client, inspect.iscoroutinefunction):
            if not name.startswith("_") and name != "perform":
                setattr(me, name, self._timing(name, getattr(me, name)))
        return me

    async def _log_off(self) -> None:
        me, self._me = self._me, None
        if me is None:
            return
        began, ended = time.perf_counter(), me._connection.ended
        name, unreported = "connection" if ended.done() else "logoff", me._connection.unnoticed_failure
        await self._session.aclose()
        if name == "logoff" or unreported:
            self._report(name, began, ended.result())

    async def _run_task(self, steps: Callable[[Client], Awaitable[object]]) -> None:
        try:
            await self._play(steps)
        except Exception as error:
            if error is not self._last_failure:  # That has been counted, and Locust would also log it as a bug.
                raise

    def _timing(self, name: str, method: Callable[..., Awaitable[T]]) -> Callable[..., Awaitable[T]]:
        @wraps(method)
        async def timed(*args: object, **kwargs: object) -> T:
            if _is_timing.get():
                return await method(*args, **kwargs)
            token = _is_timing.set(True)
            try:
                with self._timed(name):
                    return await method(*args, **kwargs)
            finally:
                _is_timing.reset(token)

        return timed

    @contextmanager
    def _timed(self, name: str) -> Iterator[None]:
        """Reports the block's time and failure. Nothing is reported if it is cancelled."""
        began = time.perf_counter()
        try:
            yield
        except Exception as error:
            self._report(name, began, error)
            if isinstance(error, AcdreamError | TimeoutError):
                self._last_failure = error
            raise
        self._report(name, began, None)

    def _report(self, name: str, began: float, failure: Exception | None) -> None:
        self.environment.events.request.fire(
            request_type=REQUEST_TYPE,
            name=name,
            response_time=1000 * (time.perf_counter() - began),
            response_length=0,
            exception=failure,
            context=self.context(),
        )


def _adapt_tasks(owner: Any) -> None:
    """Replaces the `async def` tasks of a user class and of its task sets with ones that Locust can call."""
    for index, task in enumerate(owner.tasks):
        if inspect.iscoroutinefunction(task):
            owner.tasks[index] = _as_blocking(task)
        elif hasattr(task, "tasks"):
            _adapt_tasks(task)


def _as_blocking(task: Callable[[Any, Client], Awaitable[object]]) -> Callable[[Any], None]:
    @wraps(task)
    def run(owner: Any) -> None:
        user = owner if isinstance(owner, CharacterUser) else owner.user
        _run(user._run_task(partial(task, owner)))

    return run


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.SelectorEventLoop()
    threading.Thread(target=loop.run_forever, name="acdream", daemon=True).start()
    return loop


def _run(work: Coroutine[Any, Any, T]) -> T:
    """Waits for a coroutine on the characters' loop. It is cancelled if Locust stops the waiting user."""
    future = asyncio.run_coroutine_threadsafe(work, _loop())
    try:
        return future.result()
    finally:
        future.cancel()
