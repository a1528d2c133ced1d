"""The client's one UDP socket."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from ipaddress import IPv4Address
from random import Random
from typing import NamedTuple

from actors.messages.session import DatagramReceived, SendDatagram
from actors.runtime.bus import Bus


class Weather(NamedTuple):
    """A bad network to test on. Each applies both ways."""

    loss: float = 0.0
    delay: float = 0.0
    seed: int = 0


Carry = Callable[[Callable[[], None]], None]


class _Receiver(asyncio.DatagramProtocol):
    def __init__(self, senders: list[tuple[str, int]], hear: Callable[[bytes], None], carry: Carry) -> None:
        self._senders = senders
        self._hear = hear
        self._carry = carry

    def datagram_received(self, data: bytes, addr: tuple[str, int]) -> None:
        if addr in self._senders:
            self._carry(lambda: self._hear(data))


@asynccontextmanager
async def udp_transport(
    bus: Bus, host: IPv4Address, port: int, is_congested: Callable[[], bool], weather: Weather | None = None
) -> AsyncIterator[None]:
    """Joins the bus to a server's two ports. Errors on the socket are left to the link's own timeouts."""

    def hear(data: bytes) -> None:
        # What is dropped under pressure stays unacknowledged, and the link asks for it again.
        if not (is_congested() or transport.is_closing()):
            bus.publish(DatagramReceived(data=data))

    def send(datagram: SendDatagram) -> None:
        if not transport.is_closing():
            transport.sendto(datagram.data, ports[datagram.port_offset])

    ports = [(str(host), port), (str(host), port + 1)]
    inbound, outbound = (_carrier(weather, way) for way in ("inbound", "outbound"))
    transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: _Receiver(ports, hear, inbound), local_addr=("127.0.0.1" if host.is_loopback else "0.0.0.0", 0)
    )
    stop = bus.route(SendDatagram, lambda datagram: outbound(lambda: send(datagram)))
    try:
        yield
        if weather:
            await asyncio.sleep(weather.delay)  # Our farewell is still on its way.
    finally:
        stop()
        transport.close()


def _carrier(weather: Weather | None, way: str) -> Carry:
    if weather is None:
        return lambda deliver: deliver()
    chance, loop = Random(f"{way} {weather.seed}"), asyncio.get_running_loop()
    under_way: deque[Callable[[], None]] = deque()

    def carry(deliver: Callable[[], None]) -> None:
        if chance.random() >= weather.loss:
            under_way.append(deliver)  # Timers that fall due together fire in no set order.
            loop.call_later(weather.delay, lambda: under_way.popleft()())

    return carry
