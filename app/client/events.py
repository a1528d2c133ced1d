"""Streams of what happens, for `async for`."""

import asyncio
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from types import UnionType
from typing import Any, Generic, Self, TypeVar, get_args

from pydantic import BaseModel

from actors.messages.session import Traffic
from app.connection import Connection
from app.failures import AcdreamError
from protocol.codec import Message

M = TypeVar("M", bound=BaseModel)
Kinds = type[BaseModel] | tuple[type[BaseModel], ...] | list[type[BaseModel]] | UnionType
Where = Callable[[M], object] | None

BACKLOG_LIMIT = 100_000


class Events(Generic[M]):
    """Yields each message of the given types from its creation on, in order. It unsubscribes when garbage collected.

    It ends when we log off, and raises `DisconnectedError` if the connection is lost.
    """

    def __init__(self, connection: Connection, kinds: Sequence[object], where: Where[M], timeout: float | None) -> None:
        self._connection, self._where, self._timeout = connection, where, timeout
        self._kinds: tuple[type[M], ...] = tuple(dict.fromkeys(_classes_in(kinds)))
        if not self._kinds:
            raise TypeError("events() needs at least one type of message.")
        self._names = " or ".join(kind.__name__ for kind in self._kinds)
        self._backlog: deque[M] = deque()
        self._overflowed = False
        self._arrived = asyncio.Event()
        this = weakref.ref(self)

        def on_message(message: object) -> None:
            if stream := this():
                stream._append(message)

        def stop() -> None:
            for stop_tap in taps:
                stop_tap()
            connection.ended.remove_done_callback(on_message)

        taps = [connection.bus.tap(kind, on_message) for kind in self._kinds if not issubclass(kind, Message)]
        if len(taps) < len(self._kinds):  # By way of Traffic, so that a base class or a client's message works too.
            taps.append(connection.bus.tap(Traffic, lambda traffic: on_message(traffic.message)))
        connection.ended.add_done_callback(on_message)
        self._stop = weakref.finalize(self, stop)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> M:
        try:
            async with asyncio.timeout(self._timeout):
                return await self._next()
        except TimeoutError:
            raise TimeoutError(f"No {self._names} came within {self._timeout:g} s.") from None

    async def _next(self) -> M:
        while True:
            await self._connection.settled()
            while self._backlog:
                message = self._backlog.popleft()
                if self._where is None or self._where(message):
                    return message
            if self._overflowed:
                raise AcdreamError(f"More than {BACKLOG_LIMIT:,} of {self._names} were left unread.")
            if self._connection.ended.done():
                raise self._connection.ended.result() or StopAsyncIteration
            self._arrived.clear()
            await self._arrived.wait()

    def _append(self, message: object) -> None:
        if isinstance(message, self._kinds):
            self._overflowed |= len(self._backlog) == BACKLOG_LIMIT
            if not self._overflowed:
                self._backlog.append(message)
        self._arrived.set()


def _classes_in(kinds: Sequence[object]) -> Iterator[type[Any]]:
    for kind in kinds:
        if isinstance(kind, tuple | list | UnionType):
            yield from _classes_in(get_args(kind) if isinstance(kind, UnionType) else kind)
        elif isinstance(kind, type):
            yield kind
        else:
            raise TypeError(f"In events(), each kind must be a class, such as acdream.ChatLine, not {kind!r}.")
