"""Our physics against numbers that ACE's produced."""

import pytest

from physics.body import Shape
from physics.collision.slopes import is_walkable, normal_of
from physics.coordinates import (
    bearing,
    cylinder_distance,
    from_wire,
    heading_of,
    landblock_origin,
    outdoor_pose,
    rotation_of,
    shortest_turn,
    to_wire,
    to_world_axes,
)
from physics.motion import abilities
from physics.motion.locomotion import Keys, interpret, motion_of, raw_motion, takeoff_velocity
from physics.motion.orders import WalkMode, choose_walk_mode, should_run
from protocol.enums import DescriptionFlag
from protocol.messages.movement import MoveParameters, Position
from protocol.stamps import is_newer
from resources.world import splits_southwest_to_northeast
from tests.physics.yard import Yard, land_of, where
from tests.support.outside_data import load_json


def cases(name):
    return pytest.mark.parametrize("case", load_json(f"physics/{name}.json"))


def close(expected, tolerance=0.001):
    return pytest.approx(expected, abs=tolerance)


def same_heading(a, b):
    return abs(shortest_turn(a, b)) <= 0.02


@cases("run_rate")
def test_run_rate(case):
    assert abilities.run_rate(case["skill"], case["load"]) == close(case["run_rate"])


@cases("load")
def test_load(case):
    capacity = abilities.capacity(case["strength"], case["augmentations"])
    load = abilities.load(case["carried"], capacity)
    assert (capacity, load, abilities.load_factor(load)) == close((case["capacity"], case["load"], case["load_factor"]))


@cases("jump")
def test_jump(case):
    height = abilities.jump_height(case["skill"], case["load"], case["extent"])
    assert (height, abilities.jump_speed(height)) == close((case["height"], case["velocity_z"]))
    assert abilities.jump_cost(case["load"], case["extent"]) == case["stamina"]
    assert abilities.jump_cost(case["load"], case["extent"], pk_timer=True) == case["stamina_pk_timer"]


@cases("motion_velocity")
def test_keys_to_speeds(case):
    state = interpret(raw_motion(Keys(case["forward"], case["sidestep"], case["turn"], case["run"])), case["run_rate"])
    motion = motion_of(state)
    assert motion.command == int(case["forward_command"], 16) & 0xFFFF
    for name in ("forward_speed", "sidestep_speed", "turn_speed"):
        assert getattr(state, name) == close(case[name])
    assert (*takeoff_velocity(motion, case["run_rate"]), 0) == close(case["takeoff_velocity"])


@cases("cylinder_distance")
def test_cylinder_distance(case):
    a, b = (from_wire(Position(cell=int(case[end]["cell"], 16), origin=case[end]["xyz"]))[1:4] for end in "ab")
    sizes = [(case[end]["radius"], case[end]["height"]) for end in "ab"]
    assert cylinder_distance(a, *sizes[0], b, *sizes[1]) == close(case["cylinder_distance"])
    assert sum((p - q) ** 2 for p, q in zip(a, b, strict=True)) ** 0.5 == close(case["distance"])
    assert same_heading(bearing(b[0] - a[0], b[1] - a[1]), case["heading_a_to_b"])


@cases("heading_quaternion")
def test_heading_and_quaternion(case):
    rotation = rotation_of(case["heading"])
    assert rotation == close(case["wxyz"]) or tuple(-part for part in rotation) == close(case["wxyz"])
    assert same_heading(heading_of(case["wxyz"]), case["heading_back"])
    assert (*to_world_axes(case["heading"], 0, 1), 0) == close(case["forward"])


@cases("turn")
def test_turn(case):
    """Our turns take the shorter way and stop on the goal, so ACE's two answers both follow from one signed angle."""
    to_the_right = shortest_turn(case["current"], case["goal"])
    sign = 1 if case["direction"] == "right" else -1
    assert same_heading(sign * to_the_right % 360, case["remaining"])
    if abs(to_the_right) != 180:  # Exactly opposite, neither way is shorter.
        assert (to_the_right < 0) == (case["passed"] == (sign == 1))


@cases("move_command")
def test_move_command(case):
    names = ("distance_to_object", "min_distance", "walk_run_threshold")
    parameters = MoveParameters(flags=int(case["flags"], 16), **{name: case[name] for name in names})
    mode = choose_walk_mode(parameters, case["distance"])
    command = {None: "none", WalkMode.APPROACH: "forward", WalkMode.FLEE: "forward", WalkMode.BACK_OFF: "backward"}[
        mode
    ]
    assert (command, mode in (WalkMode.FLEE, WalkMode.BACK_OFF)) == (case["command"], case["moving_away"])
    assert should_run(parameters, case["distance"]) == case["run"]


@cases("stamps")
def test_stamps(case):
    assert is_newer(case["incoming"], case["stored"]) == case["newer"]


@cases("outdoor_cells")
def test_outdoor_cells(case):
    pose = outdoor_pose(int(case["cell"], 16) >> 16, *case["xyz"])
    assert pose.cell == int(case["cell_out"], 16)
    assert to_wire(pose).origin == close(case["xyz_out"])
    assert (pose.y / 240 - 102, pose.x / 240 - 102) == close((case["map_north"], case["map_east"]))


@cases("terrain")
def test_terrain(case):
    landblock = int(case["landblock"], 16)
    column, row = 8 * (landblock >> 8), 8 * (landblock & 0xFF)
    splits = "".join(str(int(splits_southwest_to_northeast(column + x, row + y))) for x in range(8) for y in range(8))
    assert splits == case["sw_to_ne"]
    terrain, (east, north) = land_of({landblock: case["vertex_z"]}), landblock_origin(landblock)
    for point in case["points"]:
        surface = terrain.surface_at(east + point["x"], north + point["y"])
        assert (surface[0], *normal_of(surface)) == close((point["z"], *point["normal"]))
        assert is_walkable(surface) == point["walkable"]


@cases("flight")
def test_flight(case):
    yard = Yard()
    body = yard.body(*case["start"], velocity=tuple(case["velocity"]), grounded=False)
    for point in case["path"]:
        assert not body.grounded
        yard.mover.step(body, case["quantum"])
        assert where(body) == close(point, 0.005)
    assert body.grounded


STATUS = {
    "NPK": 0,
    "PK": DescriptionFlag.PLAYER_KILLER,
    "PKLite": DescriptionFlag.PK_LITE,
    "Free": DescriptionFlag.FREE_PK,
}


@cases("blocking")
def test_blocking(case):
    yard = Yard()
    mover = yard.body(*case["start"], flags=DescriptionFlag.PLAYER | STATUS[case.get("mover_status", "NPK")])
    state = int(case["obstacle_state"], 16)
    if case["obstacle"] == "player":
        flags = DescriptionFlag.PLAYER | STATUS[case["obstacle_status"]]
        yard.body(*case["obstacle_xyz"], state=state, flags=flags, is_creature=True)
    else:
        yard.body(*case["obstacle_xyz"], state=state, shape=Shape(0.5, 2.4))
    for _ in range(case["steps"]):
        yard.mover.walk(mover, *case["step"][:2], 1 / 30)
    assert (where(mover)[1] > case["obstacle_xyz"][1]) == case["passed"]
    assert where(mover) == close(case["end"], 0.25)
