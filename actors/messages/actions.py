"""What the player asked for and what went wrong, as the Actions dock and `acdream explain` show them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from pydantic import SkipValidation

from actors.messages.base import ActorMessage
from protocol.codec import Direction

MAX_ROWS = 2_000
"""How many rows the Explainer and the dock keep. The oldest are dropped first."""


class Status(StrEnum):
    UNDER_WAY = "under-way"
    DONE = "done"
    SENT = "sent"
    """It needs no answer, or the answer does not show whether it worked."""
    NO_EFFECT = "no-effect"
    FAILED = "failed"
    """It failed by the game's rules, as a spell that fizzles does."""
    REFUSED = "refused"
    LOCKED = "locked"
    CANCELLED = "cancelled"
    GONE = "gone"
    NEVER_ARRIVED = "never-arrived"
    UNANSWERED = "unanswered"
    UNFINISHED = "unfinished"
    """The capture, the connection or the login ended first."""


class Step(NamedTuple):
    """One message of a story, or a run of similar ones."""

    time: float
    until: float
    """The time of the run's last message."""
    number: int
    """The number of the `Traffic`: for a run, of its last."""
    direction: Direction
    name: str
    text: str


@dataclass(frozen=True, slots=True)
class ActionRow:
    """One thing that the player asked for, or a problem that belongs to no request."""

    key: int
    time: float
    """Seconds since the connection, or the capture, began."""
    duration: float | None
    guid: int | None
    title: str
    outcome: str
    """How it ended, or the problem's sentence."""
    status: Status | None
    """None for a problem that belongs to no request."""
    rule: str | None
    """The name of the rule that found a problem with it."""
    steps: tuple[Step, ...]
    count: int = 1
    """How many times the problem came up."""

    @property
    def problem(self) -> bool:
        return self.rule is not None

    @property
    def text(self) -> str:
        return f"{self.title}: {self.outcome}" + (f" ({self.count:,} times)" if self.count > 1 else "")

    def as_json(self) -> dict[str, Any]:
        return {
            "time": round(self.time, 6),
            "guid": self.guid,
            "problem": self.problem,
            "text": self.text,
            "duration": None if self.duration is None else round(self.duration, 6),
            "status": self.status,
            "rule": self.rule,
            "count": self.count,
            "steps": [
                {"time": round(step.time, 6), "number": step.number, "name": step.name, "text": step.text}
                for step in self.steps
            ],
        }


class ActionsChanged(ActorMessage):
    """New rows, and changed ones, each of which replaces the row with its key."""

    rows: SkipValidation[tuple[ActionRow, ...]]
    withdrawn: tuple[int, ...] = ()
    """The keys of rows that later messages showed to be wrong."""


class ProblemMark(NamedTuple):
    time: float
    """When the problem became known."""
    text: str
    key: int
    """The key of its row."""


class ProblemsMarked(ActorMessage):
    """The problems of a whole replay, as far as it has been indexed."""

    marks: SkipValidation[tuple[ProblemMark, ...]]
