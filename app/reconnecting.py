"""Logging in again after a lost link."""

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
    """Repeats `attempt` while it fails for a passing reason, `attempts` times in a row at most.

    It is handed a function to call once it is in the world, which starts the count afresh. Until then, only
    the kind `at_first` is tried again: a server that has never answered more likely has the wrong address than is down.
    """
    failures, worked = 0, False

    def arrived() -> None:
        nonlocal failures, worked
        failures, worked = 0, True

    while True:
        try:
            return await attempt(arrived)
        except AcdreamError as error:
            if not (error.passing and (worked or isinstance(error, at_first))) or failures == attempts:
                raise
            # The spread keeps many characters from all returning at the same instant.
            seconds = min(FIRST_WAIT * 2 ** min(failures, 10), LONGEST_WAIT) * random.uniform(1, 1.25)
            failures += 1
            waiting(error, seconds)
        await asyncio.sleep(seconds)
