"""The codec's generated functions agree with its interpreter on every captured message."""

import pytest

from protocol.capture import read_messages
from tests.support.codec_agreement import assert_generated_code_agrees
from tests.support.outside_data import data_path


@pytest.mark.parametrize("folder", ["ace", "captures", "retail"])
def test_on_every_capture(folder):
    paths = data_path(f"{folder}/README.md").parent.glob("*.pcap*")
    bodies = {(each.body, each.direction) for path in paths for each in read_messages(path, lambda warning: None)}
    assert len(bodies) > 100
    for body, direction in bodies:
        assert_generated_code_agrees(body, direction)
