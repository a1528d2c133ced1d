"""Runs actors on a capture's clock, with no event loop.

One thing happens at a time, in an order that depends on the capture alone. So the world at a given moment is the same
however that moment was reached, and a copy of a theatre carries on just as the original would.
"""

import logging
import math
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from pydantic import BaseModel

from actors.playback.scrollback import Scrollback
from actors.playback.source import Playback
from actors.runtime.actor import Actor, handlers_of
from actors.runtime.bus import Bus
from protocol.capture.log import MessageLog

ActorFactory = Callable[[Bus, Callable[[], float]], Iterable[Actor]]
"""Makes the actors, given their bus and their clock."""

LONGEST_SILENCE = 120.0
"""After this long without a message the world stands still until the next. A capture's clock can jump by years."""

log = logging.getLogger(__name__)


class Moment(NamedTuple):
    """Many messages can share a time, so a moment also says how many may have been played."""

    time: float
    played: float = math.inf

    def is_within(self, other: "Moment") -> bool:
        return self.time <= other.time and self.played <= other.played


class _StageBus(Bus):
    """What the actors say also reaches the audience, if there is one."""

    def __init__(self) -> None:
        super().__init__()
        self.audience: Bus | None = None
        self.passing_on: BaseModel | None = None

    def publish(self, message: BaseModel) -> None:
        super().publish(message)
        if self.audience:
            self.tell_audience(self.audience, message)

    def tell_audience(self, audience: Bus, message: BaseModel) -> None:
        before, self.passing_on = self.passing_on, message
        audience.publish(message)
        self.passing_on = before

    def wanted(self, kind: type[BaseModel]) -> bool:
        return super().wanted(kind) or bool(self.audience and self.audience.wanted(kind))


class ReplayRunner:
    def __init__(self, messages: MessageLog, cast: ActorFactory) -> None:
        self.now = self._heard_at = 0.0
        self._bus = _StageBus()
        self._playback = Playback(self._bus, messages)
        self._actors = [self._playback, *cast(self._bus, partial(getattr, self, "now")), Scrollback(self._bus)]
        self._deadlines = [math.inf] * len(self._actors)
        self._latest: list[dict[type, BaseModel]] = [{} for _ in self._actors]
        self._queue: deque[tuple[int, BaseModel]] = deque()
        self._is_working = False
        self._failed: set[int] = set()
        for index, actor in enumerate(self._actors):
            for kind in handlers_of(actor):
                self._bus.route(kind, partial(self._keep_latest if kind in actor.latest_only else self._put, index))
        for index, actor in enumerate(self._actors):
            self._run(index, actor.start)
        self._settle()

    @property
    def moment(self) -> Moment:
        return Moment(self.now, self._playback.played)

    @property
    def played(self) -> int:
        return self._playback.played

    @property
    def next_event(self) -> float:
        self._deadlines[0] = _or_never(self._playback.deadline)  # The log may have grown.
        due = min(self._deadlines)
        return max(due if due <= self._heard_at + LONGEST_SILENCE else self._deadlines[0], self.now)

    @property
    def handled(self) -> set[type[BaseModel]]:
        return {kind for actor in self._actors for kind in handlers_of(actor)}

    def advance(self, goal: Moment, is_out_of_time: Callable[[], bool] = lambda: False) -> bool:
        """True once it has come as far as the goal lets it."""
        while (due := self.next_event) <= goal.time:
            index = 0 if self._deadlines[0] <= due else self._deadlines.index(min(self._deadlines))
            if index == 0:
                if self.played >= goal.played:
                    return True
                self._heard_at = due
            self.now = due
            self._run(index, self._actors[index].wake)
            self._settle()
            if is_out_of_time():
                return False
        self.now = max(self.now, goal.time)
        return True

    def open_to(self, audience: Bus) -> None:
        """Tells an audience that knows nothing how things stand, and from then on all that happens."""
        self._bus.audience = audience
        for actor in self._actors:
            for message in actor.current_state():
                self._bus.tell_audience(audience, message)

    def is_saying(self, message: BaseModel) -> bool:
        """Whether a message on the audience's bus is the actors' own, on its way out."""
        return message is self._bus.passing_on

    def tell(self, message: BaseModel) -> None:
        Bus.publish(self._bus, message)
        if not self._is_working:
            self._settle()

    def _put(self, index: int, message: BaseModel) -> None:
        self._queue.append((index, message))

    def _keep_latest(self, index: int, message: BaseModel) -> None:
        self._latest[index][type(message)] = message

    def _settle(self) -> None:
        while self._queue:
            index, message = self._queue.popleft()
            self._run(index, self._actors[index].handle, message)

    def _run(self, index: int, work: Callable[..., None], *arguments: BaseModel) -> None:
        """An actor that fails does not end the replay: a capture that makes one fail is the most worth looking at."""
        actor, latest = self._actors[index], self._latest[index]
        actor.now, self._deadlines[index], self._is_working = self.now, math.inf, True
        try:
            while latest:
                actor.handle(latest.popitem()[1])
            work(*arguments)
            self._deadlines[index] = _or_never(actor.deadline)
        except Exception as error:
            name = type(actor).__name__
            self._playback.log.stale[self.played - 1] = f"{name} failed with {type(error).__name__}: {error}"
            if index not in self._failed:
                self._failed.add(index)
                log.exception("%s failed at %.3f s of the replay, which goes on", name, self.now)
        finally:
            self._is_working = False


def _or_never(deadline: float | None) -> float:
    return math.inf if deadline is None else deadline
