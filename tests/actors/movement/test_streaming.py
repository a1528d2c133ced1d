"""Game data arriving around the player, slowly."""

import asyncio

import pytest

from actors.messages.game_data import GameDataExpected, GameDataFailed, GameDataKnown
from actors.messages.movement import Frame, HoldKeys, PositionCorrected, ShapesKnown, ShapesWanted
from actors.messages.world import Ignored
from app.sandbox.village import DUNGEON, Model, Places, Room
from physics.collision.blocks import loaded_block
from physics.motion.locomotion import Keys
from protocol.enums import Command, DescriptionFlag
from protocol.messages.login import LoginComplete
from protocol.messages.movement import Interpreted, OneShot, PlayerTeleport
from protocol.messages.objects import PlayerCreate
from resources.library import Library
from tests.actors.rig import ME, create, creature, motion, position
from tests.physics.village import library

OTHER = 0x80000001


class SlowDisk:
    """Replaces the loop's threads, and finishes their work on request."""

    def __init__(self):
        self.jobs = []

    def __call__(self, _, work):
        self.jobs.append((asyncio.get_running_loop().create_future(), work))
        return self.jobs[-1][0]

    async def finish(self, count=100):
        while self.jobs and count:
            future, work = self.jobs.pop(0)
            future.set_result(work())
            count -= 1
            await asyncio.sleep(0.04)


@pytest.fixture
async def disk(monkeypatch):
    slow = SlowDisk()
    monkeypatch.setattr(asyncio.get_running_loop(), "run_in_executor", slow)
    return slow


def modelled(message, model=Model.HUMAN):
    return message.replace(physics=message.physics.replace(setup=model))


def me(x=96, y=60, cell=0xA9B40023):
    return PlayerCreate(guid=ME), modelled(creature(ME, x, y, DescriptionFlag.PLAYER, state=0x400408, cell=cell))


def teleport(place, stamp):
    arrival = position(ME, place.x, place.y, stamp, z=place.z, cell=place.cell, teleport=stamp)
    return PlayerTeleport(teleport_stamp=stamp), arrival


async def test_login_waits_for_the_data_our_shape_and_our_landblock(offline, disk):
    await offline.tell(GameDataExpected(), *me(), HoldKeys(keys=Keys(forward=1)), wait=2)
    await offline.tell(GameDataKnown(library=library()), wait=2)
    await disk.finish(1)
    assert (offline.sent, offline.where()) == ([], (96, 60, 94))
    await disk.finish(1)
    assert offline.sent[0] == LoginComplete()


async def test_without_the_data_that_was_expected_login_goes_ahead(offline):
    await offline.tell(GameDataExpected(), *me(), GameDataFailed(problem="The disk is full."))
    assert offline.sent == [LoginComplete()]


async def test_we_stop_at_the_edge_of_what_has_loaded(offline, disk):
    await offline.tell(GameDataKnown(library=library()), *me(96, 1, 0xA9B40021))
    await disk.finish(2)
    await offline.tell(HoldKeys(keys=Keys(forward=-1)), wait=2)
    assert offline.pose().cell >> 16 == 0xA9B4
    await disk.finish()
    await asyncio.sleep(1)
    assert offline.pose().cell >> 16 == 0xA9B3


@pytest.mark.parametrize("overtaken", [False, True])
async def test_a_correction_into_a_cell_that_is_loading_is_answered_once_it_has(offline, disk, overtaken):
    await offline.tell(GameDataKnown(library=library()), *me())
    await disk.finish()
    await offline.tell(position(ME, 45, 27.5, 1, z=0, cell=Room.ANTECHAMBER, force=1))
    before = len(offline.sent)
    await offline.tell(*[PlayerTeleport(teleport_stamp=1)] * overtaken, wait=3)
    assert offline.sent[before:] == []
    await disk.finish()
    assert [each.position.cell for each in offline.sent[before:]] == ([] if overtaken else [Room.ANTECHAMBER])
    assert [each.reason for each in offline.seen[PositionCorrected]] == ["forced"]


async def test_a_dungeon_hides_its_neighbours_things(offline):
    next_door = creature(OTHER, 45, 30 - 192, z=0, cell=Room.ANTECHAMBER + 0x10000)
    await offline.tell(GameDataKnown(library=library()), *me(), next_door)
    await offline.tell(*teleport(Places.DUNGEON_ARRIVAL, 1), HoldKeys(keys=Keys(forward=1)), wait=2)
    assert (offline.pose(OTHER), offline.removed) == (None, [])
    assert offline.where()[1] > 35, "straight through where it stands"
    assert loaded_block(library(), DUNGEON + 1) is None


@pytest.mark.parametrize(("grounded", "z"), [(False, 94), (True, 94.8)])
async def test_a_dropped_thing_falls_unless_it_is_said_to_lie_there(offline, grounded, z):
    await offline.tell(GameDataKnown(library=library()), *me(), create(7, 96, 60, cell=0xA9B40023), wait=1)
    await offline.tell(position(7, 97, 62, 1, z=94.8, cell=0xA9B40023, teleport=1, grounded=grounded), wait=2)
    assert offline.where(7) == (97, 62, z)


async def test_a_damaged_model_leaves_a_guessed_shape_and_one_toast(offline):
    broken = [modelled(creature(OTHER + number, 96, 63 + number), 0x0200FFF0) for number in range(2)]
    unshared = Library(library().data)
    await offline.tell(GameDataKnown(library=unshared), *me(), *broken, wait=5)
    await offline.tell(ShapesWanted(center=offline.pose()[1:4], radius=0, guid=OTHER))
    kinds = {each.guid: each.kind for each in offline.seen[ShapesKnown][0].shapes}
    assert kinds == {ME: "sphere", OTHER: "cylinder"}
    assert offline.toasts == list(unshared.damage) == ["client_portal.dat has no record 0x0200FFF0."]


async def test_a_frame_says_how_to_animate_and_a_stale_motion_is_explained(rig):
    wave = OneShot(command=0x87, stamp=1, speed=2)
    running = Interpreted(stance=0x3C, forward=7, forward_speed=2.5, turn=14, turn_speed=1.5, commands=(wave,))
    await rig.tell(
        creature(OTHER, 60, 60), motion(OTHER, running, 1), motion(OTHER, running, 2), motion(OTHER, running, 2)
    )
    frame = rig.seen[Frame][-1]
    row = frame.row(OTHER)
    assert (frame.commands[row], frame.stances[row]) == (Command.RUN_FORWARD.short, 0x3C)
    assert frame.speeds[row].tolist() == pytest.approx([2.5, 0, -1.5])
    assert [action[1:] for action in frame.actions[OTHER]] == [(0x87, 2)]
    assert [each.reason for each in rig.seen[Ignored]] == ["its movement stamp is 2, and 2 has already been seen"]


async def test_the_outline_of_a_door_is_its_shut_leaves(offline):
    door = modelled(create(7, 96, 62, cell=0xA9B40023), Model.DOOR)
    await offline.tell(
        GameDataKnown(library=library()), *me(), door.replace(physics=door.physics.replace(state=0x10008)), wait=1
    )
    await offline.tell(ShapesWanted(center=offline.pose()[1:4], radius=0, guid=7))
    (outline,) = (each for each in offline.seen[ShapesKnown][0].shapes if each.guid == 7)
    corners = outline.edges.reshape(-1, 3)
    assert (outline.kind, outline.solid) == ("bsp", True)
    assert sorted(corners.max(axis=0) - corners.min(axis=0)) == pytest.approx([0.2, 1.5, 2.45], abs=0.001)
