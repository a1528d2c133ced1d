"""The village's records, as the reader and `resources.world` find them."""

import numpy as np
import pytest

from app.cli.dat_check import check_file
from app.sandbox import village
from app.sandbox.features.doors import SWING_TIME
from app.sandbox.village import DUNGEON, GROUND, LANDBLOCK, Icon, Model, Motions, Places, Room, looks, village_folder
from app.sandbox.village.tables import TABLES
from physics.motion import locomotion
from protocol.enums import Command
from resources.dat.hooks import HookType
from resources.dat.interiors import EnvCell, Environment, LandBlockInfo
from resources.dat.meshes import GfxObj
from resources.dat.models import Animation, MotionTable, Setup
from resources.dat.surfaces import Palette, Surface, SurfaceTexture
from resources.library import open_library
from resources.world import cell_at, ground_at, load_cell, load_landblock

SPOTS = "SPAWN INN_DOOR INN_SIGN TAPER LOCKED_DOOR LIFESTONE VENDOR CHEST ALTAR PORTAL PORTAL_EXIT PASTURE"
PLACES = (
    Places.INNKEEPER, Places.CELLAR, Places.HUT, Places.DUNGEON_ARRIVAL, Places.RETURN_PORTAL, *Places.MONSTERS,
    Places.DUNGEON_DOOR, Places.CHEST,
)  # fmt: skip


@pytest.fixture(scope="module")
def library():
    return open_library(village_folder())


def key(style, command):
    return (style << 16 | command & 0xFFFFFF) & 0xFFFFFFFF


def test_every_record_passes_the_check(library):
    for file in library.data.files.values():
        report = check_file(file)
        assert report.failures == []
        assert report.parsed >= report.entries - len(TABLES) > 0


@pytest.mark.parametrize("model", Model)
def test_a_model_has_all_that_it_names(library, model):
    setup = library.load(Setup, model)
    for part in setup.parts:
        for surface in library.load(GfxObj, part).surfaces:
            if texture := library.load(Surface, surface).texture:
                assert library.data.best_image(library.load(SurfaceTexture, texture))
    animations = {setup.defaults.animation} - {0}
    if table_id := Motions.HUMAN if model is Model.HUMAN else setup.defaults.motion_table:
        table = library.load(MotionTable, table_id)
        motions = [*table.cycles.values(), *(motion for links in table.links.values() for motion in links.values())]
        animations |= {clip.animation for motion in motions for clip in motion.clips}
    for animation in animations:
        frames = library.load(Animation, animation).frames
        assert frames.shape[1] == len(setup.parts)
        assert np.allclose(np.linalg.norm(frames[..., 3:], axis=-1), 1)


def test_the_icons_all_differ(library):
    icons = [library.data.pixels(icon) for icon in Icon]
    assert {icon.shape for icon in icons} == {(32, 32, 4)}
    assert len({icon.tobytes() for icon in icons}) == len(Icon)


def test_each_look_is_its_own_and_names_real_records(library):
    people = {looks.INNKEEPER, looks.SHOPKEEPER, looks.STROLLER, *map(looks.look_of, ("Alice", "Bob", "Traveller"))}
    assert len(people) == 6
    for appearance in (look.appearance for look in people):
        assert all(library.load(GfxObj, swap.model).drawing for swap in appearance.parts)
        for each in appearance.sub_palettes:
            assert len(library.load(Palette, each.palette).colors) >= 8 * (each.offset + each.length)


def test_the_human_moves_at_the_real_speeds_in_every_stance(library):
    table = library.load(MotionTable, Motions.HUMAN)
    assert len(table.style_defaults) == 6
    for style in table.style_defaults:
        walk, run, step, turn = (
            table.cycles[key(style, command)]
            for command in (Command.WALK_FORWARD, Command.RUN_FORWARD, Command.SIDESTEP_RIGHT, Command.TURN_RIGHT)
        )
        assert (walk.velocity[1], run.velocity[1], step.velocity[0], -np.degrees(turn.spin[2])) == pytest.approx(
            (locomotion.WALK_SPEED, locomotion.RUN_SPEED, locomotion.SIDESTEP_SPEED, locomotion.TURN_RATE)
        )


def test_the_door_swings_as_long_as_the_server_waits_and_stops_blocking(library):
    links = library.load(MotionTable, Motions.DOOR).links
    (clip,) = links[key(Command.NON_COMBAT, Command.OFF)][Command.ON].clips
    swing = library.load(Animation, clip.animation)
    assert len(swing.frames) / clip.frames_per_second == SWING_TIME
    hooks = [hook for frame in swing.hooks for hook in frame if hook.type is HookType.ETHEREAL]
    assert [(hook.direction, hook.body.on) for hook in hooks] == [(1, True), (-1, False)]


@pytest.mark.parametrize("name", SPOTS.split())
def test_a_spot_is_outdoors_on_the_level(library, name):
    x, y, _ = getattr(village, name)
    assert ground_at(load_landblock(library, LANDBLOCK).heights.ravel(), LANDBLOCK, x, y)[0] == GROUND
    assert cell_at(library, LANDBLOCK, (x, y, GROUND + 1)) is None


@pytest.mark.parametrize("place", PLACES)
def test_a_place_is_on_the_floor_of_its_room(library, place):
    cell, x, y, z, _ = place
    assert [cell_at(library, cell >> 16, (x, y, z + up)) == cell for up in (0, -0.05)] == [True, False]


@pytest.mark.parametrize("room", Room)
def test_each_portal_faces_its_room_and_is_answered_from_beyond(library, room):
    cell = load_cell(library, room)
    positions, polygons = cell.structure.vertices.positions, cell.structure.polygons
    for number, portal in enumerate(cell.record.portals):
        a, b, c = positions[polygons.corners[portal.polygon][:3]]
        assert portal.flags & 2
        assert np.cross(b - a, c - a) @ (positions.mean(axis=0) - a) > 0
        if portal.cell is None:
            buildings = library.load(LandBlockInfo, LANDBLOCK << 16 | 0xFFFE).buildings
            assert (room, number) in {(each.cell, each.other_portal) for b in buildings for each in b.portals}
        else:
            answer = library.load(EnvCell, portal.cell).portals[portal.other_portal]
            assert (answer.cell, answer.other_portal) == (room, number)
            assert portal.cell in cell.record.visible_cells
    assert cell.record.portals


def test_only_the_dungeon_is_a_dungeon(library):
    assert [load_landblock(library, each).is_dungeon for each in (LANDBLOCK, DUNGEON)] == [False, True]


@pytest.mark.parametrize("room", Room)
def test_no_room_calls_its_neighbour_solid(library, room):
    cell = library.find(EnvCell, room)
    assert not library.find(Environment, cell.environment).structures[cell.structure].physics.tree.solid.any()
