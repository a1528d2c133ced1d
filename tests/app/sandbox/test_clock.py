"""The sandbox's game clock, as a client's link reads it."""

from app.sandbox.model.world import World
from app.sandbox.net.gateway import Gateway
from protocol.link import ClientLink


def test_the_clock_starts_at_0_when_the_sandbox_opens_and_is_sent_every_20_seconds():
    gateway, link, readings = Gateway(World(5000.0)), ClientLink("alice", "secret", now=5100.0), set()
    for now in (5100 + step / 4 for step in range(100)):
        for datagram in link.poll(now):
            gateway.receive(datagram, ("127.0.0.1", 1), now)
        for datagram, _ in gateway.poll(now):
            link.receive(datagram.data, now)
        readings.add(link.server_time)
    assert [int(each) for each in sorted(readings - {None})] == [100, 120]
