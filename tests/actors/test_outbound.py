import pytest

from actors.messages.movement import OwnBodyChanged, Report
from actors.messages.session import Send
from actors.outbound import Heartbeat, Outbound
from actors.runtime.bus import Bus
from protocol.messages.movement import Position, ReportStamps


def test_late_timers_do_not_slow_the_heartbeat_and_a_long_stall_brings_no_burst():
    bus, times = Bus(), []
    outbound = Outbound(bus, Heartbeat())
    bus.route(Send, lambda _: times.append(outbound.now))
    outbound.now = 5.0
    for step, lateness in enumerate([0, 0.004, 0.004, 0.004, 0.5, 0]):
        position = Position(cell=0xA9B40001, origin=(step, 0, 0))
        outbound.handle(OwnBodyChanged(report=Report(position=position, stamps=ReportStamps(), grounded=True)))
        outbound.now = outbound.deadline + lateness
        outbound.wake()
    assert times == pytest.approx([5.0, 5.104, 5.204, 5.304, 5.9, 6.0])
