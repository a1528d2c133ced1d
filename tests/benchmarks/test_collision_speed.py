"""What game data costs the actors: loading land, moving in it, finding routes, and holding it for many characters."""

import gc
import time
import tracemalloc

import pytest

from actors.messages.game_data import GameDataKnown
from actors.movement import MovementController
from actors.movement.loading import load_inline
from actors.movement.streaming import Streamer
from actors.runtime.actor import handlers_of
from actors.runtime.bus import Bus
from actors.world.world_state import WorldState
from app.sandbox.village import DUNGEON, LANDBLOCK, SPAWN, Place, Places, Room
from physics.collision.blocks import load_block
from physics.collision.sightline import sweep
from physics.locations import parse_location
from physics.motion.locomotion import RUNNING, Motion
from physics.navigation.goals import NoRouteError, goal_at
from physics.navigation.routes import find_route
from resources.dat import GameData
from resources.library import Library
from tests.actors.movement.test_streaming import me
from tests.physics.synthetic_land import with_maze
from tests.physics.village import TICK, library, person_at, pose_of

pytestmark = pytest.mark.benchmark(timer=time.process_time)


def report(benchmark, what, at_most):
    value = benchmark.stats["median"] * 1000
    benchmark.extra_info["figures"] = [{"what": what, "value": value, "unit": "ms", "at_most": at_most}]


def test_arriving_in_a_dungeon_of_4213_cells(benchmark, tmp_path):
    with_maze(tmp_path)
    middle = Place((DUNGEON << 16 | 0x100) + 32 * 65 + 32, 320, 320, 0, 0)

    def arrive():
        streamer = Streamer(load_inline)
        streamer.use(Library(GameData(tmp_path)))
        streamer.follow(middle.cell)
        streamer.take_block(streamer.load_next())
        mover, body = person_at(pose_of(middle), streamer.library)
        mover.walk(body, 0.1, 0, TICK)
        return body

    body = benchmark.pedantic(arrive, rounds=3)
    assert (body.grounded, body.cache.surroundings.rooms[0].id) == (True, middle.cell)
    report(benchmark, "Arriving in a dungeon of 4,213 cells, until the first step", 1000)
    tracemalloc.start()
    arrive()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    benchmark.extra_info["figures"].append(
        {"what": "Memory for that arrival", "value": peak, "unit": "MB", "at_most": 10}
    )


def test_a_step_in_a_furnished_room(benchmark):
    mover, body = person_at(pose_of(Places.CELLAR))
    body.motion = Motion(RUNNING, 9.5, 0, 70)
    benchmark.pedantic(lambda: [mover.step(body, TICK) for _ in range(30)], rounds=20, warmup_rounds=2)
    report(benchmark, "A second of running into the walls and barrels of a cellar", 15)


def test_the_cameras_sweep(benchmark):
    load_block(library(), LANDBLOCK)
    _, x, y, z, _ = pose_of((96, 75))
    benchmark.pedantic(sweep, (library(), Room.TAPROOM, (x, y, z + 1.6), (x + 1, y - 5.5, z + 3), 0.3), rounds=100)
    report(benchmark, "The chase camera's sweep indoors", 1)


@pytest.mark.parametrize(("goal", "found"), [("A9B40107", True), ("A9B40023 96 70.3 97.6", False)])
def test_finding_a_route(benchmark, goal, found):
    _, body = person_at(pose_of(SPAWN))

    def search():
        try:
            return find_route(library(), body, [], goal_at(parse_location(goal), None, body, library()))
        except NoRouteError:
            return None

    assert bool(benchmark.pedantic(search, rounds=3)) == found
    report(benchmark, "A route from the square to the cellar" if found else "Finding that there is no route", 1000)


def test_the_land_is_shared_between_characters(benchmark):
    def character():
        bus = Bus()
        for actor in (WorldState(bus), MovementController(bus, loader=load_inline)):
            for kind in handlers_of(actor):
                bus.route(kind, actor.handle)
        for message in (GameDataKnown(library=library()), *me()):
            bus.publish(message)
        return bus

    first = character()
    tracemalloc.start()
    others = benchmark.pedantic(lambda: [character() for _ in range(100)], rounds=1)
    gc.collect()
    each = tracemalloc.get_traced_memory()[0] / len(others) / 1e6
    tracemalloc.stop()
    assert first not in others
    benchmark.extra_info["figures"] = [
        {"what": "Movement's memory for each further character", "value": each, "unit": "MB", "at_most": 0.3}
    ]
