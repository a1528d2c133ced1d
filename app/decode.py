"""`acdream decode`: a capture's messages, one to a line."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

from app.capture import Record, read_capture
from protocol.codec.display import format_record, json_fields
from protocol.messages import Message, Unreadable, redact

_NAME_WIDTH = 33
"""That of the longest message name."""


def print_capture(path: Path, *, as_json: bool, out: TextIO, warn: Callable[[str], None]) -> None:
    """Raises `CaptureError`, before printing anything, for a file that gives no game traffic."""
    describe = _json_line if as_json else _plain_line
    encoding = out.encoding or "utf-8"
    unreadable = 0
    for record in read_capture(path, warn):
        unreadable += isinstance(record.message, Unreadable)
        # A console or a redirected file on Windows may lack some of the characters.
        out.write(describe(record).encode(encoding, "backslashreplace").decode(encoding) + "\n")
    if unreadable:
        warn(f"{unreadable:,} of the messages in {path} could not be read; their lines say why.")


def _json_line(record: Record) -> str:
    message = record.message
    line = {
        "time": record.time,
        "packet": record.packet,
        "direction": record.direction,
        "opcode": message.opcode,
        "sub_opcode": message.sub_opcode,
        "name": _name(message),
        "hex": redact(record.body, message).hex(),
        "fields": json_fields(message) if isinstance(message, Message) else {},
        "error": None if isinstance(message, Message) else message.error,
    }
    return json.dumps(line, allow_nan=False)


def _plain_line(record: Record) -> str:
    message = record.message
    details = format_record(message) if isinstance(message, Message) else _why_unreadable(message)
    return f"{record.time:9.3f} {record.packet:6} {record.direction} {_name(message):{_NAME_WIDTH}} {details}".rstrip()


def _name(message: Message | Unreadable) -> str:
    return type(message).__name__ if isinstance(message, Message) else message.declared_as or "Unknown"


def _why_unreadable(message: Unreadable) -> str:
    codes = {"opcode": message.opcode, "sub_opcode": message.sub_opcode}
    known = "".join(f"{name}=0x{code:04X} " for name, code in codes.items() if code is not None)
    return f"{known}error={message.error!r} hex={redact(message.body, message).hex()}"
