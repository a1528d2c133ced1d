"""Hours of play keep memory flat. It takes minutes, so it runs only when ACDREAM_LONG_RUN is set."""

import asyncio
import gc
import os
import sys
import time
from collections import deque
from pathlib import Path

import pytest

import acdream
from actors.messages.inspector import Inspected
from actors.messages.interaction import Select
from actors.runtime.bus import Bus
from actors.session import Creation, Login
from app.address import Address
from app.capture.recording import WINDOW_CAPACITY
from app.client import enter_world
from app.connection import Options
from protocol.messages.chat import SystemChat
from tests.simulation.agreement import differences
from tests.simulation.play import isolated_loop

HOURS = 8
ROUNDS_AN_HOUR = 20
STAMP_LEAP = 9_000
"""Each round, so that the character's and the door's 16-bit stamps wrap about three times an hour."""

pytestmark = [
    pytest.mark.skipif(not os.environ.get("ACDREAM_LONG_RUN"), reason="set ACDREAM_LONG_RUN=1"),
    pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"),
    pytest.mark.benchmark(timer=time.process_time),
]


def weigh():
    """Resident megabytes, and Python's live blocks."""
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6, sys.getallocatedblocks()


async def bustle(world):
    """Things appear and are deleted, and there is enough talk to fill the flight recorder within three hours."""
    things = deque()
    for number in range(sys.maxsize):
        things.append(world.add_item(f"Parcel {number}", at=(number % 7 - 3, -3 - number % 3)))
        if len(things) > 20:
            world.remove(things.popleft())
        for line in range(8):
            world.send("Ann", SystemChat(text=f"{number} {line} " + "news " * 80))
        await asyncio.sleep(4)


async def play_a_round(me, world, number):
    for name in ("Ann", "Door"):
        stamps = world._world.entities[world.guid_of(name)].stamps
        for stamp in ("position", "movement", "state", "server_control"):
            stamps[stamp] = (stamps[stamp] + STAMP_LEAP) & 0xFFFF
    await me.use(await me.find("Door"))
    await me.command("@tele spawn")
    await me.arrival()
    hen = world.add_monster(f"Hen {number}", at=(2, 1), health=1, damage=0, loot=["Apple"])
    fight = await me.attack(await me.find(f"Hen {number}"))
    me.post(Select(guid=hen))
    await me.change_stance(acdream.CombatMode.PEACE)
    for apple in await me.loot(await me.find(f"Corpse of Hen {number}")):
        await me.use(apple)
    await me.say(f"Round {number}")
    assert fight.killed


async def play(weights):
    bus, loop = Bus(), asyncio.get_running_loop()
    bus.tap(Inspected, lambda _: None)  # As the window's dock does, which makes the Inspector keep histories.
    async with acdream.Sandbox(lively=False, loss=0.02, delay=0.05) as world:
        login = Login(world.address, "ann", "secret", "Ann", Creation.IF_MISSING)
        options = Options(recorder_capacity=WINDOW_CAPACITY)
        async with enter_world(bus, Address.parse(world.address), login, options) as me:
            background = asyncio.create_task(bustle(world))
            for number in range(HOURS * ROUNDS_AN_HOUR):
                await play_a_round(me, world, number)
                await asyncio.sleep((number + 1) * 3600 / ROUNDS_AN_HOUR - loop.time())
                await me.wait_until(lambda: not any(differences(me, world._world)))
                if (number + 1) % ROUNDS_AN_HOUR == 0:
                    weights.append(weigh())
            background.cancel()


def test_eight_hours(benchmark):
    weights = []
    with isolated_loop(0) as (runner, errors):
        benchmark.pedantic(lambda: runner.run(play(weights)), rounds=1)
    assert errors == []
    (megabytes, blocks), (last_megabytes, last_blocks) = weights[HOURS // 2 - 1], weights[-1]
    what = "Eight hours of play, client and sandbox"
    benchmark.extra_info["figures"] = [
        {"what": f"{what}: memory at the end", "value": last_megabytes, "unit": "MB"},
        {"what": f"{what}: growth in the last four", "value": last_megabytes - megabytes, "unit": "MB", "at_most": 5},
        {
            "what": f"{what}: growth in objects in the last four",
            "value": 100 * (last_blocks - blocks) / blocks,
            "unit": "%",
            "at_most": 1,
        },
    ]
