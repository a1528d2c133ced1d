"""`acdream scrub`. It imports what it needs only when it runs."""

from pathlib import Path
from typing import Annotated

import typer

from app.failures import BadInputError
from app.terminal import echo, warn


def scrub(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A pcap or pcapng capture, gzipped or not.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="The pcapng file to write.")],
) -> None:
    """Copy a capture without the account, its other characters or private chat."""
    from app.capture.files import refuse_other_contents
    from app.capture.report import write_report
    from protocol.capture.connections import TooManyConnections
    from protocol.capture.reader import read_datagrams
    from protocol.capture.scrubbing import Scrubbed

    try:
        if target.exists() and source.exists() and target.samefile(source):
            raise BadInputError(f"Cannot write {target}: it is the capture to be scrubbed.")
        refuse_other_contents(target)
    except OSError as error:
        raise BadInputError(f"Cannot write {target}: {error.strerror}.") from None
    try:
        capture = Scrubbed(read_datagrams(source, warn))
    except TooManyConnections as limit:
        raise BadInputError(f"{source} {limit}.") from None
    holds = write_report(target, capture)
    echo(f"Wrote {target}. Messages removed: {capture.counts['removed']:,}. Altered: {capture.counts['altered']:,}.")
    echo(holds)
