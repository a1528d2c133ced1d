"""The `Client` class, and the functions that connect one."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from os import PathLike
from pathlib import Path
from typing import TypeVar

from actors.runtime.bus import Bus
from actors.session import Creation, Login
from app.address import Address
from app.client.chat import ChatMixin
from app.client.combat import CombatMixin
from app.client.reading import ReadingMixin
from app.client.social import SocialMixin
from app.client.trade import TradeMixin
from app.client.walking import WalkingMixin
from app.connection import Options, recording_to, to_server
from app.failures import AcdreamError
from app.reconnecting import blaming_lost_link, with_backoff

T = TypeVar("T")
OptionalPath = str | PathLike[str] | None

log = logging.getLogger("acdream")


class Client(ChatMixin, ReadingMixin, TradeMixin, SocialMixin, CombatMixin, WalkingMixin):
    """A character in the world."""


@asynccontextmanager
async def enter_world(bus: Bus, address: Address, login: Login, options: Options) -> AsyncIterator[Client]:
    async with to_server(bus, address, login, options) as connection:
        me = Client(connection)
        await me.arrival(timeout=None)  # Session has timeouts of its own.
        yield me
        if failure := connection.unnoticed_failure:
            log.warning("%r was disconnected before its script ended: %r", login.account, str(failure))


@asynccontextmanager
async def connect(
    server: str,
    account: str,
    password: str,
    *,
    character: str | None = None,
    create: bool = False,
    dat_dir: OptionalPath = None,
    record: OptionalPath = None,
) -> AsyncIterator[Client]:
    """Logs in and enters the world; leaving the block logs off.

    With no `character`, the account's first is played. An empty account gets the named `character`.
    `create` creates a missing one on any account, named after the account if there is no `character`.
    `dat_dir` is the folder of the game's data files, and `record` a capture file to write.
    """
    address, login = _login(server, account, password, character, create)
    with recording_to(record, options_for(dat_dir)) as options:
        async with enter_world(Bus(), address, login, options) as me:
            yield me


async def stay_connected(
    main: Callable[[Client], Awaitable[T]],
    server: str,
    account: str,
    password: str,
    *,
    character: str | None = None,
    create: bool = False,
    dat_dir: OptionalPath = None,
    record: OptionalPath = None,
    attempts: int | None = None,
) -> T:
    """Runs `main(me)` and returns its result. After a lost link it waits, logs in again, and calls `main` anew.

    It gives up after `attempts` failures in a row, and at once on a permanent error, such as a wrong password.
    """
    address, login = _login(server, account, password, character, create)

    async def attempt(arrived: Callable[[], None]) -> T:
        async with enter_world(Bus(), address, login, options) as me:
            arrived()
            async with blaming_lost_link(me._connection, will_reconnect=True):
                return await main(me)

    def waiting(error: AcdreamError, seconds: float) -> None:
        log.warning("%r: %r. Trying again in %.0f s.", account, str(error), seconds)

    with recording_to(record, options_for(dat_dir)) as options:
        return await with_backoff(attempt, waiting, attempts=attempts)


def options_for(dat_dir: OptionalPath) -> Options:
    return Options(dat_dir=Path(dat_dir) if dat_dir else None)


def _login(server: str, account: str, password: str, character: str | None, create: bool) -> tuple[Address, Login]:
    address = Address.parse(server)
    creation = Creation.IF_MISSING if create else Creation.IF_ACCOUNT_EMPTY
    return address, Login(str(address), account, password, character, creation)
