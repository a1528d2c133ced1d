"""A compiled filter, and the ways to join filters. A filter knows when a message's class alone decides the answer."""

from collections.abc import Callable, Iterable, Sequence

from protocol.capture.log import LoggedMessage
from protocol.codec import Message


class Filter:
    """Call it with a message to learn whether that matches."""

    def __init__(
        self, test: Callable[[LoggedMessage], bool], by_class: Callable[[LoggedMessage], bool | None] = lambda _: None
    ) -> None:
        """`by_class` gives the answer that holds for every message of the same class, or None if it depends."""
        self._test = test
        self._by_class = by_class
        self._answers: dict[type[Message] | None, bool | None] = {None: None}

    def __call__(self, logged: LoggedMessage) -> bool:
        answer = self.for_class_of(logged)
        return self._test(logged) if answer is None else answer

    def select(self, messages: Iterable[LoggedMessage]) -> list[LoggedMessage]:
        return [each for each in messages if self._answers.get(each.declared_as) or self(each)]

    def for_class_of(self, logged: LoggedMessage) -> bool | None:
        """Whether all messages of this one's class match (True), none does (False), or each must be tested (None)."""
        if logged.declared_as not in self._answers:
            self._answers[logged.declared_as] = self._by_class(logged)
        return self._answers[logged.declared_as]


EVERYTHING = Filter(lambda _: True, lambda _: True)


def only_if(could_match: Callable[[type[Message]], bool], test: Callable[[LoggedMessage], bool]) -> Filter:
    """Returns a filter that applies `test` only to the classes that could match."""
    return Filter(test, lambda logged: False if logged.declared_as and not could_match(logged.declared_as) else None)


def negated(inner: Filter) -> Filter:
    def by_class(logged: LoggedMessage) -> bool | None:
        return None if (answer := inner.for_class_of(logged)) is None else not answer

    return Filter(lambda logged: not inner(logged), by_class)


def any_of(parts: Sequence[Filter]) -> Filter:
    return _joined(parts, decisive=True)


def all_of(parts: Sequence[Filter]) -> Filter:
    return _joined(parts, decisive=False)


def _joined(parts: Sequence[Filter], *, decisive: bool) -> Filter:
    """One part that gives the decisive answer settles the whole."""

    def by_class(logged: LoggedMessage) -> bool | None:
        answers = {part.for_class_of(logged) for part in parts}
        return decisive if decisive in answers else None if None in answers else not decisive

    join = any if decisive else all
    return parts[0] if len(parts) == 1 else Filter(lambda logged: join(part(logged) for part in parts), by_class)
