"""Gives each actor its task and its queue."""

import asyncio
from collections.abc import Callable, Iterable
from typing import ClassVar

from pydantic import BaseModel

from actors.messages.inspector import QueuesMeasured
from actors.runtime.actor import Actor
from actors.runtime.bus import Bus

INBOX_LIMIT = 50_000
CONGESTED_AT = 2_000
BATCH = 64
_MEASURE_EVERY = 1.0


class ActorError(RuntimeError):
    """An actor crashed or could not keep up. The message names it."""


class OnDemand(Actor):
    """An actor that runs only if, when the connection starts, someone is listening for the type that it `serves`."""

    serves: ClassVar[type[BaseModel]]


class _Worker:
    def __init__(self, actor: Actor, bus: Bus) -> None:
        self.name = type(actor).__name__
        self._actor = actor
        self._deepest = 0
        self._loop = asyncio.get_running_loop()
        self.inbox: asyncio.Queue[BaseModel | float] = asyncio.Queue(INBOX_LIMIT)
        """Messages, and the deadlines of timers that have fired."""
        self._latest: dict[type, BaseModel] = {}
        self._overflowed = False
        self._timer: asyncio.TimerHandle | None = None
        self._routes: list[Callable[[], None]] = [
            bus.route(kind, self._keep_latest if kind in actor.latest_only else self._put) for kind in actor.kinds
        ]

    async def run(self) -> None:
        try:
            self._actor.now = self._loop.time()
            self._actor.start()
            while not self._overflowed:
                self._arm()
                first = await self.inbox.get()
                self._deepest = max(self._deepest, self.inbox.qsize() + 1)
                self._work(first)
                for _ in range(min(self.inbox.qsize(), BATCH - 1)):
                    self._work(self.inbox.get_nowait())
                if not self.inbox.empty():
                    await asyncio.sleep(0)
        except Exception as error:
            raise ActorError(f"{self.name} failed with {type(error).__name__}: {error}") from error
        raise ActorError(f"{self.name} fell more than {INBOX_LIMIT:,} messages behind")

    def take_depth(self) -> int:
        """Returns the inbox's greatest depth since the last call."""
        deepest, self._deepest = max(self._deepest, self.inbox.qsize()), 0
        return deepest

    def close(self) -> None:
        for stop in self._routes:
            stop()
        if self._timer:
            self._timer.cancel()

    def _put(self, item: BaseModel | float) -> None:
        if self.inbox.full():
            self._overflowed = True
        else:
            self.inbox.put_nowait(item)

    def _keep_latest(self, message: BaseModel) -> None:
        self._latest[type(message)] = message

    def _work(self, item: BaseModel | float) -> None:
        actor = self._actor
        actor.now = max(actor.now, self._loop.time())
        while self._latest:
            actor.handle(self._latest.popitem()[1])
        if isinstance(item, BaseModel):
            actor.handle(item)
            return
        # The loop may fire a timer up to one clock tick early.
        actor.now = max(actor.now, item)
        deadline = actor.deadline
        if deadline is not None and deadline <= actor.now:
            actor.wake()

    def _arm(self) -> None:
        deadline = self._actor.deadline
        if self._timer and self._timer.when() != deadline:
            self._timer.cancel()
            self._timer = None
        if deadline is not None and not self._timer:
            self._timer = self._loop.call_at(deadline, self._fire, deadline)

    def _fire(self, deadline: float) -> None:
        self._timer = None
        self._put(float(deadline))


class Runner:
    """Runs the actors. Inboxes fill from its construction on; `run` works through them until it is cancelled."""

    def __init__(self, bus: Bus, actors: Iterable[Actor]) -> None:
        self._bus = bus
        self._workers = [
            _Worker(actor, bus) for actor in actors if not isinstance(actor, OnDemand) or bus.wanted(actor.serves)
        ]

    @property
    def congested(self) -> bool:
        return any(worker.inbox.qsize() >= CONGESTED_AT for worker in self._workers)

    @property
    def busy(self) -> bool:
        return any(not worker.inbox.empty() for worker in self._workers)

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                for worker in self._workers:
                    group.create_task(worker.run())
                group.create_task(self._measure())
        except ExceptionGroup as crashes:  # Before Python 3.11.4, `except*` would wrap what is raised here.
            first = crashes.exceptions[0]
            raise first from first.__cause__
        finally:
            for worker in self._workers:
                worker.close()

    async def _measure(self) -> None:
        while self._bus.wanted(QueuesMeasured):
            await asyncio.sleep(_MEASURE_EVERY)
            self._bus.publish(QueuesMeasured(depths={worker.name: worker.take_depth() for worker in self._workers}))
