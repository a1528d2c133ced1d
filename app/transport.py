"""The client's UDP socket, and the datagram listener that it shares with the sandbox."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from ipaddress import IPv4Address

from actors.messages.session import DatagramReceived, SendDatagram
from actors.runtime.bus import Bus
from app.network_simulator import Address, Deliver, NetworkConditions, simulate
from protocol.link import Datagram
from protocol.tuples import new_tuple

_LARGEST_DATAGRAM = 0xFFFF


class Listener(asyncio.DatagramProtocol):
    """Passes each datagram that reaches a socket to `deliver`, marked with `port_offset`."""

    def __init__(self, port_offset: int, deliver: Deliver) -> None:
        self.closed = asyncio.Event()
        self._port_offset = port_offset
        self._deliver = deliver

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        # asyncio would allocate 256 KB for each datagram, and then shrink it.
        transport.max_size = _LARGEST_DATAGRAM  # type: ignore[attr-defined]

    def datagram_received(self, data: bytes, address: Address) -> None:
        self._deliver(new_tuple(Datagram, (data, self._port_offset)), address)

    def connection_lost(self, error: Exception | None) -> None:
        self.closed.set()


@asynccontextmanager
async def udp_transport(
    bus: Bus, host: IPv4Address, port: int, is_congested: Callable[[], bool], network: NetworkConditions | None = None
) -> AsyncIterator[None]:
    """Connects the bus to a server's two ports, through a simulated `network` if one is given.

    Socket errors are left to the link's own timeouts.
    """

    def receive(datagram: Datagram, _: Address) -> None:
        # What is dropped under pressure stays unacknowledged, and the link asks for it again.
        if not (is_congested() or transport.is_closing()):
            bus.publish(DatagramReceived(data=datagram.data))

    def send(datagram: Datagram, address: Address) -> None:
        if not transport.is_closing():
            transport.sendto(datagram.data, address)

    def filter_senders(datagram: Datagram, sender: Address) -> None:
        if sender in addresses:
            inbound(datagram, sender)

    addresses = [(str(host), port), (str(host), port + 1)]
    inbound, outbound = simulate(network, "inbound", receive), simulate(network, "outbound", send)
    transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: Listener(0, filter_senders), local_addr=("127.0.0.1" if host.is_loopback else "0.0.0.0", 0)
    )
    stop = bus.route(
        SendDatagram, lambda out: outbound(Datagram(out.data, out.port_offset), addresses[out.port_offset])
    )
    try:
        yield
        if network:
            await asyncio.sleep(network.delay + network.jitter)  # Our Disconnect is still in flight.
    finally:
        stop()
        transport.close()
