"""Remembers recent lists of small records, so that one which comes again is neither read nor formatted again.

Most records on the wire are the entries of an appearance. Creatures of one kind share theirs, and a player's is sent
whole at each change of clothes. Records are frozen, so messages can share them.
"""

from collections.abc import Callable
from typing import Any

MAX_LISTS, MAX_LENGTH = 128, 255
"""How many lists are remembered for each field, and the most entries that such a list has."""

Records = tuple[Any, ...]


def list_reader(
    read_record: Callable[[bytes, int], tuple[Any, int]], least_size: int
) -> Callable[[bytes, int, int], tuple[Records, int]]:
    """Returns a reader for lists of records that depend only on their own bytes, of which each has `least_size`."""
    known: dict[tuple[int, bytes], tuple[bytes, Records]] = {}

    def read_list(data: bytes, start: int, count: int) -> tuple[Records, int]:
        key = count, bytes(data[start : start + count * least_size])
        if (found := known.get(key)) and data.startswith(found[0], start):
            return found[1], start + len(found[0])
        records, at = [], start
        for _ in range(count):
            record, at = read_record(data, at)
            records.append(record)
        _remember(known, key, bytes(data[start:at]), whole := tuple(records))
        return whole, at

    return read_list


def remembering_texts(format_list: Callable[[Records], str]) -> Callable[[Records], str]:
    """Adds a cache by identity, since hashing the records would take as long as formatting them."""
    known: dict[int, tuple[str, Records]] = {}  # It keeps each list alive, so that no other gets its id.

    def format_once(records: Records) -> str:
        if found := known.get(id(records)):
            return found[0]
        _remember(known, id(records), text := format_list(records), records)
        return text

    return format_once


def _remember(known: dict[Any, tuple[Any, Records]], key: Any, value: Any, records: Records) -> None:
    if len(known) >= MAX_LISTS:
        known.clear()
    if len(records) <= MAX_LENGTH:
        known[key] = value, records
