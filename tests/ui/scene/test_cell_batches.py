"""Which of a landblock's cells are built for drawing, and in what order."""

import numpy as np
import pytest

from actors.messages.entity import Kind
from app.sandbox.village import DUNGEON, GROUND, LANDBLOCK, Room
from resources.dat.interiors import EnvCell, LandBlockInfo
from resources.dat.land import LandBlock
from tests.physics.synthetic_land import with_maze
from tests.ui.factories import entity
from tests.ui.scene.harness import ME, At, HeadlessScene, bodies_shown
from tests.ui.scene.worlds import VillageEditor, village
from ui.scene.composer import LOADING
from ui.scene.terrain import rooms
from ui.scene.terrain.streaming import Tier

FIRST, LENGTH = DUNGEON << 16 | 0x100, 40
PLAYER = entity(ME, Kind.PLAYER)


@pytest.fixture
def corridor(tmp_path, monkeypatch):
    """A scene in a row of rooms, of which each sees four to either side."""
    monkeypatch.setattr(rooms, "BATCH", 6)
    return HeadlessScene(with_maze(tmp_path, LENGTH, side=1), DUNGEON)


def in_room(number):
    return At(10 * number, 0, 0, 90, FIRST + number)


def after_next_batch(scene):
    """Returns the numbers of the rooms that are built after one more batch."""
    assets = scene.composer.assets
    assets.landscape.wait()
    assets._take_loaded(scene.composer._target[2], unlimited=True)
    return sorted(cell - FIRST for cell in assets.landscape.streamer.rooms(DUNGEON).cells)


def test_the_cells_in_sight_come_first_then_the_nearest_and_in_the_end_all(corridor):
    corridor.place((PLAYER, in_room(20)))
    assert corridor.compose().status == LOADING
    assert after_next_batch(corridor) == list(range(16, 25))
    assert not corridor.composer.assets.loading_screen
    assert after_next_batch(corridor) == list(range(13, 28))
    assert corridor.compose(settled=True).indoors
    assert len(corridor.composer.assets.landscape.streamer.rooms(DUNGEON).cells) == LENGTH


def test_a_teleport_within_the_dungeon_waits_only_for_what_it_can_see(corridor):
    corridor.place((PLAYER, in_room(0)))
    corridor.compose()
    after_next_batch(corridor)
    corridor.move({ME: in_room(39)})
    assert corridor.compose().status == LOADING
    after_next_batch(corridor)
    assert set(range(35, 40)) <= set(built := after_next_batch(corridor))
    assert (len(built) < 25, corridor.composer.assets.loading_screen) == (True, False)


def test_leaving_part_way_through_releases_every_texture(corridor):
    corridor.place((PLAYER, in_room(20)))
    corridor.compose()
    after_next_batch(corridor)
    assets = corridor.composer.assets
    ((_, prepared, _),) = assets.landscape.streamer.ready(Tier.INDOORS)
    corridor.composer.fly_to((5000.0, 5000.0, 50.0))
    corridor.compose(settled=True)
    assert {assets.allocator.atlas._ref_counts[slot] for slot in prepared.contents.pieces[-1].textures} == {0}


def test_from_outdoors_only_the_cells_that_buildings_list_are_built(tmp_path):
    editor, info = VillageEditor(), village().load(LandBlockInfo, LANDBLOCK << 16 | 0xFFFE)
    town, crypt = 0x1010, (0x1010 << 16 | 0x100) + 1
    room = village().load(EnvCell, Room.TAPROOM)._replace(portals=(), visible_cells=np.empty(0, np.uint32))
    door = info.buildings[0].portals[0]._replace(cell=crypt - 1, visible_cells=np.empty(0, np.uint32))
    editor.add_to_cell_file(town << 16 | 0xFFFF, village().load(LandBlock, LANDBLOCK << 16 | 0xFFFF))
    editor.add_to_cell_file(
        town << 16 | 0xFFFE, LandBlockInfo(2, (), 0, (info.buildings[0]._replace(portals=(door,)),), {})
    )
    for cell in (crypt - 1, crypt):
        editor.add_to_cell_file(cell, room)
    scene = HeadlessScene(editor.library(tmp_path), town)
    streamer, inside = scene.composer.assets.landscape.streamer, At(96, 73, GROUND, 0, crypt)
    scene.place((PLAYER, At(96, 60, GROUND)), (entity(2, Kind.NPC), inside))
    assert (bodies_shown(scene.compose(settled=True)), list(streamer.rooms(town).cells)) == (1, [crypt - 1])
    scene.move({ME: inside})
    scene.compose(settled=True)
    assert list(streamer.rooms(town).cells) == [crypt - 1, crypt]
