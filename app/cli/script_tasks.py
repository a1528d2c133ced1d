"""Runs a script's `main` together with the tasks that it starts, so that none outlives it or fails unseen."""

import asyncio
import weakref
from collections.abc import Awaitable, Callable
from contextvars import ContextVar, copy_context
from typing import Any

from app.client.tracebacks import error_line
from app.failures import DisconnectedError
from app.main_loop import user_tasks

CLEANUP_GRACE = 5.0
"""Seconds that cancelled tasks get for their `finally` blocks, before the character logs off."""
AWAIT_GRACE = 5.0
"""Seconds that a failed task can go without being awaited before we say so."""

_in_script = ContextVar("in_script", default=False)


class ScriptTasks:
    """One run of a script. It ends when `main` does, or when a task or callback fails and nothing can catch that."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self.errors: list[BaseException] = []
        """What the script left uncaught, in order."""
        self._warn = warn
        self._loop = asyncio.get_running_loop()
        self._ended = asyncio.Event()
        self._running: set[asyncio.Task[Any]] = set()
        self._failed: weakref.WeakSet[asyncio.Task[Any]] = weakref.WeakSet()

    async def run(self, main: Callable[[], Awaitable[None]]) -> None:
        """Runs `main` until the script ends, then cancels its other tasks and waits for them."""
        context = copy_context()
        context.run(_in_script.set, True)
        self._loop.set_task_factory(self._create_task)
        self._loop.set_exception_handler(self._on_loop_error)
        try:
            context.run(self._loop.create_task, self._run_main(main))
            await self._ended.wait()
        except asyncio.CancelledError:
            self.errors = [each for each in self.errors if not isinstance(each, asyncio.CancelledError)]
            raise
        finally:
            self._ended.set()
            try:
                await self._cancel_all()
            finally:
                self._loop.set_task_factory(None)
                self._loop.set_exception_handler(None)
                for task in list(self._failed):
                    if _unseen_error(task):
                        self._fail(task.exception())

    async def _run_main(self, main: Callable[[], Awaitable[None]]) -> None:
        try:
            await main()
        except asyncio.CancelledError as error:
            if not self._ended.is_set():  # It was not we who cancelled it, as when it awaits a task that it cancelled.
                self._fail(error)
        except (SystemExit, KeyboardInterrupt, GeneratorExit):
            raise
        except BaseException as error:
            self._fail(error)
        finally:
            self._ended.set()

    async def _cancel_all(self) -> None:
        for task in self._running:
            task.cancel()
        if self._running:
            await asyncio.wait(self._running, timeout=CLEANUP_GRACE)

    def _create_task(self, loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> asyncio.Task[Any]:
        task = asyncio.Task(work, loop=loop, **options)
        if _in_script.get():
            user_tasks.add(task)
            self._running.add(task)
            task.add_done_callback(self._on_done)
        return task

    def _on_done(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if _unseen_error(task):
            self._failed.add(task)
            self._loop.call_later(AWAIT_GRACE, self._check_awaited, weakref.ref(task))

    def _check_awaited(self, reference: Callable[[], asyncio.Task[Any] | None]) -> None:
        """Reports a failed task that the script still holds. It may yet await it, so only a lost link ends it."""
        if (task := reference()) and (error := _unseen_error(task)):
            if isinstance(error, DisconnectedError):
                self._fail(task.exception())
            else:
                self._warn(f"A task of the script has failed, and nothing has awaited it yet: {error_line(error)}")

    def _on_loop_error(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """Handles an error in a callback, or in a failed task that was garbage collected without being awaited."""
        if "exception" in context and ("future" in context or "handle" in context):
            loop.call_soon_threadsafe(self._ended.set)  # The collector can run on any thread.
            self._record(context["exception"])
        else:
            loop.default_exception_handler(context)

    def _fail(self, error: BaseException | None) -> None:
        self._record(error)
        self._ended.set()

    def _record(self, error: BaseException | None) -> None:
        # MainLoop has already acted on an exit.
        if error and error not in self.errors and not isinstance(error, SystemExit | KeyboardInterrupt):
            self.errors.append(error)


def _unseen_error(task: asyncio.Task[Any]) -> BaseException | None:
    """Returns the task's error if nothing has retrieved it. asyncio's public calls would count as retrieving it."""
    return task._exception if task._log_traceback else None
