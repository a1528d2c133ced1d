import pytest

from actors.messages.movement import KeysChanged, OwnBodyChanged, Report
from actors.messages.session import Send
from actors.outbound import Heartbeat, Outbound
from actors.runtime.bus import Bus
from protocol.messages.movement import AutonomousPosition, Position, RawMotion, ReportStamps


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


def test_a_landing_is_reported_at_once_even_where_the_jump_began():
    bus, sent = Bus(), []
    outbound = Outbound(bus, Heartbeat())
    bus.route(Send, lambda send: sent.append((outbound.now, send.message)))
    ground, air = (Position(cell=0xA9B40001, origin=(1, 1, z)) for z in (0, 1))
    for outbound.now, position in ((5.0, ground), (5.1, air), (5.4, ground)):
        report = Report(position=position, stamps=ReportStamps(), grounded=position is ground)
        outbound.handle(OwnBodyChanged(report=report))
        if outbound.now == 5.0:
            outbound.wake()
    expected = AutonomousPosition(position=ground, stamps=ReportStamps(), contact=1)
    assert (sent, outbound.deadline) == ([(5.0, expected), (5.4, expected)], pytest.approx(6.4))


def standing_at(x, *, grounded=True):
    return Report(position=Position(cell=0xA9B40001, origin=(x, 0, 0)), stamps=ReportStamps(), grounded=grounded)


@pytest.mark.parametrize(
    ("moves", "deadline"), [([5.5], 5.5), ([5.05, 5.13], 5.1)], ids=["after standing still", "while the timer is late"]
)
def test_a_move_never_makes_a_report_overdue_nor_puts_off_one_that_is_due(moves, deadline):
    outbound = Outbound(Bus(), Heartbeat())
    outbound.now = 5.0
    outbound.handle(OwnBodyChanged(report=standing_at(0)))
    outbound.wake()
    for outbound.now in moves:
        outbound.handle(OwnBodyChanged(report=standing_at(outbound.now)))
    assert outbound.deadline == pytest.approx(deadline)


@pytest.mark.parametrize(
    ("grounded", "standing_jump", "contact"), [(False, False, 0), (True, False, 1), (True, True, 3)]
)
def test_a_change_of_keys_says_whether_we_are_on_the_ground_and_charging_a_jump(grounded, standing_jump, contact):
    bus, sent = Bus(), []
    bus.route(Send, lambda send: sent.append(send.message.contact))
    changed = KeysChanged(motion=RawMotion(), report=standing_at(0, grounded=grounded), standing_jump=standing_jump)
    Outbound(bus, Heartbeat()).handle(changed)
    assert sent == [contact]


def test_leaving_the_world_in_the_air_is_not_a_landing():
    bus, sent = Bus(), []
    bus.route(Send, sent.append)
    outbound = Outbound(bus, Heartbeat())
    for report in (standing_at(0, grounded=False), None):
        outbound.handle(OwnBodyChanged(report=report))
    assert (sent, outbound.deadline) == ([], None)
