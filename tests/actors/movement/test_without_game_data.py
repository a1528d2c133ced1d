"""With no terrain, walls or cells known, the client goes by where the server says that things stand."""

import asyncio
import math

import pytest

from actors.messages.movement import HoldKeys, OrderEnded
from physics.motion.locomotion import Keys
from protocol.enums import DescriptionFlag
from protocol.messages.movement import AutonomousPosition
from tests.actors.rig import ME, create, creature, motion, position, walk_to

ROOM = 0xA9B40100
FORWARD = HoldKeys(keys=Keys(forward=1))


async def go_indoors(rig):
    await rig.tell(position(ME, 50, 50, 1, cell=ROOM, teleport=1))


async def test_indoors_the_storey_below_and_a_shelf_leave_the_floor_alone(rig):
    await go_indoors(rig)
    await rig.tell(creature(7, 51, 65, z=88, cell=ROOM + 1), create(8, 51, 60, z=95.5, cell=ROOM + 2), FORWARD, wait=10)
    places = [each.position for each in rig.sent_of(AutonomousPosition)[1:]]
    assert {(place.cell, round(place.origin[2], 6)) for place in places} == {(ROOM, 94)}


async def test_indoors_we_report_the_cell_of_the_nearest_thing_and_so_get_outdoors(rig):
    await go_indoors(rig)
    await rig.tell(creature(7, 52, 60, cell=ROOM + 1), creature(8, 52, 80, cell=0xA9B40014), FORWARD, wait=9)
    cells = [each.position.cell for each in rig.sent_of(AutonomousPosition)]
    assert list(dict.fromkeys(cells)) == [ROOM, ROOM + 1, 0xA9B40013, 0xA9B40014]


@pytest.mark.parametrize("z", [88, 97.5])
async def test_an_ordered_walk_reaches_another_storey(rig, z):
    await go_indoors(rig)
    await rig.tell(create(7, 50, 56, z=z, cell=ROOM + 1), motion(ME, walk_to(7), 1), wait=5)
    assert [str(each.ending) for each in rig.seen[OrderEnded]] == ["arrived"]
    assert math.dist(rig.where(), (50, 56, z)) <= 0.6 + 0.48


async def test_guessed_shapes_block_the_keys_but_only_a_door_blocks_an_ordered_walk(rig):
    await rig.tell(
        creature(7, 50, 52), create(8, 50, 56, flags=DescriptionFlag.DOOR), create(9, 50, 60), FORWARD, wait=2
    )
    assert 50.9 < rig.where()[1] <= 51.04
    await rig.tell(motion(ME, walk_to(9), 1))
    await asyncio.sleep(5)
    assert 54.9 < rig.where()[1] <= 55.02
