"""The base class of stories. A story collects the messages about one request, and says how it stands."""

from collections.abc import Collection
from enum import Enum, IntEnum, auto
from types import UnionType
from typing import Any, ClassVar, NamedTuple, get_args

from actors.actions.context import Context, earliest_time, quote, step_of
from actors.messages.actions import Status, Step
from actors.messages.session import Traffic
from actors.requests.action import AROUND_REPLY
from actors.requests.refusals import Notice, refusal_text
from actors.requests.task import EFFECT_TIMEOUT
from protocol.messages.chat import TransientText
from protocol.wording import counted

_OWN_DEATH = 0x004A
"""The notice of a suicide, which comes seconds later and refuses nothing."""
LINGER = 2.0
"""Seconds after its reply, or its latest evidence since, for which a story still takes evidence."""
ABANDONED_AFTER = 60.0
"""Seconds after its answer was due at which a story stops waiting for it."""
MAX_STEPS = 50

STORIES: dict[type, type["Story"]] = {}
"""The kind of story that each type of message starts."""


class Role(Enum):
    REQUEST = auto()
    WALK = auto()
    TURN = auto()
    REPORT = auto()
    INTERRUPTION = auto()
    GONE = auto()
    GESTURE = auto()
    EFFECT = auto()
    """What the request is for, such as a door's swing."""
    CHANGE = auto()
    """Anything else that names the thing that it was about."""
    HINT = auto()
    """What may answer it, but names nothing."""
    NOTICE = auto()
    LOCK = auto()
    REPLY = auto()
    DETAIL = auto()


class Rank(IntEnum):
    """How well a message fits a story. It goes to the story that it fits best."""

    SHARED = auto()
    """It goes to every story that it concerns."""
    UNLIKELY = auto()
    POSSIBLE = auto()
    LIKELY = auto()


class Clue(NamedTuple):
    """What a message means to a story."""

    role: Role
    text: str
    rank: Rank = Rank.POSSIBLE
    is_doubtful: bool = False
    """It came during our walk, so it may be someone else's doing."""


class Evidence(NamedTuple):
    clue: Clue
    traffic: Traffic
    step: Step


class Verdict(NamedTuple):
    status: Status
    text: str


