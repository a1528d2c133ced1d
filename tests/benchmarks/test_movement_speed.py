"""Targets: a pick among 10,000 entities under 1 ms, and a step with 500 moving under 5 ms."""

import random
import time

import pytest

from actors.messages.game_data import GameDataKnown
from actors.messages.interaction import Click, Picked
from actors.messages.movement import Frame, HoldKeys
from actors.movement import STEP, MovementController
from actors.movement.loading import load_inline
from actors.picker import Picker
from actors.runtime.actor import handlers_of
from actors.runtime.bus import Bus
from actors.world.world_state import WorldState
from app.sandbox.village import village_folder
from physics.coordinates import outdoor_pose, to_wire
from physics.motion.locomotion import Keys
from physics.rays import Ray
from protocol.messages.movement import Interpreted, MoveParameters, MoveToPosition
from protocol.messages.objects import PlayerCreate
from resources.library import open_library
from tests.actors.rig import CELL, ME, creature, motion
from tests.benchmarks.test_collision_speed import report

pytestmark = pytest.mark.benchmark(timer=time.process_time)


def crowd(count):
    """Us and `count` creatures spread over the village's landblock. The actors are called directly, with no queues."""
    bus, dice = Bus(), random.Random(1)
    movement = MovementController(bus, loader=load_inline)
    for actor in (WorldState(bus), movement, Picker(bus)):
        for kind in handlers_of(actor):
            bus.route(kind, actor.handle)
    for message in (
        GameDataKnown(library=open_library(village_folder())),
        PlayerCreate(guid=ME),
        creature(ME, 96, 60, 0x8),
    ):
        bus.publish(message)
    for guid in range(1, count + 1):
        place = to_wire(outdoor_pose(0xA9B4, dice.uniform(0, 192), dice.uniform(0, 192), 94))
        bus.publish(creature(guid, *place.origin[:2], cell=place.cell))
    return bus, movement, dice


def step(movement):
    movement.now += STEP
    movement.wake()


def test_a_click_among_10000(benchmark):
    bus, movement, _ = crowd(10_000)
    step(movement)
    picks, click = [], Click(ray=Ray(outdoor_pose(0xA9B4, 96, 55, 95)[1:4], (0, 1, 0)))
    bus.tap(Picked, picks.append)
    benchmark.pedantic(bus.publish, (click,), rounds=500)
    assert len(picks) == 500
    report(benchmark, "A click among 10,000 entities", 1)


@pytest.mark.parametrize("driven_by", ["motion", "order"])
def test_a_step_with_500_moving(benchmark, driven_by):
    bus, movement, dice = crowd(500)
    bus.publish(HoldKeys(keys=Keys(forward=1, turn=1)))
    for guid in range(1, 501):
        far = (dice.choice([-150, 340]), dice.uniform(0, 192), 94)
        order = MoveToPosition(cell=CELL, origin=far, parameters=MoveParameters())

        bus.publish(motion(guid, order if driven_by == "order" else Interpreted(forward=5, turn=13, turn_speed=0.2), 1))
    frames = []
    bus.tap(Frame, frames.append)
    benchmark.pedantic(step, (movement,), rounds=200, warmup_rounds=60)
    assert frames[-1].travel.any(axis=1).sum() > 480
    report(benchmark, f"A step with 500 bodies, each moved by its own {driven_by}", 5)
