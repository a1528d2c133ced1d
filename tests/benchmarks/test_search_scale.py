"""Runs `acdream decode` over folders of copies of one capture, as a user does."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from app.capture.search.workers import usable_cores
from tests.support.outside_data import data_path

SMALL, SMALL_MESSAGES = data_path("captures/academy-door-pickup-teleport.pcap"), 357
RETAIL, RETAIL_MESSAGES = data_path("retail/retail-academy.pcap"), 7926

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's resource usage")


def copies(capture, count, folder):
    folder.mkdir()
    shutil.copyfile(capture, first := folder / "0.pcap")
    for number in range(1, count):
        os.link(first, folder / f"{number}.pcap")
    return folder


def decode(*arguments):
    """Returns the lines printed, the seconds taken, and the peak memory of the largest process in MiB."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "acdream", "decode", *arguments], stdout=subprocess.PIPE) as process:
        lines = sum(1 for _ in process.stdout)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return lines, time.perf_counter() - start, usage.ru_maxrss / 1024


def test_memory_is_flat_over_a_thousand_captures(benchmark, tmp_path):
    _, _, few = decode(copies(SMALL, 100, tmp_path / "few"), "--json")
    lines, _, many = benchmark.pedantic(decode, (copies(SMALL, 1000, tmp_path / "many"), "--json"))
    assert lines == 1000 * SMALL_MESSAGES
    benchmark.extra_info["figures"] = [
        {"what": "`decode --json` of 1,000 captures: its largest process", "value": many, "unit": "MiB"},
        {"what": "How much more that is than for 100", "value": many - few, "unit": "MiB", "at_most": 10},
    ]


def test_a_search_scales_with_cores(benchmark, tmp_path):
    cores = usable_cores()
    search = copies(RETAIL, count := 20 * cores, tmp_path / "all"), "--filter", "wcid == 278"
    expected, alone, _ = decode(*search, "--jobs", "1")
    lines, together, _ = benchmark.pedantic(decode, search)
    assert lines == expected > 0
    benchmark.extra_info["figures"] = [
        {"what": "A search by `wcid` with one worker", "value": count * RETAIL_MESSAGES / alone, "unit": "messages/s"},
        {"what": f"Its speed-up on {cores} cores", "value": alone / together, "unit": "times", "at_least": 0.7 * cores},
    ]
