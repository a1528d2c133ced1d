import pytest

from physics.body import Shape
from physics.collision.exemption import passes_through
from physics.collision.shadows import ShadowRegistry
from physics.motion.locomotion import Motion
from tests.physics.yard import EAST, NORTH, Yard, where


def test_a_door_is_exempt_once_its_state_is_ethereal():
    yard = Yard()
    door = yard.body(12, 12, 50, guid=0x000F4244, shape=Shape(1, 2.4), state=0)
    walker = yard.body(12, 8, 50)
    assert (yard.cells_of(door), passes_through(walker, door)) == ([0xA9B40001], False)
    yard.shadows.set_state(0x000F4244, 0x4)
    assert (yard.shadows.body(0x000F4244).state, passes_through(walker, door)) == (0x4, True)


def test_a_change_of_state_shows_in_every_cell_that_the_object_overlaps():
    yard = Yard()
    wide = yard.body(24, 12, 50, guid=99, shape=Shape(2, 2), state=0)
    yard.shadows.set_state(99, 0x4)
    assert yard.cells_of(wide) == [0xA9B40001, 0xA9B40009]
    assert [[each.state for each in yard.shadows.near(EAST + x, NORTH + 12, 0.1)] for x in (23, 25)] == [[0x4], [0x4]]


def test_updating_an_unknown_guid_does_nothing():
    shadows = ShadowRegistry()
    shadows.set_state(0xDEADBEEF, 0x4)
    assert shadows.body(0xDEADBEEF) is None


def test_a_removed_body_is_in_no_cell():
    yard = Yard()
    wide = yard.body(24, 24, guid=99, shape=Shape(2, 2))
    assert yard.shadows.near(EAST + 24, NORTH + 24, 5) == [wide]
    yard.shadows.remove(wide)
    assert (yard.shadows.near(EAST + 24, NORTH + 24, 5), yard.shadows.body(99)) == ([], None)


@pytest.mark.parametrize(
    ("mover", "obstacle", "passes"),
    [(0, 0x4, True), (0, 0x14, True), (0, 0x10, False), (0, 0x20, False), (0x4, 0, True), (0x4, 0x1, False)],
)
def test_exemption_by_state(mover, obstacle, passes):
    yard = Yard()
    assert passes_through(yard.body(1, 1, state=mover), yard.body(2, 2, state=obstacle)) == passes


def test_a_mover_that_ignores_creatures_still_minds_doors_even_one_that_has_just_come():
    yard = Yard()
    yard.mover.ignoring_creatures = True
    mover = yard.body(50, 50, is_creature=True, motion=Motion(forward=3.0))
    yard.body(50, 52, is_creature=True)
    yard.run(mover, 2)
    yard.body(50, 58)
    yard.run(mover, 2)
    assert where(mover) == pytest.approx((50, 57, 94))
