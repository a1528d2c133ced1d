"""Pictures of a world that other programs wrote, against what its authors say a client shows."""

import math

import numpy as np
import pytest

from actors.messages.entity import Kind
from protocol.enums import Command
from protocol.messages.objects import Appearance, PartSwap, SubPalette, TextureSwap
from resources.dat.meshes import GfxObj
from resources.world import load_landblock, parts_of
from resources.world.placements import transformed
from tests.conformance.invented_world import EXPECTED, LANDBLOCK, LIBRARY, named
from tests.ui.factories import entity
from tests.ui.scene.harness import ME, At
from ui.scene.assets.triangles import triangulate_mesh

HUMAN = {"setup": named("Setup.human"), "motion_table": named("MotionTable.human")}
DOOR = entity(9, Kind.DOOR, "", setup=named("Setup.door"), motion_table=named("MotionTable.door"))
DOORWAY = At(*EXPECTED["scene"]["door_origin"], 20, int(EXPECTED["scene"]["door_cell"], 16))
PLAYER = entity(ME, Kind.PLAYER, **HUMAN), At(84, 7.1, 94)


@pytest.fixture(scope="module")
def opened(open_scene):
    return open_scene(LIBRARY, size=(480, 360))


@pytest.fixture
def scene(opened):
    opened.composer.camera.reset()
    opened.place(PLAYER)
    return opened


def by_house(right, back, up):
    sin, cos = math.sin(math.radians(-20)), math.cos(math.radians(-20))
    return 108 + right * cos - back * sin, 108 + right * sin + back * cos, 106 + up


def placed(name):
    return next(each for each in load_landblock(LIBRARY, LANDBLOCK).objects if each.model == named(name))


def hue(color):
    red, green, blue = color
    if blue > red + 15 and blue > green:
        return "blue"
    if green > red + 15:
        return "green"
    if red > 1.9 * green:
        return "red"
    if red > 1.2 * green and green > blue:
        return "brown"
    return "cream" if red > blue + 12 and green > 100 else "grey"


def test_from_the_start_a_road_crosses_another_and_climbs_a_grassy_hill(scene):
    assert hue(scene.render()[10, 20:460].min(axis=0)) == "blue"
    scene.render((96, 30, 250), (96, 31, 94))
    ground = LIBRARY.data.heights(LIBRARY.region, LANDBLOCK)
    seen = {(x, y): hue(scene.color_at((24 * x, 24 * y, ground[x, y]))) for x in (3, 4, 5) for y in (1, 2, 3)}
    assert {spot for spot, each in seen.items() if each != "green"} == {(3, 1), (4, 1), (5, 1), (4, 2), (4, 3)}


def test_the_pond_and_the_crag(scene):
    scene.render((70, 70, 112), (-60, -60, 92))
    below_horizon = scene.pixels[165:].reshape(-1, 3)
    assert (below_horizon[:, 2] > below_horizon[:, 1] + 30).sum() > 300
    ahead = scene.render((115, 115, 112), (215, 215, 112))[100:170].reshape(-1, 3)
    assert (np.ptp(ahead[ahead.sum(axis=1) < 560], axis=1) < 25).sum() > 500


def test_the_house_is_cream_with_a_red_roof(scene):
    scene.render(by_house(0, -18, 6), by_house(0, 0, 2))
    assert [hue(scene.color_at(by_house(0, *spot))) for spot in ((-4, 2.45), (-2, 4))] == ["cream", "red"]


def test_the_rooms_are_cream_and_blue_and_no_grass_shows_in_them(scene):
    for right, wall in ((-2.5, "cream"), (3.5, "blue")):
        pixels = scene.render(by_house(right, -2.5, 1.7), by_house(right, 3.5, 1.0))
        assert scene.view.last_frame.visibility.indoors
        assert hue(pixels[130, 240]) == wall
        assert {hue(pixel) for pixel in pixels[300::12, 150:330:12].reshape(-1, 3)} <= {"brown", "red"}


def test_the_lamp_lights_its_corner(scene):
    scene.render(by_house(-2, -3, 1.7), by_house(-4, 3, 1.5))
    near, far = (scene.color_at(by_house(right, 3.7, 2.0)).sum() for right in (-4.6, -0.6))
    assert near > far + 60


def test_the_door_hides_the_room_until_it_opens_and_from_inside_the_grass_shows(scene):
    middle = (*DOORWAY[:2], 107.7)
    outside, inside = np.add(middle, (-1.4, -3.8, 0)), np.add(middle, (1.0, 2.8, 0))
    seen = []
    for command in (Command.OFF, Command.ON):
        scene.place(PLAYER, (DOOR, DOORWAY._replace(command=command)))
        seen += [
            hue(scene.render(outside, middle)[180, 240]),
            hue(scene.render(inside, (*middle[:2], 106.7))[180, 240]),
        ]
    assert [each in ("brown", "red") for each in seen[:2]] == [True, True]
    assert seen[2:] == ["cream", "green"]


def test_at_midnight_the_grass_is_dark_and_a_lamp_is_not(scene):
    scene.place(PLAYER, (entity(2, Kind.ITEM, "", setup=named("Setup.lamp")), At(103, 99, 106)))
    seen = []
    for scene.composer.time_of_day in (0.0, 0.5):
        scene.render((103, 97, 107), (103, 99, 106))
        seen.append([scene.color_at(point).sum() for point in ((104, 99, 106), (103, 99, 106.15))])
    (night_grass, night_lamp), (day_grass, day_lamp) = seen
    assert night_grass < 0.8 * day_grass
    assert night_lamp == day_lamp > 500


