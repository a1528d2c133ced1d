"""What one window shows from one moment to the next: a server, the sandbox, a capture, or nothing."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from actors.messages.interaction import Toast
from actors.messages.lobby import CharactersListed, Playing
from actors.messages.session import Phase, PhaseChanged
from actors.messages.shell import (
    GUEST,
    Connect,
    Disconnect,
    ListServers,
    OpenCapture,
    PreparingSandbox,
    Reconnecting,
    Showing,
    Stopped,
)
from actors.runtime.bus import Bus
from actors.session import Creation, Login
from app.address import Address
from app.capture.crash_report import save_lost_link_report
from app.capture.recording import FlightRecorder
from app.client import Client
from app.config import passwords
from app.connection import Options, to_server
from app.desktop.background import in_background
from app.desktop.console import Console
from app.failures import AcdreamError, BadInputError, DisconnectedError, LoginRefusedError
from app.reconnecting import with_backoff
from protocol.capture import CaptureError

Source = Callable[["Shell"], Awaitable[None]]
Script = Callable[[Client], Awaitable[None]]

GUEST_CHARACTER = "Traveller"
RECONNECTIONS = 8


async def run_shell(bus: Bus, first: Source, options: Options = Options(), *, once: bool = False) -> None:  # noqa: B008
    """Until it is cancelled, or with `once` until `first` ends by itself.

    If `first` fails before there is anything to see, that is raised at once. A later failure is shown, and is raised
    only if the window is closed on it.
    """
    async with AsyncExitStack() as stack:
        await Shell(bus, options, stack).run(first, once=once)


class Shell:
    def __init__(self, bus: Bus, options: Options, stack: AsyncExitStack) -> None:
        self.bus = bus
        self.options = options
        self._stack = stack
        self._console = stack.enter_context(Console(bus))
        self._sandbox: Address | None = None
        self._sandbox_password = secrets.token_hex(8)
        self._wanted: asyncio.Future[Source | None] = asyncio.get_running_loop().create_future()
        self._running: asyncio.Future[None] | None = None
        self._errands: set[asyncio.Task[None]] = set()
        self._shown = False
        for stop in (
            bus.tap(Connect, lambda request: self._switch(partial(Shell._connect, request=request))),
            bus.tap(Disconnect, lambda _: self._switch(None)),
            bus.tap(OpenCapture, lambda request: self._on_errand(self._open(request))),
            bus.tap(ListServers, lambda request: self._on_errand(self._list(request))),
            bus.tap(PhaseChanged, self._note_phase),
            lambda: [errand.cancel() for errand in self._errands],
        ):
            stack.callback(stop)

    async def run(self, first: Source, *, once: bool) -> None:
        source: Source | None = first
        while True:
            failure = await self._play(source) if source else None
            if not self._wanted.done():
                if failure and source is first and (once or not self._shown):
                    raise failure
                if once and source is first:
                    return
                self.bus.publish(Stopped(problem=str(failure or "")))
            try:
                await asyncio.wait([self._wanted])
            except asyncio.CancelledError:
                if failure and source is first:
                    raise failure from None
                raise
            source, self._wanted = self._wanted.result(), asyncio.get_running_loop().create_future()

    async def in_sandbox(self, script: Script | None = None) -> None:
        address = await self._sandbox_address()
        login = Login(str(address), GUEST, self._sandbox_password, GUEST_CHARACTER, Creation.IF_MISSING)
        await self.on_server(address, login, None, script)

    async def on_server(
        self, address: Address, login: Login, dat_dir: Path | None, script: Script | None = None
    ) -> None:
        """With a script, until that returns. After a lost link, the same character logs in again."""
        options = self.options._replace(dat_dir=dat_dir or self.options.dat_dir)
        unsaved: FlightRecorder | None = None
        """That of the last connection on which a character played."""

        def note_character(playing: Playing) -> None:
            nonlocal login
            if_gone = login.creation if script else Creation.BY_THE_PLAYER
            login = replace(login, character=playing.name, creation=if_gone, ask=False)

        async def attempt(arrived: Callable[[], None]) -> None:
            def note_phase(news: PhaseChanged) -> None:
                nonlocal unsaved
                if _in_world(news):
                    unsaved = connection.recorder
                    arrived()

            async with AsyncExitStack() as stack:
                stack.callback(self.bus.tap(Playing, note_character))
                stack.callback(self.bus.tap(PhaseChanged, note_phase))
                connection = await stack.enter_async_context(to_server(self.bus, address, login, options))
                me = Client(connection)
                stack.enter_context(self._console.playing(me))
                if script:
                    await me.arrival(timeout=None)
                    await script(me)
                    if failure := connection.unnoticed_failure:  # As a new error, so that the script is not rerun.
                        raise DisconnectedError(str(failure))
                else:
                    await connection.until_ended()

        def waiting(error: AcdreamError, seconds: float) -> None:
            nonlocal unsaved
            if unsaved:
                self.bus.publish(Toast(text=save_lost_link_report(unsaved)))
                unsaved = None
            self.bus.publish(Reconnecting(problem=str(error), seconds=seconds))

        attempts = None if options.reconnect else 0 if script else RECONNECTIONS
        # ACE refuses the first login after a client was killed. The command line reports that, and the dialog waits.
        at_first = AcdreamError if options.reconnect else LoginRefusedError if login.ask else ()
        await with_backoff(attempt, waiting, attempts=attempts, at_first=at_first)

    async def in_capture(
        self, path: Path, warn: Callable[[str], None], at: float | None = None, *, then_stop: bool = False
    ) -> None:
        from app.capture.replay import play_capture

        self.bus.publish(Showing(title=path.name))
        await play_capture(self.bus, path, warn=warn, at=at, then_stop=then_stop, dat_dir=self.options.dat_dir)

    async def _play(self, source: Source) -> AcdreamError | CaptureError | None:
        self._running = asyncio.ensure_future(source(self))
        try:
            await self._running
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
        except (AcdreamError, CaptureError) as failure:
            return failure
        return None

    def _switch(self, source: Source | None) -> None:
        """Of several wishes during one logoff, the last counts."""
        if self._wanted.done():
            self._wanted = asyncio.get_running_loop().create_future()
        elif self._running:
            self._running.cancel()
        self._wanted.set_result(source)

    def _note_phase(self, news: PhaseChanged) -> None:
        self._shown |= _in_world(news) or news.phase is Phase.REPLAYING

    async def _sandbox_address(self) -> Address:
        """It lasts as long as the window, and so do its characters."""
        if self._sandbox is None:
            from app.sandbox.net.server import Sandbox

            self.bus.publish(PreparingSandbox())
            self._sandbox = Address.parse((await self._stack.enter_async_context(Sandbox())).address)
        return self._sandbox

    async def _connect(self, request: Connect) -> None:
        account, password = request.account.strip(), request.password.get_secret_value()
        self.bus.publish(Showing(title=request.address or "sandbox"))
        address = await self._sandbox_address() if request.address is None else Address.parse(request.address)

        def keep_password(_: CharactersListed) -> None:
            stop()
            if request.address is not None and request.password.get_secret_value():
                self._on_errand(self._keep_password(request, address))

        if request.address is None:
            password = self._sandbox_password
        password = password or await in_background(lambda: passwords.stored_password(account, address) or "")
        if not password:
            raise BadInputError(f"Type the password for {account}: the keyring has none.")
        stop = self.bus.tap(CharactersListed, keep_password)
        try:
            await self.on_server(address, Login(str(address), account, password, ask=True), request.dat_dir)
        finally:
            stop()

    async def _keep_password(self, request: Connect, address: Address) -> None:
        account, password = request.account.strip(), request.password.get_secret_value()
        if request.remember:
            await in_background(partial(passwords.store_password, account, address, password))
        else:
            await in_background(partial(passwords.forget_password, account, address))

    async def _open(self, request: OpenCapture) -> None:
        from app.capture.replay import check_capture

        # A file that is no capture is not worth logging off for.
        await in_background(partial(check_capture, request.path))
        self._switch(partial(Shell.in_capture, path=request.path, warn=lambda text: self.bus.publish(Toast(text=text))))

    async def _list(self, request: ListServers) -> None:
        from app.config.server_lists import list_servers

        self.bus.publish(await in_background(partial(list_servers, request)))

    def _on_errand(self, work: Coroutine[Any, Any, None]) -> None:
        def report(errand: asyncio.Task[None]) -> None:
            self._errands.discard(errand)
            try:
                if not errand.cancelled():
                    errand.result()
            except (AcdreamError, CaptureError) as failure:
                self.bus.publish(Toast(text=str(failure)))

        errand = asyncio.create_task(work)
        self._errands.add(errand)
        errand.add_done_callback(report)


def _in_world(news: PhaseChanged) -> bool:
    return news.phase is Phase.IN_WORLD
