"""A shell with no window."""

import asyncio
from collections import defaultdict
from contextlib import asynccontextmanager, suppress

from actors.messages import console, lobby, shell
from actors.messages.interaction import Toast
from actors.messages.session import Phase, PhaseChanged, WorldReset
from actors.runtime.bus import Bus
from app.desktop.shell import Shell, run_shell

KINDS = (
    lobby.CharactersListed,
    lobby.Playing,
    shell.Stopped,
    shell.Reconnecting,
    Toast,
    WorldReset,
    console.CodeOutput,
)


class FakeWindow:
    """Replaces the window: publishes its requests, and queues the replies."""

    def __init__(self):
        self.bus, self.task = Bus(), None
        self.seen = defaultdict(asyncio.Queue)
        for kind in KINDS:
            self.bus.tap(kind, self.seen[kind].put_nowait)
        self.bus.tap(PhaseChanged, lambda changed: self.seen[changed.phase].put_nowait(changed))

    async def ask(self, message, answer):
        self.bus.publish(message)
        return await self.next(answer)

    async def next(self, kind):
        async with asyncio.timeout(600):
            return await self.seen[kind].get()

    async def run_code(self, source):
        return await self.ask(console.RunCode(source=source), console.CodeOutput)


@asynccontextmanager
async def running_shell(source=Shell.in_sandbox):
    window = FakeWindow()
    window.task = asyncio.create_task(run_shell(window.bus, source))
    await window.next(Phase.IN_WORLD)
    yield window
    window.task.cancel()
    with suppress(asyncio.CancelledError):
        await window.task
