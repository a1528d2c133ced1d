import pytest

from protocol.capture import read_messages
from tests.support.outside_data import data_path


@pytest.mark.parametrize("name", ["academy-door-pickup-teleport", "equip-and-appraise", "town-login-walk-jump"])
def test_reassemble_a_capture(benchmark, name):
    path = data_path(f"captures/{name}.pcap")
    messages = benchmark(lambda: list(read_messages(path)))
    benchmark.extra_info["messages"] = len(messages)
    assert messages
