"""The hooks of animations and scripts, other than those for particles."""

from collections import Counter

import numpy as np
import pytest

from actors.messages.effects import ScriptPlayed
from actors.messages.entity import Kind
from actors.messages.world import EntityChanged
from app.sandbox.village import Room
from app.sandbox.village.art.outdoors import WATERFALL
from app.sandbox.village.ids import EFFECT_TABLE, Hold, Model, Part
from protocol.enums import Command, PhysicsState
from protocol.names import PlayScript, SoundType
from resources.dat import hooks
from resources.dat.effects import PhysicsScriptTable, ScriptChoice
from resources.dat.models import Setup
from tests.ui.factories import entity
from tests.ui.scene.harness import ME, At
from tests.ui.scene.stage import AHEAD, HERE, SCRIPTS, THING, Stage, add_scripts, hook, human
from tests.ui.scene.worlds import VillageEditor, village
from ui.scene.assets.rotations import rotation_matrices
from ui.scene.render_frame import Pace

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

OWN_TABLE, WEATHERCOCK = 0x3400E000, 0x0200E000
QUARTER = np.pi / 2
TIMELINES = {
    "default": [(1, hook("DEFAULT_SCRIPT", hooks.Empty()))],
    "the hand's default": [(1, hook("DEFAULT_SCRIPT_PART", hooks.Part(Part.RIGHT_HAND)))],
    "glow": [(0, hook("LUMINOUS_PART", hooks.PartFade(1, 0, 1, 2)))],
    "no draw": [(0, hook("NO_DRAW", hooks.Switch(True)))],
    "grow": [(0, hook("SCALE", hooks.Scale(3, 2)))],
    "swap": [(0, hook("REPLACE_PART", hooks.PartSwap(16, 0x010001EC)))],
    "dim": [(0, hook("DIFFUSE", hooks.Fade(1, 0, 2)))],
    "dim a part": [(0, hook("DIFFUSE_PART", hooks.PartFade(1, 1, 0.25, 0)))],
    "scroll": [(0, hook("TEXTURE_VELOCITY", hooks.Scroll(0.25, -0.25)))],
    "scroll a part": [(0, hook("TEXTURE_VELOCITY_PART", hooks.PartScroll(1, 1.5, 0)))],
    "spin": [(1, hook("SPIN", hooks.Spin((0, 0, QUARTER)))), (3, hook("SPIN", hooks.Spin((0, 0, 0))))],
    "tumble": [(0, hook("SPIN", hooks.Spin((0, -QUARTER, 0))))],
    "blink": [(1, hook("LIGHTS", hooks.Switch(False))), (2, hook("LIGHTS", hooks.Switch(True)))],
}
ONLOOKER = entity(ME, Kind.OTHER, state=PhysicsState.NO_DRAW), HERE


def played(name, time=0):
    return ScriptPlayed(guid=THING, time=time, script=SCRIPTS + list(TIMELINES).index(name))


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    editor = VillageEditor()
    add_scripts(editor, TIMELINES)
    editor.add(OWN_TABLE, PhysicsScriptTable({PlayScript.LAUNCH: (ScriptChoice(1.0, SCRIPTS),)}))
    turning = editor.animation(
        np.array([[(0, 0, 0, 1, 0, 0, 0)]] * 9), {4: (hook("SPIN", hooks.Spin((0, 0, QUARTER))),)}
    )
    sign = village().load(Setup, Model.SIGN)
    editor.add(WEATHERCOCK, sign._replace(defaults=sign.defaults._replace(animation=turning)))
    return Stage(editor.library(tmp_path_factory.mktemp("hooks")), TIMELINES)


@pytest.fixture(scope="module")
def scene(open_scene):
    return open_scene(village(), size=(320, 240))


def front(stage, frame):
    """The way that the thing faces."""
    return rotation_matrices(frame.texels[stage.composer.assets.instances.slot(THING), 12:])[:, 1]


def test_hooks_light_hide_scale_and_swap_parts(stage):
    assert stage.looks(stage.play("glow", until=1))[:, :2].tolist() == [[0, 0], [0, 0.5]]
    assert stage.looks(stage.play("no draw", until=1))[:, 0].tolist() == [1, 1]
    instances = stage.composer.assets.instances
    assert stage.play("grow", until=1).texels[instances.slot(THING), 3] == 2
    stage.play("swap", until=1)
    assert 16 not in instances.meshes.model(instances.slot(THING)).geometry.vertices["owner"][:, 0]


