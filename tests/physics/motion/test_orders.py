import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.movement.tracked_body import TrackedBody
from physics.body import Shape
from physics.coordinates import bearing, shortest_turn
from physics.motion.locomotion import READY, RUNNING, STILL, TURN_RATE, WALKING, Motion
from physics.motion.orders import Ending
from protocol.enums import MoveFlag
from protocol.messages.movement import (
    DEFAULT_MOVE_FLAGS,
    Interpreted,
    MoveParameters,
    MoveToObject,
    MoveToPosition,
    TurnParameters,
    TurnToHeading,
    TurnToObject,
)
from tests.physics.yard import Yard, where

TARGET = 0x77
CELL = 0xA9B40013
RUN_RATE = 2.375


class OrderedBody:
    """A body at (50, 50) under one order, with a target that it can walk into."""

    def __init__(self, movement, target=(50, 60), heading=0.0, run_rate=RUN_RATE):
        self.yard = Yard()
        self.body = self.yard.body(50, 50, heading=heading)
        self.target = self.yard.body(*target, guid=TARGET, shape=Shape(0.5, 2.4), state=0x4)
        self.tracked = TrackedBody(self.body)
        self.tracked.apply_motion(movement, self.yard.shadows, run_rate)
        self.steps, self.endings = [], []

    def run(self, seconds=60.0, step=1 / 30):
        for _ in range(math.ceil(seconds / step)):
            if not self.tracked.order:
                break
            before, error = self.body.pose, self.error
            if ending := self.tracked.step(self.yard.mover, step):
                self.endings.append(ending)
            self.steps.append((before, error, self.body.pose, self.body.motion))
        return self

    @property
    def error(self):
        return abs(shortest_turn(self.body.heading, bearing(self.target.x - self.body.x, self.target.y - self.body.y)))

    @property
    def commands(self):
        return {motion.command for *_, motion in self.steps} - {READY}


def walk(flags=DEFAULT_MOVE_FLAGS, target=TARGET, **parameters):
    return MoveToObject(
        target=target, cell=CELL, origin=(56, 50, 94), parameters=MoveParameters(flags=flags, **parameters)
    )


@settings(max_examples=150)
@given(
    target=st.tuples(st.floats(25, 75), st.floats(25, 75)),
    heading=st.floats(0, 359.99),
    step=st.floats(0.005, 0.1),
    radius=st.floats(0, 3),
    flags=st.sampled_from([DEFAULT_MOVE_FLAGS, 0x1EE1F, 0x1EA1F, 0x1EA0F]),
    run_rate=st.floats(1, 4.5),
)
def test_from_any_start_an_unobstructed_walk_arrives_without_a_snap_or_a_circle(
    target, heading, step, radius, flags, run_rate
):
    walker = OrderedBody(walk(flags, distance_to_object=radius), target, heading, run_rate).run(15, step)
    assert walker.endings == [Ending.ARRIVED]
    assert walker.body.motion == STILL
    apart = math.dist(where(walker.body), where(walker.target))
    assert apart - (0.98 if flags & MoveFlag.USE_SPHERES else 0) <= max(radius, 0.0002)
    assert walker.error <= 5 or apart <= 0.0002
    goal = walker.target.pose[1:3]
    for before, error, after, _ in walker.steps:
        moved = math.dist(before[1:3], after[1:3])
        assert moved <= max(4 * run_rate, 3.12) * step + 1e-6
        assert abs(shortest_turn(before.heading, after.heading)) <= 1.5 * TURN_RATE * step + 1e-6
        assert error <= 30 or moved == 0
        assert math.dist(after[1:3], goal) <= math.dist(before[1:3], goal) + 1e-9


def test_it_stops_on_the_first_step_inside_the_radius():
    walker = OrderedBody(walk(distance_to_object=2)).run()
    assert 2 - 3.12 / 30 < walker.body.gap_to(walker.target) <= 2


@pytest.mark.parametrize(
    ("flags", "north", "command"),
    [
        (DEFAULT_MOVE_FLAGS, 60, WALKING),
        (0x1EE1F, 60, RUNNING),
        (DEFAULT_MOVE_FLAGS, 70, RUNNING),
        (0x1EE0D, 70, WALKING),
    ],
)
def test_walking_or_running_is_decided_once(flags, north, command):
    assert OrderedBody(walk(flags), (50, north)).run().commands == {command}


def test_with_no_run_rate_it_still_runs():
    walker = OrderedBody(walk(0x1EE1F), run_rate=0.0).run(1)
    assert where(walker.body) == pytest.approx((50, 54, 94))


def test_it_follows_a_target_that_moves():
    walker = OrderedBody(walk()).run(1)
    walker.target.x += 8
    assert walker.run().body.gap_to(walker.target) <= 0.6