class Story:
    """A subclass registers itself for the messages that start it, as in `class Use(Story, starts_with=UseItem)`."""

    patience: ClassVar[float] = EFFECT_TIMEOUT
    """Seconds that the server may take over its next step."""

    def __init_subclass__(cls, *, starts_with: type | UnionType | Collection[type] = (), **options: Any) -> None:
        super().__init_subclass__(**options)
        kinds = (starts_with,) if isinstance(starts_with, type) else starts_with
        STORIES.update(dict.fromkeys(get_args(kinds) if isinstance(kinds, UnionType) else kinds, cls))

    def __init__(self, first: Traffic, context: Context) -> None:
        self.context = context
        self.first = first
        self.title = ""
        self.guid: int | None = None
        self.evidence: list[Evidence] = []
        self.reply: Evidence | None = None
        self.is_overdue = self.is_cut_off = False
        self.is_superseded = False
        """Whether the server has, since its reply, gone on to a later request."""
        self.has_begun = False
        """Whether the server has shown that it is working on it."""
        self._progress_at = self._latest_at = first.time
        self._reports = 0
        self.add(first, self.begin(first.message))

    @classmethod
    def is_started_by(cls, message: Any, context: Context) -> bool:
        return True

    def begin(self, message: Any) -> Clue:
        """Sets the title and the guid, and describes the first message."""
        raise NotImplementedError

    def read(self, traffic: Traffic) -> Clue | None:
        """Returns what a later message would mean to this story. It may go to another, so this changes nothing."""
        raise NotImplementedError

    def verdict(self) -> Verdict:
        """Returns how it stands on the evidence so far. Later evidence can change that."""
        raise NotImplementedError

    def observe(self, traffic: Traffic) -> None:
        """Called with every message while the story is open, before `read`."""

    def is_shown(self) -> bool:
        """Whether it has a row even without a problem."""
        return True

    def counts(self, evidence: Evidence) -> bool:
        """Whether a piece of evidence really belongs to the story, which may show only after the reply."""
        return True

    @property
    def due(self) -> float | None:
        """When it becomes overdue."""
        return None if self.reply or self.is_overdue else self.waiting_since + self.patience

    @property
    def waiting_since(self) -> float:
        return self._progress_at

    @property
    def is_over(self) -> bool:
        if self.reply:
            return self.context.complete_until > self._latest_at + LINGER
        return self.is_overdue and self.context.now > self._progress_at + self.patience + ABANDONED_AFTER

    @property
    def duration(self) -> float | None:
        return self.reply.step.time - self.first.time if self.reply else None

    def add(self, traffic: Traffic, clue: Clue) -> None:
        step, is_run = step_of(traffic, clue.text), bool(self.evidence) and self.evidence[-1].clue.role is Role.REPORT
        if clue.role is Role.REPORT:
            self._reports = self._reports + 1 if is_run else 1
            began = self.evidence.pop().step.time if is_run else step.time
            step = step._replace(time=began, text=clue.text.format(counted(self._reports, "position")))
        if len(self.evidence) >= MAX_STEPS:
            del self.evidence[MAX_STEPS // 2]
        self.evidence.append(evidence := Evidence(clue, traffic, step))
        if clue.role is Role.REPLY:
            self.reply = evidence
        if len(self.evidence) < MAX_STEPS or clue.role is Role.REPLY:  # So that a flood cannot keep it open.
            self._latest_at = traffic.time
        if traffic.direction == "s2c" and clue.role not in (Role.NOTICE, Role.HINT) and not clue.is_doubtful:
            self.has_begun, self.is_overdue, self._progress_at = True, False, traffic.time

    def find(self, role: Role) -> Evidence | None:
        """Returns the first evidence that has this role and counts."""
        return next((each for each in self.evidence if each.clue.role is role and self.counts(each)), None)

    def is_explained(self) -> bool:
        """Whether anything besides its reply shows what came of it."""
        return any(map(self.find, (Role.EFFECT, Role.CHANGE, Role.LOCK, Role.NOTICE, Role.HINT)))

    def steps(self) -> tuple[Step, ...]:
        return tuple(each.step for each in self.evidence if self.counts(each))

    def is_prompt(self, traffic: Traffic) -> bool:
        """Whether a message came before the reply, or with it."""
        return self.reply is None or earliest_time(traffic) <= self.reply.step.time + AROUND_REPLY

    def is_at_once(self, traffic: Traffic) -> bool:
        """Whether a message came as soon after the request as an answer that takes no time would."""
        return earliest_time(traffic) <= self.first.time + LINGER

    def is_near_reply(self, evidence: Evidence, before: float = AROUND_REPLY) -> bool:
        return self.reply is not None and evidence.step.time >= earliest_time(self.reply.traffic) - before

    def read_notice(self, notice: Notice, traffic: Traffic) -> Clue | None:
        """Reads a refusal. It names no request, and most likely answers one that the server has not begun."""
        text = "" if getattr(notice, "error", None) == _OWN_DEATH else refusal_text(notice)
        if not text or self.is_superseded or not self.is_prompt(traffic):
            return None
        if self.is_overdue or (self.reply and self.is_explained()):
            rank = Rank.UNLIKELY
        else:
            rank = Rank.POSSIBLE if self.has_begun else Rank.LIKELY
        if isinstance(notice, TransientText):
            return Clue(Role.NOTICE, f"The server said {quote(text)}", rank)
        return Clue(Role.NOTICE, f"The server sent error 0x{notice.error:04X}, {quote(text)}", rank)

    def unanswered(self, awaited: str = "answer") -> Verdict:
        if self.is_overdue:
            return Verdict(Status.UNANSWERED, f"No {awaited} came within {self.patience:.0f} s.")
        if self.is_cut_off:
            return Verdict(Status.UNFINISHED, f"The {awaited} had not come when the capture or the login ended.")
        return Verdict(Status.UNDER_WAY, f"Waiting for the {awaited}.")
