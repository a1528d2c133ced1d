from hypothesis import given
from hypothesis import strategies as st

from protocol.capture import CapturedMessage
from protocol.capture.delivery import MAX_WAIT, DeliveryOrder, LiveOrder
from protocol.messages.items import UseDone
from protocol.messages.login import ServerReady
from tests.actors.rig import creature, position


def delivered(arrivals):
    order = DeliveryOrder()
    captured = [
        CapturedMessage(time, packet, "s2c", b"", 9, 1, number, 0) for packet, (time, number) in enumerate(arrivals)
    ]
    streamed = [each for message in captured for each in order.add(message)]
    return [(each.time, each.number) for each in (*streamed, *order.finish())], len(streamed)


@given(st.lists(st.floats(0, MAX_WAIT - 1), min_size=60, max_size=90))
def test_messages_wait_for_those_numbered_before_them_and_no_longer(delays):
    times = [number + delay for number, delay in enumerate(delays)]
    result, streamed = delivered(sorted((time, number) for number, time in enumerate(times)))
    assert result == [(max(times[: number + 1]), number) for number in range(len(times))]
    assert streamed > 0


def test_a_login_whose_handshake_was_missed_does_not_mix_with_the_one_before():
    arrivals = [(1, 500), (2, 501), (3, 0), (4, 1), (5, 2)]
    assert delivered(arrivals)[0] == arrivals


def test_time_never_runs_backwards_even_if_the_clock_did():
    assert delivered([(50, 5), (100, 6), (20, 7)])[0] == [(50, 5), (100, 6), (100, 7)]


def retail_order(*arrivals):
    """Delivers a retail server's (time, message) pairs, whose numbers fall as they arrive."""
    order = DeliveryOrder()
    for packet, (time, message) in enumerate(arrivals):
        assert not list(
            order.add(CapturedMessage(time, packet, "s2c", message.encode(), 9, 1, 99 - packet, 0, 0, False))
        )
    return [(each.time, each.packet) for each in order.finish()]


def event(sequence):
    return UseDone(recipient=1, sequence=sequence, error=0)


def test_on_retail_only_events_wait_for_earlier_ones():
    arrivals = (0, event(8)), (1, position(7, 1, 1, 2)), (2, position(7, 1, 1, 1)), (3, event(7)), (4, event(9))
    assert retail_order(*arrivals) == [(1, 1), (2, 2), (3, 3), (3, 0), (4, 4)]


def test_on_retail_an_update_waits_up_to_a_second_for_its_objects_description():
    arrivals = (
        (0, position(7, 1, 1, 1)),
        (1.5, position(7, 1, 1, 2)),
        (1.5, position(8, 1, 1, 1)),
        (2, creature(7, 1, 1)),
    )
    assert retail_order(*arrivals) == [(0, 0), (1.5, 2), (2, 3), (2, 1)]


def test_on_retail_the_next_characters_events_do_not_overtake_the_last_ones():
    order = DeliveryOrder()
    messages = [event(20), ServerReady(), event(1)]
    captured = [CapturedMessage(at, at, "s2c", each.encode(), 9, 1, 5, 0, 0, False) for at, each in enumerate(messages)]
    assert [each for message in captured for each in order.add(message)] + list(order.finish()) == captured


def live(order, time, number):
    return [(each.time, each.number) for each in order.add(CapturedMessage(time, 0, "s2c", b"", 9, 1, number, 0), time)]


@given(st.lists(st.floats(0, MAX_WAIT - 1), min_size=1, max_size=60))
def test_live_messages_come_as_a_files_do_and_each_as_soon_as_it_can(delays):
    arrivals, order = sorted((number + delay, number) for number, delay in enumerate(delays, 1)), LiveOrder()
    assert [(time, number) for time, new in arrivals for _, number in live(order, time, new)] == delivered(arrivals)[0]


def test_a_live_gap_is_given_up_in_time_and_the_late_message_is_still_delivered():
    order = LiveOrder()
    assert [live(order, *each) for each in ((1, 500), (2, 502), (3, 503), (9, 505))] == [[(1, 500)], [], [], []]
    assert not list(order.give_up(1.9 + MAX_WAIT))
    assert [each.number for each in order.give_up(2 + MAX_WAIT)] == [502, 503]
    assert live(order, 20, 501) == [(20, 501)]
    assert live(order, 21, 0) == [(20, 505), (21, 0)]
    assert live(order, 22, 1) == [(22, 1)]


def test_live_retail_events_wait_for_earlier_ones_and_start_again_with_the_next_character():
    order = LiveOrder()
    messages = [event(2), position(7, 1, 1, 1), event(1), ServerReady(), event(2), event(1)]
    captured = [CapturedMessage(at, at, "s2c", each.encode(), 9, 1, 5, 0, 0, False) for at, each in enumerate(messages)]
    assert [each.packet for message in captured for each in order.add(message, 0)] == [1, 2, 0, 3, 5, 4]
