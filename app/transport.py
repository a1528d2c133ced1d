"""The client's one UDP socket."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from ipaddress import IPv4Address

from actors.bus import Bus
from actors.messages.session import DatagramReceived, SendDatagram


class _Receiver(asyncio.DatagramProtocol):
    def __init__(self, bus: Bus, senders: list[tuple[str, int]], is_congested: Callable[[], bool]) -> None:
        self._bus = bus
        self._senders = senders
        self._is_congested = is_congested

    def datagram_received(self, data: bytes, addr: tuple[str, int]) -> None:
        # What is dropped under pressure stays unacknowledged, and the link asks for it again.
        if addr in self._senders and not self._is_congested():
            self._bus.publish(DatagramReceived(data=data))


@asynccontextmanager
async def udp_transport(
    bus: Bus, host: IPv4Address, port: int, is_congested: Callable[[], bool]
) -> AsyncIterator[None]:
    """Joins the bus to a server's two ports. Errors on the socket are left to the link's own timeouts."""
    ports = [(str(host), port), (str(host), port + 1)]
    transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: _Receiver(bus, ports, is_congested), local_addr=("127.0.0.1" if host.is_loopback else "0.0.0.0", 0)
    )
    stop = bus.route(SendDatagram, lambda datagram: transport.sendto(datagram.data, ports[datagram.port_offset]))
    try:
        yield
    finally:
        stop()
        transport.close()
