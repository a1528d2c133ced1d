"""Scripts against a sandbox in another process, on the real clock."""

import json
import statistics
import subprocess
import sys
import time

import pytest

import acdream
from tests.support.long_capture import crowd_messages, write_capture

CROWD = [sys.executable, "-m", "tests.benchmarks.crowd"]


@pytest.fixture
def address(request):
    command = [*CROWD, "serve", getattr(request, "param", "apart")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()


def once(benchmark, *arguments):
    def run():
        return json.loads(subprocess.run([*CROWD, *arguments], capture_output=True, check=True, timeout=300).stdout)

    return benchmark.pedantic(run, rounds=1)


def test_from_starting_python_to_standing_in_the_world(benchmark, address):
    walls, cpus = [], []

    def start():
        began = time.monotonic()
        with subprocess.Popen([*CROWD, "stand", address], stdout=subprocess.PIPE) as script:
            cpus.append(json.loads(script.stdout.readline())["cpu"])
            walls.append(time.monotonic() - began)

    benchmark.pedantic(start, rounds=6)
    what = "A script, from starting Python to standing in the world"
    benchmark.extra_info["figures"] = [
        {"what": f"{what} (wall)", "value": statistics.median(walls[1:]), "unit": "s", "at_most": 1.5},
        {"what": f"{what} (CPU)", "value": statistics.median(cpus[1:]), "unit": "s"},
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_100_idle_characters(benchmark, address):
    found = once(benchmark, "idle", address)
    benchmark.extra_info["figures"] = [
        {"what": "Memory for each of 100 characters", "value": found["megabytes"], "unit": "MB", "at_most": 3},
        {"what": "100 idle characters", "value": 100 * found["share"], "unit": "% of a core", "at_most": 25},
    ]


@pytest.mark.parametrize("address", ["together"], indirect=True)
def test_50_characters_who_see_each_other(benchmark, address):
    share = 100 * once(benchmark, "square", address, "50")["share"]
    benchmark.extra_info["figures"] = [
        {"what": "50 idle characters who see each other", "value": share, "unit": "% of a core", "at_most": 25}
    ]


@pytest.mark.parametrize("address", ["together"], indirect=True)
def test_100_characters_in_one_square(benchmark, address):
    found, what = once(benchmark, "square", address, "100"), "100 characters in one square"
    benchmark.extra_info["figures"] = [
        {"what": f"{what}: entering (wall)", "value": found["entered"], "unit": "s", "at_most": 30},
        {"what": f"{what}: longest heartbeat of every tenth", "value": found["gap"], "unit": "s", "at_most": 1.2},
        {"what": f"{what}: idle", "value": 100 * found["share"], "unit": "% of a core"},
    ]


def test_a_query_among_2000_entities(benchmark, tmp_path):
    path = write_capture(tmp_path / "crowd.pcapng", crowd_messages(2_010, crowd=2_000, per_second=10))
    view = acdream.open_capture(path).at(1)
    assert len(benchmark.pedantic(view.query, rounds=20)) == 1_999
    benchmark.extra_info["figures"] = [
        {"what": "`query()` among 2,000 entities", "value": 1000 * benchmark.stats["min"], "unit": "ms", "at_most": 5}
    ]


def test_25_walking_characters(benchmark, address):
    found = once(benchmark, "walk", address)
    benchmark.extra_info["figures"] = [
        {
            "what": "25 walking characters: slowest heartbeat",
            "value": round(found["slowest"], 1),
            "unit": "Hz",
            "at_least": 10,
        },
        {"what": "25 walking characters: longest gap", "value": 1000 * found["gap"], "unit": "ms"},
        {"what": "25 walking characters", "value": 100 * found["share"], "unit": "% of a core", "at_most": 30},
    ]
