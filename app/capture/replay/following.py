"""The replay of a live capture. It shows the newest moment, until the user pauses or goes back."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import BaseModel

from actors.messages.interaction import Toast
from actors.messages.replay import ChooseConnection, DropMarker, FollowLive, ReplayProgress, SaveReport, SetSpeed
from actors.playback import ActorFactory, Moment, ReplayRunner
from actors.runtime.bus import Bus
from app.capture.recording.stretch import save_stretch
from app.capture.replay.index import SLICE, Index, timer
from app.capture.replay.live import LiveCapture, LiveLog
from app.capture.replay.player import Replay
from protocol.capture.connections import LINK_TIMEOUT

_MAX_LAG = 5.0
"""Seconds behind the newest message from which a seek catches up, since playing would flood the window."""
_CAUGHT_UP = 0.5
"""A replay that plays to within this many seconds of the present follows it from there."""
_SPARE_INDEXES = 3
"""How many other clients are indexed in the background, so that switching to them is quick."""


class LiveReplay(Replay[LiveLog]):
    _capture: LiveCapture

    def __init__(self, bus: Bus, capture: LiveCapture, make_actors: ActorFactory, notices: list[str]) -> None:
        """Opens at the newest moment of the client that came last."""
        active = [part for part in capture.logs if part.is_active(capture.now)]
        super().__init__(bus, capture, make_actors, notices, capture.logs.index((active or capture.logs)[-1]), None)
        self._wakeup = capture.changed
        self._following = self.playing = True
        self._goal = Moment(self.end)
        self._spare: dict[LiveLog, Index] = {}

    @property
    def end(self) -> float:
        return super().end if self._capture.is_read or self._log.next_part else max(self._capture.now, self._log.end)

    def seek(self, goal: Moment) -> None:
        self._following = False
        super().seek(goal)

    async def run(self, *, then_stop: bool = False) -> None:
        try:
            await super().run(then_stop=then_stop)
        finally:
            while self._spare:
                self._spare.popitem()[1].close()

    def _controls(self) -> dict[type[BaseModel], Callable[[Any], None]]:
        return super()._controls() | {FollowLive: lambda _: self._follow(), DropMarker: self._drop_marker}

    def _next_slice(self, passed: float) -> float:
        self._following &= self.playing
        if self._log not in self._capture.logs:
            self._notices.append("That play is no longer kept: showing the newest.")
            self._show_live(self._successor() or self._capture.logs[-1])
        elif self._following and not self._log.is_active(self._capture.now) and (successor := self._successor()):
            self._show_live(successor)
        rest = super()._next_slice(passed)
        if self._capture.is_read:
            return rest
        return SLICE if rest > SLICE and not self._index_others() else min(rest, _CAUGHT_UP)

    def _index_others(self) -> bool:
        """Indexes the other clients that are playing, for one time slice. Returns True if they are up to date."""
        now, is_out_of_time = self._capture.now, timer(SLICE)
        for part in [each for each in self._spare if not each.is_active(now, LINK_TIMEOUT)]:
            self._spare.pop(part).close()
        for part in self._capture.logs:
            is_new = part is not self._log and part not in self._spare
            if is_new and len(self._spare) < _SPARE_INDEXES and part.is_active(now):
                self._spare[part] = Index(part.messages, self._make_actors)
        return all(index.extend(part.final_before(Moment(now)), is_out_of_time) for part, index in self._spare.items())

    def _switch_index(self, log: LiveLog) -> Index:
        if log is self._log:
            return self.index
        if log not in self._spare:
            return super()._switch_index(log)
        self._spare[self._log] = self.index
        return self._spare.pop(log)

    def _successor(self) -> LiveLog | None:
        """Returns what to follow when the log shown has ended: its next part, or else the client that came last."""
        if (part := self._log.next_part) and part in self._capture.logs:
            return part
        return next((each for each in reversed(self._capture.logs) if each.is_active(self._capture.now)), None)

    def _play(self, shown: ReplayRunner, seconds: float) -> float:
        if self._following and self._log.end - shown.now > _MAX_LAG:
            self._goal = Moment(self.end)
            return 0.0
        if self._following and not self._capture.is_read:
            shown.advance(Moment(max(self.end, shown.now)), timer(2 * SLICE))
            return max(shown.next_event - shown.now, SLICE / 2)
        rest = super()._play(shown, _MAX_LAG if self._following else seconds)
        if not self._capture.is_read and self._speed >= 1 and shown.now >= self.end - _CAUGHT_UP:
            self._follow()
        return rest

    def _clamp(self, goal: Moment) -> Moment:
        return goal._replace(time=min(goal.time, self.end))

    def _prepare(self, goal: Moment) -> bool:
        """Indexes for one time slice, but not beyond what is final, so that a checkpoint misses no message."""
        return self.index.extend(super()._clamp(goal), timer(SLICE))

    def _progress(self) -> ReplayProgress:
        is_live = not self._capture.is_read
        return super()._progress().model_copy(update={"live": is_live, "following": is_live and self._following})

    def _follow(self) -> None:
        self._following, self.playing, self._speed = True, True, 1.0

    def _show_live(self, part: LiveLog) -> None:
        self._show_log(part)
        self._follow()
        self._goal = Moment(self.end)

    def _set_speed(self, control: SetSpeed) -> None:
        self._following &= control.speed >= 1
        if not self._following:
            super()._set_speed(control)

    def _choose(self, choice: ChooseConnection) -> None:
        """Follows a client that is playing, and replays any other from its start."""
        logs = self._capture.logs
        if 0 <= choice.connection < len(logs) and logs[choice.connection].is_active(self._capture.now):
            self._show_live(logs[choice.connection])
        else:
            super()._choose(choice)

    def _drop_marker(self, marker: DropMarker) -> None:
        time = self._shown.now if self._shown else self.end
        self._bus.publish(Toast(text=f"Marked: {self._capture.mark(time, marker.text)}"))

    def _report_writer(self, request: SaveReport) -> Callable[[], str]:
        if request.stretch is None:  # Up to the present, so that it has the latest marker.
            request = request.model_copy(update={"stretch": (self._log.summary().start, self.end)})
        began, markers, part = self._capture.began or 0.0, self._capture.markers.copy(), self._log
        return partial(save_stretch, request, began, part.messages, markers, self._make_actors, part.earlier_names)
