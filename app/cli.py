"""The command line. Each command loads what it needs when it runs, so that the quick ones start quickly."""

import sys
from collections.abc import Callable, Coroutine
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.address import DEFAULT_PORT, LAST_PORT, Address
from app.capture_commands import decode, replay
from app.dat_commands import WHERE_SETTINGS, dat, where
from app.failures import AcdreamError, BadInputError
from app.terminal import run_headless, tell, warn

if TYPE_CHECKING:
    from actors.bus import Bus

    Play = Callable[[Bus], Coroutine[Any, Any, None]]

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
cli.add_typer(dat)
cli.command()(replay)
cli.command()(decode)
cli.command(context_settings=WHERE_SETTINGS)(where)


def _show_version(wanted: bool) -> None:
    if wanted:
        tell(f"acdream {version('acdream')}")
        raise typer.Exit


@cli.callback(invoke_without_command=True)
def play(
    context: typer.Context,
    server: Annotated[
        str | None, typer.Option("--server", "-h", metavar="HOST[:PORT]", help="The server to play on.")
    ] = None,
    port: Annotated[
        int, typer.Option("--port", "-p", min=1, max=LAST_PORT, help="Its port, unless given with the host.")
    ] = DEFAULT_PORT,
    account: Annotated[str | None, typer.Option("--account", "-a", metavar="NAME", help="Your account there.")] = None,
    character: Annotated[
        str | None, typer.Option(metavar="NAME", help="The character to play, rather than the account's first.")
    ] = None,
    create: Annotated[
        bool, typer.Option("--create", help="Create the character if need be. An empty account always gets one.")
    ] = False,
    password: Annotated[
        str | None,
        typer.Option("-v", metavar="PASSWORD", help="For launchers. Prefer the prompt, or ACDREAM_PASSWORD."),
    ] = None,
    dat_dir: Annotated[Path | None, typer.Option(hidden=True)] = None,
    _rodat: Annotated[str | None, typer.Option("-rodat", hidden=True)] = None,
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """An Asheron's Call client that you can see into. With no server, it opens in its own sandbox village."""
    if context.invoked_subcommand:
        if server or account or character:
            raise typer.BadParameter(f"{context.invoked_subcommand} takes no server, account or character.")
        return
    from actors.session import Creation, Login
    from app.modes import play_in_sandbox, play_on_server
    from app.settings import find_password, read_environment

    environment = read_environment()
    if dat_dir or environment.dat_dir:
        warn("Play does not use the game's data files: entities are simple shapes, and walls are unknown.")
    if not (server or account or character or environment.live):
        _in_window(partial(play_in_sandbox, heartbeat=environment.heartbeat), "acdream: sandbox")
        return
    if not environment.live and not (server and account):
        raise typer.BadParameter("to play on a server, give both --server and --account.")
    address = Address.parse(server, port) if server else environment.test_address
    # Some launchers pass ACCOUNT:PASSWORD.
    name, _, attached = (account or environment.test_user).partition(":")
    secret = password or attached or find_password(environment, name, address)
    login = Login(str(address), name, secret, character, Creation.IF_MISSING if create else Creation.IF_ACCOUNT_EMPTY)
    on_server = partial(play_on_server, address=address, login=login, heartbeat=environment.heartbeat)
    _in_window(on_server, f"acdream: {address}")


@cli.command()
def tour(headless: Annotated[bool, typer.Option("--headless", help="Open no window.")] = False) -> None:
    """Play the sandbox's scenarios and say what happened."""
    from actors.bus import Bus
    from app.modes import play_tour

    touring = partial(play_tour, tell=tell)
    if headless:
        run_headless(_with_probe_lines(touring, Bus()))
    else:
        _in_window(touring, "acdream: tour")


@cli.command()
def sandbox(
    port: Annotated[
        int, typer.Option(min=0, max=LAST_PORT, help="It uses the next port too. 0 finds a free pair.")
    ] = DEFAULT_PORT,
    loss: Annotated[float, typer.Option(min=0, max=1, help="The share of datagrams lost each way.")] = 0.0,
    delay: Annotated[float, typer.Option(min=0, max=60, help="Seconds added each way.")] = 0.0,
    seed: Annotated[int, typer.Option(help="Decides which datagrams are lost.")] = 0,
) -> None:
    """Serve the sandbox alone, on 127.0.0.1, until interrupted."""
    from app.modes import serve_sandbox

    run_headless(serve_sandbox(port, loss, delay, seed, tell))


async def _with_probe_lines(play: "Play", bus: "Bus") -> None:
    from actors.messages.probes import ProbeLine

    bus.tap(ProbeLine, lambda line: warn(line.text))
    await play(bus)


def _in_window(play: "Play", title: str, **options: Any) -> None:
    from app.windowed import run_window

    run_window(partial(_with_probe_lines, play), title=title, **options)


def main() -> None:
    from protocol.capture import CaptureError

    try:
        cli(prog_name="acdream")
    except (AcdreamError, CaptureError) as error:
        warn(f"acdream: {error}")
        sys.exit(error.exit_code if isinstance(error, AcdreamError) else BadInputError.exit_code)
