"""Recordings all have the same made-up addresses, so in a merged file only their keys tell them apart."""

import heapq

import dpkt
import pytest

import acdream
from protocol.capture import read_messages
from protocol.capture.opening import read_file
from tests.app.capture.test_recording import playing


def bodies(path):
    by_connection = {}
    for message in read_messages(path, pytest.fail):
        by_connection.setdefault(message.connection, []).append((message.direction, message.body))
    return sorted(by_connection.values())


@pytest.mark.parametrize("loss", [0, 0.05])
async def test_recordings_made_at_the_same_time_are_whole_when_merged(tmp_path, loss):
    paths = [tmp_path / f"{name}.pcapng" for name in ("ann", "bea")]
    async with (
        acdream.Sandbox(loss=loss) as world,
        playing(world, name="ann") as ann,
        playing(world, name="bea") as bea,
    ):
        for line in range(20):
            await ann.say(f"Line {line}")
            await bea.say(f"Line {line}")
        for me, path in zip((ann, bea), paths, strict=True):
            me.save_report(path)
    apart = [list(read_file(path)) for path in paths]
    together = [[(time - records[0][0], frame) for time, _, frame, *_ in records] for records in apart]
    with (merged := tmp_path / "merged.pcap").open("wb") as file:
        timed = heapq.merge(*together, key=lambda pair: pair[0])
        dpkt.pcap.Writer(file).writepkts((1000 + time / 1e9, frame) for time, frame in timed)
    assert bodies(merged) == sorted(bodies(paths[0]) + bodies(paths[1]))
