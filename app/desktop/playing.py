"""Plays on a server for the shell, with or without a script."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import replace

from actors.messages.interaction import Toast
from actors.messages.lobby import Playing
from actors.messages.session import Phase, PhaseChanged
from actors.messages.shell import (
    Reconnecting,
)
from actors.runtime.bus import Bus
from actors.session import Creation, Login
from app.address import Address
from app.capture.crash_report import save_lost_link_report
from app.capture.recording import FlightRecorder
from app.client import Client
from app.connection import Options, to_server
from app.desktop.console import Console
from app.failures import AcdreamError, DisconnectedError, LoginRefusedError, ScriptError
from app.reconnecting import blaming_lost_link, with_backoff

Script = Callable[[Client], Awaitable[None]]

RECONNECTIONS = 8


async def play_on_server(
    bus: Bus, address: Address, login: Login, options: Options, console: Console, script: Script | None
) -> None:
    """Plays until the connection ends or the script returns. After a lost link, the character logs in again."""
    unsaved: FlightRecorder | None = None
    """The recorder of the last connection that entered the world, until its report is saved."""
    script_error: ScriptError | None = None

    def on_playing(playing: Playing) -> None:
        nonlocal login
        if_gone = login.creation if script else Creation.BY_THE_PLAYER
        login = replace(login, character=playing.name, creation=if_gone, ask=False)

    async def run_script(script: Script, me: Client) -> None:
        nonlocal script_error
        try:
            await script(me)
        except ScriptError as error:
            script_error = error
            raise

    async def attempt(arrived: Callable[[], None]) -> None:
        def on_phase(event: PhaseChanged) -> None:
            nonlocal unsaved
            if event.phase is Phase.IN_WORLD:
                unsaved = connection.recorder
                arrived()

        async with AsyncExitStack() as stack:
            stack.callback(bus.tap(Playing, on_playing))
            stack.callback(bus.tap(PhaseChanged, on_phase))
            connection = await stack.enter_async_context(to_server(bus, address, login, options))
            me = Client(connection)
            stack.enter_context(console.binding(lambda: me))
            if script:
                await me.arrival(timeout=None)
                async with blaming_lost_link(connection, will_reconnect=options.reconnect):
                    await run_script(script, me)
                if failure := connection.unnoticed_failure:  # As a new error, so that the script is not rerun.
                    raise DisconnectedError(str(failure))
            else:
                await connection.until_ended()

    def on_retry(error: AcdreamError, seconds: float) -> None:
        nonlocal unsaved, script_error
        script_error = None
        if unsaved:
            bus.publish(Toast(text=save_lost_link_report(unsaved)))
            unsaved = None
        bus.publish(Reconnecting(problem=str(error), seconds=seconds))

    attempts = None if options.reconnect else 0 if script else RECONNECTIONS
    # ACE refuses the first login after a client was killed. The command line reports that, and the dialog waits.
    at_first = AcdreamError if options.reconnect else LoginRefusedError if login.ask else ()
    try:
        await with_backoff(attempt, on_retry, attempts=attempts, at_first=at_first)
    except asyncio.CancelledError:
        if script_error:  # Ctrl+C during the logoff must not hide why the script ended.
            raise script_error from None
        raise
