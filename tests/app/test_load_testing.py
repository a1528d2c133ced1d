"""The load-testing guide's example, under Locust itself. That patches its process, so it gets one of its own."""

import asyncio
import csv
import re
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import acdream

pytestmark = [pytest.mark.real_clock, pytest.mark.skipif(not find_spec("locust"), reason="needs Locust")]

GUIDE = Path(__file__).parents[2] / "docs" / "load-testing.md"
FINITE_USER = """

import gevent
from locust import SequentialTaskSet


class Steps(SequentialTaskSet):
    @task
    async def as_documented(self, me):
        await Villager.chat(self, me)
        await Villager.look_around(self, me)

    @task
    async def fail(self, me):
        await me.find("Unicorn", timeout=0.01)

    @task
    async def lose_the_link(self, me):
        await me._connection.log_off()

    @task
    async def log_in_again(self, me):
        pass

    @task
    def quit(self):
        gevent.spawn(self.user.environment.runner.quit).join()


class Finite(CharacterUser):
    tasks = [Steps]
"""


async def test_each_call_is_counted_and_a_user_logs_in_again(tmp_path):
    example = re.search(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1]
    (tmp_path / "locustfile.py").write_text(example + FINITE_USER)
    async with acdream.Sandbox(lively=False) as world:
        flags = ["--headless", "--host", world.address, "--users", "1", "--run-time", "30", "--csv", "out", "Finite"]
        locust = await asyncio.create_subprocess_exec(sys.executable, "-m", "locust", *flags, cwd=tmp_path)
        await locust.wait()
    rows = csv.DictReader((tmp_path / "out_stats.csv").read_text().splitlines())
    counts = {row["Name"]: (int(row["Request Count"]), int(row["Failure Count"])) for row in rows}
    assert [counts[name] for name in ("say", "find", "examine", "logoff")] == [(1, 0), (2, 1), (1, 0), (1, 0)]
    assert counts["login"][0] - counts["login"][1] == 2
    assert "Unicorn" in (tmp_path / "out_failures.csv").read_text()
    assert len((tmp_path / "out_exceptions.csv").read_text().splitlines()) == 1