def test_the_bush_has_holes_and_no_pink(scene):
    foot = placed("Setup.bush").frame.origin
    for distance in (1.5, 12):
        red, green, blue = scene.render(np.add(foot, (-distance, 0.5, 0.8)), np.add(foot, (0, 0, 0.6)))[70:, :250].T
        assert not ((red > green + 40) & (blue > green + 40)).any()
    bush = placed("Setup.bush")
    corners = transformed(bush.matrix, triangulate_mesh(LIBRARY, named("GfxObj.bush"), False)[0].vertices["position"])
    middle, top = corners.mean(axis=0), corners[corners[:, 2].argmax()]
    scene.render(np.add(foot, (-1.5, -1.5, 0.3)), middle)
    assert hue(scene.color_at(middle)) == "green" != hue(scene.color_at(middle + 0.9 * (top - middle)))


def test_the_signposts_flags_run_parallel_to_the_house_with_a_back_of_their_own(scene):
    post = placed("Setup.signpost")
    flag = next(part for part in parts_of(LIBRARY, post.model) if part.mesh == named("GfxObj.banner"))
    untextured, _ = triangulate_mesh(LIBRARY, flag.mesh, False)
    corners = transformed(post.matrix @ flag.matrix, untextured.vertices["position"][untextured.surface_indices == 0])
    middle, toward = corners.mean(axis=0), np.subtract(by_house(0, -1.5, 0), by_house(0, 0, 0))
    assert np.ptp(corners @ toward) < 0.01
    front, back = (scene.render(middle + side * toward, middle)[150:210, 210:270] for side in (1, -1))
    assert {hue(front[y, x]) for y in (3, -3) for x in (3, -3)} >= {"red", "green", "blue"}
    assert np.abs(front - back[:, ::-1]).mean() > 20


def test_each_of_the_boards_14_cards_shows_its_own_pixels(scene):
    board = placed("GfxObj.texture_board")
    untextured, surfaces = triangulate_mesh(LIBRARY, board.model, False)
    names = {int(number, 16): name for name, number in EXPECTED["names"].items()}
    cards = {index: names[surface] for index, surface in enumerate(surfaces) if ".card_" in names[surface]}
    assert len(cards) == 14 < len(LIBRARY.load(GfxObj, board.model).surfaces)
    corners = transformed(board.matrix, untextured.vertices["position"])
    middle = corners[np.isin(untextured.surface_indices, list(cards))].mean(axis=0)
    scene.render(middle + np.subtract(by_house(0, 4.2, 0), by_house(0, 0, 0)), middle)

    def card_as_seen(index, shape):
        mine = untextured.surface_indices == index
        to_world = np.linalg.lstsq(np.c_[untextured.vertices["uv"][mine], np.ones(mine.sum())], corners[mine])[0]
        spots = [((x + 0.5) / shape[1], (y + 0.5) / shape[0], 1) for y, x in np.ndindex(shape)]
        return np.array([scene.color_at(spot @ to_world) for spot in np.array(spots)]).reshape(*shape, 3)

    white = next(index for index, name in cards.items() if name.endswith("LSCAPE_ALPHA"))
    light = card_as_seen(white, (1, 1)) / 255
    for index, name in cards.items():
        stored = LIBRARY.data.pixels(named(name.replace("Surface", "RenderSurface")))
        solid = stored[..., 3] > 200
        errors = np.abs(card_as_seen(index, solid.shape) / light - stored[..., :3])[solid]
        assert errors.mean() < 25, name


def test_the_objdesc_gives_a_red_shirt_darker_skin_and_a_larger_head(scene):
    read = EXPECTED["objdesc"]["read"]
    (texture,), (part,) = read["TextureChanges"], read["AnimPartChanges"]
    appearance = Appearance(
        palette=int(read["PaletteID"], 16),
        sub_palettes=tuple(
            SubPalette(palette=int(each["SubID"], 16), offset=each["Offset"] // 8, length=each["NumColors"] // 8)
            for each in read["SubPalettes"]
        ),
        textures=(
            TextureSwap(
                part=texture["PartIndex"], old=int(texture["OldTexture"], 16), new=int(texture["NewTexture"], 16)
            ),
        ),
        parts=(PartSwap(part=part["PartIndex"], model=int(part["PartID"], 16)),),
    )
    plain, seen = entity(2, Kind.NPC, "", **HUMAN), []
    for each in (plain, plain.model_copy(update={"appearance": appearance})):
        scene.place(PLAYER, (each, At(103, 99, 130, 90)))
        scene.render((104.5, 99, 131.3), (103, 99, 131.5))
        instances = scene.composer.assets.instances
        chest = np.array([scene.color_at((103.1, 99, 131.15 + 0.01 * step)) for step in range(25)])
        seen.append(
            (chest, scene.color_at((103.1, 99, 131.68)).sum(), instances.meshes.model(instances.slot(2)).high[2])
        )
    (shirt, skin, height), (new_shirt, new_skin, new_height) = seen
    assert (hue(shirt.mean(axis=0)), hue(new_shirt.mean(axis=0))) == ("blue", "red")
    assert new_shirt.sum(axis=1).std() > shirt.sum(axis=1).std(), "stripes"
    assert new_skin < 0.8 * skin
    assert new_height > height
