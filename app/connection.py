"""One connection: its actors, their tasks, and how it ends."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from actors.messages.lobby import LONGEST_NAME
from actors.messages.session import ConnectionEnded, Fault, Leave, WorldReset
from actors.outbound import Heartbeat
from actors.runtime.actor import Actor
from actors.runtime.bus import Bus
from actors.runtime.runner import Runner
from actors.session import Login, Session
from app.address import Address
from app.capture.crash_report import save_crash_report
from app.capture.recording import SCRIPT_CAPACITY, FlightRecorder, Recording
from app.failures import AcdreamError, BadInputError, DisconnectedError, LoginRefusedError
from app.game_data import choose_game_data, iterations_of
from app.network_simulator import NetworkConditions
from app.transport import udp_transport
from app.wiring import game_actors
from protocol.link import ClientLink

_FAILURES = {Fault.REFUSED: LoginRefusedError, Fault.CONNECTION: DisconnectedError}


class Options(NamedTuple):
    heartbeat: Heartbeat = Heartbeat()
    dat_dir: Path | None = None
    network: NetworkConditions | None = None
    recording: Recording | None = None
    recorder_capacity: int = SCRIPT_CAPACITY
    reconnect: bool = False
    """Log in again for as long as it takes."""


class Connection:
    def __init__(self, bus: Bus, actors: list[Actor], recorder: FlightRecorder) -> None:
        self.bus = bus
        self.recorder = recorder
        self.runner = Runner(bus, actors)
        self.ended: asyncio.Future[AcdreamError | None] = asyncio.get_running_loop().create_future()
        """Resolves to the failure, or None if we left by choice."""

    @property
    def unnoticed_failure(self) -> AcdreamError | None:
        """The failure that ended the connection, if it was never raised, as in a script that only sleeps."""
        failure = self.ended.result() if self.ended.done() else None
        return failure if failure and failure.__traceback__ is None else None

    async def settled(self) -> None:
        """Returns when every message sent so far, and all that follow from them, have been handled."""
        while self.runner.busy and not self.ended.done():  # noqa: ASYNC110 (this yields to the actors; it never waits)
            await asyncio.sleep(0)

    async def until_ended(self) -> None:
        if failure := await asyncio.shield(self.ended):
            raise failure

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Runs the actors. Leaving the block logs off and waits for the server, unless that wait is cancelled too."""
        stop = self.bus.route(ConnectionEnded, self._on_ended)
        actors = asyncio.create_task(self._run())
        try:
            yield
        finally:
            try:
                self.bus.publish(Leave())
                await asyncio.shield(self.ended)
            finally:
                stop()
                self._end(None)
                actors.cancel()
                await asyncio.wait([actors])

    async def _run(self) -> None:
        try:
            await self.runner.run()
        except Exception as crash:
            where = save_crash_report(crash, self.recorder)
            self._end(DisconnectedError(f"A bug in acdream ended the connection ({crash}): {where}."))

    def _on_ended(self, ended: ConnectionEnded) -> None:
        failure = _FAILURES[ended.fault](ended.reason) if ended.fault else None
        if failure:
            failure.transient = ended.transient
        self._end(failure)

    def _end(self, failure: AcdreamError | None) -> None:
        if not self.ended.done():
            self.ended.set_result(failure)


@asynccontextmanager
async def to_server(bus: Bus, address: Address, login: Login, options: Options) -> AsyncIterator[Connection]:
    if len(login.new_name) > LONGEST_NAME:
        raise BadInputError(f"A character's name cannot be longer than {LONGEST_NAME} letters.")
    game_data = await choose_game_data(options.dat_dir)
    host = await address.resolve()
    try:
        link = ClientLink(
            login.account, login.password, now=asyncio.get_running_loop().time(), timestamp=int(time.time())
        )
    except ValueError as error:
        raise BadInputError(str(error)) from None
    bus.publish(WorldReset())
    session = Session(bus, link, login, iterations_of(game_data.library))
    actors = [session, *game_actors(bus, options.heartbeat, game_data)]
    server = host, address.port
    recorder = FlightRecorder(
        bus, link, server, actors, capacity=options.recorder_capacity, recording=options.recording
    )
    with closing(recorder):
        connection = Connection(bus, actors, recorder)
        async with udp_transport(bus, *server, lambda: connection.runner.congested, options.network):
            try:
                async with connection.running():
                    yield connection
            finally:
                session.hang_up()


@contextmanager
def recording_to(path: str | PathLike[str] | None, options: Options) -> Iterator[Options]:
    """Opens the capture file, if there is one, and yields options that record each connection to it."""
    with Recording(path) if path else nullcontext() as recording:
        yield options._replace(recording=recording)
