"""Collision with game data: buildings, cellars, dungeons, water and damage."""

import math
import random
from itertools import groupby

import numpy as np
import pytest

from app.sandbox.village import DUNGEON, GROUND, INN_DOOR, LANDBLOCK, Model, Places, Room
from physics.collision.blocks import load_block
from physics.collision.sightline import cell_holding, sweep
from physics.coordinates import is_indoors, outdoor_pose, to_wire
from physics.motion.locomotion import RUNNING, Motion
from resources.dat.cursor import Frame
from resources.dat.interiors import LandBlockInfo, Placed
from resources.world import load_cell
from tests.physics.synthetic_land import dungeons, flat_land, with_cell_file
from tests.physics.village import TICK, library, person_at, pose_of

WATER = 17


def run(mover, body, heading, seconds, speed=9.5):
    body.heading, body.motion = heading, Motion(RUNNING, speed)
    poses = []
    for _ in range(round(seconds / TICK)):
        mover.step(body, TICK)
        poses.append(body.pose)
    return poses


@pytest.mark.parametrize("speed", [3.12, 18])
def test_down_the_dungeons_stairs_and_up_again(speed):
    mover, body = person_at(pose_of(Places.DUNGEON_ARRIVAL))
    poses = run(mover, body, 0, 39 / speed, speed)
    assert [cell for cell, _ in groupby(pose.cell for pose in poses)] == list(
        range(Room.ANTECHAMBER, Room.WEST_PASSAGE)
    )
    assert (body.z, body.grounded) == (pytest.approx(-3.995), True)
    run(mover, body, 180, 39 / speed, speed)
    assert (body.cell, body.z) == (Room.ANTECHAMBER, pytest.approx(0.005, abs=1e-6))


@pytest.mark.parametrize("place", [Places.CELLAR, Places.INNKEEPER, Places.HUT, Places.MONSTERS[1]])
def test_no_running_or_jumping_gets_through_a_wall_floor_or_ceiling(place):
    mover, body = person_at(pose_of(place))
    rng, airborne = random.Random(1), 0
    for _ in range(1200):
        if rng.random() < 0.1:
            body.heading, body.motion = rng.uniform(0, 360), Motion(RUNNING, rng.choice([3, 9.5, 18]))
        if body.grounded and rng.random() < 0.03:
            body.velocity, body.grounded = (rng.uniform(-12, 12), rng.uniform(-12, 12), rng.uniform(3, 14)), False
        before = body.pose
        mover.step(body, rng.choice([TICK, 0.1]))
        airborne = 0 if body.grounded else airborne + 1
        assert airborne < 150
        x, y, z = to_wire(body.pose).origin
        if is_indoors(body.cell):
            assert load_cell(library(), body.cell).holds(x, y, z + 0.475, 0.01)
        else:
            assert not is_indoors(cell_holding(library(), (body.x, body.y, z + 0.475)))
            assert z >= mover.land.surface_at(body.x, body.y)[0]
            if is_indoors(before.cell):  # By a door. Back it goes.
                assert min(math.dist((x, y), door) for door in (INN_DOOR[:2], (80, 64))) < 3
                mover.place(body, pose_of(place))


def test_terrain_does_not_reach_into_a_cellar():
    mover, body = person_at(pose_of(Places.CELLAR))
    assert {(pose.cell, round(pose.z, 3)) for pose in run(mover, body, 180, 0.5, 3)} == {(Room.CELLAR, GROUND - 3.495)}


def test_placed_in_a_room_with_an_outdoor_cell_it_keeps_that_until_it_moves():
    mover, body = person_at(pose_of((96, 60)))
    mover.place(body, pose_of((96, 75)))
    assert not is_indoors(body.cell)
    assert run(mover, body, 0, TICK)[0].cell == Room.TAPROOM


