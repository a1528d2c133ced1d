from hypothesis import given
from hypothesis import strategies as st

from protocol.capture import CapturedMessage
from protocol.capture.delivery import MAX_WAIT, DeliveryOrder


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
