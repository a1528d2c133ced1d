"""What making the village costs on the first start, and finding it on each later one."""

import time

from app.sandbox.village.folder import cached_village


def cpu_seconds(action):
    began = time.process_time()
    action()
    return time.process_time() - began


def test_building_and_finding_the_village(benchmark, tmp_path):
    first = cpu_seconds(lambda: cached_village(tmp_path))
    later = benchmark.pedantic(cpu_seconds, (lambda: cached_village(tmp_path),), rounds=5)
    benchmark.extra_info["figures"] = [
        {"what": "Making the sandbox village, once", "value": first, "unit": "s", "at_most": 3.0},
        {"what": "Checking the cached village", "value": 1000 * later, "unit": "ms", "at_most": 50.0},
    ]
