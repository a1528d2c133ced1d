import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from physics.body import Shape
from physics.collision.ground import InferredGround
from physics.collision.shapes import Model
from physics.coordinates import outdoor_pose
from physics.motion.locomotion import RUNNING, WALKING, Motion
from protocol.enums import PhysicsState
from resources.dat.models import Sphere
from tests.physics.yard import LANDBLOCK, PLAYER_STATE, Yard, box_shape, where

WALK = Motion(WALKING, 3.0)
NO_EDGE_SLIDE = PLAYER_STATE & ~PhysicsState.EDGE_SLIDE.value


def near(*expected):
    return pytest.approx(expected, abs=0.01)


def test_walks_and_strafes_along_its_heading_scaled_by_its_size():
    yard = Yard()
    body = yard.body(50, 50, heading=90, motion=Motion(WALKING, 3.0, 1.0), scale=2.0)
    yard.run(body, 1)
    assert where(body) == near(56, 48, 94)


def test_crossing_a_landblock_border_changes_cell_and_local_position():
    yard = Yard()
    body = yard.body(191, 1, heading=135, motion=Motion(WALKING, 2 * math.sqrt(2)))
    yard.run(body, 1)
    assert (body.cell, where(body)) == (0xAAB30008, near(1, 191, 94))
    assert yard.cells_of(body) == [0xAAB30008]


def test_slides_along_a_wall_met_at_an_angle():
    yard = Yard()
    yard.block(50, 52, 40, 0.4, 3)
    body = yard.body(50, 50, heading=45, motion=Motion(WALKING, 3 * math.sqrt(2)))
    yard.run(body, 2)
    assert where(body) == near(56, 51.32, 94)


def test_stops_in_a_corner():
    yard = Yard()
    yard.block(50, 52, 10, 0.4, 3)
    yard.block(52, 50, 10, 0.4, 3, heading=90)
    body = yard.body(50, 50, heading=40, motion=WALK)
    yard.run(body, 3)
    assert all(51.32 - 0.1 < part <= 51.32 for part in where(body)[:2])


@given(st.floats(-60, 60), st.floats(1, 50), st.floats(0.01, 0.1))
def test_no_speed_carries_a_body_through_a_thin_wall(heading, speed, step):
    yard = Yard()
    yard.block(96, 52, 190, 0.05, 3)
    body = yard.body(96, 50, heading=heading % 360, motion=Motion(RUNNING, speed))
    yard.run(body, 1, step)
    assert where(body)[1] <= 52 - 0.48


@pytest.mark.parametrize(("height", "end"), [(0.6, (50, 56, 94.6)), (0.61, (50, 51.52, 94))])
def test_steps_up_no_more_than_its_step_height(height, end):
    yard = Yard()
    yard.block(50, 57, 10, 10, height)
    body = yard.body(50, 50, motion=WALK)
    yard.run(body, 2)
    assert where(body) == near(*end)


def test_climbs_stairs_and_comes_down_again_without_leaving_the_ground():
    yard = Yard()
    for step in range(8):
        yard.block(50, 55, 4, 6 - 0.6 * step, 0.25 * (step + 1))
    body = yard.body(50, 50, motion=WALK)
    heights = []
    for _ in range(100):
        yard.mover.step(body, 1 / 30)
        assert body.grounded
        heights.append(body.z)
    assert (max(heights), where(body)) == (96, near(50, 60, 94))


def test_passes_under_a_lintel_but_not_a_low_beam():
    yard = Yard()
    yard.block(50, 52, 4, 0.3, 1, z=96)
    yard.block(50, 55, 4, 0.3, 1, z=95.5)
    body = yard.body(50, 50, motion=WALK)
    yard.run(body, 3)
    assert where(body) == near(50, 54.39, 94)


def test_slides_along_a_high_ledge_rather_than_falling():
    yard = Yard()
    yard.block(50, 48, 30, 6, 3)
    body = yard.body(50, 50, 97, heading=45, motion=Motion(WALKING, 3 * math.sqrt(2)))
    yard.run(body, 2)
    assert where(body) == pytest.approx((56, 51.4, 97), abs=0.1)


def test_without_edge_slide_it_falls_off_the_ledge():
    yard = Yard()
    yard.block(50, 48, 30, 6, 3)
    body = yard.body(50, 50, 97, motion=WALK, state=NO_EDGE_SLIDE)
    yard.run(body, 0.7)
    assert not body.grounded
    yard.run(body, 1)
    assert (body.grounded, body.z) == (True, 94)


@pytest.mark.parametrize(("rise", "end"), [(1.1, (50, 53, 94 + 5 * 1.1)), (1.15, (50, 48, 94))])
def test_climbs_slopes_only_up_to_48_degrees(rise, end):
    yard = Yard(lambda x, y: 94 + rise * max(y - 48, 0))
    body = yard.body(50, 47, motion=WALK)
    yard.run(body, 2)
    assert where(body) == pytest.approx(end, abs=0.11)


def test_slides_down_ground_that_is_too_steep_whatever_the_keys():
    yard = Yard(lambda x, y: 94 + 2 * max(y - 48, 0))
    body = yard.body(50, 53, 105, motion=WALK, grounded=False)
    for _ in range(90):
        if not body.grounded:
            yard.mover.step(body, 1 / 30)
    assert (body.grounded, body.z) == (True, 94)
    assert where(body)[1] < 48


