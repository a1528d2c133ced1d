"""`acdream proxy`."""

import math
from contextlib import suppress
from functools import partial
from typing import Annotated

import typer

from app.cli.play_commands import DatDir, Headless, Record, run_source
from app.terminal import echo


def proxy(
    listen: Annotated[
        str, typer.Option(metavar="[ADDRESS:]PORT", help="Where clients connect: this port and the next, on 127.0.0.1.")
    ],
    server: Annotated[str, typer.Option(metavar="HOST[:PORT]", help="The server to relay to.")],
    headless: Headless = False,
    record: Record = None,
    loss: Annotated[float, typer.Option(min=0, max=1, help="The share of datagrams lost each way.")] = 0.0,
    delay: Annotated[float, typer.Option(min=0, max=60, help="Seconds added each way.")] = 0.0,
    dat_dir: DatDir = None,
) -> None:
    """Relay any client to a server, and show its play as it happens."""
    from actors.messages.proxy import WatchClient
    from app.connection import Options, recording_to
    from app.main_loop import run_headless
    from app.proxy.running import relay_headless

    if math.isnan(loss + delay):
        raise typer.BadParameter("--loss and --delay take numbers.")
    request = WatchClient(listen=listen, server=server, loss=loss, delay=delay)
    if headless:
        with recording_to(record, Options()) as options:
            run_headless(relay_headless(request, options.recording, _tell))
    else:
        from app.desktop.shell import Shell

        source = partial(Shell.in_proxy, request=request, echo=_tell)
        run_source(source, Options(dat_dir=dat_dir), "proxy", once=False, record=record)


def _tell(text: str) -> None:
    with suppress(OSError):  # Relaying goes on if nobody reads the output.
        echo(text)
