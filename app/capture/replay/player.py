"""One replay on the window's bus: it plays, pauses, steps and seeks, and reads and indexes in its spare time."""

import asyncio
import contextlib
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Generic

from pydantic import BaseModel

from actors.actions.explainer import Explainer
from actors.messages.actions import ProblemsMarked
from actors.messages.inspector import Inspected
from actors.messages.interaction import Toast
from actors.messages.movement import FrameWanted
from actors.messages.replay import (
    ChooseConnection,
    ReplayOpened,
    ReplayProgress,
    SaveReport,
    Seek,
    SeekMessage,
    SetPlaying,
    SetSpeed,
    ShowMessage,
    StepMessages,
)
from actors.messages.session import Phase, PhaseChanged, WorldReset
from actors.playback import ActorFactory, Moment, ReplayRunner
from actors.runtime.bus import Bus
from app.capture.recording.recorder import save_in_background
from app.capture.replay.index import SLICE, Index, timer
from app.capture.replay.loading import LoadedCapture, Log
from app.capture.replay.view import SETTLING, CaptureView, Spectator
from app.capture.replay.viewer import Viewer

_PROGRESS_INTERVAL = 0.1
_MAX_STALL = 0.25


class Replay(ABC, Generic[Log]):
    def __init__(
        self,
        bus: Bus,
        capture: LoadedCapture[Log],
        make_actors: ActorFactory,
        notices: list[str],
        connection: int,
        selected: int | None,
    ) -> None:
        self.playing = False
        self._bus = bus
        self._capture = capture
        self._make_actors = make_actors
        self._notices = notices
        """Warnings to show. Reading adds to them."""
        self._log = capture.logs[connection]
        self.index = Index(self._log.messages, self._make_actors)
        self._speed = 1.0
        self._viewer = Viewer(selected)
        self._link: ShowMessage | None = None
        """The message to show once the seek has arrived."""
        self._shown: ReplayRunner | None = None
        self._goal: Moment | None = None
        self._seeking: tuple[ReplayRunner, Moment] | None = None
        self._wakeup = asyncio.Event()
        self._is_progress_due = False
        self._published: tuple[BaseModel | None, ...] = None, None, None
        self._published_at = -math.inf

    @property
    def end(self) -> float:
        return max(self._log.end + SETTLING, self._capture.end_of(self._log))

    @property
    def is_indexed(self) -> bool:
        return self._capture.is_read and self.index.runner.now >= self.end

    def seek(self, goal: Moment) -> None:
        """Sets the seek's goal. One that is nearly there finishes first, so that dragging the timeline shows frames."""
        self._goal = goal

    def view(self) -> CaptureView | None:
        """Returns a view of the moment shown, or None while there is none."""
        return self._shown.actor(Spectator).view(self._shown.now) if self._shown else None

    def pause_after(self, number: int, *, showing: int) -> None:
        self._go_to_message(number + 1)
        self._link = ShowMessage(number=showing)

    async def run(self, *, then_stop: bool = False) -> None:
        controls = self._controls()
        with contextlib.ExitStack() as routes:
            for kind, handler in controls.items():
                routes.callback(self._bus.tap(kind, handler))
                routes.callback(self._bus.tap(kind, lambda _: self._wake()))
            for kind in self.index.runner.handled - {*controls, WorldReset, Toast}:
                routes.callback(self._bus.tap(kind, lambda message: self._viewer.forward(message, self._shown)))
            routes.callback(self._bus.tap(Inspected, self._viewer.note))
            self._announce_reset()
            try:
                await self._work(then_stop)
            finally:
                self._shown = self._seeking = None
                self.index.close()
                if not then_stop:
                    self._bus.publish(PhaseChanged(phase=Phase.CLOSED))

    def _controls(self) -> dict[type[BaseModel], Callable[[Any], None]]:
        return {
            SetPlaying: self._set_playing,
            SetSpeed: self._set_speed,
            Seek: lambda control: self.seek(Moment(max(control.time, 0.0))),
            SeekMessage: lambda control: self._go_to_message(control.number + 1),
            StepMessages: self._step,
            ChooseConnection: self._choose,
            SaveReport: self._save,
        }

    def _wake(self) -> None:
        self._is_progress_due = True
        self._wakeup.set()

    async def _work(self, then_stop: bool) -> None:
        loop = asyncio.get_running_loop()
        passed = 0.0
        while not (then_stop and self._goal is None):
            now = loop.time()
            rest = self._next_slice(passed)
            self._publish_progress(
                now, at_once=self._is_progress_due or rest == math.inf or (then_stop and not self._goal)
            )
            self._is_progress_due = False
            self._wakeup.clear()
            was_playing = self.playing and not self._goal
            await self._rest(rest)
            passed = min(loop.time() - now, _MAX_STALL) if was_playing else 0.0

    def _next_slice(self, passed: float) -> float:
        """Seeks, plays or indexes for one time slice. Returns the seconds until there is more to do."""
        rest = math.inf
        if self._goal:
            self._continue_seek(self._goal)
            rest = 0.0
        elif self._shown and self.playing:
            rest = self._play(self._shown, passed * self._speed) / self._speed
        if rest and not self.is_indexed and not self._prepare(Moment(self.end)):
            rest = min(rest, SLICE)
        return rest

    async def _rest(self, seconds: float) -> None:
        """Sleeps for the seconds, or until a control message arrives."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(None if seconds == math.inf else min(seconds, _PROGRESS_INTERVAL)):
                await self._wakeup.wait()

    def _play(self, shown: ReplayRunner, seconds: float) -> float:
        """Plays for some seconds. Returns the capture time until there is more to do."""
        shown.advance(self._clamp(Moment(shown.now + seconds)), timer(2 * SLICE))
        if self._capture.is_read and shown.now >= self.end:
            self.playing = False
            self._bus.publish(Toast(text="The capture ends here"))
        return max(min(shown.next_event, self.end) - shown.now, SLICE / 2 * self._speed)

    def _clamp(self, goal: Moment) -> Moment:
        """Limits a goal to what has been read."""
        return goal._replace(time=min(goal.time, self.end)) if self._capture.is_read else self._log.final_before(goal)

    @abstractmethod
    def _prepare(self, goal: Moment) -> bool:
        """Reads or indexes for one time slice. Returns True once a seek to the goal has all that it needs."""

    def _continue_seek(self, goal: Moment) -> None:
        if self._seeking is None:
            if not self._prepare(goal):
                return
            self._seeking = self.index.runner_before(self._clamp(goal)), goal
        runner, target = self._seeking
        if runner.advance(self._clamp(target), timer(SLICE)):
            self._goal = None if goal is target else goal
            self._seeking = self._shown = None
            self._announce_reset()
            self._shown = runner
            self._viewer.attach(runner, self._bus)
            self._show_still()
            self._wake()

    def _announce_reset(self) -> None:
        self._bus.publish(WorldReset())
        self._bus.publish(opened := self._opened())
        self._published = opened, None, None

    def _opened(self) -> ReplayOpened:
        return ReplayOpened(
            log=self._log.messages,
            markers=tuple(self._capture.markers),
            connections=tuple(log.summary() for log in self._capture.logs),
            connection=self._capture.logs.index(self._log),
        )

    def _progress(self) -> ReplayProgress:
        return ReplayProgress(
            time=self._shown.now if self._shown else 0.0,
            played=self._shown.played if self._shown else 0,
            playing=self.playing,
            speed=self._speed,
            end=self.end,
            indexed=self.index.runner.now,
            seeking=min(self._goal.time, self.end) if self._goal else None,
        )

    def _publish_progress(self, now: float, *, at_once: bool) -> None:
        if not at_once and now - self._published_at < _PROGRESS_INTERVAL:
            return
        problems = ProblemsMarked(marks=self.index.runner.actor(Explainer).problem_marks)
        messages = self._opened(), self._progress(), problems
        for message, before in zip(messages, self._published, strict=True):
            if message != before:
                self._bus.publish(message)
        self._published, self._published_at = messages, now
        if self._link and self._shown:
            self._bus.publish(self._link)
            self._link = None
        while self._notices and self._shown:
            self._bus.publish(Toast(text=self._notices.pop(0)))

    def _set_playing(self, control: SetPlaying) -> None:
        self.playing = control.playing
        self._show_still()
        if control.playing and self._shown and not self._goal and self._capture.is_read and self._shown.now >= self.end:
            self._rewind()

    def _set_speed(self, control: SetSpeed) -> None:
        self._speed = control.speed

    def _rewind(self) -> None:
        self.seek(Moment((self._log.first_visible or self._log.summary().start) + SETTLING))

    def _step(self, step: StepMessages) -> None:
        if self._goal and self._goal.played < math.inf:  # An earlier step is still on its way.
            played = int(self._goal.played)
        else:
            played = self._shown.played if self._shown else 0
        self._go_to_message(played + step.count)

    def _go_to_message(self, played: int) -> None:
        self.playing = False
        times = self._log.messages.times
        played = min(max(played, 0), len(times))
        goal = Moment(times[played - 1] + SETTLING if played else 0.0, played)
        is_next = self._shown and not self._goal and played == self._shown.played + 1
        if not (self._shown and is_next and self._shown.advance(self._clamp(goal), timer(_MAX_STALL))):
            self.seek(goal)
        self._show_still()

    def _show_still(self) -> None:
        if self._shown and not self.playing and not self._goal:
            self._shown.post(FrameWanted())

    def _save(self, request: SaveReport) -> None:
        self._bus.publish(Toast(text="Saving the stretch…"))
        save_in_background(self._bus, request.path, self._report_writer(request))

    @abstractmethod
    def _report_writer(self, request: SaveReport) -> Callable[[], str]:
        """Returns the function that writes a stretch, which can run on any thread."""

    def _choose(self, choice: ChooseConnection) -> None:
        if 0 <= choice.connection < len(self._capture.logs):
            self._show_log(self._capture.logs[choice.connection])
            self._rewind()

    def _show_log(self, log: Log) -> None:
        self._shown = self._seeking = None
        self.index, self._log = self._switch_index(log), log

    def _switch_index(self, log: Log) -> Index:
        """Gives up the index in use, and returns one for the log."""
        self.index.close()
        return Index(log.messages, self._make_actors)
