"""The commands that log a character in: playing, running a script, and the tour."""

import atexit
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from app.exiting import flush_open_files
from app.startup import starting_up
from app.terminal import echo, warn
from protocol.address import DEFAULT_PORT, LAST_PORT

if TYPE_CHECKING:
    from app.connection import Options
    from app.desktop.playing import Script
    from app.desktop.shell import Shell, Source

Server = Annotated[str | None, typer.Option("--server", "-h", metavar="HOST[:PORT]", help="The server to play on.")]
Port = Annotated[int, typer.Option("--port", "-p", min=1, max=LAST_PORT, help="Its port, unless given with the host.")]
Account = Annotated[str | None, typer.Option("--account", "-a", metavar="NAME", help="Your account there.")]
Character = Annotated[
    str | None, typer.Option(metavar="NAME", help="Who to play, if not the first. An empty account gets this one.")
]
Create = Annotated[
    bool, typer.Option("--create", help="Create the character if need be, named by --character or after the account.")
]
Password = Annotated[
    str | None, typer.Option("-v", metavar="PASSWORD", help="For launchers. Prefer the prompt, or ACDREAM_PASSWORD.")
]
DatDir = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder with the game's client_portal.dat.")]
Record = Annotated[Path | None, typer.Option(metavar="FILE", help="Write all traffic to this pcapng capture.")]
Headless = Annotated[bool, typer.Option("--headless", help="Open no window.")]

SANDBOX_HAS_ITS_OWN_DATA = (
    "The sandbox plays in its own village. --dat-dir applies to servers and captures that you open from here. "
    "To walk in those files with no server, run: acdream view LOCATION --dat-dir DIR"
)
GDLE_IS_NOT_SUPPORTED = (
    "-p PORT with -a ACCOUNT:PASSWORD is how a launcher starts a client for a GDLE server. acdream plays only on ACE, "
    "which logs in differently. If this server runs ACE, set its emulator to ACE in the launcher, or use -v PASSWORD."
)


class Flags(NamedTuple):
    server: str | None = None
    port: int = DEFAULT_PORT
    account: str | None = None
    character: str | None = None
    create: bool = False
    password: str | None = None
    dat_dir: Path | None = None
    record: Path | None = None
    reconnect: bool = False


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        echo(f"acdream {version('acdream')}")
        raise typer.Exit


