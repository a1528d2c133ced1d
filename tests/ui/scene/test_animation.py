"""Which reels a body plays, by the invented pair's motion tables."""

import numpy as np
import pytest

from actors.messages.entity import Kind
from actors.messages.movement import Action
from actors.messages.replay import ReplayProgress
from protocol.enums import Command
from resources.dat.models import Animation, Clip, Motion, MotionTable
from tests.conformance.invented_world import LIBRARY, named
from tests.ui.made_up import entity
from tests.ui.scene.studio import ME, At, Rehearsal
from ui.scene.assets.motions import Film, Repertoire, State, matrices_of
from ui.scene.render_frame import Pace

WAVE = 0x87
HUMAN = entity(ME, Kind.PLAYER, setup=named("Setup.human"), motion_table=named("MotionTable.human"))
DOOR = entity(ME, Kind.DOOR, setup=named("Setup.door"), motion_table=named("MotionTable.door"))
HERE = At(84, 7, 94)
_NAMES = ("ready", "walk", "run", "turn", "ready_to_walk", "ready_to_run", "wave", "door_open")


class Performer(Rehearsal):
    def __init__(self, who, at=HERE):
        super().__init__(LIBRARY, landblock=0x1010)  # No land is there to be loaded.
        self.place((who, at))
        self.shoot(settled=True)
        self.crowd = self.composer.assets.crowd
        self.slot = self.crowd.slot(ME)

    def does(self, seconds=0.001, actions=None, **state):
        """The reels that are left to play after so long."""
        self.move({ME: HERE._replace(**state)}, actions=actions and {ME: actions})
        for step in np.diff([*np.arange(0, seconds, 0.1), seconds]):
            self.shot = self.shoot(after=step)
        return [name_of(reel) for reel in self.crowd.animator.reels(self.slot)]

    def pose(self):
        """The first parts' matrices, as the shader would blend them."""
        first, second, share = self.shot.texels[self.slot, 8:11]
        before, after = (self.shot.bank.texels[int(at) : int(at) + 6] for at in (first, second))
        return (before + (after - before) * share).reshape(2, 3, 4)


def frames_of(name):
    return matrices_of(LIBRARY.load(Animation, named(f"Animation.{name}")).frames)


def name_of(reel):
    for name in _NAMES:
        frames = frames_of(name)
        if np.array_equal(reel.film.matrices[:, : frames.shape[1]], frames):
            return "-" * (reel.rate < 0) + name
    return None


def test_links_lead_into_each_cycle_and_back():
    human = Performer(HUMAN)
    assert human.does() == ["ready"]
    assert human.does(command=Command.WALK_FORWARD) == ["ready_to_walk", "walk"]
    assert human.does(1, command=Command.WALK_FORWARD) == ["walk"]
    assert human.does(command=Command.RUN_FORWARD) == ["ready_to_run", "run"]
    assert human.does() == ["-ready_to_run", "ready"]


@pytest.mark.parametrize(
    ("state", "command", "speed"),
    [
        ({"speeds": (1, 0, -1.5)}, Command.TURN_RIGHT, -1.5),
        ({"speeds": (1, 2, 1)}, Command.SIDESTEP_RIGHT, 2),
        ({"command": Command.WALK_FORWARD, "speeds": (-0.65, 0, 1)}, Command.WALK_FORWARD, -0.65),
        ({"command": Command.RUN_FORWARD, "grounded": False}, Command.FALLING, 1),
        ({"command": Command.RUN_FORWARD, "speeds": (np.inf, np.nan, 0)}, Command.RUN_FORWARD, 8),
        ({"travel": (0, 0.3, 0)}, Command.RUN_FORWARD, 1),
        ({"travel": (0, -0.1, 0)}, Command.WALK_FORWARD, -1),
        ({"command": 0x1234, "stance": Command.MAGIC}, Command.READY, 1),
    ],
)
def test_the_cycle_follows_the_command_the_speeds_and_the_travel(state, command, speed):
    human = Performer(HUMAN)
    human.does(**state)
    assert human.crowd.animator.state(human.slot) == (Command.NON_COMBAT.short, command.short)
    assert human.crowd.bodies.speed[human.slot] == speed


