"""Runs a generator function on many tasks in worker processes, and yields what it yields in the tasks' order.

The standard library's pools return a task's result whole, and run ahead of a slow reader without limit. Here results
stream, and a worker waits while too much is unread.
"""

import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import get_context, parent_process, resource_tracker
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from app.startup import starting_up

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_UNREAD_BYTES = 4 << 20
"""For each worker, how much may wait for the results of an earlier task."""
_MAX_WORKERS = 60
"""Windows cannot wait for many more pipes at once."""
_BATCH_SIZE = 50
_BATCH_SECONDS = 0.1
_END = b""
_END_COST = 1024
"""What a finished task counts as, so that empty ones cannot pile up either."""


class WorkerLost(Exception):
    """A worker process ended. The argument is the task that it had."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def stream_in_order(
    work: Callable[[Task], Iterable[Result]], tasks: list[Task], workers: int
) -> Generator[Result, None, None]:
    """`work` and the tasks must be picklable. Closing the generator ends the workers."""
    with ExitStack() as stack:
        idle = [_start_worker(stack) for _ in range(min(workers, len(tasks), _MAX_WORKERS))]
        room, unsent = MAX_UNREAD_BYTES * len(idle), deque(tasks)
        busy: dict[Connection, tuple[Task, deque[bytes]]] = {}
        unread: deque[deque[bytes]] = deque()
        """The batches of each task that has started, in order."""
        while unsent or unread:
            while idle and unsent and room > 0:
                connection, task = idle.pop(), unsent.popleft()
                unread.append(deque())
                busy[connection] = task, unread[-1]
                with suppress(OSError):  # If the worker is gone, receiving says so.
                    connection.send((work, task))
            # With no room left, only the first task is read from, and only as fast as its results are taken.
            heeded = [each for each, (_, batches) in busy.items() if room > 0 or (batches is unread[0] and not batches)]
            ready = wait(heeded, 0 if unread[0] else None) if heeded else []
            for connection in (each for each in heeded if each in ready):
                task, batches = busy[connection]
                try:
                    batches.append(batch := connection.recv_bytes())
                except (EOFError, OSError):
                    raise WorkerLost(task) from None
                room -= len(batch) or _END_COST
                if batch == _END:
                    del busy[connection]
                    idle.append(connection)
            if unread[0]:
                batch = unread[0].popleft()
                room += len(batch) or _END_COST
                if batch == _END:
                    unread.popleft()
                else:
                    yield from pickle.loads(batch)


def _start_worker(stack: ExitStack) -> Connection:
    context = get_context("spawn")  # A fork would copy the window's threads' locks.
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    with theirs, _interrupts_blocked():
        process.start()
    stack.enter_context(ours)
    stack.callback(process.join)
    stack.callback(process.kill)
    return ours


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """A worker inherits this, so that Ctrl+C cannot make it print a traceback while Python is still starting."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # Now, since starting it unblocks SIGINT.
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group, and the parent decides.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        with starting_up():  # The first task's function imports most of what it needs.
            work, task = connection.recv()
        while True:
            for batch in _batches(work(task)):
                connection.send_bytes(pickle.dumps(batch))
            connection.send_bytes(_END)
            work, task = connection.recv()


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(0)


def _batches(results: Iterable[Any]) -> Iterator[list[Any]]:
    batch, due = [], time.monotonic() + _BATCH_SECONDS
    for result in results:
        batch.append(result)
        if len(batch) >= _BATCH_SIZE or time.monotonic() > due:
            yield batch
            batch, due = [], time.monotonic() + _BATCH_SECONDS
    if batch:
        yield batch
