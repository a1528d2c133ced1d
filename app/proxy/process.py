"""Runs the relay in a process of its own. In a thread, it would wait for the GIL during each paint, seek or index."""

import asyncio
import os
import pickle
import signal
import socket
import struct
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from multiprocessing import get_context

from app.failures import AcdreamError
from app.network_simulator import Address, NetworkConditions
from app.proxy.relay import Relay, Report

MAX_UNREAD_BYTES = 64 << 20
"""How much may wait for a watcher that is not reading. After that, datagrams are relayed without being reported."""
_BATCH_SECONDS = 0.01
_STOP_PATIENCE = 1.0
_SIZE = struct.Struct("<I")
_STOP = b"."


@asynccontextmanager
async def relay_process(
    listening: list[socket.socket],
    server: Address,
    network: NetworkConditions | None,
    report: Callable[[Report], None],
    *,
    outlives_crash: bool,
) -> AsyncIterator[asyncio.Task[None]]:
    """Starts the relay, which takes over the sockets. Yields a task that ends if the relay does.

    With `outlives_crash`, the relay serves its clients until they leave, even if this process dies.
    """
    ours, theirs = socket.socketpair()
    process = get_context("spawn").Process(  # A fork would copy the window's threads' locks.
        target=_serve, args=(theirs, listening, server, network, outlives_crash), daemon=True
    )
    async with AsyncExitStack() as stack:
        stack.enter_context(ours)
        with theirs, listening[0], listening[1]:
            process.start()
        stack.callback(process.join)
        stack.callback(process.kill)
        reader, writer = await asyncio.open_connection(sock=ours)
        stack.callback(writer.close)
        if await _next_batch(reader) is None:
            raise AcdreamError("The relay's process could not start.")
        reading = asyncio.create_task(_read_reports(reader, report))
        stack.callback(reading.cancel)
        try:
            yield reading
        finally:
            if not reading.done():
                writer.write(_STOP)
                await asyncio.wait([reading], timeout=_STOP_PATIENCE)  # So that a recording gets the last datagrams.


async def _next_batch(reader: asyncio.StreamReader) -> list[Report] | None:
    try:
        (size,) = _SIZE.unpack(await reader.readexactly(_SIZE.size))
        batch: list[Report] = pickle.loads(await reader.readexactly(size))
    except (EOFError, ConnectionError):
        return None
    return batch


async def _read_reports(reader: asyncio.StreamReader, report: Callable[[Report], None]) -> None:
    while (batch := await _next_batch(reader)) is not None:
        for each in batch:
            report(each)
        await asyncio.sleep(0)  # Reading what is already buffered lets nothing else run.


class _Reporter:
    """Sends reports in batches, and never waits. The first batch is empty, and says that the relay has started."""

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        self._batch: list[Report] = []
        self._dropped = 0
        self.flush()

    def add(self, report: Report) -> None:
        if not self._batch:
            asyncio.get_running_loop().call_later(_BATCH_SECONDS, self.flush)
        self._batch.append(report)

    def flush(self) -> None:
        batch, self._batch = self._batch, []
        if self._writer.is_closing() or self._writer.transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
            self._dropped += len(batch)
            return
        if self._dropped:
            batch.insert(
                0, f"Watching fell behind: {self._dropped:,} datagrams were relayed but not shown or recorded."
            )
            self._dropped = 0
        data = pickle.dumps(batch)
        self._writer.write(_SIZE.pack(len(data)) + data)


def _serve(
    parent: socket.socket,
    listening: list[socket.socket],
    server: Address,
    network: NetworkConditions | None,
    outlives_crash: bool,
) -> None:
    async def relay_until_stopped() -> None:
        reader, writer = await asyncio.open_connection(sock=parent)
        reporter = _Reporter(writer)
        with closing(Relay(listening, server, network, reporter.add)) as relay:
            request = b""
            with suppress(ConnectionError):
                request = await reader.read(1)
            if request != _STOP and outlives_crash:
                writer.close()
                await relay.serve_remaining_clients()
        reporter.flush()
        writer.close()
        with suppress(ConnectionError):
            await writer.wait_closed()

    # A terminal's signals reach its whole process group, and the parent decides when to stop.
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        os.setpgid(0, 0)  # Not a new session, which Linux would schedule apart, and wake later on a busy machine.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(relay_until_stopped())
