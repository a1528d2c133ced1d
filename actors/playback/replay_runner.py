"""Runs actors on a capture's clock, with no event loop.

One thing happens at a time, in an order that depends on the capture alone. So the world at a given moment is the same
however that moment was reached, and a copy of a runner carries on just as the original would.
"""

import logging
import math
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple, TypeVar

from pydantic import BaseModel

from actors.playback.scrollback import Scrollback
from actors.playback.source import Playback
from actors.runtime.actor import Actor, subscribe
from actors.runtime.bus import Bus
from protocol.capture.log import MessageLog

A = TypeVar("A", bound=Actor)
ActorFactory = Callable[[Bus, Callable[[], float]], Iterable[Actor]]
"""Makes the actors, given their bus and their clock."""

MAX_SILENCE = 120.0
"""Seconds without a message after which timers stop until the next one. A capture's clock can jump by years."""

log = logging.getLogger(__name__)


class Moment(NamedTuple):
    """A point in a replay: a time, and how many messages may have been played, since many can share a time."""

    time: float
    played: float = math.inf

    def is_within(self, other: "Moment") -> bool:
        return self.time <= other.time and self.played <= other.played


class _ForwardingBus(Bus):
    """The actors' bus, which also forwards each message to the window's bus, if one is attached."""

    def __init__(self) -> None:
        super().__init__()
        self.window_bus: Bus | None = None
        self.forwarding: BaseModel | None = None

    def publish(self, message: BaseModel) -> None:
        for listener in self._listeners.get(type(message), ()):
            listener(message)
        if self.window_bus:
            self.forward(self.window_bus, message)

    def forward(self, window_bus: Bus, message: BaseModel) -> None:
        before, self.forwarding = self.forwarding, message
        window_bus.publish(message)
        self.forwarding = before

    def wanted(self, kind: type[BaseModel]) -> bool:
        return super().wanted(kind) or bool(self.window_bus and self.window_bus.wanted(kind))


class ReplayRunner:
    def __init__(self, messages: MessageLog, make_actors: ActorFactory) -> None:
        self.now = self._last_message_at = 0.0
        self._bus = _ForwardingBus()
        self._playback = Playback(self._bus, messages)
        self._actors = [self._playback, *make_actors(self._bus, partial(getattr, self, "now")), Scrollback(self._bus)]
        self._deadlines = [math.inf] * len(self._actors)
        self._latest: list[dict[type, BaseModel]] = [{} for _ in self._actors]
        self._queue: deque[tuple[int, BaseModel]] = deque()
        self._is_working = False
        self._failed: set[int] = set()
        for index, actor in enumerate(self._actors):
            subscribe(actor, self._bus, partial(self._put, index), partial(self._keep_latest, index))
        for index, actor in enumerate(self._actors):
            self._run(index, actor.start)
        self._drain()

    @property
    def moment(self) -> Moment:
        return Moment(self.now, self._playback.played)

    @property
    def played(self) -> int:
        return self._playback.played

    @property
    def next_event(self) -> float:
        if self._deadlines[0] == math.inf and (next_message := self._playback.deadline) is not None:
            self._deadlines[0] = next_message  # The log has grown.
        due = min(self._deadlines)
        return max(due if due <= self._last_message_at + MAX_SILENCE else self._deadlines[0], self.now)

    @property
    def handled(self) -> set[type[BaseModel]]:
        return {kind for actor in self._actors for kind in actor.kinds}

    def advance(self, goal: Moment, is_out_of_time: Callable[[], bool] = lambda: False) -> bool:
        """Plays towards the goal. Returns True on reaching it, or False if `is_out_of_time` stopped it first."""
        while (due := self.next_event) <= goal.time:
            index = 0 if self._deadlines[0] <= due else self._deadlines.index(min(self._deadlines))
            if index == 0:
                if self.played >= goal.played:
                    return True
                self._last_message_at = due
            self.now = due
            self._run(index, self._actors[index].wake)
            self._drain()
            if is_out_of_time():
                return False
        self.now = max(self.now, goal.time)
        return True

    def run_timers(self, until: float) -> None:
        """Lets time pass with no more messages. After this the runner no longer follows the capture."""
        while (due := min(self._deadlines[1:])) <= until:
            self.now, index = max(self.now, due), self._deadlines.index(due, 1)
            self._run(index, self._actors[index].wake)
            self._drain()

    def actor(self, kind: type[A]) -> A:
        return next(actor for actor in self._actors if isinstance(actor, kind))

    def attach(self, window_bus: Bus) -> None:
        """Publishes the actors' current state on the window's bus, and forwards every message from then on."""
        self._bus.window_bus = window_bus
        for actor in self._actors:
            for message in actor.current_state():
                self._bus.forward(window_bus, message)

    def is_forwarding(self, message: BaseModel) -> bool:
        """Returns whether a message on the window's bus is one that this runner is forwarding."""
        return message is self._bus.forwarding

    def post(self, message: BaseModel) -> None:
        Bus.publish(self._bus, message)
        if not self._is_working:
            self._drain()

    def _put(self, index: int, message: BaseModel) -> None:
        self._queue.append((index, message))

    def _keep_latest(self, index: int, message: BaseModel) -> None:
        self._latest[index][type(message)] = message

    def _drain(self) -> None:
        while self._queue:
            index, message = self._queue.popleft()
            self._run(index, self._actors[index].handle, message)

    def _run(self, index: int, work: Callable[..., None], *arguments: BaseModel) -> None:
        """Runs one piece of an actor's work. A crash does not end the replay: such a capture is the most useful."""
        actor, latest = self._actors[index], self._latest[index]
        actor.now, self._deadlines[index], self._is_working = self.now, math.inf, True
        try:
            while latest:
                actor.handle(latest.popitem()[1])
            work(*arguments)
            if (deadline := actor.deadline) is not None:
                self._deadlines[index] = deadline
        except Exception as error:
            name = type(actor).__name__
            self._playback.log.stale[self.played - 1] = f"{name} failed with {type(error).__name__}: {error}"
            if index not in self._failed:
                self._failed.add(index)
                log.exception("%s failed at %.3f s of the replay, which goes on", name, self.now)
        finally:
            self._is_working = False
