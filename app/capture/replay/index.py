"""Plays a capture ahead of the viewer, unseen, leaving copies of the actors for seeks to start from."""

import gc
import time
from collections.abc import Callable

from actors.playback import ActorFactory, Moment, ReplayRunner
from actors.playback.copying import Frozen
from protocol.capture.log import MessageLog

SPACING = 0.15
"""CPU seconds of playing from one checkpoint to the next, which is the most that a seek has to play."""
MOST_BYTES = 192 << 20
MOST_CHECKPOINTS = 1_000
_FREEZE_EVERY = 20
"""Checkpoints. They keep millions of objects alive, and a full garbage collection would go through them for seconds."""


class Index:
    def __init__(self, messages: MessageLog, cast: ActorFactory, spacing: float = SPACING) -> None:
        self.scout = ReplayRunner(messages, cast)
        self.checkpoints = [(self.scout.moment, Frozen(self.scout))]
        self._spacing = spacing
        self._worked = 0.0
        self._size = 0
        self._has_frozen = False

    def extend(self, goal: Moment, is_out_of_time: Callable[[], bool]) -> bool:
        """True once it has come as far as the goal lets it."""
        began = time.thread_time()
        has_arrived = self.scout.advance(goal, is_out_of_time)
        self._worked += time.thread_time() - began
        if self._worked >= self._spacing:
            self._worked = 0.0
            self.checkpoints.append((self.scout.moment, frozen := Frozen(self.scout)))
            self._size += frozen.size
            if len(self.checkpoints) % _FREEZE_EVERY == 0:
                gc.freeze()
                self._has_frozen = True
            if self._size > MOST_BYTES or len(self.checkpoints) > MOST_CHECKPOINTS:
                self._thin_out()
        return has_arrived

    def runner_before(self, goal: Moment) -> ReplayRunner:
        usable = (frozen for moment, frozen in reversed(self.checkpoints) if moment.is_within(goal))
        return next(usable, self.checkpoints[0][1]).thaw()

    def close(self) -> None:
        """Let go of every other theatre first: what is still alive here is frozen again."""
        del self.scout, self.checkpoints
        if self._has_frozen:
            gc.unfreeze()
            gc.collect()
            gc.freeze()

    def _thin_out(self) -> None:
        """Seeks get slower rather than memory running out."""
        self.checkpoints = self.checkpoints[::2]
        self._size = sum(frozen.size for _, frozen in self.checkpoints)
        self._spacing *= 2
