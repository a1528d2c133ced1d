"""A long capture, and the flight recorder's weight."""

import asyncio
import gc
import random
import statistics
import time
import tracemalloc
from ipaddress import IPv4Address

import pytest

from actors.messages.replay import Seek, SetPlaying
from actors.messages.session import DatagramReceived, Traffic
from actors.runtime.bus import Bus
from app.capture.recording import FlightRecorder
from app.wiring import game_actors
from protocol.link import ClientLink
from protocol.link.fragments import split_message
from protocol.link.packet import make_packet
from tests.support.long_capture import crowd_messages, write_capture
from tests.support.replaying import watching_replay
from tests.support.virtual_clock import VirtualLoop

pytestmark = pytest.mark.benchmark(timer=time.process_time)

MESSAGES = 300_000


def figure(what, value, unit, **target):
    return {"what": what, "value": value, "unit": unit, **target}


def run(coroutine):
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(coroutine)


def traffic(count, **crowd):
    for number, (when, message) in enumerate(crowd_messages(count, **crowd)):
        yield Traffic(number=number, time=when, direction="s2c", body=message.encode(), message=message)


def test_a_long_capture(benchmark, tmp_path):
    resource = pytest.importorskip("resource")
    path = write_capture(tmp_path / "long.pcapng", crowd_messages(MESSAGES, crowd=200, per_second=300))

    async def watch():
        before, began = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
        async with watching_replay(path) as viewer:
            shown = time.process_time() - began
            assert (len(viewer.opened.log) > 1_000, len(viewer.entities)) == (True, 200)
            await viewer.do(SetPlaying(playing=False))
            while len(viewer.opened.log) < MESSAGES or viewer.progress.indexed < viewer.progress.end:  # noqa: ASYNC110
                await asyncio.sleep(1)
            indexed, seeks = time.process_time() - began, []
            for share in random.Random(1).sample(range(1, 1000), 30):
                began = time.process_time()
                await viewer.do(Seek(time=(goal := viewer.progress.end * share / 1000)))
                seeks.append(time.process_time() - began)
                assert viewer.progress.time == goal
        grown = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
        return [
            figure("300,000 messages: first rows and entities", shown, "s", at_most=1),
            figure("300,000 messages: slowest of 30 seeks", max(seeks), "s", at_most=0.5),
            figure("300,000 messages: median seek", statistics.median(seeks), "s"),
            figure("300,000 messages: indexing in the background", indexed, "s"),
            figure("300,000 messages: memory when indexed", grown, "MB"),
        ]

    benchmark.extra_info["figures"] = benchmark.pedantic(lambda: run(watch()), rounds=1)


def test_a_full_recorder(benchmark):
    heard = list(traffic(20_000, crowd=200, per_second=50))
    datagrams = [make_packet(fragments=split_message(each.number, each.body, 10)).encode() for each in heard]

    async def record():
        bus = Bus()
        actors = game_actors(Bus(), None)
        recorder = FlightRecorder(bus, ClientLink("alice", "secret", now=0), (IPv4Address("127.0.0.1"), 9000), actors)
        for each, datagram in zip(heard, datagrams, strict=True):
            bus.publish(DatagramReceived(data=datagram))
            bus.publish(each.model_copy(update={"body": bytes(bytearray(each.body))}))
        return recorder

    tracemalloc.start()
    recorder = benchmark.pedantic(lambda: run(record()), rounds=1)
    gc.collect()
    size = tracemalloc.get_traced_memory()[0] / 1e6
    tracemalloc.stop()
    assert recorder.mark() == "Marker 1"
    benchmark.extra_info["figures"] = [figure("A script's full recorder, with 200 entities", size, "MB", at_most=1)]