def play(
    context: typer.Context,
    server: Server = None,
    port: Port = DEFAULT_PORT,
    account: Account = None,
    character: Character = None,
    create: Create = False,
    password: Password = None,
    dat_dir: DatDir = None,
    record: Record = None,
    _rodat: Annotated[str | None, typer.Option("-rodat", hidden=True)] = None,
    login_from_stdin: Annotated[bool, typer.Option("--login-from-stdin", hidden=True)] = False,
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """An Asheron's Call client that you can see into. With no server, it opens in its own sandbox village."""
    port_source = context.get_parameter_source("port")
    if account and ":" in account and not password and port_source and port_source.name == "COMMANDLINE":
        raise typer.BadParameter(GDLE_IS_NOT_SUPPORTED)
    if login_from_stdin:
        _open_as_asked()
    elif context.invoked_subcommand is None:
        log_in(Flags(server, port, account, character, create, password, dat_dir, record))
    elif server or account or character or record:
        raise typer.BadParameter(f"put a command's flags after it. See: acdream {context.invoked_subcommand} --help")


def run(
    script: Annotated[Path, typer.Argument(metavar="SCRIPT", help="A file with an `async def main(me)`.")],
    arguments: Annotated[list[str] | None, typer.Argument(help="For the script's sys.argv.")] = None,
    server: Server = None,
    port: Port = DEFAULT_PORT,
    account: Account = None,
    character: Character = None,
    create: Create = False,
    password: Password = None,
    dat_dir: DatDir = None,
    record: Record = None,
    reconnect: Annotated[
        bool, typer.Option("--reconnect", help="After a lost link, log in and start the script again.")
    ] = False,
    headless: Headless = False,
) -> None:
    """Run a script, on a server or else in the sandbox."""
    _import_client()
    from app.cli.scripts import load_script

    atexit.register(flush_open_files)
    flags = Flags(server, port, account, character, create, password, dat_dir, record, reconnect)
    log_in(flags, load_script(script, arguments or [], warn), headless=headless, title=script.name)


def tour(headless: Headless = False) -> None:
    """Play the sandbox's scenarios and say what happened."""
    from app.cli.tour import tour as play_tour
    from app.connection import Options
    from app.desktop.shell import Shell

    source = partial(Shell.in_sandbox, script=partial(play_tour, tell=echo))
    run_source(source, Options(), "tour", once=True, headless=headless)


def log_in(flags: Flags, script: "Script | None" = None, *, headless: bool = False, title: str = "") -> None:
    """Logs in where the flags and variables say, or else in the sandbox, and plays or runs the script."""
    _import_client()
    from actors.session import Creation, Login
    from app.address import Address
    from app.config.settings import find_password, read_environment
    from app.config.settings_file import SettingsFile, settings_path
    from app.connection import Options
    from app.desktop.shell import Shell
    from app.main_loop import on_stop_signal

    environment = read_environment()
    options = Options(environment.heartbeat, flags.dat_dir, reconnect=flags.reconnect)
    source: Source
    if not (flags.server or flags.account or flags.character or environment.live):
        source, place = partial(Shell.in_sandbox, script=script), "sandbox"
        if flags.dat_dir and not script:
            source = partial(_with_notice, source, SANDBOX_HAS_ITS_OWN_DATA)
    elif not environment.live and not (flags.server and flags.account):
        raise typer.BadParameter("to play on a server, give both --server and --account.")
    else:
        address = Address.parse(flags.server, flags.port) if flags.server else environment.test_address
        # Some launchers pass ACCOUNT:PASSWORD.
        name, _, attached = (flags.account or environment.test_user).partition(":")
        with on_stop_signal(sys.exit):  # A prompt that a signal killed would leave the terminal's echo off.
            secret = flags.password or attached or find_password(environment, name, address)
        by_default = Creation.IF_ACCOUNT_EMPTY if script or flags.character else Creation.BY_THE_PLAYER
        creation = Creation.IF_MISSING if flags.create else by_default
        login = Login(str(address), name, secret, flags.character, creation)
        on_error = warn if headless else lambda _: None  # A window reads the file too, and says what is wrong.
        folder = flags.dat_dir or SettingsFile(settings_path(), on_error).dat_dir_of(address)
        source = partial(Shell.on_server, address=address, login=login, dat_dir=folder, script=script)
        place = str(address)
    run_source(source, options, title or place, once=script is not None, headless=headless, record=flags.record)


def _open_as_asked() -> None:
    """Opens the window that another window has started."""
    _import_client()
    from app.config.settings import read_environment
    from app.connection import Options
    from app.desktop.new_window import read_login
    from app.desktop.shell import Shell

    login = read_login()
    title = f"{login.request.account} in the sandbox" if login.is_sandbox else str(login.request.address)
    run_source(partial(Shell.in_new_window, login=login), Options(read_environment().heartbeat), title, once=False)


def run_source(
    source: "Source",
    options: "Options",
    title: str,
    *,
    once: bool,
    headless: bool = False,
    record: Path | None = None,
    screenshot: Path | None = None,
) -> None:
    """Runs a server, sandbox or capture source in a window or headless. With `once`, it ends when the source does."""
    from actors.messages.probes import ProbeLine
    from actors.messages.shell import Reconnecting
    from actors.runtime.bus import Bus
    from app.capture.recording import WINDOW_CAPACITY
    from app.connection import recording_to
    from app.desktop.shell import run_shell
    from app.main_loop import run_headless

    async def main(bus: Bus) -> None:
        bus.tap(ProbeLine, lambda line: warn(line.text))
        bus.tap(Reconnecting, lambda event: warn(f"{event.problem} Trying again in {event.seconds:.0f} s."))
        await run_shell(bus, source, recorded, once=once)

    with recording_to(record, options._replace(recorder_capacity=WINDOW_CAPACITY)) as recorded:
        if headless:
            run_headless(main(Bus()))
        else:
            from app.desktop.windowed import run_window

            run_window(main, title=f"acdream: {title}", screenshot=screenshot)


async def _with_notice(source: "Source", text: str, shell: "Shell") -> None:
    """Runs a source, and shows a notice once the world is in view."""
    from actors.messages.interaction import Toast
    from actors.messages.movement import Arrived

    def show(_: Arrived) -> None:
        stop()
        shell.bus.publish(Toast(text=text))

    warn(text)
    stop = shell.bus.tap(Arrived, show)
    await source(shell)


def _import_client() -> None:
    """Imports most of the client with garbage collection paused."""
    with starting_up():
        from app.desktop import shell  # noqa: F401
