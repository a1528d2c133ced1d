import math

import numpy as np
import pytest

from physics.rays import ZERO_RAY, Ray, pick, ray_through

DOWN = Ray((0, 0, 0), (0, 0, -1))
SCREEN = (1920, 1080)


def perspective(near=0.1, far=100):
    focal = 1 / math.tan(math.radians(30))
    depth = [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)]
    return np.array([[focal * 9 / 16, 0, 0, 0], [0, focal, 0, 0], depth, [0, 0, -1, 0]])


def picked(ray, depths, *, radius=1.0, skip=0xDEAD):
    centres = np.array([(0, 0, z) for z in depths.values()], float).reshape(-1, 3)
    return pick(ray, np.array(list(depths), np.uint32), centres, np.full(len(depths), radius), skip=skip)


def test_the_centre_pixel_looks_straight_ahead_from_the_near_plane():
    ray = ray_through((960, 540), SCREEN, perspective())
    assert (*ray.origin, *ray.direction) == pytest.approx((0, 0, -0.1, 0, 0, -1))


def test_pixels_to_the_right_and_above_look_right_and_up():
    x, y, _ = ray_through((1440, 270), SCREEN, perspective()).direction
    assert min(x, y) > 0.1


@pytest.mark.parametrize(("viewport", "matrix"), [(SCREEN, np.zeros((4, 4))), ((0, 0), perspective())])
def test_a_degenerate_view_gives_a_ray_that_picks_nothing(viewport, matrix):
    assert ray_through((0, 0), viewport, matrix) == ZERO_RAY
    assert picked(ZERO_RAY, {1: 0}) is None


def test_hit_and_miss():
    assert picked(DOWN, {0xABCD: -10}) == 0xABCD
    assert picked(Ray((0, 0, 0), (1, 0, 0)), {0xABCD: -10}) is None


@pytest.mark.parametrize("depths", [{0x1111: -5, 0x2222: -20}, {0x2222: -20, 0x1111: -5}])
def test_the_nearest_wins_in_either_order(depths):
    assert picked(DOWN, depths) == 0x1111


@pytest.mark.parametrize(
    ("depths", "skip"), [({0xABCD: -10}, 0xABCD), ({0: -10}, 0xDEAD), ({1: -100}, 0), ({1: 10}, 0), ({}, 0)]
)
def test_ourselves_scenery_and_what_is_far_or_behind_are_not_picked(depths, skip):
    assert picked(DOWN, depths, skip=skip) is None


def test_from_inside_a_sphere_it_is_met_where_the_ray_leaves():
    assert picked(DOWN, {1: -1}, radius=3) == 1
    assert pick(DOWN, np.array([1, 2], np.uint32), np.array([(0, 0, -1.0), (0, 0, -3)]), np.array([3, 0.4])) == 2
