"""Retries a login after a lost link, with exponential backoff."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from app.connection import LOGOFF_PATIENCE, Connection
from app.failures import AcdreamError, DisconnectedError, ScriptError

T = TypeVar("T")

FIRST_WAIT = 2.0
LONGEST_WAIT = 60.0
OUTAGE_PATIENCE = 20.0
"""Seconds of outage after which a script that timed out is restarted. It is less than a call's default timeout."""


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


@asynccontextmanager
async def blaming_lost_link(connection: Connection, *, will_reconnect: bool) -> AsyncIterator[None]:
    """Raises the connection's failure in place of the block's timeouts, if the link turns out to be lost.

    A call times out before the link does, so only the logoff can tell which it was. Task groups are looked into.
    """
    try:
        yield
    except Exception as error:
        if all(isinstance(each, TimeoutError | DisconnectedError) for each in leaves_of(error)):
            failure = await connection.log_off(OUTAGE_PATIENCE if will_reconnect else LOGOFF_PATIENCE)
            if failure and failure.transient and failure is not error:
                raise failure from None
        raise


def leaves_of(error: BaseException) -> list[BaseException]:
    """Returns the errors inside an exception group or a `ScriptError`, or else the error itself."""
    if isinstance(error, ScriptError) and error.__cause__:
        return leaves_of(error.__cause__)
    if isinstance(error, BaseExceptionGroup):
        return [leaf for member in error.exceptions for leaf in leaves_of(member)]
    return [error]
