"""The base class of rules, which find problems."""

from collections.abc import Hashable, Iterable
from typing import Any, ClassVar, NamedTuple

from actors.actions.context import Context
from actors.actions.story import Story
from actors.messages.actions import Step

RULES: dict[str, type["Rule"]] = {}


class Finding(NamedTuple):
    sentence: str
    steps: tuple[Step, ...]
    guid: int | None
    group: Hashable
    is_repeat: bool


class Rule:
    """Subclassing registers a rule. It overrides `judge`, or has `@handles` methods that call `report`, or both.

    It can handle `Traffic`, `Ignored`, `PositionCorrected` and `ConnectionEnded`.
    """

    name: ClassVar[str]
    title: ClassVar[str]

    def __init_subclass__(cls, *, name: str, title: str = "", **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.name, cls.title = name, title
        RULES[name] = cls

    def __init__(self, context: Context) -> None:
        self.context = context
        self.findings: list[Finding] = []

    @property
    def deadline(self) -> float | None:
        """When `wake` is next due, by the clock of `context.now`."""
        return None

    def wake(self) -> None:
        """Called when the deadline has come."""

    def judge(self, story: Story) -> str | None:
        """Returns a sentence if something went wrong in the story. It is asked again after each new step."""
        return None

    def report(
        self,
        sentence: str,
        steps: Iterable[Step],
        *,
        guid: int | None = None,
        group: Hashable = None,
        is_repeat: bool = True,
    ) -> None:
        """Reports a problem that belongs to no request. Those of one `group` that follow closely share a row.

        There, a repeat is counted, and its steps are added. Anything else replaces the sentence and the steps.
        """
        self.findings.append(Finding(sentence, tuple(steps), guid, group, is_repeat))
