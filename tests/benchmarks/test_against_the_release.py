"""Runs the same program on this checkout and on release 0.1.0, and compares their CPU time."""

import os
import statistics
import subprocess
import sys
from pathlib import Path

from tests.support.long_capture import crowd_messages, write_capture

ROOT = Path(__file__).parents[2]
MESSAGES = 30_000

STAND = """
import asyncio, time
import acdream

async def main():
    async with acdream.Sandbox() as world, acdream.connect(world.address, "ann", "secret", create=True):
        print(time.process_time())

asyncio.run(main())
"""
INDEX = """
import asyncio, pathlib, sys, time
from actors.messages.replay import SetPlaying
from {support}.replaying import watching_replay
from {support}.virtual_clock import VirtualLoop

async def main():
    began = time.process_time()
    async with watching_replay(pathlib.Path(sys.argv[1])) as viewer:
        await viewer.do(SetPlaying(playing=False))
        while len(viewer.opened.log) < int(sys.argv[2]) or viewer.progress.indexed < viewer.progress.end:
            await asyncio.sleep(1)
        print(time.process_time() - began)

asyncio.Runner(loop_factory=VirtualLoop).run(main())
"""


def seconds(folder, program, *arguments):
    command, environment = [sys.executable, "-c", program, *map(str, arguments)], os.environ | {"PYTHONPATH": folder}
    return float(subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def figures(what, old, new, target):
    return [
        {"what": what, "value": new, "unit": "s of CPU"},
        {"what": f"Against the release's {old:.2f} s", "value": old / new, "unit": "times as fast", "at_least": target},
    ]


def test_a_script_that_stands_in_its_own_sandbox(benchmark, release):
    pairs = benchmark.pedantic(lambda: [(seconds(release, STAND), seconds(ROOT, STAND)) for _ in range(4)], rounds=1)
    old, new = map(statistics.median, zip(*pairs[1:], strict=True))  # The first may have made the village.
    benchmark.extra_info["figures"] = figures("A script, from starting Python to standing in its sandbox", old, new, 2)


def test_indexing_a_replay(benchmark, release, tmp_path):
    path = write_capture(tmp_path / "long.pcapng", crowd_messages(MESSAGES, crowd=200, per_second=300))
    old = seconds(release, INDEX.format(support="tests"), path, MESSAGES)
    new = benchmark.pedantic(seconds, (ROOT, INDEX.format(support="tests.support"), path, MESSAGES))
    benchmark.extra_info["figures"] = figures(f"Indexing {MESSAGES:,} messages", old, new, 5)
