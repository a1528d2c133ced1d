"""Runs what is typed into the console dock, on the actors' loop, as a script would run."""

import ast
import asyncio
import inspect
import io
import linecache
import pprint
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from actors.messages.console import CodeOutput, ConsoleBusy, InterruptCode, RunCode
from actors.runtime.bus import Bus
from app.client.tracebacks import user_traceback
from app.main_loop import user_tasks

_FILE = "<console"
_REMEMBERED_ENTRIES = 200
"""How many recent entries keep their source lines for tracebacks."""


class Console:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._globals: dict[str, Any] = {
            "__name__": "__console__",
            "asyncio": asyncio,
            "me": None,
            "print": self._print,
        }
        self._get_me: Callable[[], object] | None = None
        self._queue: deque[str] = deque()
        self._entries = 0
        self._task: asyncio.Task[None] | None = None

    def __enter__(self) -> Self:
        self._unsubscribes = (
            self._bus.tap(RunCode, self._enqueue),
            self._bus.tap(InterruptCode, lambda _: self._interrupt()),
        )
        return self

    def __exit__(self, *_: object) -> None:
        for unsubscribe in self._unsubscribes:
            unsubscribe()
        self._interrupt()

    @contextmanager
    def binding(self, get_me: Callable[[], object]) -> Iterator[None]:
        """Binds the console's `me` during the block. It is looked up again for each entry, as a replay moves on."""
        self._get_me, self._globals["me"] = get_me, get_me()
        try:
            yield
        finally:
            self._get_me = self._globals["me"] = None

    def _enqueue(self, request: RunCode) -> None:
        self._queue.append(request.source)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run_queue())
            user_tasks.add(self._task)

    def _interrupt(self) -> None:
        self._queue.clear()
        if self._task:
            self._task.cancel()

    async def _run_queue(self) -> None:
        self._bus.publish(ConsoleBusy(busy=True))
        while self._queue:
            try:
                await self._run(self._queue.popleft())
            except asyncio.CancelledError:
                self._bus.publish(CodeOutput(text="Interrupted", is_error=True))
                if self._task:
                    self._task.uncancel()
            except BaseException as error:  # Not even `exit()` may end the connection.
                text = user_traceback(error, lambda file: file.startswith(_FILE))
                self._bus.publish(CodeOutput(text=text, is_error=True))
        self._bus.publish(ConsoleBusy(busy=False))

    async def _run(self, source: str) -> None:
        self._entries += 1
        file = f"{_FILE} {self._entries}>"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        linecache.cache.pop(f"{_FILE} {self._entries - _REMEMBERED_ENTRIES}>", None)
        self._globals.setdefault("acdream", __import__("acdream"))
        if self._get_me:
            self._globals["me"] = self._get_me()
        module = ast.parse(source, file)
        last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
        await self._evaluate(module, file, "exec")
        if isinstance(last, ast.Expr):
            value = await self._evaluate(ast.Expression(last.value), file, "eval")
            if inspect.iscoroutine(value):
                value.close()
                self._bus.publish(CodeOutput(text="That has not run: put `await` before it.", is_error=True))
            elif value is not None:
                self._globals["_"] = value
                self._bus.publish(CodeOutput(text=pprint.pformat(value, width=100)))

    async def _evaluate(self, tree: ast.Module | ast.Expression, file: str, mode: str) -> Any:
        code = compile(tree, file, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        value = eval(code, self._globals)
        return await value if code.co_flags & inspect.CO_COROUTINE else value

    def _print(self, *values: object, **options: Any) -> None:
        if options.get("file"):
            print(*values, **options)
            return
        text = options["file"] = io.StringIO()
        print(*values, **options)
        self._bus.publish(CodeOutput(text=text.getvalue().removesuffix("\n")))
