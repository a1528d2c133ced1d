"""`acdream replay` and `acdream decode`. Each imports what it needs only when it runs."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from app.cli.play_commands import DatDir, run_source
from app.terminal import warn

CaptureFile = Annotated[Path, typer.Argument(metavar="FILE", help="A pcap or pcapng capture, gzipped or not.")]


def replay(
    file: CaptureFile,
    at: Annotated[
        float | None,
        typer.Option(min=0, metavar="SECONDS", help="Start this far into the file, rather than at the first entity."),
    ] = None,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Save the window at that time, or at the end, and exit.")
    ] = None,
    dat_dir: DatDir = None,
) -> None:
    """Show a capture in the window, with every dock and a timeline."""
    from app.connection import Options
    from app.desktop.shell import Shell, check_replayable

    check_replayable(file)
    source = partial(Shell.in_capture, path=file, warn=warn, at=at, then_stop=screenshot is not None)
    run_source(source, Options(dat_dir=dat_dir), file.name, once=screenshot is not None, screenshot=screenshot)


def decode(
    file: CaptureFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object to a line.")] = False,
    filter_text: Annotated[
        str | None,
        typer.Option("--filter", metavar="EXPR", help="Only these, as in 'SetState and state & ETHEREAL'."),
    ] = None,
) -> None:
    """Print a capture's messages."""
    from app.cli.decode import print_capture
    from protocol.filter import FilterError

    try:
        print_capture(file, as_json=as_json, out=sys.stdout, warn=warn, filter_text=filter_text)
    except FilterError as error:
        for line in f"acdream: {error.pointing_at(filter_text or '')}".split("\n"):
            warn(line)
        raise typer.Exit(2) from None


CAPTURE_COMMANDS = (replay, decode)