def test_overlapping_dungeons_far_outside_their_landblock_keep_apart(tmp_path):
    data = with_cell_file(tmp_path, dungeons([(300, -400, 0), (301, -398, 1)]))
    start = pose_of(Places.DUNGEON_ARRIVAL._replace(x=345, y=-372.5))
    assert load_block(data, DUNGEON).is_dungeon
    mover, body = person_at(start, data)
    run(mover, body, 0, 4)
    assert (body.cell, to_wire(body.pose).origin) == (Room.GREAT_HALL, pytest.approx((345, -334.5, -3.995)))


@pytest.mark.parametrize(("landblock", "is_dungeon"), [(0x07F8, False), (0x08F8, True), (0x07F7, True)])
def test_level_blocks_of_the_northwestern_island_are_not_dungeons(tmp_path, landblock, is_dungeon):
    records = dungeons([(0, 0, 0)])
    data = with_cell_file(tmp_path, {landblock << 16 | key & 0xFFFF: each for key, each in records.items()})
    assert load_block(data, landblock).is_dungeon == is_dungeon


def test_a_body_wades_in_water_and_cannot_enter_the_sea(tmp_path):
    shore = np.where(np.arange(9) >= 6, WATER, 1)
    data = with_cell_file(tmp_path, {0x1010FFFF: flat_land(shore), 0x1011FFFF: flat_land(WATER)})
    mover, body = person_at(outdoor_pose(0x1010, 50, 110, 0), data)
    level = body.z
    depths = [round(level - pose.z, 3) for pose in run(mover, body, 0, 12)]
    assert [depth for depth, _ in groupby(depths)] == [0, 0.1, 0.45, 0.9]
    body.velocity, body.grounded = (0, 10, 5), False
    run(mover, body, 0, 2)
    assert (body.cell >> 16, body.grounded) == (0x1010, True)


def test_damage_costs_only_what_is_damaged_and_is_listed_once(tmp_path):
    records = dungeons([(0, 0, 0)])
    records[int(Room.DEN)] = b"rubbish"
    level = (1.0, 0.0, 0.0, 0.0)
    things = (Placed(0x0200FFFF, Frame((1, 1, 0), level)), Placed(Model.LIFESTONE, Frame((math.nan, 1, 0), level)))
    records[DUNGEON << 16 | 0xFFFE] = LandBlockInfo(4_000_000_000, things * 2, 0, (), {})
    data = with_cell_file(tmp_path, records)
    mover, body = person_at(pose_of(Places.MONSTERS[2]), data)
    assert run(mover, body, 90, 2)[-1].cell == Room.GREAT_HALL, "out of the damaged room, on level ground"
    assert len(data.damage) == 4
    for words in ("no real position", "claims 4,000,000,000 cells, but has 9", "0x01D90106", "0x0200FFFF"):
        assert any(words in problem for problem in data.damage)


def test_a_sweep_stops_at_walls_ceilings_and_the_ground_and_passes_doorways():
    load_block(library(), LANDBLOCK)

    def swept(cell, start, end):
        return sweep(library(), cell, *(outdoor_pose(LANDBLOCK, *point)[1:4] for point in (start, end)), 0.3)

    outside = pose_of((96, 64)).cell
    assert swept(Room.TAPROOM, (96, 74, 95.5), (96, 64, 95.5)) == (1.0, outside)
    assert swept(outside, (96, 64, 95.5), (96, 74, 95.5)) == (1.0, Room.TAPROOM)
    assert swept(outside, (96, 64, 96), (96, 64, 92)) == (pytest.approx(1.7 / 4, abs=0.01), outside)
    share, cell = swept(Room.CELLAR, (94, 76.5, 92), (94, 76.5, 102))
    assert (cell, 92 + 10 * share < GROUND - 0.3) == (Room.CELLAR, True)
    share, cell = swept(Room.TAPROOM, (98, 74, 96), (98, 64, 96))
    assert (cell, 0.2 < share < 0.37) == (Room.TAPROOM, True)
