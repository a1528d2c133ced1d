"""When MovementController steps and publishes, and what it does while we have no body."""

import pytest

from actors.messages.game_data import WorkFailed
from actors.messages.movement import (
    ChargeJump,
    DropWalk,
    Frame,
    Halt,
    HoldKeys,
    JumpCharging,
    KeysChanged,
    OwnBodyChanged,
    ReleaseJump,
    StrikePose,
)
from actors.messages.session import Phase, PhaseChanged
from actors.messages.walking import BodiesKnown, BodiesWanted, DropPath, FollowPath, PathEnded
from actors.messages.world import BodyUpdate, EntityChanged, EntitySpawned, PlayerKnown
from actors.movement.controller import STEP, MovementController
from actors.runtime.bus import Bus
from actors.world.world_state import WorldState
from physics.coordinates import outdoor_pose, to_wire
from physics.motion.locomotion import Keys, raw_motion
from physics.motion.orders import Ending
from protocol.messages.movement import AutonomousPosition, Interpreted, MoveToState, PlayerTeleport, ReportStamps
from protocol.messages.objects import PlayerCreate
from protocol.names import MotionCommand
from tests.actors.rig import ME, creature, motion, position

FORWARD = HoldKeys(keys=Keys(forward=1))
PATH = FollowPath(corners=(outdoor_pose(0xA9B4, 50, 90, 94),), run=True)


class Harness:
    """A controller that is woken by hand, with our body and one other at y = 50."""

    def __init__(self, **options):
        self.bus = bus = Bus()
        self.world, self.controller = WorldState(bus), MovementController(bus, **options)
        for kind in (BodyUpdate, EntityChanged, EntitySpawned, PlayerKnown):
            bus.route(kind, self.controller.handle)
        self.receive(PlayerCreate(guid=ME), creature(ME, 50, 50), creature(7, 60, 50))

    def receive(self, *messages):
        for message in messages:
            self.world.handle(message)

    def wake_at(self, time):
        self.controller.now = time
        self.controller.wake()

    def y(self, guid):
        (frame,) = self.controller.current_state()
        return round(to_wire(frame.pose(guid)).origin[1], 2)


@pytest.mark.parametrize(
    ("time", "y", "next_step"), [(STEP + 0.01, 50.17, 2 * STEP), (2, 58, 2 + STEP), (2.5, 50, 2.5 + STEP)]
)
def test_a_late_step_catches_up_on_at_most_two_seconds_and_brings_no_burst(time, y, next_step):
    harness = Harness()
    harness.controller.handle(FORWARD)
    harness.receive(motion(7, Interpreted(forward=7), 1))
    harness.wake_at(time)
    assert (harness.y(ME), harness.y(7), harness.controller.deadline) == (y, y, pytest.approx(next_step))


def test_entering_the_world_and_teleporting_publish_a_frame_without_waiting_for_a_step():
    harness = Harness()
    harness.controller.handle(PhaseChanged(phase=Phase.IN_WORLD))
    assert harness.y(7) == 50
    harness.receive(position(ME, 10, 10, 1, teleport=1))
    assert harness.y(ME) == 10


@pytest.mark.parametrize("ending", [FORWARD, StrikePose(command=MotionCommand["WAVE"])])
def test_our_own_body_holds_a_lasting_pose_until_it_does_something_else(ending):
    harness, sitting = Harness(), MotionCommand["SIT_STATE"]
    for time, message, is_sitting in ((1, StrikePose(command=sitting), True), (2, ending, False)):
        harness.controller.handle(message)
        harness.wake_at(time)
        (frame,) = harness.controller.current_state()
        assert (frame.commands[list(frame.guids).index(ME)] == sitting & 0xFFFF) == is_sitting


def test_there_is_no_state_before_the_first_frame():
    assert list(MovementController(Bus()).current_state()) == []


def test_a_spectators_body_follows_the_server_and_not_the_keys():
    harness = Harness(spectating=True)
    harness.controller.handle(FORWARD)
    harness.receive(position(ME, 50, 49, 1))
    harness.wake_at(1)
    assert harness.y(ME) == 49


def report(y, keys=None, **stamps):
    place = {"position": to_wire(outdoor_pose(0xA9B4, 50, y, 94)), "stamps": ReportStamps(**stamps)}
    return MoveToState(motion=raw_motion(keys), **place) if keys else AutonomousPosition(**place)


def test_a_watched_clients_body_follows_its_reports_at_the_run_rate_that_the_server_echoes():
    harness = Harness(spectating=True)
    harness.controller.handle(report(60, Keys(forward=1)))
    echo = motion(ME, Interpreted(forward=7, forward_speed=2, turn=0xD), 1).replace(autonomous=1)
    harness.receive(position(ME, 50, 49, 1), echo)
    harness.wake_at(STEP)
    assert harness.y(ME) == 60
    harness.wake_at(STEP + 1)
    assert harness.y(ME) == 68


def test_a_report_that_crossed_a_teleport_stops_the_body_but_does_not_move_it_back():
    harness = Harness(spectating=True)
    harness.controller.handle(report(60, Keys(forward=1)))
    harness.receive(position(ME, 10, 10, 1, teleport=1))
    harness.controller.handle(report(61, Keys()))
    harness.wake_at(1)
    assert harness.y(ME) == 10
    harness.controller.handle(report(11, teleport=1))
    harness.wake_at(2)
    assert harness.y(ME) == 11


def test_a_workers_failure_is_raised():
    with pytest.raises(KeyError, match="lost"):
        MovementController(Bus()).handle(WorkFailed(error=KeyError("lost")))


def test_after_logging_off_there_is_nothing_to_report_and_commands_do_nothing():
    harness, published = Harness(), []
    for kind in (OwnBodyChanged, KeysChanged, JumpCharging, PathEnded, BodiesKnown):
        harness.bus.route(kind, published.append)
    leaving = PhaseChanged(phase=Phase.LOGGING_OFF), PhaseChanged(phase=Phase.CLOSED)
    commands = Halt(), DropWalk(), DropPath(), ChargeJump(), ReleaseJump(), FORWARD, PATH, BodiesWanted(target=None)
    for message in (*leaving, *commands):
        harness.controller.handle(message)
    harness.receive(PlayerTeleport(teleport_stamp=1))
    harness.wake_at(1)
    *ended, bodies = published
    assert ended == [OwnBodyChanged(report=None), PathEnded(ending=Ending.LEFT_WORLD)]
    assert (bodies.walker, harness.y(ME)) == (None, 50)


def test_a_dropped_path_is_walked_no_further():
    harness = Harness()
    harness.controller.handle(PATH)
    harness.wake_at(1)
    harness.controller.handle(DropPath())
    harness.wake_at(2)
    assert harness.y(ME) == 54


async def test_a_message_that_moves_nothing_starts_no_step(rig):
    await rig.tell(creature(7, 9, 9, game={"container": ME}), wait=1)
    frames = len(rig.seen[Frame])
    await rig.tell(motion(7, Interpreted(), 1), wait=1)
    assert len(rig.seen[Frame]) == frames
