"""Effect scripts, particles and animation hooks, with the habits of the real files."""

from random import Random

import numpy as np
import pytest

from actors.messages.effects import ScriptPlayed
from actors.messages.entity import Kind
from actors.messages.game_data import GameDataKnown
from actors.messages.replay import ReplayProgress
from actors.messages.session import WorldReset
from actors.messages.world import EntityRemoved
from app.sandbox.village.art.land import POND
from app.sandbox.village.ids import EFFECT_TABLE, Effect, Hold, Model, Motions
from protocol.enums import Command, PhysicsState
from protocol.names import PlayScript, SoundType
from resources.dat import hooks
from resources.dat.effects import ParticleEmitterInfo, PhysicsScript, PhysicsScriptTable, RandomVector, TimedHook
from resources.dat.effects import ParticleType as Moves
from resources.dat.hooks import Hook, HookType
from resources.dat.models import Setup
from resources.modelling.dat_builder import NO_DEFAULTS
from resources.modelling.mesh import frame_at
from tests.fuzz.damaged_village import damaged_village
from tests.ui.factories import entity
from tests.ui.scene.harness import ME, At, HeadlessScene
from tests.ui.scene.worlds import VillageEditor, village
from ui.scene.composer import SceneComposer
from ui.scene.effects.pool import MAX_VERTICES
from ui.scene.entities.instances import PART_LOOKS
from ui.scene.render_frame import Pace

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

THING, WHOLE = 2, 0xFFFFFFFF
HERE, AHEAD = At(96, 50, 94), At(96, 58, 94, heading=90)
INFOS, SCRIPTS, ONLY_PARTICLES, FLAMING_SWORD = 0x3200E000, 0x3300E000, 0x0200E000, 0x0200E001
FORWARD, DOWN = RandomVector((0, 2, 0)), RandomVector((0, 0, -1))
ONE = {"initial_particles": 1, "total_particles": 1, "lifespan": 5.0}
EMITTERS = {
    "still": ONE,
    "local": ONE | {"particle_type": Moves.LOCAL_VELOCITY, "a": FORWARD},
    "global": ONE | {"particle_type": Moves.GLOBAL_VELOCITY, "a": FORWARD},
    "falling": ONE | {"particle_type": Moves.PARABOLIC_LVGA, "a": FORWARD, "b": DOWN},
    "swarm": ONE | {"particle_type": Moves.SWARM, "b": RandomVector((np.pi / 2,) * 3), "c": RandomVector((1, 2, 1))},
    "following": ONE | {"follows_parent": True},
    "stream": {"interval": 0.1, "max_particles": 100},
    "full": {"interval": 0.02, "max_particles": 5},
    "counted": {"interval": 0.1, "max_particles": 100, "total_particles": 4},
    "trail": {"emitter_type": 2, "interval": 0.5, "max_particles": 100},
    "software only": ONE | {"model": 0},
    "huge": {"max_particles": 2**31 - 1, "initial_particles": 2**31 - 1},
}


def create(name, number=0, part=WHOLE, kind=HookType.CREATE_PARTICLES):
    return Hook(kind, 0, hooks.NewEmitter(INFOS + list(EMITTERS).index(name), part, frame_at((0, 0, 1)), number))


def hook(name, body):
    return Hook(HookType[name], 0, body)


TIMELINES = {name: [(0, create(name))] for name in EMITTERS} | {
    "loop": [(0, create("still", 1)), (1, hook("CALL_SCRIPT", hooks.ScriptCall(SCRIPTS + len(EMITTERS), 0)))],
    "runaway": [(0, hook("CALL_SCRIPT", hooks.ScriptCall(SCRIPTS + len(EMITTERS) + 1, 0)))] * 2,
    "stopped": [(0, create("stream", 1)), (1.05, hook("STOP_PARTICLES", hooks.Emitter(1)))],
    "destroyed": [(0, create("stream", 1)), (1.05, hook("DESTROY_PARTICLES", hooks.Emitter(1)))],
    "replaced": [(0, create("still", 1)), (0.5, create("stream", 1))],
    "blocked": [(0, create("still", 1)), (0.5, create("stream", 1, kind=HookType.CREATE_BLOCKING_PARTICLES))],
    "on the head": [(0, create("still", part=16))],
    "glow": [(0, hook("LUMINOUS_PART", hooks.PartFade(1, 0, 1, 2)))],
    "no draw": [(0, hook("NO_DRAW", hooks.Switch(True)))],
    "grow": [(0, hook("SCALE", hooks.Scale(3, 2)))],
    "swap": [(0, hook("REPLACE_PART", hooks.PartSwap(16, 0x010001EC)))],
}


