"""A few seeds of random play. `python -m tests.simulation` runs as many as you like."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.simulation.play import simulate

SEEDS = (0, 7, 383)
result_of = cache(simulate)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_play(seed):
    result = result_of(seed)
    assert not result.faults, result.summary()
    assert sum(count for (_, outcome), count in result.outcomes.items() if outcome == "done") >= 10


def test_a_seed_gives_the_same_run_in_another_process():
    code = f"from tests.simulation.play import simulate; print(simulate({SEEDS[0]}).fingerprint)"
    environment, root = os.environ | {"PYTHONHASHSEED": "1"}, Path(__file__).parents[2]
    other = subprocess.run([sys.executable, "-c", code], env=environment, cwd=root, capture_output=True, check=True)
    assert other.stdout.decode().strip() == result_of(SEEDS[0]).fingerprint
