"""What stands in the invented world, against ACE's reading of it."""

import pytest

from physics.coordinates import heading_of, shortest_turn
from resources.world import cell_at, ground_at, load_cell, load_landblock
from tests.conformance.invented_world import EXPECTED, LANDBLOCK, LIBRARY


@pytest.mark.parametrize("block_id", EXPECTED["scenery"])
def test_scenery(block_id):
    ours = load_landblock(LIBRARY, int(block_id, 16) >> 16).scenery
    for placed, theirs in zip(ours, EXPECTED["scenery"][block_id], strict=True):
        assert placed.model == int(theirs["model"], 16)
        assert (*placed.frame.origin, placed.scale) == pytest.approx((*theirs["origin"], theirs["scale"]), abs=0.001)
        assert abs(shortest_turn(heading_of(placed.frame.rotation), theirs["heading"])) < 0.02


def test_ground_heights():
    for point in EXPECTED["terrain_heights"]:
        block = load_landblock(LIBRARY, int(point["landblock"], 16) >> 16)
        height, *_ = ground_at(block.heights.ravel().tolist(), block.id, point["x"], point["y"])
        assert height == pytest.approx(point["z"], abs=0.001)


@pytest.mark.parametrize("case", EXPECTED["point_in_cell"])
def test_point_in_cell(case):
    theirs = [int(cell, 16) for cell in case["cells"]]
    cells = [load_cell(LIBRARY, cell_id) for cell_id in load_landblock(LIBRARY, LANDBLOCK).cell_ids]
    assert [cell.id for cell in cells if cell.holds(*case["point"])] == theirs
    assert cell_at(LIBRARY, LANDBLOCK, case["point"]) == next(iter(theirs), None)


def test_land_that_the_files_do_not_cover_is_not_damage():
    before = LIBRARY.damage
    assert (load_landblock(LIBRARY, 0x7F7F), LIBRARY.damage) == (None, before)
