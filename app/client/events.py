"""Streams of what happens, for `async for`."""

import asyncio
import weakref
from collections import deque
from collections.abc import Callable
from typing import Generic, Self, TypeVar

from pydantic import BaseModel

from actors.messages.session import Traffic
from app.connection import Connection
from app.failures import AcdreamError
from protocol.codec import Message

M = TypeVar("M", bound=BaseModel)

BACKLOG_LIMIT = 100_000


class Events(Generic[M]):
    """Yields each message of one type from its creation on, in order. It unsubscribes when garbage collected.

    It ends when we log off, and raises `DisconnectedError` if the connection is lost.
    """

    def __init__(
        self, connection: Connection, kind: type[M], where: Callable[[M], object] | None, timeout: float | None
    ) -> None:
        self._connection, self._kind, self._where, self._timeout = connection, kind, where, timeout
        self._backlog: deque[M] = deque()
        self._overflowed = False
        self._arrived = asyncio.Event()
        this = weakref.ref(self)

        def on_message(message: object) -> None:
            if stream := this():
                stream._append(message)

        if issubclass(kind, Message):  # By way of Traffic, so that a base class or a client's message works too.
            stop = connection.bus.tap(Traffic, lambda traffic: on_message(traffic.message))
        else:
            stop = connection.bus.tap(kind, on_message)
        connection.ended.add_done_callback(on_message)
        self._stop = weakref.finalize(self, lambda: (stop(), connection.ended.remove_done_callback(on_message)))

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> M:
        try:
            async with asyncio.timeout(self._timeout):
                return await self._next()
        except TimeoutError:
            raise TimeoutError(f"No {self._kind.__name__} came within {self._timeout:g} s.") from None

    async def _next(self) -> M:
        while True:
            await self._connection.settled()
            while self._backlog:
                message = self._backlog.popleft()
                if self._where is None or self._where(message):
                    return message
            if self._overflowed:
                raise AcdreamError(f"More than {BACKLOG_LIMIT:,} of {self._kind.__name__} were left unread.")
            if self._connection.ended.done():
                raise self._connection.ended.result() or StopAsyncIteration
            self._arrived.clear()
            await self._arrived.wait()

    def _append(self, message: object) -> None:
        if isinstance(message, self._kind):
            self._overflowed |= len(self._backlog) == BACKLOG_LIMIT
            if not self._overflowed:
                self._backlog.append(message)
        self._arrived.set()
