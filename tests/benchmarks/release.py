"""Runs the same program on this checkout and on release 0.1.0, and compares their CPU time."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def seconds(folder, program, *arguments):
    command, environment = [sys.executable, "-c", program, *map(str, arguments)], os.environ | {"PYTHONPATH": folder}
    return float(subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def figures(what, old, new, target, unit="s of CPU"):
    ratio = {"what": f"Against the release's {old:.3g} {unit}", "value": old / new, "unit": "times as fast"}
    return [{"what": what, "value": new, "unit": unit}, ratio | {"at_least": target}]


def own_benchmark(release, test):
    """Runs one of the release's own benchmarks, and returns its results."""
    command = [
        sys.executable,
        "-m",
        "pytest",
        f"tests/benchmarks/{test}",
        "--benchmark-only",
        "--benchmark-json=r.json",
    ]
    subprocess.run(command, cwd=release, env=os.environ | {"PYTHONPATH": release}, capture_output=True, check=True)
    return json.loads((release / "r.json").read_text())["benchmarks"][0]
