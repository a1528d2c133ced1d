"""One connection: its actors, their tasks, and how it ends."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from actors.actor import Actor
from actors.bus import Bus
from actors.messages.session import ConnectionEnded, Fault, Leave, WorldReset
from actors.outbound import Heartbeat
from actors.playback import Playback
from actors.runner import Runner
from actors.session import Login, Session
from app.address import Address
from app.crash_report import CrashReporter
from app.failures import AcdreamError, BadInputError, DisconnectedError, LoginRefusedError
from app.transport import udp_transport
from app.wiring import game_actors
from protocol.capture.log import MessageLog
from protocol.link import ClientLink

LONGEST_NAME = 255

_FAILURES = {Fault.REFUSED: LoginRefusedError, Fault.CONNECTION: DisconnectedError}


class Connection:
    def __init__(self, bus: Bus, actors: list[Actor]) -> None:
        self.bus = bus
        self.runner = Runner(bus, actors)
        self.ended: asyncio.Future[AcdreamError | None] = asyncio.get_running_loop().create_future()
        """Holds what went wrong, or None if we left by choice."""

    async def settled(self) -> None:
        """Returns when every message sent so far, and all that follow from them, have been handled."""
        while self.runner.busy and not self.ended.done():  # noqa: ASYNC110 (this yields to the actors; it never waits)
            await asyncio.sleep(0)

    async def until_ended(self) -> None:
        if failure := await asyncio.shield(self.ended):
            raise failure

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Leaving the block logs off and waits for the server, unless that wait is cancelled too."""
        stop = self.bus.route(ConnectionEnded, self._on_ended)
        self.bus.publish(WorldReset())
        actors = asyncio.create_task(self._run())
        try:
            yield
        finally:
            try:
                self.bus.publish(Leave())
                await asyncio.shield(self.ended)
            finally:
                stop()
                actors.cancel()
                await asyncio.wait([actors])

    async def _run(self) -> None:
        reporter = CrashReporter(self.bus)
        try:
            await self.runner.run()
        except Exception as crash:
            self._end(DisconnectedError(f"A bug in acdream ended the connection ({crash}): {reporter.save(crash)}."))
        finally:
            reporter.stop()

    def _on_ended(self, ended: ConnectionEnded) -> None:
        self._end(_FAILURES[ended.fault](ended.reason) if ended.fault else None)

    def _end(self, failure: AcdreamError | None) -> None:
        if not self.ended.done():
            self.ended.set_result(failure)


@asynccontextmanager
async def to_server(
    bus: Bus, address: Address, login: Login, heartbeat: Heartbeat, dat_dir: Path | None = None
) -> AsyncIterator[Connection]:
    if len(login.new_name) > LONGEST_NAME:
        raise BadInputError(f"A character's name cannot be longer than {LONGEST_NAME} letters.")
    host = await address.resolve()
    try:
        link = ClientLink(
            login.account, login.password, now=asyncio.get_running_loop().time(), timestamp=int(time.time())
        )
    except ValueError as error:
        raise BadInputError(str(error)) from None
    session = Session(bus, link, login)
    connection = Connection(bus, [session, *game_actors(bus, heartbeat, dat_dir)])
    async with udp_transport(bus, host, address.port, lambda: connection.runner.congested):
        try:
            async with connection.running():
                yield connection
        finally:
            session.hang_up()


@asynccontextmanager
async def to_capture(bus: Bus, messages: MessageLog) -> AsyncIterator[Connection]:
    """The capture's time 0 is now."""
    playback = Playback(bus, messages, asyncio.get_running_loop().time())
    connection = Connection(bus, [playback, *game_actors(bus, None)])
    async with connection.running():
        yield connection
