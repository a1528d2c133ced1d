"""Slow work, kept off the actors' loop. Its result is a message."""

import asyncio
from collections.abc import Callable
from typing import Protocol, TypeVar

from actors.bus import Bus
from actors.messages.base import ActorMessage
from actors.messages.game_data import WorkFailed

M = TypeVar("M", bound=ActorMessage)


class Loader(Protocol):
    def __call__(self, work: Callable[[], M]) -> M | None:
        """Returns the result, or else None and publishes it later."""


def load_inline(work: Callable[[], M]) -> M:
    """For replays, which must not depend on how long anything takes."""
    return work()


class ThreadLoader:
    def __init__(self, bus: Bus) -> None:
        self._publish = bus.publish

    def __call__(self, work: Callable[[], ActorMessage]) -> None:
        asyncio.get_running_loop().run_in_executor(None, work).add_done_callback(self._deliver)

    def _deliver(self, done: asyncio.Future[ActorMessage]) -> None:
        if not done.cancelled():
            error = done.exception()
            self._publish(WorkFailed(error=error) if error else done.result())
