"""A proxy in the test's own loop, and a window that watches it."""

import asyncio
from contextlib import asynccontextmanager, closing, nullcontext
from dataclasses import dataclass

from app.address import Address
from app.capture.replay import play_live
from app.capture.replay.live import LiveCapture, live_capture
from app.ports import bind_pair
from app.proxy.observer import Observer
from app.proxy.relay import Relay
from tests.support.replaying import WindowBus


@dataclass
class Watched:
    address: str
    capture: LiveCapture
    window: WindowBus
    notices: list
    views: list

    @property
    def view(self):
        return self.views[0]()


@asynccontextmanager
async def showing(address, capture, notices=()):
    watched = Watched(address, capture, WindowBus(), notices, [])

    def share(view):
        watched.views.append(view)
        return nullcontext()

    replay = asyncio.create_task(play_live(watched.window, capture, "Waiting", sharing_view=share))
    try:
        yield watched
    finally:
        replay.cancel()
        await asyncio.wait([replay])
    assert replay.cancelled() or replay.result() is None


@asynccontextmanager
async def watched_proxy(server, network=None, recording=None):
    server, listening, notices = Address.parse(server), bind_pair(0), []
    address = str(Address(*listening[0].getsockname()))
    with live_capture(notices.append) as capture:
        observer = Observer(server, capture, recording, notices.append)
        with closing(Relay(listening, server, network, observer.take)):
            async with showing(address, capture, notices) as watched:
                yield watched


def beliefs(me):
    """What a script's client and a watcher's view must agree on."""
    return {
        "entities": {each.guid: each for each in me.entities},
        "inventory": list(me.inventory),
        "chat": [(str(line), line.chat_type) for line in me.chat],
    }
