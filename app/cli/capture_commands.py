"""`acdream replay`, `decode` and `diff`. Each imports what it needs only when it runs."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from app.cli.play_commands import DatDir, run_source
from app.terminal import warn

CaptureFile = Annotated[Path, typer.Argument(metavar="FILE", help="A pcap or pcapng capture, gzipped or not.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object to a line.")]
_SOURCES = "A capture, a folder, a zip archive, or - for standard input."


def replay(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A pcap or pcapng capture, or - to follow tcpdump or dumpcap.")
    ],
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
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help=_SOURCES)],
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV with a header, for a spreadsheet.")] = False,
    filter_text: Annotated[
        str, typer.Option("--filter", metavar="EXPR", help="Only these, as in 'wcid == 278 and SetState'.")
    ] = "",
    fields: Annotated[
        str | None, typer.Option(metavar="LIST", help="Only these columns, as in file,time,guid,game.name.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option("--jobs", min=1, metavar="N", help="Read N captures at once, not one for each core.")
    ] = None,
) -> None:
    """Print or search the messages of captures."""
    from app.startup import starting_up

    with starting_up():
        from app.cli.decode import print_capture
        from protocol.filter import parse_filter
        from protocol.filter.columns import parse_columns

    if as_json and as_csv:
        raise typer.BadParameter("Choose one of --json and --csv.")
    _check(partial(parse_filter, knows_stale=False), filter_text)
    if fields is not None:
        _check(parse_columns, fields)
    print_capture(
        *paths,
        out=sys.stdout,
        warn=warn,
        as_json=as_json,
        as_csv=as_csv,
        filter_text=filter_text,
        fields=fields,
        workers=workers,
    )


def diff(
    first: Annotated[Path, typer.Argument(metavar="A", help=_SOURCES)],
    second: Annotated[Path, typer.Argument(metavar="B", help="The same, to compare with it.")],
    wcid: Annotated[int | None, typer.Option(min=0, metavar="N", help="Compare this class field by field.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also show what does not differ.")] = False,
    as_json: AsJson = False,
) -> None:
    """Compare the classes of objects in two captures."""
    from app.cli.diff import print_differences

    print_differences(first, second, wcid, everything=everything, as_json=as_json)


def _check(parse: Callable[[str], object], text: str) -> None:
    """Ends the command if the text has a mistake, and points at it."""
    from protocol.filter import FilterError

    try:
        parse(text)
    except FilterError as error:
        for line in f"acdream: {error.pointing_at(text)}".split("\n"):
            warn(line)
        raise typer.Exit(2) from None
