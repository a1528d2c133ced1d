"""Retries a login after a lost link, with exponential backoff."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from app.failures import AcdreamError

T = TypeVar("T")

FIRST_WAIT = 2.0
LONGEST_WAIT = 60.0


async def with_backoff(
    attempt: Callable[[Callable[[], None]], Awaitable[T]],
    waiting: Callable[[AcdreamError, float], None],
    *,
    attempts: int | None = None,
    at_first: type[AcdreamError] | tuple[()] = AcdreamError,
) -> T:
    """Retries `attempt` after each transient failure, up to `attempts` times in a row. Calls `waiting` before a wait.

    `attempt` gets a callback to call once it is in the world, which resets the count. Before the first such call, only
    `at_first` errors are retried: if a server has never answered, its address is more likely wrong than it is down.
    """
    failures, worked = 0, False

    def arrived() -> None:
        nonlocal failures, worked
        failures, worked = 0, True

    while True:
        try:
            return await attempt(arrived)
        except AcdreamError as error:
            if not (error.transient and (worked or isinstance(error, at_first))) or failures == attempts:
                raise
            # The jitter keeps many characters from all reconnecting at the same instant.
            seconds = min(FIRST_WAIT * 2 ** min(failures, 10), LONGEST_WAIT) * random.uniform(1, 1.25)
            failures += 1
            waiting(error, seconds)
        await asyncio.sleep(seconds)
