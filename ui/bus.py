"""Carries messages between the window and the actors."""

import logging
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel

from actors.messages.movement import Frame
from actors.messages.session import WorldReset

M = TypeVar("M", bound=BaseModel)
Send = Callable[[BaseModel], None]

log = logging.getLogger(__name__)


class UiBus:
    """Calls the window's handlers for each message, in the order in which they subscribed. `send` is to the actors."""

    def __init__(self, send: Send) -> None:
        self.send = send
        self._handlers: dict[type[BaseModel], list[Callable[[Any], object]]] = {}

    @property
    def subscribed_types(self) -> tuple[type[BaseModel], ...]:
        return tuple(self._handlers)

    def on(self, kind: type[M], handler: Callable[[M], object]) -> None:
        self._handlers.setdefault(kind, []).append(handler)

    def deliver(self, message: BaseModel) -> None:
        for handler in self._handlers.get(type(message), ()):
            try:
                handler(message)
            except Exception:
                log.exception("A part of the window failed on %s", type(message).__name__)


class MessageQueue:
    """A thread-safe queue from the actors to the window. It keeps only the latest frame, and all else in order."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._queue: list[BaseModel] = []
        self._frame: list[BaseModel] = []

    def put(self, message: BaseModel) -> bool:
        """Adds a message. Returns True if the queue was empty, in which case the reader must be woken."""
        with self._lock:
            was_empty = not (self._queue or self._frame)
            if isinstance(message, Frame):
                self._frame = [message]
            else:
                self._queue.append(message)
            if isinstance(message, WorldReset):
                self._frame = []
        return was_empty

    def take(self) -> list[BaseModel]:
        with self._lock:
            messages = self._queue + self._frame
            self._queue, self._frame = [], []
        return messages
