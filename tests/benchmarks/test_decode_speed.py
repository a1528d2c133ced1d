"""One round is the 357 messages of a capture with a login, a dungeon full of objects and some walking."""

import io
import time

import pytest

from app.capture.reading import read_capture
from app.cli.decode import print_capture
from protocol.messages import decode
from tests.support.outside_data import data_path

CAPTURE = data_path("captures/academy-door-pickup-teleport.pcap")
MESSAGES = 357

pytestmark = pytest.mark.benchmark(timer=time.process_time, warmup=True, warmup_iterations=2)


def give_rate(benchmark, what, **target):
    rate = MESSAGES / benchmark.stats.stats.median
    benchmark.extra_info["figures"] = [{"what": what, "value": rate, "unit": "messages/s", **target}]


def test_decode(benchmark):
    bodies = [(record.body, record.direction) for record in read_capture(CAPTURE)]
    assert len(benchmark(lambda: [decode(*body) for body in bodies])) == MESSAGES
    give_rate(benchmark, "Decoding message bodies", at_least=60_000)


def test_encode(benchmark):
    messages = [record.message for record in read_capture(CAPTURE)]
    assert len(benchmark(lambda: [message.encode() for message in messages])) == MESSAGES
    give_rate(benchmark, "Encoding them")


def test_read_capture(benchmark):
    assert len(benchmark(lambda: list(read_capture(CAPTURE)))) == MESSAGES
    give_rate(benchmark, "`read_capture`, from the file to typed messages", at_least=30_000)


@pytest.mark.parametrize("as_json", [False, True], ids=["plain", "json"])
def test_print_capture(benchmark, as_json):
    def run():
        out = io.StringIO()
        print_capture(CAPTURE, as_json=as_json, out=out, warn=pytest.fail)
        return out.getvalue()

    assert benchmark(run).count("\n") == MESSAGES
    give_rate(benchmark, f"`acdream decode{' --json' if as_json else ''}`")