def script_id(name):
    return SCRIPTS + list(TIMELINES).index(name)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    editor, base = VillageEditor(), village()
    mote = base.load(ParticleEmitterInfo, base.load(PhysicsScript, Effect.FIREFLIES).hooks[0].hook.body.info).model
    for number, fields in enumerate(EMITTERS.values()):
        editor.add(INFOS + number, ParticleEmitterInfo(**{"model": mote} | fields))
    for name, timeline in TIMELINES.items():
        editor.add(script_id(name), PhysicsScript(tuple(TimedHook(*each) for each in timeline)))
    sword = base.load(Setup, Model.SWORD)._replace(defaults=NO_DEFAULTS._replace(script=script_id("full")))
    editor.add(FLAMING_SWORD, sword)
    editor.add(ONLY_PARTICLES, sword._replace(parts=(0x010001EC,)))
    return editor.library(tmp_path_factory.mktemp("effects"))


class Stage(HeadlessScene):
    """A paused replay of one thing, with the camera on it."""

    def __init__(self, library):
        super().__init__()
        self.library = library

    def make_composer(self, world):
        return SceneComposer(self.bus, world, with_landscape=False)

    def compose(self, *messages):
        frame = super().compose(*messages)
        frame.allocator.take_pending()  # As the renderer would.
        return frame

    def start(self, thing=None, at=AHEAD, *others):
        self.deliver(WorldReset(), GameDataKnown(library=self.library))
        self.place((entity(ME, Kind.OTHER, state=0x20), HERE), (thing or human(), at), *others)
        self.aim((96, 48, 95), (96, 58, 95))
        self.sounds = []
        self.composer.on_sound = self.sounds.append
        return self.at(0)

    def at(self, time, *messages):
        progress = ReplayProgress(time=time, played=0, playing=False, speed=1, end=999, indexed=999)
        self.compose(progress, *messages)
        self.composer.assets.stream(self.composer.focus_cell, wait=True)
        self.compose()
        self.composer.assets.stream(self.composer.focus_cell, wait=True)
        return self.compose()

    def play(self, name, *, until):
        self.start()
        return self.at(until, ScriptPlayed(guid=THING, time=0, script=script_id(name)))

    def run(self, seconds):
        time = self.composer.clock.now
        self.deliver(ReplayProgress(time=time, played=0, playing=True, speed=1, end=999, indexed=999))
        return [self.compose() for _ in range(round(seconds * 10))][-1]

    def centres(self, frame):
        """The middle of each particle, from the thing's feet."""
        corners = frame.particles.vertices
        middles = (corners["position"] - corners["offset"][:, :3] / 256)[::6]
        return middles + frame.origin - self.corner - AHEAD[:3]

    def looks(self, frame):
        """The translucency and luminosity of the thing's first two parts."""
        first = int(frame.texels[self.composer.assets.instances.slot(THING), PART_LOOKS])
        return frame.texels.reshape(-1, 4)[first : first + 2, :2] if first else np.zeros((2, 2))


def human(**more):
    return entity(THING, Kind.NPC, setup=Model.HUMAN, motion_table=Motions.HUMAN, effect_table=EFFECT_TABLE, **more)


@pytest.fixture(scope="module")
def stage(library):
    return Stage(library)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("still", (0, 0, 1)), ("local", (2, 0, 1)), ("global", (0, 2, 1)), ("falling", (2, 0, 0.5)), ("swarm", (0, 2, 1))],
)
def test_a_particle_moves_as_its_type_says_from_a_body_that_faces_east(stage, name, expected):
    assert stage.centres(stage.play(name, until=1))[0] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("name", "time", "count"),
    [
        *(("stream", 0.55, 5), ("stream", 50.05, 10), ("full", 20.5, 5), ("counted", 0.95, 4), ("counted", 1.5, 0)),
        *(("stopped", 1.55, 5), ("destroyed", 1.1, 0), ("replaced", 0.85, 3), ("blocked", 0.85, 1)),
        *(("software only", 1, 0), ("still", 5.1, 0), ("loop", 500.5, 1)),
    ],
)
def test_how_many_particles_there_are(stage, name, time, count):
    assert len(stage.centres(stage.play(name, until=time))) == count


def test_an_emitter_on_a_part_starts_from_that_part(stage):
    assert stage.centres(stage.play("on the head", until=1))[0, 2] > 2.3


@pytest.mark.parametrize(("name", "east"), [("still", 0), ("following", 2)])
def test_particles_stay_behind_unless_they_follow_their_parent(stage, name, east):
    stage.play(name, until=1)
    stage.move({ME: HERE, THING: AHEAD._replace(x=98)})
    assert stage.centres(stage.at(1.1))[0, 0] == pytest.approx(east, abs=0.01)


def test_an_emitter_by_the_metre_leaves_a_trail_only_while_it_moves(stage):
    assert not len(stage.centres(stage.play("trail", until=1)))
    stage.start(at=AHEAD._replace(travel=(0.1, 0, 0)))
    trail = stage.centres(stage.at(0.9, ScriptPlayed(guid=THING, time=0, script=script_id("trail"))))
    assert sorted(trail[:, 0]) == pytest.approx([-2.2, -1.7, -1.2, -0.7, -0.2], abs=0.01)


