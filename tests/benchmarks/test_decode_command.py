"""Compares the CPU time of `acdream decode`, with start-up, to that of release 0.1.0, on one capture 50 times over."""

import os
import struct
import subprocess
import sys

import pytest

from tests.benchmarks.release import ROOT, figures
from tests.support.outside_data import data_path

CAPTURE, COPIES, MESSAGES = data_path("captures/equip-and-appraise.pcap"), 50, 2088
SERVER_PORTS = (9000, 9001)
RECORD, PORT_OFFSETS = struct.Struct("<IIII"), (34, 36)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="os.times has no time of children there")


@pytest.fixture(scope="module")
def merged(tmp_path_factory):
    """Each copy comes a minute later and from another port, or it would be taken for a repeat."""
    data = CAPTURE.read_bytes()
    out = bytearray(data[:24])
    for copy in range(COPIES):
        at = 24
        while at < len(data):
            seconds, fraction, size, real_size = RECORD.unpack_from(data, at)
            frame = bytearray(data[at + RECORD.size : (at := at + RECORD.size + size)])
            for offset in PORT_OFFSETS:
                if (port := struct.unpack_from(">H", frame, offset)[0]) not in SERVER_PORTS:
                    struct.pack_into(">H", frame, offset, port + 10 * copy)
            out += RECORD.pack(seconds + 60 * copy, fraction, size, real_size) + frame
    (path := tmp_path_factory.mktemp("merged") / "merged.pcap").write_bytes(out)
    return path


def decode(folder, module, *arguments):
    """Returns the number of lines printed, and the CPU seconds."""
    command = [sys.executable, "-c", f"from {module} import main; main()", "decode", *arguments]
    before = os.times()
    lines = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout.count(b"\n")
    after = os.times()
    return lines, after.children_user + after.children_system - before.children_user - before.children_system


@pytest.mark.parametrize(
    ("options", "lines", "runs", "target"),
    [("--json", MESSAGES, 3, 3), ("--filter WieldItem", 30, 5, 2), ("", MESSAGES, 3, 5)],
    ids=["json", "filter", "text"],
)
def test_against_the_release(benchmark, release, merged, options, lines, runs, target):
    def both():
        arguments = merged, *options.split()
        return decode(release, "app.cli", *arguments), decode(ROOT, "acdream.__main__", *arguments)

    pairs = benchmark.pedantic(lambda: [both() for _ in range(runs)], rounds=1)
    (old_lines, old), (new_lines, new) = map(min, zip(*pairs, strict=True))
    assert new_lines == old_lines == COPIES * lines
    what = f"`{f'acdream decode {options}'.strip()}` on 104,400 messages"
    benchmark.extra_info["figures"] = figures(what, old, new, target)
