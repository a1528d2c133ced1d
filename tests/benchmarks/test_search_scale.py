"""Runs `acdream decode` over folders of copies of one capture, as a user does."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from app.capture.search.workers import usable_cores
from tests.support.outside_data import data_path

SMALL, SMALL_MESSAGES = data_path("captures/academy-door-pickup-teleport.pcap"), 357
RETAIL, RETAIL_MESSAGES = data_path("retail/retail-academy.pcap"), 7926

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's /proc")


def copies(capture, count, folder):
    folder.mkdir()
    shutil.copyfile(capture, first := folder / "0.pcap")
    for number in range(1, count):
        os.link(first, folder / f"{number}.pcap")
    return folder


def peak_memory(pid):
    """Returns the peak memory of a process and its children in MiB. `ru_maxrss` would start from pytest's own."""
    process = Path(f"/proc/{pid}")
    children = (process / "task" / str(pid) / "children").read_text().split()
    own = int(re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())[1]) / 1024
    return own + sum(map(peak_memory, children))


def decode(*arguments, measure_at=None):
    """Returns the lines printed, the seconds taken, and the peak memory by the time of line `measure_at`."""
    start, lines, memory = time.perf_counter(), 0, None
    with subprocess.Popen([sys.executable, "-m", "acdream", "decode", *arguments], stdout=subprocess.PIPE) as process:
        for lines, _ in enumerate(process.stdout, 1):
            if lines == measure_at:
                memory = peak_memory(process.pid)
    assert process.returncode == 0
    return lines, time.perf_counter() - start, memory


def memory_over(count, folder):
    """It is measured with two captures left to print, which is more than the pipe holds."""
    search = copies(SMALL, count, folder / str(count)), "--fields", "file,entity,hex", "--jobs", "2"
    lines, _, memory = decode(*search, measure_at=(count - 2) * SMALL_MESSAGES)
    assert lines == count * SMALL_MESSAGES
    return memory


def test_memory_is_flat_over_a_thousand_captures(benchmark, tmp_path):
    few, many = memory_over(100, tmp_path), benchmark.pedantic(memory_over, (1000, tmp_path))
    benchmark.extra_info["figures"] = [
        {"what": "`decode` of 1,000 captures with two workers, in all", "value": many, "unit": "MiB"},
        {"what": "How much more that is than for 100", "value": many - few, "unit": "MiB", "at_most": 16},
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
