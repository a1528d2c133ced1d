"""One replay on the window's bus: it plays, pauses, steps and seeks, and reads and indexes in its spare time."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from actors.messages.inspector import Inspected
from actors.messages.interaction import Toast
from actors.messages.replay import (
    ChooseConnection,
    ReplayOpened,
    ReplayProgress,
    Seek,
    SeekMessage,
    SetPlaying,
    SetSpeed,
    StepMessages,
)
from actors.messages.session import Phase, PhaseChanged, WorldReset
from actors.movement import STEP
from actors.playback import ActorFactory, Moment, ReplayRunner
from actors.runtime.bus import Bus
from app.capture.replay.index import Index
from app.capture.replay.loading import Capture, Reel
from app.capture.replay.viewer import Viewer
from app.game_data import choose_game_data
from app.wiring import game_actors

SETTLING = 2 * STEP
"""Long enough for a step to finish, so that a frame shows the messages of that very moment."""
_SAMPLE = 10_000
"""The busiest connection among this many messages is the one to open."""
_SLICE = 0.008
"""Seconds of work before others get a turn. Background work then rests as long, or the window would stutter."""
_TELL_EVERY = 0.1
_LONGEST_STALL = 0.25


async def play_capture(
    bus: Bus,
    path: Path,
    *,
    warn: Callable[[str], None],
    at: float | None = None,
    then_stop: bool = False,
    dat_dir: Path | None = None,
) -> None:
    """Runs until it is cancelled, or with `then_stop` until it has reached `at`. Raises `CaptureError`."""

    def warn_both(text: str) -> None:
        warn(text)
        warnings.append(text)

    warnings: list[str] = []
    capture = Capture(path, warn_both)
    while not capture.is_read and (then_stop or capture.count < _SAMPLE or (at or 0) > capture.reels[0].end):
        capture.read_on()
        await asyncio.sleep(0)
    reel = capture.reels[capture.busiest]
    if len(capture.reels) > 1:
        warn_both(f"{path} holds {len(capture.reels)} connections: replaying the busiest.")
    if at is None:
        at = reel.last_sight if then_stop else reel.first_sight or reel.summary().start
    elif capture.is_read and not at <= reel.end:
        warn_both(f"The last message in {path} is at {reel.end:.1f} s: showing that moment.")
        at = reel.end
    game_data = await choose_game_data(dat_dir)
    replay = Replay(bus, capture, lambda stage, clock: game_actors(stage, None, game_data, clock), warnings)
    replay.seek(Moment(at + SETTLING))
    replay.playing = not then_stop
    await replay.run(then_stop=then_stop)


class Replay:
    def __init__(self, bus: Bus, capture: Capture, cast: ActorFactory, notices: list[str]) -> None:
        self.playing = False
        self._bus = bus
        self._capture = capture
        self._cast = cast
        self._notices = notices
        """Warnings to show. Reading adds to them."""
        self._connection = capture.busiest
        self.index = Index(self._reel.messages, self._cast)
        self._speed = 1.0
        self._viewer = Viewer()
        self._shown: ReplayRunner | None = None
        self._goal: Moment | None = None
        self._arriving: tuple[ReplayRunner, Moment] | None = None
        self._stirred = asyncio.Event()
        self._told: tuple[ReplayOpened | None, ReplayProgress | None] = None, None
        self._told_at = -math.inf

    @property
    def _reel(self) -> Reel:
        return self._capture.reels[self._connection]

    @property
    def end(self) -> float:
        """A marker after the last message belongs to the capture's last connection."""
        is_last = self._reel.end >= max(reel.end for reel in self._capture.reels)
        marked = self._capture.markers[-1].time if is_last and self._capture.markers else 0.0
        return max(self._reel.end + SETTLING, marked)

    @property
    def is_indexed(self) -> bool:
        return self._capture.is_read and self.index.scout.now >= self.end

    def seek(self, goal: Moment) -> None:
        """One that is nearly there finishes first, so that dragging the timeline shows the way."""
        self._goal = goal

    async def run(self, *, then_stop: bool = False) -> None:
        controls: dict[type[BaseModel], Callable[[Any], None]] = {
            SetPlaying: self._set_playing,
            SetSpeed: self._set_speed,
            Seek: lambda wish: self.seek(Moment(max(wish.time, 0.0))),
            SeekMessage: lambda wish: self._go_to_message(wish.number + 1),
            StepMessages: self._step,
            ChooseConnection: self._choose,
        }
        with contextlib.ExitStack() as routes:
            for kind, obey in controls.items():
                routes.callback(self._bus.tap(kind, obey))
                routes.callback(self._bus.tap(kind, lambda _: self._stirred.set()))
            for kind in self.index.scout.handled - {*controls, WorldReset, Toast}:
                routes.callback(self._bus.tap(kind, lambda message: self._viewer.pass_in(message, self._shown)))
            routes.callback(self._bus.tap(Inspected, self._viewer.note))
            self._announce_reset()
            try:
                await self._work(then_stop)
            finally:
                self._shown = self._arriving = None
                self._capture.close()
                self.index.close()
                if not then_stop:
                    self._bus.publish(PhaseChanged(phase=Phase.CLOSED))

    async def _work(self, then_stop: bool) -> None:
        loop = asyncio.get_running_loop()
        passed = 0.0
        while not (then_stop and self._goal is None):
            now = loop.time()
            rest = math.inf
            if self._goal:
                self._pursue(self._goal)
                rest = 0.0
            elif self._shown and self.playing:
                rest = self._play(self._shown, passed * self._speed) / self._speed
            if rest and not self.is_indexed:
                self._prepare(Moment(self.end))
                rest = min(rest, _SLICE)
            self._tell(now, at_once=self._stirred.is_set() or rest == math.inf or (then_stop and not self._goal))
            self._stirred.clear()
            was_playing = self.playing and not self._goal
            await self._rest(rest)
            passed = min(loop.time() - now, _LONGEST_STALL) if was_playing else 0.0

    async def _rest(self, seconds: float) -> None:
        """A control ends it early."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(None if seconds == math.inf else min(seconds, _TELL_EVERY)):
                await self._stirred.wait()

    def _play(self, shown: ReplayRunner, seconds: float) -> float:
        """Returns the capture time until there is more to do."""
        shown.advance(self._within_reach(Moment(shown.now + seconds)), _timer(2 * _SLICE))
        if self._capture.is_read and shown.now >= self.end:
            self.playing = False
            self._bus.publish(Toast(text="The capture ends here"))
        return max(min(shown.next_event, self.end) - shown.now, _SLICE / 2 * self._speed)

    def _within_reach(self, goal: Moment) -> Moment:
        """Nothing may go past the last message read while another could still come at the same time."""
        if self._capture.is_read:
            return goal._replace(time=min(goal.time, self.end))
        return Moment(min(goal.time, self._reel.end), min(goal.played, len(self._reel.messages) - 1))

    def _prepare(self, goal: Moment) -> bool:
        """Reads or indexes for a moment. True once a seek to the goal has all that it needs."""
        is_out_of_time = _timer(_SLICE)
        while not self._capture.is_read and goal.time >= self._reel.end:
            self._capture.read_on()
            if is_out_of_time():
                return False
        return self.index.extend(self._within_reach(goal), is_out_of_time)

    def _pursue(self, goal: Moment) -> None:
        if self._arriving is None:
            if not self._prepare(goal):
                return
            self._arriving = self.index.runner_before(self._within_reach(goal)), goal
        runner, bound_for = self._arriving
        if runner.advance(self._within_reach(bound_for), _timer(_SLICE)):
            self._goal = None if goal is bound_for else goal
            self._arriving = self._shown = None
            self._announce_reset()
            self._shown = runner
            self._viewer.take_seat(runner, self._bus)
            self._stirred.set()

    def _announce_reset(self) -> None:
        self._bus.publish(WorldReset())
        self._bus.publish(opened := self._opened())
        self._told = opened, None

    def _opened(self) -> ReplayOpened:
        return ReplayOpened(
            log=self._reel.messages,
            markers=tuple(self._capture.markers),
            connections=tuple(reel.summary() for reel in self._capture.reels),
            connection=self._connection,
        )

    def _tell(self, now: float, *, at_once: bool) -> None:
        if not at_once and now - self._told_at < _TELL_EVERY:
            return
        progress = ReplayProgress(
            time=self._shown.now if self._shown else 0.0,
            played=self._shown.played if self._shown else 0,
            playing=self.playing,
            speed=self._speed,
            end=self.end,
            indexed=self.index.scout.now,
            seeking=min(self._goal.time, self.end) if self._goal else None,
        )
        news = self._opened(), progress
        for message, before in zip(news, self._told, strict=True):
            if message != before:
                self._bus.publish(message)
        self._told, self._told_at = news, now
        while self._notices and self._shown:
            self._bus.publish(Toast(text=self._notices.pop(0)))

    def _set_playing(self, wish: SetPlaying) -> None:
        self.playing = wish.playing
        if wish.playing and self._shown and not self._goal and self._capture.is_read and self._shown.now >= self.end:
            self._rewind()

    def _set_speed(self, wish: SetSpeed) -> None:
        self._speed = wish.speed

    def _rewind(self) -> None:
        self.seek(Moment((self._reel.first_sight or self._reel.summary().start) + SETTLING))

    def _step(self, step: StepMessages) -> None:
        if self._goal and self._goal.played < math.inf:  # An earlier step is still on its way.
            played = int(self._goal.played)
        else:
            played = self._shown.played if self._shown else 0
        self._go_to_message(played + step.count)

    def _go_to_message(self, played: int) -> None:
        self.playing = False
        times = self._reel.messages.times
        played = min(max(played, 0), len(times))
        goal = Moment(times[played - 1] + SETTLING if played else 0.0, played)
        is_next = self._shown and not self._goal and played == self._shown.played + 1
        if not (self._shown and is_next and self._shown.advance(self._within_reach(goal), _timer(_LONGEST_STALL))):
            self.seek(goal)

    def _choose(self, choice: ChooseConnection) -> None:
        if 0 <= choice.connection < len(self._capture.reels):
            self._connection, self._shown, self._arriving = choice.connection, None, None
            self.index.close()
            self.index = Index(self._reel.messages, self._cast)
            self._rewind()


def _timer(seconds: float) -> Callable[[], bool]:
    """On the real clock, whatever the loop's says: it measures work."""
    ends = time.perf_counter() + seconds
    return lambda: time.perf_counter() >= ends
