"""Finds the conformance data: captures, vectors and numbers that other programs produced."""

import json
import os
import re
from pathlib import Path

import pytest

DEFAULT = Path(__file__).resolve().parents[3] / "shared" / "data"
ROOT = Path(os.environ.get("ACDREAM_CONFORMANCE_DIR", DEFAULT))


def data_path(relative=""):
    """Returns a path in the conformance data. Without the data the calling test or module skips; in CI it fails."""
    if not ROOT.is_dir():
        reason = "no conformance data: set ACDREAM_CONFORMANCE_DIR to its folder"
        if os.environ.get("CI") == "true":
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason, allow_module_level=True)
    return ROOT / relative


def load_json(relative):
    return json.loads(data_path(relative).read_text(encoding="utf-8"))


def fail_unless_slice(warning):
    """An `on_warning` that allows only the gap that a slice has after its handshake."""
    assert re.search(r" has [\d,]+ packets missing from the middle; the first gap is before packet 4\.", warning)