def test_a_door_fades_as_it_opens_and_comes_back_even_if_shut_halfway(stage):
    stage.start(entity(THING, Kind.DOOR, setup=Model.FADING_DOOR), AHEAD._replace(command=Command.OFF))
    for command, seconds, low, high in [("ON", 0.6, 0.3, 0.7), ("OFF", 1.3, 0, 0), ("ON", 1.3, 1, 1)]:
        stage.move({ME: HERE, THING: AHEAD._replace(command=Command[command])})
        assert low <= stage.looks(stage.run(seconds))[0, 0] <= high
    assert [cue.sound for cue in stage.sounds] == [SoundType.OPEN, SoundType.CLOSE, SoundType.OPEN]


def test_a_door_that_faded_open_before_we_came_looks_open(scene):
    door, colors = entity(THING, Kind.DOOR, setup=Model.FADING_DOOR), []
    for bodies in ([], [(door, At(96, 58, 94, command=Command.ON))], [(door, At(96, 58, 94, command=Command.OFF))]):
        scene.place(ONLOOKER, *bodies)
        scene.render((96, 54, 95), (96, 58, 95))
        colors.append(scene.color_at((96, 58, 95)).tolist())
    assert colors[0] == colors[1] != colors[2]


@pytest.mark.parametrize("speed", [1.0, -1.0])
def test_a_cycle_fires_each_hook_once_a_round_either_way(stage, speed):
    stage.start(at=AHEAD._replace(command=Command.WALK_FORWARD, speeds=(speed, 0, 0)))
    stage.run(2.4)
    assert [cue.sound for cue in stage.sounds] == [SoundType.FOOTSTEP_1] * 6


def test_in_a_crowd_only_the_nearest_have_footsteps_but_a_door_beyond_them_is_heard(stage):
    walkers = {10 + number: At(96, 52 + number, 94, command=Command.WALK_FORWARD) for number in range(20)}
    door = At(96, 80, 94, command=Command.OFF)
    crowd = ((human().model_copy(update={"guid": guid}), at) for guid, at in walkers.items())
    stage.start(entity(THING, Kind.DOOR, setup=Model.FADING_DOOR), door, *crowd)
    stage.move({ME: HERE, THING: door._replace(command=Command.ON), **walkers})
    stage.run(2.4)
    assert Counter(cue.guid for cue in stage.sounds) == {THING: 1, **dict.fromkeys(range(10, 26), 6)}

    stage.sounds.clear()
    stage.move({ME: HERE, THING: door._replace(command=Command.ON), **walkers, 10: walkers[10]._replace(y=90)})
    stage.run(2.4)
    assert Counter(cue.guid for cue in stage.sounds) == dict.fromkeys(range(11, 27), 6)


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("dim", (0.5, 0, 0), (0.5, 0, 0)),
        ("dim a part", (1, 0, 0), (0.25, 0, 0)),
        ("scroll", (1, 0.25, 0.75), (1, 0.25, 0.75)),
        ("scroll a part", (1, 0, 0), (1, 0.5, 0)),
    ],
)
def test_hooks_dim_parts_and_scroll_their_textures(stage, name, first, second):
    assert stage.looks(stage.play(name, until=1))[:, 2:].tolist() == [list(first), list(second)]


@pytest.mark.parametrize(
    ("name", "time", "faces"),
    [("spin", 0.5, (1, 0, 0)), ("spin", 2, (0, 1, 0)), ("spin", 99, (-1, 0, 0)), ("tumble", 1, (0, 0, 1))],
)
def test_a_spin_turns_an_entity_by_radians_a_second_and_leaves_it_where_it_stops(stage, name, time, faces):
    assert front(stage, stage.play(name, until=time)) == pytest.approx(faces, abs=1e-4)


@pytest.mark.parametrize("name", ["dim", "scroll", "spin", "grow"])
def test_a_seek_shows_the_look_that_playing_would(stage, name):
    sign = entity(THING, Kind.SIGN, setup=Model.SIGN)
    stage.start(sign)
    stage.at(10.25, played(name, 10.25))
    frame, time = stage.run(1.5), stage.composer.clock.now
    assert frame.pace is not Pace.STILL
    slot, looks = stage.composer.assets.instances.slot(THING), stage.looks(frame)
    stage.start(sign)
    sought = stage.at(time, played(name, 10.25))
    assert sought.texels[stage.composer.assets.instances.slot(THING)] == pytest.approx(frame.texels[slot])
    assert stage.looks(sought) == pytest.approx(looks)


