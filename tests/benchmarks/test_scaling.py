"""Ten times the entities, messages or capture costs about ten times, and no more."""

import asyncio
import statistics
import time
from functools import cache

import pytest

import acdream
from actors.messages.inspector import Inspected
from actors.runtime.bus import Bus
from actors.session import Creation, Login
from app.address import Address
from app.capture.recording import WINDOW_CAPACITY
from app.client import enter_world
from app.connection import Options
from protocol.messages.objects import CreateObject, DeleteObject, PlayerCreate
from tests.simulation.play import isolated_loop
from tests.support.long_capture import PLAYER, crowd_messages, write_capture

pytestmark = pytest.mark.benchmark(timer=time.process_time)

ABOUT_TEN = 13
CROWD, PER_SECOND, SECONDS, CAPTURED = 200, 50, 5, 10_000
"""The usual: a busy town, and a few minutes of it."""


def live(crowd, per_second):
    """The CPU seconds for a crowd to appear, mill about and be deleted, with histories and the flight recorder on."""
    news = [
        (when, message)
        for when, message in crowd_messages(crowd + 1 + per_second * SECONDS, crowd=crowd, per_second=per_second)
        if not isinstance(message, PlayerCreate) and getattr(message, "guid", None) != PLAYER
    ]
    guids = [message.guid for _, message in news if isinstance(message, CreateObject)]
    news += [(SECONDS, DeleteObject(guid=guid, instance_stamp=0)) for guid in guids]

    async def play():
        bus, loop = Bus(), asyncio.get_running_loop()
        bus.tap(Inspected, lambda _: None)
        async with acdream.Sandbox(empty=True) as world:
            login = Login(world.address, "ann", "secret", "Ann", Creation.IF_MISSING)
            options = Options(recorder_capacity=WINDOW_CAPACITY)
            async with enter_world(bus, Address.parse(world.address), login, options) as me:
                start, began, most = loop.time(), time.process_time(), 0
                for when, message in news:
                    await asyncio.sleep(start + when - loop.time())
                    world.send("Ann", message)
                    if most < crowd and when:
                        most = len(me.entities)
                await me.wait_until(lambda: len(me.entities) == 1)
                assert most == crowd
                return time.process_time() - began

    with isolated_loop(0) as (runner, errors):
        seconds = runner.run(play())
    assert errors == []
    return seconds


def read(path, count):
    began = time.process_time()
    assert sum(1 for _ in acdream.read_capture(path)) == count
    return time.process_time() - began


@cache
def typical(work, *arguments):
    return statistics.median(work(*arguments) for _ in range(3))


def compare(benchmark, what, base, work, *arguments):
    ratio = benchmark.pedantic(work, arguments, rounds=1) / base
    benchmark.extra_info["figures"] = [{"what": what, "value": ratio, "unit": "times the CPU", "at_most": ABOUT_TEN}]


@pytest.mark.parametrize(
    ("what", "crowd", "per_second"),
    [
        ("2,000 entities against 200", 10 * CROWD, PER_SECOND),
        ("500 messages a second against 50", CROWD, 10 * PER_SECOND),
        ("Ten times both the entities and the messages", 10 * CROWD, 10 * PER_SECOND),
    ],
)
def test_a_live_crowd(benchmark, what, crowd, per_second):
    compare(benchmark, what, typical(live, CROWD, PER_SECOND), live, crowd, per_second)


def test_a_capture(benchmark, tmp_path):
    def made(count):
        return write_capture(
            tmp_path / f"{count}.pcapng", crowd_messages(count, crowd=CROWD, per_second=PER_SECOND)
        ), count

    compare(
        benchmark,
        "Reading 100,000 captured messages against 10,000",
        typical(read, *made(CAPTURED)),
        read,
        *made(10 * CAPTURED),
    )
