"""The message bus: delivers each message to the listeners for its type."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel

M = TypeVar("M", bound=BaseModel)
Listener = Callable[[Any], None]

log = logging.getLogger(__name__)


class Bus:
    """Publishes on the actors' thread. From any other, reach it with `call_soon_threadsafe`."""

    def __init__(self) -> None:
        self._listeners: dict[type, tuple[Listener, ...]] = {}

    def publish(self, message: BaseModel) -> None:
        for listener in self._listeners.get(type(message), ()):
            listener(message)

    def wanted(self, kind: type[BaseModel]) -> bool:
        return bool(self._listeners.get(kind))

    def route(self, kind: type[M], listener: Callable[[M], None]) -> Callable[[], None]:
        """Calls `listener` with each message of exactly this type. Returns the function that stops it."""
        self._listeners[kind] = (*self._listeners.get(kind, ()), listener)
        return partial(self._remove, kind, listener)  # Not a closure, which a replay could not copy.

    def tap(self, kind: type[M], observer: Callable[[M], None]) -> Callable[[], None]:
        """Like `route`, for scripts, probes and docks: their failures are logged, and the connection goes on."""
        return self.route(kind, partial(_call_safely, observer))

    def _remove(self, kind: type, listener: Listener) -> None:
        self._listeners[kind] = tuple(each for each in self._listeners[kind] if each is not listener)


def _call_safely(observer: Listener, message: BaseModel) -> None:
    try:
        observer(message)
    except Exception:
        log.exception("An observer of %s failed", type(message).__name__)