@pytest.mark.parametrize(
    "movement", [walk(target=0xBAD), MoveToPosition(cell=CELL, origin=(56, 50, 94), parameters=MoveParameters())]
)
def test_a_point_or_an_unknown_target_has_no_radius(movement):
    assert math.dist(where(OrderedBody(movement).run().body), (56, 50, 94)) == pytest.approx(
        0.6 + 0.48 - 0.02, abs=0.02
    )


def test_a_guessed_size_is_not_trusted_for_reach():
    walker = OrderedBody(walk(distance_to_object=2))
    walker.target.reshape(walker.target.shape._replace(guessed=True))
    assert 60 - where(walker.run().body)[1] <= 2 + 0.48


def test_fleeing_turns_round_and_goes_to_the_minimum_distance():
    walker = OrderedBody(walk(0x1ED0F, min_distance=5), (50, 52)).run()
    assert 5 <= walker.body.gap_to(walker.target) < 5.11
    assert walker.error >= 175


def test_with_both_flags_it_backs_off_still_facing():
    walker = OrderedBody(walk(0x1EF0F, min_distance=2, distance_to_object=4), (50, 52)).run()
    assert 2 <= walker.body.gap_to(walker.target) < 2.07
    assert walker.body.heading == 0


def test_straying_past_the_fail_distance_ends_it():
    walker = OrderedBody(walk(fail_distance=3)).run()
    assert (walker.endings, where(walker.body)[1]) == ([Ending.STRAYED], pytest.approx(53.05, abs=0.06))


def test_final_heading_is_past_the_bearing_for_an_object_and_absolute_for_a_point():
    flags = DEFAULT_MOVE_FLAGS | MoveFlag.USE_FINAL_HEADING
    to_point = MoveToPosition(
        cell=CELL, origin=(56, 50, 94), parameters=MoveParameters(flags=flags, desired_heading=200)
    )
    assert OrderedBody(walk(flags, desired_heading=200), (60, 50), heading=90).run().body.heading == pytest.approx(290)
    assert OrderedBody(to_point).run().body.heading == pytest.approx(200)


@pytest.mark.parametrize(
    ("movement", "heading"),
    [
        (TurnToObject(target=TARGET, heading=10, parameters=TurnParameters()), 270),
        (TurnToObject(target=0xBAD, heading=300, parameters=TurnParameters(desired_heading=5)), 300),
        (TurnToHeading(parameters=TurnParameters(desired_heading=200)), 200),
    ],
)
def test_turns_go_the_shorter_way_and_stop_on_the_heading(movement, heading):
    walker = OrderedBody(movement, (40, 50), heading=15).run()
    assert (walker.body.heading, *where(walker.body)) == pytest.approx((heading, 50, 50, 94))
    assert all(-1.5 * TURN_RATE <= motion.turn <= 0 for *_, motion in walker.steps)


@pytest.mark.parametrize("movement", [walk(DEFAULT_MOVE_FLAGS | MoveFlag.STICKY), Interpreted(sticky_target=TARGET)])
def test_sticky_holds_its_gap_and_lapses_after_a_second(movement):
    walker = OrderedBody(movement, (50, 51.5)).run(0.3)
    walker.target.x += 1
    walker.run(0.6)
    assert (walker.body.gap_to(walker.target), walker.error) == pytest.approx((0.3, 0), abs=0.001)
    assert walker.run(0.3).endings[-1] == Ending.LAPSED


def test_an_order_waits_for_ground_contact():
    walker = OrderedBody(walk(), (60, 50))
    walker.body.velocity, walker.body.grounded = (0, 0, 5), False
    assert walker.run(0.9).body.heading == 0
    assert walker.run().endings == [Ending.ARRIVED]


def test_it_slows_to_a_stop():
    speeds = [motion.forward for *_, motion in OrderedBody(walk(0x1EE1F)).run().steps]
    assert (speeds[0], speeds == sorted(speeds, reverse=True), speeds[-2] < 2.5) == (9.5, True, True)


def test_braking_does_not_keep_it_from_catching_a_runner():
    walker = OrderedBody(walk(0x1EE1F), (50, 54))
    walker.target.motion = Motion(RUNNING, 8.0)
    for _ in range(120):
        walker.run(1 / 30)
        walker.yard.mover.step(walker.target, 1 / 30)
    assert walker.endings == [Ending.ARRIVED]


def test_a_goal_straight_overhead_is_out_of_reach():
    walker = OrderedBody(walk())
    walker.target.z += 4
    assert walker.run().endings == [Ending.OUT_OF_REACH]


def test_a_turn_to_a_moving_target_ends_where_the_target_was():
    walker = OrderedBody(TurnToObject(target=TARGET, parameters=TurnParameters()), (60, 50)).run(0.1)
    walker.target.y += 10
    assert walker.run().body.heading == pytest.approx(90)
