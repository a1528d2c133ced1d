import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from physics.coordinates import from_wire, is_valid, map_label, to_wire, wrap
from protocol.messages.movement import Position


def test_holtburg_reads_as_the_original_client_shows_it():
    assert map_label(from_wire(Position(cell=0xA9B40019, origin=(84, 7.1, 94)))) == "42.1N, 33.6E"
    assert map_label(from_wire(Position(cell=0x10100001, origin=(1, 1, 0)))) == "89.1S, 89.1W"
    assert map_label(from_wire(Position(cell=0xA9B40100, origin=(84, 7.1, 94)))) is None


@given(st.floats(-500, 500), st.floats(-500, 500), st.floats(0, 359.9))
def test_an_indoor_position_keeps_its_cell_even_outside_its_landblock(x, y, heading):
    pose = from_wire(Position(cell=0x860201AD, origin=(x, y, -6)))._replace(heading=heading)
    assert (to_wire(pose).cell, to_wire(pose).origin) == (0x860201AD, pytest.approx((x, y, -6), abs=1e-9))
    assert from_wire(to_wire(pose)).heading == pytest.approx(heading)


@pytest.mark.parametrize(
    ("cell", "x"),
    [(0, 1), (0xA9B40041, 1), (0xA9B4FFFF, 1), (0xFFB40001, 1), (0xA9B40001, math.nan), (0xA9B40001, math.inf)],
)
def test_invalid_positions(cell, x):
    assert not is_valid(Position(cell=cell, origin=(x, 1, 1)))


def test_a_heading_is_never_360():
    assert wrap(-1e-20) == 0