def test_a_gesture_plays_once_and_again_when_it_is_sent_again():
    human, first, second = Performer(HUMAN), Action(1, WAVE, 1.0), Action(2, WAVE, 1.0)
    assert human.does(actions=(first,)) == ["wave", "ready"]
    assert human.does(3, actions=(first,)) == ["ready"]
    assert human.does(actions=(first, second)) == ["wave", "ready"]
    assert human.does(actions=(first, second), command=Command.RUN_FORWARD) == ["ready_to_run", "run"]


def test_a_door_is_first_seen_as_it_is_and_then_swings():
    door, frames = Performer(DOOR, HERE._replace(command=Command.ON)), frames_of("door_open")
    door.does(command=Command.ON)
    assert door.pose() == pytest.approx(frames[9])
    door.does(0.3, command=Command.OFF)
    assert door.pose() == pytest.approx((frames[5] + frames[4]) / 2, abs=1e-4)
    door.does(1, command=Command.OFF)
    assert (door.pose(), door.shot.pace) == (pytest.approx(frames[0]), Pace.STILL)


def test_animation_keeps_a_replays_pace():
    def progress(**more):
        return ReplayProgress(time=0, played=0, end=9, indexed=9, **more)

    door, frames = Performer(DOOR, HERE._replace(command=Command.OFF)), frames_of("door_open")
    door.hear(progress(playing=True, speed=4))
    door.does(0.1, command=Command.ON)
    assert door.pose() == pytest.approx(frames[6], abs=1e-4)
    door.hear(progress(playing=False, speed=4))
    door.does(5, command=Command.ON)
    assert (door.pose(), door.shot.pace) == (pytest.approx(frames[6], abs=1e-4), Pace.STILL)
    door.does(command=Command.OFF)
    assert door.pose() == pytest.approx(frames[0]), "a step taken while paused shows its end"


def test_a_change_of_stance_goes_by_way_of_standing():
    peace, war, ready, run, dead = (
        Command[name] for name in ("NON_COMBAT", "SWORD_COMBAT", "READY", "RUN_FORWARD", "DEAD")
    )

    def motion(number):
        return Motion(0, 0, (Clip(number, 0, -1, 30.0),), None, None)

    def key(stance, command):
        return stance.short << 16 | command.short

    cycles = {key(peace, run): motion(1), key(war, run): motion(2), key(peace, dead): motion(3)}
    links = {
        key(peace, run): {ready: motion(4)},
        key(peace, ready): {war: motion(5), dead: motion(6)},
        key(war, ready): {run: motion(7), peace: motion(8)},
    }
    films = [Film(np.zeros((2, 1, 3, 4), np.float32)) for _ in range(9)]
    repertoire = Repertoire(
        MotionTable(peace, {peace: ready, war: ready}, cycles, {}, links), films[0], films.__getitem__
    )

    def route(*ends):
        old, new = (repertoire.nearest(*State(stance.short, command.short)) for stance, command in ends)
        return [films.index(reel.film) for reel in repertoire.route(old, new)]

    assert route((peace, run), (war, run)) == [4, 5, 7, 2]
    assert route((war, ready), (war, dead)) == [8, 6, 3]


def test_a_full_bank_starts_afresh_with_what_is_playing():
    human = Performer(HUMAN)
    bank = human.crowd.animator.bank
    bank.used = len(bank.texels) - 1
    human.does(1, command=Command.RUN_FORWARD)
    assert bank.used < 10_000
    first = int(human.shot.texels[human.slot, 8])
    assert any(np.array_equal(bank.texels[first : first + 6], frame[:2].reshape(6, 4)) for frame in frames_of("run"))
