"""Runs the source that a window shows, and switches between sources: a server, the sandbox, a capture or the proxy."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from actors.messages.interaction import Toast
from actors.messages.lobby import CharactersListed
from actors.messages.proxy import WatchClient, WatchFailed
from actors.messages.session import Phase, PhaseChanged
from actors.messages.shell import (
    GUEST,
    Connect,
    ConnectInNewWindow,
    Disconnect,
    ListServers,
    OpenCapture,
    PreparingSandbox,
    Showing,
    Stopped,
)
from actors.runtime.bus import Bus
from actors.session import Creation, Login
from app.address import Address
from app.config import passwords
from app.connection import Options
from app.desktop.background import in_background
from app.desktop.console import Console
from app.desktop.new_window import WindowLogin, run_new_window
from app.desktop.playing import Script, play_on_server
from app.desktop.watching import Watcher
from app.failures import AcdreamError, BadInputError
from protocol.capture import CaptureError
from protocol.capture.opening import STANDARD_INPUT, is_stream

Source = Callable[["Shell"], Awaitable[None]]

GUEST_CHARACTER = "Traveller"


async def run_shell(bus: Bus, first: Source, options: Options = Options(), *, once: bool = False) -> None:  # noqa: B008
    """Runs `first` and then each source that the user asks for, until cancelled or, with `once`, until `first` ends.

    If `first` fails before there is anything to see, that is raised at once. A later failure is shown, and is raised
    only if the window is closed on it.
    """
    async with AsyncExitStack() as stack:
        await Shell(bus, options, stack).run(first, once=once)


def check_replayable(path: Path) -> None:
    """Raises `CaptureError` unless the file has something to replay. A pipe can be read only once, so it passes."""
    from app.capture.replay import check_capture

    if not is_stream(path):
        check_capture(path)


class Shell:
    def __init__(self, bus: Bus, options: Options, stack: AsyncExitStack) -> None:
        self.bus = bus
        self.options = options
        self._stack = stack
        self._console = stack.enter_context(Console(bus))
        self._sandbox: Address | None = None
        self._sandbox_password = secrets.token_hex(8)
        self._next_source: asyncio.Future[Source | None] = asyncio.get_running_loop().create_future()
        self._running: asyncio.Future[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._has_shown_world = False
        self._account: tuple[Address, str] | None = None
        """The server and account that the current source plays on."""
        self._watcher = Watcher(bus, options, self._console.binding)
        stack.push_async_callback(self._watcher.stop)
        for stop in (
            bus.tap(Connect, lambda request: self._switch(partial(Shell._connect, request=request))),
            bus.tap(ConnectInNewWindow, lambda message: self._spawn(self._open_window(message.request))),
            bus.tap(Disconnect, lambda _: self._disconnect()),
            bus.tap(WatchClient, lambda request: self._spawn(self._watch(request))),
            bus.tap(OpenCapture, lambda request: self._spawn(self._open_capture(request))),
            bus.tap(ListServers, lambda request: self._spawn(self._list_servers(request))),
            bus.tap(PhaseChanged, self._on_phase),
            lambda: [task.cancel() for task in self._tasks],
        ):
            stack.callback(stop)

    async def run(self, first: Source, *, once: bool) -> None:
        source: Source | None = first
        while True:
            failure = await self._run_source(source) if source else None
            if not self._next_source.done():
                if failure and source is first and (once or not self._has_shown_world):
                    raise failure
                if once and source is first:
                    return
                self.bus.publish(Stopped(problem=str(failure or "")))
            try:
                await asyncio.wait([self._next_source])
            except asyncio.CancelledError:
                if failure and source is first:
                    raise failure from None
                raise
            source, self._next_source = self._next_source.result(), asyncio.get_running_loop().create_future()

    async def in_sandbox(self, script: Script | None = None) -> None:
        address = await self._sandbox_address()
        login = Login(str(address), GUEST, self._sandbox_password, GUEST_CHARACTER, Creation.IF_MISSING)
        await self.on_server(address, login, None, script)

    async def on_server(
        self, address: Address, login: Login, dat_dir: Path | None, script: Script | None = None
    ) -> None:
        self._account = address, login.account.lower()
        options = self.options._replace(dat_dir=dat_dir or self.options.dat_dir)
        await play_on_server(self.bus, address, login, options, self._console, script)

    async def in_new_window(self, login: WindowLogin) -> None:
        """Logs in as another window asked. As after the connect dialog, a failure is shown rather than raised."""
        request = login.request
        if not login.is_sandbox:
            self._switch(partial(Shell._connect, request=request))
            return
        address, password = Address.parse(request.address or ""), request.password.get_secret_value()
        at_list = Login(str(address), request.account, password, ask=True)
        self._switch(partial(Shell.on_server, address=address, login=at_list, dat_dir=None))

    async def in_capture(
        self, path: Path, warn: Callable[[str], None], at: float | None = None, **options: Any
    ) -> None:
        """Replays a file. The options are those of `play_capture`."""
        from app.capture.replay import play_capture

        self.bus.publish(Showing(title="standard input" if path == STANDARD_INPUT else path.name))
        await play_capture(
            self.bus,
            path,
            warn=warn,
            at=at,
            dat_dir=self.options.dat_dir,
            sharing_view=self._console.binding,
            **options,
        )

    async def in_proxy(self, request: WatchClient, echo: Callable[[str], None]) -> None:
        """Starts the proxy and shows it. Its notices go to `echo`, as well as to the window."""
        await self._watcher.start(request, echo)
        await self._watcher.show()

    async def _run_source(self, source: Source) -> AcdreamError | CaptureError | None:
        self._running = asyncio.ensure_future(source(self))
        try:
            await self._running
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
        except (AcdreamError, CaptureError) as failure:
            return failure
        finally:
            self._account = None
        return None

    def _switch(self, source: Source | None) -> None:
        """Stops the current source and queues the next. During logoff, only the latest request is kept."""
        if self._next_source.done():
            self._next_source = asyncio.get_running_loop().create_future()
        elif self._running:
            self._running.cancel()
        self._next_source.set_result(source)

    def _disconnect(self) -> None:
        if self._watcher.is_shown:
            self._spawn(self._watcher.stop())
        self._switch(None)

    def _on_phase(self, event: PhaseChanged) -> None:
        self._has_shown_world |= event.phase in (Phase.IN_WORLD, Phase.REPLAYING)

    async def _sandbox_address(self) -> Address:
        """Returns the sandbox's address, starting it on first use. It and its characters last as long as the window."""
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
                keep = partial(passwords.store_password, account, address, password)
                forget = partial(passwords.forget_password, account, address)
                self._spawn(in_background(keep if request.remember else forget))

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

    async def _open_window(self, request: Connect) -> None:
        is_sandbox = request.address is None
        address = await self._sandbox_address() if request.address is None else Address.parse(request.address)
        if self._account == (address, request.account.lower()):  # The server would end both connections.
            raise BadInputError(f"This window is playing on the account {request.account}. Choose another one.")
        changes: dict[str, object] = {"dat_dir": request.dat_dir or self.options.dat_dir}
        if is_sandbox:
            changes |= {"address": str(address), "password": SecretStr(self._sandbox_password)}
        self.bus.publish(Toast(text=f"Opening a window for {request.account}"))
        login = WindowLogin(request=request.model_copy(update=changes), is_sandbox=is_sandbox)
        await in_background(partial(run_new_window, login))

    async def _open_capture(self, request: OpenCapture) -> None:
        # Check the file first, so that a bad one does not log the character off.
        await in_background(partial(check_replayable, request.path))
        self._switch(partial(Shell.in_capture, warn=lambda text: self.bus.publish(Toast(text=text)), **dict(request)))

    async def _watch(self, request: WatchClient) -> None:
        # Start the proxy first, so that a port in use does not log the character off.
        try:
            await self._watcher.start(request)
        except AcdreamError as failure:
            self.bus.publish(WatchFailed(problem=str(failure)))
        else:
            self._switch(lambda _: self._watcher.show())

    async def _list_servers(self, request: ListServers) -> None:
        from app.config.server_lists import list_servers

        self.bus.publish(await in_background(partial(list_servers, request)))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Runs `work` as a task, and shows an expected failure as a toast."""

        def report(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            try:
                if not task.cancelled():
                    task.result()
            except (AcdreamError, CaptureError) as failure:
                self.bus.publish(Toast(text=str(failure)))

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(report)
