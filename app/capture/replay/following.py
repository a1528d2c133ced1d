"""The replay of a live capture. It shows the newest moment, until the user pauses or goes back."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import BaseModel

from actors.messages.interaction import Toast
from actors.messages.replay import ChooseConnection, DropMarker, FollowLive, ReplayProgress, SaveReport, SetSpeed
from actors.playback import ActorFactory, Moment, ReplayRunner
from actors.runtime.bus import Bus
from app.capture.recording.stretch import save_stretch
from app.capture.replay.index import SLICE, timer
from app.capture.replay.live import LiveCapture, LiveLog
from app.capture.replay.player import Replay

_MAX_LAG = 5.0
"""Seconds behind the newest message from which a seek catches up, since playing would flood the window."""
_CAUGHT_UP = 0.5
"""A replay that plays to within this many seconds of the present follows it from there."""


class LiveReplay(Replay[LiveLog]):
    _capture: LiveCapture

    def __init__(self, bus: Bus, capture: LiveCapture, make_actors: ActorFactory, notices: list[str]) -> None:
        """Opens at the newest moment of the client that came last."""
        active = [part for part in capture.logs if part.is_active(capture.now)]
        super().__init__(bus, capture, make_actors, notices, capture.logs.index((active or capture.logs)[-1]), None)
        self._wakeup = capture.changed
        self._following = self.playing = True
        self._goal = Moment(self.end)

    @property
    def end(self) -> float:
        return super().end if self._capture.is_read or self._log.next_part else max(self._capture.now, self._log.end)

    def seek(self, goal: Moment) -> None:
        self._following = False
        super().seek(goal)

    def _controls(self) -> dict[type[BaseModel], Callable[[Any], None]]:
        return super()._controls() | {FollowLive: lambda _: self._follow(), DropMarker: self._drop_marker}

    def _next_slice(self, passed: float) -> float:
        self._following &= self.playing
        if self._log not in self._capture.logs:
            self._notices.append("That play is no longer kept: showing the newest.")
            self._show_live(self._successor() or self._capture.logs[-1])
        elif self._following and not self._log.is_active(self._capture.now) and (successor := self._successor()):
            self._show_live(successor)
        return min(super()._next_slice(passed), math.inf if self._capture.is_read else _CAUGHT_UP)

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
