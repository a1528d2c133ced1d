"""The time from starting Python to standing in the world, for a script and for the window, against release 0.1.0."""

import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

from tests.benchmarks.release import ROOT, figures
from tests.ui.conftest import display  # noqa: F401 (fixture)

ROUNDS = 4

SCRIPT = """
import asyncio, contextlib, os, sys, time
import acdream

async def main():
    async with contextlib.AsyncExitStack() as stack:
        address = sys.argv[1] if sys.argv[1:] else (await stack.enter_async_context(acdream.Sandbox())).address
        name = "ann" + "".join(chr(ord("a") + int(digit)) for digit in str(os.getpid()))
        await stack.enter_async_context(acdream.connect(address, name, "secret", create=True))
        print(time.process_time(), flush=True)
        os._exit(0)

asyncio.run(main())
"""
LAUNCH = """
import os, resource, time
from {entry} import main
from ui import desktop

def load_qt_and_watch(load_qt=desktop.load_qt):
    load_qt()  # Importing the renderer any earlier would change how the program starts.
    from {renderer} import Renderer

    def draw(renderer, frame, size, draw=Renderer.draw):
        draw(renderer, frame, size)
        if frame.bodies and frame.indoors and {{"TERRAIN", "OPAQUE"}} <= {{each.name for each in frame.outdoors}}:
            children = resource.getrusage(resource.RUSAGE_CHILDREN)
            print(time.process_time() + children.ru_utime + children.ru_stime, flush=True)
            os._exit(0)

    Renderer.draw = draw

desktop.load_qt = load_qt_and_watch
main()
"""


def python_in(folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, *arguments]
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)


def time_to_stand(folder, arguments):
    """Returns the seconds by the clock, and the CPU seconds that the program prints as it ends."""
    began = time.monotonic()
    with python_in(folder, *arguments) as process:
        try:
            printed, _ = process.communicate(timeout=120)
        finally:
            process.kill()
    return time.monotonic() - began, float(printed)


def compare(benchmark, what, arguments):
    """Runs the release and this checkout in turn, and takes the best of each. The first may make the village."""

    def run_all():
        return [[time_to_stand(*each) for each in arguments.items()] for _ in range(1 + ROUNDS)]

    old_runs, new_runs = zip(*benchmark.pedantic(run_all, rounds=1), strict=True)
    benchmark.extra_info["figures"] = []
    for index, unit in enumerate(("s", "s of CPU")):
        old, new = (min(run[index] for run in runs) for runs in (old_runs, new_runs))
        benchmark.extra_info["figures"] += figures(what, old, new, 2, unit)


@contextmanager
def sandbox_of(folder):
    command = ("-m", "acdream") if folder == ROOT else ("-c", "from app.cli import main; main()")
    with python_in(folder, *command, "sandbox", "--port", "0") as process:
        try:
            yield re.search(r"127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.kill()


def test_a_script_with_its_own_sandbox(benchmark, release):
    compare(benchmark, "A script, until it stands in its own sandbox", dict.fromkeys((release, ROOT), ("-c", SCRIPT)))


def test_a_script_with_a_sandbox_in_another_process(benchmark, release):
    with ExitStack() as stack:
        arguments = {folder: ("-c", SCRIPT, stack.enter_context(sandbox_of(folder))) for folder in (release, ROOT)}
        compare(benchmark, "A script, until it stands on a server", arguments)


def test_launch_to_standing_in_the_sandbox(benchmark, release, display):  # noqa: F811
    """Times the launch until a frame with the village and the player has been sent to the GPU."""
    old = LAUNCH.format(entry="app.cli", renderer="ui.scene.renderer")
    new = LAUNCH.format(entry="acdream.__main__", renderer="ui.scene.gpu.renderer")
    compare(benchmark, "From launch to standing in the sandbox", {release: ("-c", old), ROOT: ("-c", new)})
