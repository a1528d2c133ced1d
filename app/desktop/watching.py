"""The window's proxy. It goes on relaying while the window shows something else, so that no client is cut off."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from actors.messages.interaction import Toast
from actors.messages.proxy import WatchClient, Watching
from actors.messages.shell import Showing
from actors.runtime.bus import Bus
from app.connection import Options
from app.failures import AcdreamError

if TYPE_CHECKING:
    from app.capture.replay.opening import SharingView
    from app.proxy.running import Proxy

log = logging.getLogger(__name__)


class Watcher:
    def __init__(self, bus: Bus, options: Options, sharing_view: "SharingView") -> None:
        self.is_shown = False
        self._bus, self._options, self._sharing_view = bus, options, sharing_view
        self._proxy: Proxy | None = None
        self._stack = AsyncExitStack()
        self._changing = asyncio.Lock()

    async def start(self, request: WatchClient, echo: Callable[[str], None] = lambda _: None) -> None:
        """Starts the proxy, unless it is running with these settings. Any other is stopped first."""
        from app.proxy.running import RELAY_ENDED, running_proxy

        def tell(text: str) -> None:
            echo(text)
            self._bus.publish(Toast(text=text))

        def on_relay_ended(_: object) -> None:
            tell(RELAY_ENDED)
            proxy.capture.finish()

        async with self._changing:
            if self._proxy and self._proxy.request == request and not self._proxy.capture.is_read:
                return
            await self._close()
            starting = running_proxy(request, self._options.recording, tell, has_window=True)
            proxy = self._proxy = await self._stack.enter_async_context(starting)
            echo(proxy.advice)
            proxy.relaying.add_done_callback(on_relay_ended)
            self._stack.callback(proxy.relaying.remove_done_callback, on_relay_ended)

    async def stop(self) -> None:
        async with self._changing:
            await self._close()

    async def show(self) -> None:
        """Shows what passes through the proxy, until cancelled."""
        from app.capture.replay import play_live

        if (proxy := self._proxy) is None:
            return
        self._bus.publish(Showing(title=f"{proxy.request.server} through {proxy.address}"))
        self._bus.publish(Watching(request=proxy.request))
        advice = f"Waiting for a client. {proxy.advice}"
        self.is_shown = True
        try:
            await play_live(self._bus, proxy.capture, advice, self._options.dat_dir, self._sharing_view)
        except AcdreamError:
            raise
        except Exception as error:  # If it escaped, it would close the window and stop the proxy.
            log.exception("Showing the proxy's traffic failed")
            raise AcdreamError("Watching failed, and relaying goes on. File → Watch a client tries again.") from error
        finally:
            self.is_shown = False

    async def _close(self) -> None:
        self._proxy = None
        await self._stack.aclose()
