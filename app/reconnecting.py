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
    from_the_start: bool = True,
    only: type[AcdreamError] = AcdreamError,
) -> T:
    """Repeats `attempt` while it fails for a passing reason, `attempts` times in a row at most.

    It is handed a function to call once it is in the world, which starts the count afresh. Without `from_the_start`,
    a failure before that is final: the address is more likely wrong than the server down.
    """
    failures, worked = 0, from_the_start

    def arrived() -> None:
        nonlocal failures, worked
        failures, worked = 0, True

    while True:
        try:
            return await attempt(arrived)
        except only as error:
            if not (error.passing and worked) or failures == attempts:
                raise
            # The spread keeps many characters from all returning at the same instant.
            seconds = min(FIRST_WAIT * 2 ** min(failures, 10), LONGEST_WAIT) * random.uniform(1, 1.25)
            failures += 1
            waiting(error, seconds)
        await asyncio.sleep(seconds)