def test_a_seek_shows_the_particles_that_playing_would(stage):
    levelling = ScriptPlayed(guid=THING, time=10.25, effect=PlayScript.LEVEL_UP)
    stage.start()
    stage.at(10.25, levelling)
    played = stage.run(1.0)
    time = stage.composer.clock.now
    assert (played.pace, [cue.sound for cue in stage.sounds]) == (Pace.MOVING, [])
    stage.start()
    sought = stage.at(time, levelling)
    assert len(sought.particles.vertices) > 100
    assert stage.centres(sought) == pytest.approx(stage.centres(played), abs=0.01)
    assert (sought.pace, stage.sounds) == (Pace.STILL, [])


def test_a_portal_of_only_particles_gets_no_placeholder_and_goes_with_its_entity(stage):
    frame = stage.start(entity(THING, Kind.PORTAL, setup=ONLY_PARTICLES))
    assert (len(stage.centres(stage.at(0.5))), frame.bodies, len(frame.glows)) == (5, {}, 0)
    assert not stage.compose(EntityRemoved(guid=THING, reason="gone")).particles.runs


def test_a_held_item_plays_its_default_script_from_the_hand(stage):
    sword = entity(3, Kind.ITEM, setup=FLAMING_SWORD, wielder=THING, parent=THING, parent_location=Hold.RIGHT_HAND)
    stage.start(human(), AHEAD, (sword, None))
    assert stage.centres(stage.at(0.5))[0, 1] < -0.1, "facing east, its right hand is to the south"


def test_a_spent_bolt_is_not_drawn_but_its_explosion_is(stage):
    stage.start(entity(THING, Kind.OTHER, setup=Model.BOLT, state=PhysicsState.NO_DRAW))
    frame = stage.at(0.3, ScriptPlayed(guid=THING, time=0, effect=PlayScript.EXPLODE))
    assert (frame.bodies, len(stage.centres(frame))) == ({}, 30)


def test_runaway_scripts_and_huge_emitters_are_bounded(stage):
    stage.play("runaway", until=1000)
    assert 0 < len(stage.composer.assets.effects.player._due) < 1000
    stage.start()
    frame = stage.at(0.5, *[ScriptPlayed(guid=THING, time=0, script=script_id("huge"))] * 40)
    assert len(frame.particles.vertices) == MAX_VERTICES


def test_hooks_light_hide_scale_and_swap_parts(stage):
    assert stage.looks(stage.play("glow", until=1)).tolist() == [[0, 0], [0, 0.5]]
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


def test_a_door_that_faded_open_before_we_came_looks_open(open_scene):
    scene, door, colors = open_scene(village(), size=(120, 90)), entity(THING, Kind.DOOR, setup=Model.FADING_DOOR), []
    for bodies in ([], [(door, At(96, 58, 94, command=Command.ON))], [(door, At(96, 58, 94, command=Command.OFF))]):
        scene.place((entity(ME, Kind.OTHER, state=0x20), HERE), *bodies)
        scene.render((96, 54, 95), (96, 58, 95))
        colors.append(scene.color_at((96, 58, 95)).tolist())
    assert colors[0] == colors[1] != colors[2]


@pytest.mark.parametrize("speed", [1.0, -1.0])
def test_a_cycle_fires_each_hook_once_a_round_either_way(stage, speed):
    stage.start(at=AHEAD._replace(command=Command.WALK_FORWARD, speeds=(speed, 0, 0)))
    stage.run(2.4)
    assert [cue.sound for cue in stage.sounds] == [SoundType.FOOTSTEP_1] * 6


def test_static_scenery_plays_its_default_script_only_near_the_camera():
    scene = HeadlessScene(village())
    scene.place((entity(ME, Kind.OTHER, state=0x20), HERE))
    for back, is_shown in ((9, True), (130, False)):
        scene.aim((POND[0], POND[1] - back, 96), (*POND, 94))
        assert bool(scene.compose(settled=True).particles.runs) is is_shown


@pytest.mark.parametrize("seed", range(3))
def test_damaged_effects_cost_only_themselves(seed):
    kinds = ParticleEmitterInfo, PhysicsScript, PhysicsScriptTable
    stage = Stage(damaged_village(Random(seed), lambda record: record in kinds)[0])
    stage.start(human(), AHEAD, (entity(3, Kind.PORTAL, setup=Model.PORTAL), AHEAD))
    effects = village().load(PhysicsScriptTable, EFFECT_TABLE).scripts
    frame = stage.at(0.3, *(ScriptPlayed(guid=THING, time=0, effect=each) for each in effects))
    assert frame.bodies
    assert np.isfinite(frame.particles.vertices["position"]).all()
