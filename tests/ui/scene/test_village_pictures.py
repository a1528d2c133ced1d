"""What the invented pair lacks: a cellar, a dungeon, held items, glowing and translucent things, and sketches."""

import numpy as np
import pytest

from actors.messages.entity import Kind
from actors.messages.game_data import GameDataKnown
from actors.messages.session import WorldReset
from app.sandbox.village import DUNGEON, GROUND, LANDBLOCK, Hold, Model, Motions, Places, Room
from resources.world import load_cell
from tests.ui.made_up import entity
from tests.ui.scene.studio import ME, At
from tests.ui.scene.worlds import village
from ui.scene.sketch import Note, Sketch

HUMAN = {"setup": Model.HUMAN, "motion_table": Motions.HUMAN}
PLAYER = entity(ME, Kind.PLAYER, **HUMAN), At(96, 60, GROUND)
ALOFT = At(96, 60, 200, 180)
AT_THE_SKY = (96, 57, 200.2), (96, 60, 201.2)


@pytest.fixture(scope="module")
def opened(open_studio):
    return open_studio(village(), size=(320, 240))


@pytest.fixture
def studio(opened):
    opened.hear(WorldReset(), GameDataKnown(library=village()))
    opened.landblock = LANDBLOCK
    opened.composer.camera.reset()
    opened.place(PLAYER)
    return opened


def grassy(pixels):
    red, green, blue = pixels.T
    return ((green > 1.25 * red) & (green > 1.5 * blue)).mean()


def changed(before, after):
    return (np.abs(before - after).sum(axis=2) > 24).sum()


def test_the_terrain_does_not_cover_the_cellar_stairs(studio):
    head, foot = (load_cell(village(), room) for room in (Room.STAIR_HEAD, Room.STAIR_FOOT))
    top, bottom = (np.add(cell.low, cell.high) / 2 for cell in (head, foot))
    assert bottom[2] < GROUND < top[2]
    assert grassy(studio.look(top, bottom)) < 0.01
    assert grassy(studio.look(bottom, top)) < 0.01
    assert grassy(studio.look((110, 50, 96), (116, 46, GROUND))) > 0.3


def test_a_dungeon_has_neither_sky_nor_land(studio):
    studio.landblock = DUNGEON
    cell, *spot = Places.DUNGEON_ARRIVAL
    studio.place((PLAYER[0], At(*spot, cell)))
    pixels, shot = studio.look(), studio.view.shot
    assert (shot.outlook.land, shot.outdoors, shot.shown) == (False, {}, 1)
    assert (pixels.sum(axis=2) > 0).mean() > 0.99


def test_a_held_item_comes_and_goes_with_its_holder(studio):
    holder = entity(2, Kind.NPC, "", **HUMAN), ALOFT
    sword = entity(3, Kind.ITEM, setup=Model.SHIELD, wielder=2, parent=2, parent_location=Hold.SHIELD)
    studio.place(PLAYER, holder)
    bare = studio.look(*AT_THE_SKY)
    studio.place(PLAYER, holder, (sword, None))
    assert changed(bare, studio.look()) > 100
    studio.place(PLAYER, holder, (sword.model_copy(update={"parent": None}), None))
    assert changed(bare, studio.look()) == 0


def test_a_translucent_body_lies_between_itself_and_the_sky(studio):
    seen = []
    for translucency in (0.0, 0.7, 1.0):
        studio.place(PLAYER, (entity(2, Kind.NPC, "", translucency=translucency, **HUMAN), ALOFT))
        studio.look(*AT_THE_SKY)
        seen.append(studio.color_at((96, 60, 201.3))[2])
    assert seen[0] + 20 < seen[1] < seen[2] - 20


def test_a_body_keeps_its_place_when_the_card_makes_room_for_many_more(studio):
    seen = entity(2, Kind.NPC, "", **HUMAN), ALOFT
    unseen = [(entity(guid, Kind.NPC, "", translucency=1.0, **HUMAN), ALOFT) for guid in range(3, 140)]
    studio.place(PLAYER, seen)
    alone = studio.look(*AT_THE_SKY)
    studio.place(PLAYER, seen, *unseen)
    assert np.array_equal(studio.look(), alone)


def test_the_portal_is_brighter_than_the_sky_and_casts_a_purple_glow(studio):
    sky = studio.look(*AT_THE_SKY)
    studio.place(PLAYER, (entity(2, Kind.PORTAL, "", setup=Model.PORTAL), ALOFT))
    red, green, _ = (studio.look() - sky)[100:140, 140:180].mean(axis=(0, 1))
    assert studio.color_at((96, 60, 201.3)).sum() > 700
    assert red > max(green, 30)


def test_a_sketch_is_drawn_and_is_dimmer_behind_a_wall(studio):
    plain = studio.look((96, 60, 95.5), (96, 70, 95.5))
    lines = studio.corner + np.array([[(94, 65, 95), (94, 65, 97)], [(99, 90, 95), (99, 90, 101)]])
    note = Note("here", tuple(lines[0, 1]), (255, 0, 255))
    studio.composer.sketches["test"] = Sketch(lines, np.array([(0, 0, 255, 255)] * 2, np.uint8), (note,))
    difference = np.abs(studio.look() - plain).sum(axis=2)[105:120]
    assert [label.text for label in studio.view.shot.labels] == ["here"]
    assert difference[:, :160].max() > 1.5 * difference[:, 160:].max() > 20
    studio.composer.sketches.clear()
    assert changed(plain, studio.look()) == 0
