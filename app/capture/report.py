"""Writes a capture for others to read, and says what it holds."""

from collections.abc import Iterable
from pathlib import Path

from actors.messages.replay import SCRUBBED_REPORT_HOLDS, WHOLE_REPORT_HOLDS
from app.capture.files import write_capture
from app.failures import BadInputError
from protocol.capture.frames import Comment, Datagram
from protocol.capture.scrubbing import Scrubbed
from protocol.capture.writer import file_bytes
from protocol.wording import counted


def write_report(path: Path, items: Iterable[Datagram | Comment]) -> str:
    """Writes a capture, and returns sentences that say what it holds. Raises `BadInputError` if it cannot."""
    try:
        write_capture(path, file_bytes(items), private=not isinstance(items, Scrubbed))
    except OSError as error:
        raise BadInputError(f"Cannot save the report {path}: {error.strerror}.") from None
    if not isinstance(items, Scrubbed):
        return WHOLE_REPORT_HOLDS
    sentences = [SCRUBBED_REPORT_HOLDS]
    sentences += [f"The character's name, {name}, gives away the account's name." for name in items.revealing_names]
    if count := items.counts["unreadable"]:
        sentences.append(f"It leaves out the contents of {counted(count, 'unreadable message')}.")
    return " ".join(sentences)
