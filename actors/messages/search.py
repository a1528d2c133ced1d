"""The window's search through capture files. It leaves whatever is running alone."""

from pathlib import Path
from typing import NamedTuple

from actors.messages.base import ActorMessage

MAX_HITS = 50_000
"""A search in the window stops after this many."""


class Hit(NamedTuple):
    file: str
    connection: int | None
    time: float
    packet: int | None
    direction: str | None
    name: str
    guid: int | None
    entity: str
    summary: str


class SearchCaptures(ActorMessage):
    """Starts a search, and stops any earlier one."""

    search: int
    """An id that its results carry, to distinguish them from an earlier search's."""
    paths: tuple[Path, ...]
    filter_text: str


class StopSearch(ActorMessage):
    pass


class SearchProgress(ActorMessage):
    search: int
    hits: tuple[Hit, ...] = ()
    problems: tuple[str, ...] = ()
    """Like `hits`, only those that are new."""
    done: int = 0
    total: int = 0
    """How many captures there are."""
    has_ended: bool = False
