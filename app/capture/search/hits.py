"""Finds the messages that match a filter, as rows for the window."""

from collections.abc import Generator, Sequence
from functools import partial
from pathlib import Path

from actors.messages.search import Hit
from app.capture.search.scanning import Problem, Progress, Visitor, scan_captures
from app.capture.search.workers import usable_cores
from protocol.capture.log import LoggedMessage
from protocol.filter import parse_filter

_MAX_SUMMARY_LENGTH = 300


def find_hits(paths: Sequence[Path], filter_text: str) -> Generator[Hit | Problem | Progress, None, None]:
    return scan_captures(paths, partial(_make_visitor, filter_text), workers=usable_cores())


def _make_visitor(filter_text: str) -> Visitor[Hit]:
    is_wanted = parse_filter(filter_text, knows_stale=False)
    packet = connection = None

    def visit(logged: LoggedMessage) -> Hit | None:
        nonlocal packet, connection
        if logged.packet is not None:  # A marker has neither, so it opens at the message before it.
            packet, connection = logged.packet, logged.connection
        if not is_wanted(logged):
            return None
        entity = logged.entity.name if logged.entity else f"0x{logged.guid:08X}" if logged.guid else ""
        place = str(logged.file), connection, logged.time, packet
        return Hit(*place, logged.direction, logged.name, logged.guid, entity, logged.summary()[:_MAX_SUMMARY_LENGTH])

    return visit
