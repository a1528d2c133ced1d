"""`acdream decode`: prints a capture's messages, one per line."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

from protocol.capture import read_messages
from protocol.capture.log import LoggedMessage, without_password
from protocol.filter import parse_filter


def print_capture(
    path: Path, *, as_json: bool, out: TextIO, warn: Callable[[str], None], filter_text: str | None = None
) -> None:
    """Prints the matching messages. `FilterError`, or `CaptureError` for no game traffic, comes before any output."""
    is_wanted = parse_filter(filter_text or "", knows_stale=False)
    encoding = out.encoding or "utf-8"
    total = printed = unreadable = 0
    for total, each in enumerate(read_messages(path, warn), 1):
        body = without_password(each.body, each.direction)
        logged = LoggedMessage(total - 1, each.time, each.direction, body, each.packet)
        if is_wanted(logged):
            printed += 1
            unreadable += logged.error is not None
            line = json.dumps(logged.as_json(), allow_nan=False) if as_json else logged.as_text()
            # A console or a redirected file on Windows may lack some of the characters.
            out.write(line.encode(encoding, "backslashreplace").decode(encoding) + "\n")
    if unreadable:
        warn(f"{unreadable:,} of the messages in {path} could not be read; their lines say why.")
    if total and not printed:
        warn(f"None of the {total:,} messages in {path} matches the filter.")
