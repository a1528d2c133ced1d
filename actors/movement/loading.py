"""Runs slow work off the actors' loop, and delivers its result as a message."""

import asyncio
from collections.abc import Callable
from typing import Protocol, TypeVar

from actors.messages.base import ActorMessage
from actors.messages.game_data import WorkFailed
from actors.messages.session import WorldReset
from actors.runtime.bus import Bus

M = TypeVar("M", bound=ActorMessage)


class Loader(Protocol):
    def __call__(self, work: Callable[[], M]) -> M | None:
        """Returns the result, or else None and publishes it later."""


def load_inline(work: Callable[[], M]) -> M:
    """Does the work at once. For replays, which must not depend on how long anything takes."""
    return work()


class ThreadLoader:
    """Works on a thread. It drops a result that follows a `WorldReset`, since the bus outlives its connections."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    def __call__(self, work: Callable[[], ActorMessage]) -> None:
        is_wanted = True

        def give_up(_: WorldReset) -> None:
            nonlocal is_wanted
            is_wanted = False

        def deliver(done: asyncio.Future[ActorMessage]) -> None:
            stop()
            if not done.cancelled():
                error = done.exception()
                if is_wanted:
                    self._bus.publish(WorkFailed(error=error) if error else done.result())

        stop = self._bus.route(WorldReset, give_up)
        asyncio.get_running_loop().run_in_executor(None, work).add_done_callback(deliver)
