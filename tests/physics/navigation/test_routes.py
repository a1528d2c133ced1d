"""Finding a route in the village, with no entities about."""

import itertools
import math

import pytest

from app.sandbox.village import SPAWN
from physics.locations import parse_location
from physics.navigation.goals import NoRouteError, goal_at
from physics.navigation.routes import find_route
from tests.physics.village import library, person_at, pose_of


def route_to(text, within=None, is_wanted=lambda: True):
    _, body = person_at(pose_of(SPAWN))
    return find_route(library(), body, [], goal_at(parse_location(text), within, body, library()), is_wanted)


@pytest.mark.parametrize("inside_a_house", ["76 83.1", "74.2 46.3"])
def test_a_goal_inside_something_solid_is_refused_without_a_long_search(inside_a_house):
    spots = itertools.count(1)
    with pytest.raises(NoRouteError, match="shut in"):
        route_to(f"A9B40023 {inside_a_house} 94", is_wanted=lambda: next(spots))
    assert next(spots) < 2000


def test_it_can_still_be_approached():
    end = route_to("A9B40023 76 83.1 94", within=6)[-1]
    assert math.dist(end.point, pose_of((76, 83.1)).point) <= 6
