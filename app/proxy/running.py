"""Starts the proxy: checks its addresses, and joins the relay's process to a live capture."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from ipaddress import IPv4Address
from typing import NamedTuple

from actors.messages.proxy import WatchClient
from app.address import Address
from app.capture.recording import Recording
from app.capture.replay.live import LiveCapture, live_capture
from app.failures import AcdreamError, BadInputError
from app.network_simulator import NetworkConditions
from app.ports import HOST, bind_pair
from app.proxy.observer import Observer
from app.proxy.process import relay_process
from protocol.address import LAST_PORT

RELAY_ENDED = "The relay's process has ended, so clients are cut off: start the proxy again."


class Proxy(NamedTuple):
    request: WatchClient
    address: Address
    """Where it listens."""
    capture: LiveCapture
    relaying: asyncio.Task[None]

    @property
    def advice(self) -> str:
        host, port = self.address
        where = "this machine's address" if IPv4Address(host).is_unspecified else host
        return f"In the launcher, set the server to {where} and the port to {port}, and log in as usual."


@asynccontextmanager
async def running_proxy(
    request: WatchClient, recording: Recording | None, tell: Callable[[str], None], *, has_window: bool
) -> AsyncIterator[Proxy]:
    """Relays while the block runs. `tell` is given a sentence for each thing that happens."""
    named = Address.parse(request.server)
    server = Address(str(await named.resolve()), named.port)
    listening = await _listen(request.listen, server)
    address = Address(*listening[0].getsockname())
    network = NetworkConditions(request.loss, request.delay) if request.loss or request.delay else None
    with live_capture(tell, keeps_messages=has_window) as capture:
        observer = Observer(server, capture, recording, tell)
        async with relay_process(listening, server, network, observer.take, outlives_crash=has_window) as relaying:
            tell(f"The proxy is listening on {address} and the next port, and relays to {named}.")
            yield Proxy(request, address, capture, relaying)


async def relay_headless(request: WatchClient, recording: Recording | None, tell: Callable[[str], None]) -> None:
    async with running_proxy(request, recording, tell, has_window=False) as proxy:
        tell(proxy.advice)
        await asyncio.wait([proxy.relaying])
        raise AcdreamError(RELAY_ENDED)


async def _listen(text: str, server: Address) -> list[socket.socket]:
    name, _, port = (part.strip() for part in text.rpartition(":"))
    if not (port.isascii() and port.isdigit() and len(port) < 10 and int(port) <= LAST_PORT) or ":" in name:
        raise BadInputError(f"Cannot listen on {text!r}: write PORT or ADDRESS:PORT, with a port up to {LAST_PORT}.")
    try:
        host = await Address(name or HOST).resolve()
    except AcdreamError:
        raise BadInputError(f"Cannot listen on {name}: give an address of this machine.") from None
    target = IPv4Address(server.host)
    if target.is_unspecified or target.is_multicast or target.is_reserved:
        raise BadInputError(f"{target} is not one server's address. For a server on this machine, use {HOST}.")
    wanted = int(port)
    is_same_host = target == host or (host.is_unspecified and _is_ours(target))
    if is_same_host and wanted and abs(wanted - server.port) <= 1:
        raise BadInputError(
            f"The proxy would forward to itself: it listens on ports {wanted} and {wanted + 1}, and the server has"
            f" {server.port} and {server.port + 1} of the same address. Listen on another port."
        )
    listening = bind_pair(wanted, str(host), "The proxy")
    if is_same_host and abs(listening[0].getsockname()[1] - server.port) <= 1:
        with listening[0], listening[1]:  # Asked for any free port, we got that of a server that is down.
            return await _listen(text, server)
    return listening


def _is_ours(host: IPv4Address) -> bool:
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.bind((str(host), 0))
        except OSError:
            return False
    return True