def test_in_the_air_only_turning_responds():
    yard = Yard()
    body = yard.body(50, 50, motion=Motion(WALKING, 3, 1, 90), velocity=(0, 0, 5), grounded=False)
    yard.run(body, 0.5)
    assert (*where(body)[:2], body.heading) == near(50, 50, 45)


def test_a_jump_lands_on_a_block_and_skids_to_rest():
    yard = Yard()
    yard.block(50, 57, 10, 10, 1)
    body = yard.body(50, 50, velocity=(0, 3, 6), grounded=False)
    yard.run(body, 3)
    assert (body.z, body.grounded, body.velocity) == (95, True, (0, 0, 0))


def test_a_ceiling_ends_the_rise():
    yard = Yard()
    yard.block(50, 50, 10, 10, 0.2, z=96.5)
    body = yard.body(50, 50, velocity=(0, 0, 9), grounded=False)
    for _ in range(45):
        yard.mover.step(body, 1 / 30)
        assert body.z + body.height <= 96.5
    assert body.grounded


def test_speed_is_limited_to_50():
    yard = Yard()
    body = yard.body(50, 50, 100, velocity=(0, 500, 0), grounded=False, state=0)
    yard.mover.step(body, 0.1)
    assert where(body) == near(50, 55, 100)


def test_a_body_that_a_door_has_shut_on_can_leave_but_not_go_deeper():
    yard = Yard()
    yard.body(50, 50.3, shape=Shape(0.5, 2.4), state=0)
    body = yard.body(50, 50, motion=WALK)
    yard.run(body, 0.5)
    assert where(body) == near(50, 50, 94)
    body.motion = Motion(WALKING, -3.0)
    yard.mover.step(body, 0.1)
    assert where(body) == near(50, 49.7, 94)


def test_inferred_ground_leads_up_to_where_things_stand_and_ignores_the_floor_above():
    yard = Yard()
    yard.mover.land.blocks.clear()
    ground = yard.mover.ground = InferredGround()
    for guid, (y, z) in enumerate([(50, 94), (62, 97), (56, 106)]):
        ground.note(guid, outdoor_pose(LANDBLOCK, 50, y, z))
    body = yard.body(50, 50, motion=WALK)
    for _ in range(120):
        before = body.z
        yard.mover.step(body, 1 / 30)
        assert abs(body.z - before) <= 0.1001
    assert where(body) == pytest.approx((50, 62, 97), abs=0.05)


def test_a_missile_does_not_land_at_its_launch_height():
    yard = Yard()
    arrow = yard.body(50, 50, 95, velocity=(0, 20, 0), state=0x440, friction=1.0)
    yard.mover.land.blocks.clear()
    yard.mover.place(arrow, arrow.pose)
    yard.run(arrow, 0.4)
    assert where(arrow) == near(50, 58, 95 - 4.9 * 0.16)


@pytest.mark.parametrize("speed", [1, 3.12, 9.5, 18])
@pytest.mark.parametrize(("riser", "tread"), [(0.2, 0.25), (0.4, 0.3), (0.55, 0.5)])
def test_climbs_steep_stairs_at_any_speed(speed, riser, tread):
    yard = Yard()
    for step in range(10):
        yard.block(50, 101 + tread * step, 4, 100, riser * (step + 1))
    body = yard.body(50, 50, motion=Motion(RUNNING, speed))
    yard.run(body, 12 / speed)
    assert (body.z, body.grounded) == (pytest.approx(94 + 10 * riser), True)


def test_a_sill_with_no_headroom_is_a_wall_to_slide_along():
    yard = Yard()
    yard.block(50, 52, 40, 0.4, 0.5)
    yard.block(50, 52, 40, 0.4, 2, z=95.8)
    body = yard.body(50, 50, heading=45, motion=Motion(WALKING, 3 * math.sqrt(2)))
    yard.run(body, 2)
    assert where(body) == near(56, 51.32, 94)


def test_finds_its_way_into_a_doorway_barely_wider_than_itself():
    yard = Yard()
    yard.block(44.5, 52, 10, 0.4, 3)
    yard.block(55.5, 52, 10, 0.4, 3)
    body = yard.body(50.3, 50, motion=Motion(RUNNING, 9.5))
    yard.run(body, 1)
    assert where(body)[1] > 55


def test_walks_off_a_boulder():
    yard = Yard()
    yard.body(50, 50, shape=Shape(1, 1, model=Model((), spheres=(Sphere((0, 0, 0.2), 1),), extent=1.2)), state=1)
    body = yard.body(50, 50, 95.2, motion=WALK)
    yard.run(body, 2)
    assert (body.z, body.grounded, where(body)[1] > 54) == (94, True, True)


def test_caught_between_two_steep_slopes_it_stands_so_that_it_can_jump():
    yard = Yard(lambda x, y: 94 + 2 * abs(y - 48))
    body = yard.body(50, 50, 100, grounded=False)
    yard.run(body, 6)
    assert (body.grounded, body.z) == (True, pytest.approx(94, abs=0.3))


@pytest.mark.parametrize(("state", "end"), [(0x10000, 51.32), (0, 59)])
def test_an_entity_collides_by_its_meshes_only_if_its_state_says_so(state, end):
    yard = Yard()
    yard.body(52, 52, shape=box_shape(3, 0.2, 1)._replace(scale=2.0), state=state)
    body = yard.body(50, 50, motion=WALK)
    yard.run(body, 3)
    assert where(body) == near(50, end, 94)