def test_a_default_animations_spin_follows_the_clock_wherever_a_seek_lands(stage):
    for time, faces in ((41, (0, 1, 0)), (102, (-1, 0, 0))):
        stage.start(entity(THING, Kind.OTHER, setup=WEATHERCOCK), time=time)
        assert front(stage, stage.compose()) == pytest.approx(faces, abs=1e-4)
    assert front(stage, stage.run(1)) == pytest.approx((0, -1, 0), abs=1e-4)


def test_an_entitys_lamps_shine_only_while_it_is_lit_by_the_server_or_by_a_hook(stage):
    def stone(state, **more):
        return entity(THING, Kind.LIFESTONE, setup=Model.LIFESTONE, state=state, **more)

    assert len(stage.start(stone(0), AHEAD._replace(cell=Room.TAPROOM)).lamps) == 0
    assert len(stage.at(0.5, EntityChanged(entity=stone(PhysicsState.LIGHTING)), played("blink")).lamps) == 1
    assert len(stage.at(1.5).lamps) == 0
    assert len(stage.at(1.6, EntityChanged(entity=stone(PhysicsState.LIGHTING, name="Renamed"))).lamps) == 0
    assert len(stage.at(2.5).lamps) == 1


def test_a_hook_plays_the_effect_that_the_server_named_as_the_default(stage):
    assert not stage.play("default", until=1.5).particles.runs
    stage.start(human(default_script=PlayScript.LEVEL_UP))
    assert not stage.at(0.9, played("default")).particles.runs
    assert stage.looks(frame := stage.at(1.25))[0, 1] == 0.75
    assert frame.particles.runs


def test_a_hook_for_a_part_plays_the_default_of_the_item_that_it_holds(stage):
    for location, is_played in ((Hold.RIGHT_HAND, True), (Hold.SHIELD, False)):
        held = {"wielder": THING, "parent": THING, "parent_location": location}
        sword = entity(
            3, Kind.ITEM, setup=Model.SWORD, effect_table=EFFECT_TABLE, default_script=PlayScript.LEVEL_UP, **held
        )
        stage.start(human(), AHEAD, (sword, None))
        assert bool(stage.at(1.25, played("the hand's default")).particles.runs) is is_played


def test_a_default_effect_that_asks_for_itself_is_bounded(stage):
    stage.start(entity(THING, Kind.SIGN, setup=Model.SIGN, effect_table=OWN_TABLE, default_script=PlayScript.LAUNCH))
    stage.at(1e6, played("default"))
    assert len(stage.composer.assets.effects.player._due) == 1


def test_diffuse_takes_the_sunlight_off_a_body_but_not_the_light_of_the_sky(stage, open_scene):
    scene, seen = open_scene(stage.library, 0x1010, size=(320, 240)), []
    scene.place(ONLOOKER, (entity(THING, Kind.OTHER, setup=Model.CHEST), AHEAD))
    for messages in ((), (played("dim"),)):
        scene.deliver(*messages)
        scene.render((96, 57.9, 96), AHEAD[:3])
        seen.append(scene.color_at((96, 58, 94.7)).sum())
    assert 0.3 * seen[0] < seen[1] < 0.85 * seen[0]


def test_the_villages_waterfall_flows_and_its_bird_circles_once_in_8_seconds(scene):
    scene.place(ONLOOKER)
    falls, places = [], []
    for scene.composer.clock.now in (100, 100.3, 100 + np.pi / 0.027 / 30):
        falls.append(scene.render((154, 104, 94.6), (156, 104, 94.6))[110:130, 150:170])
        instances = scene.composer.assets.instances
        slots = instances.bodies.spins.nonzero()[0]
        places.append(instances.part_frames(slots, slots * 0)[0] @ (-7, 0, 0, 1) - scene.corner)
    assert np.abs(falls[0] - falls[1]).mean() > 5
    assert (places[0] + places[2])[:2] / 2 == pytest.approx(WATERFALL, abs=0.01)
