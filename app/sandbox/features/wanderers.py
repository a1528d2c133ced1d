"""Entities that move by themselves: the pasture's creatures, and a simulated player."""

import itertools
import math
from collections.abc import Callable

from app.sandbox import village
from app.sandbox.features.approach import walk_order
from app.sandbox.features.combat.monsters import Monster, MonsterTemplate, spawn
from app.sandbox.features.driving import drive_and_broadcast, slow_move_to, start_idle_move, start_move
from app.sandbox.features.fixtures import Lifestone
from app.sandbox.features.movement import echo_of
from app.sandbox.model.entity import Entity
from app.sandbox.model.places import pose_at
from app.sandbox.model.player import PLAYER_STATE, player_description
from app.sandbox.model.world import World
from app.sandbox.village import Model, looks
from physics.coordinates import Pose, bearing, shortest_turn, to_world_axes
from physics.motion.locomotion import Keys, raw_motion
from protocol.messages.movement import TurnParameters, TurnToHeading

CREATURES = ("Pasture Calf", "Pasture Cow", "Pasture Goat")
STROLLER = "Wendel"
_GRAZING_PACE = 0.5


def populate(world: World) -> None:
    for name in CREATURES:
        spawn(world, MonsterTemplate(name, Model.BEAST, health=10, damage=0, experience=20), _in_pasture(world), _graze)
    _Stroller(world).rest()


def _in_pasture(world: World) -> Pose:
    heading = world.random.uniform(0.0, 360.0)
    east, north = to_world_axes(heading, 0.0, village.PASTURE_RADIUS * math.sqrt(world.random.random()))
    return pose_at((village.PASTURE[0] + east, village.PASTURE[1] + north, heading))


def _rest(world: World, entity: Entity, then: Callable[[], None]) -> None:
    """Calls `then` after a random pause, which goes on while the world has no players or the entity is moving."""

    def wake() -> None:
        if world.players and entity not in world.drives:
            then()
        else:
            _rest(world, entity, then)

    world.after(world.random.uniform(2.0, 8.0), entity, wake)


def _graze(world: World, creature: Monster) -> None:
    def start_walk() -> None:
        if creature.is_alive:
            order = slow_move_to(_in_pasture(world), _GRAZING_PACE)
            start_idle_move(world, creature, order, lambda: _graze(world, creature))

    _rest(world, creature, start_walk)


class _Stroller:
    """A simulated player. As ACE does for a real one, it broadcasts key motions, positions and walk orders."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._entity = Entity(
            next(world.player_guids),
            player_description(STROLLER),
            Model.HUMAN,
            pose_at(village.STROLL[0]),
            PLAYER_STATE,
            looks.STROLLER,
        )
        self._entity.stamps["instance"] = 1
        self._waypoints = itertools.cycle(map(pose_at, (*village.STROLL[1:], village.STROLL[0])))
        self._has_just_walked = False
        world.add(self._entity)

    def rest(self) -> None:
        _rest(self._world, self._entity, self._start_walk)

    def _start_walk(self) -> None:
        body = self._entity.body
        nearby = [stone for stone in self._world.entities_of(Lifestone) if body.gap_to(stone.body) < 8.0]
        if nearby and self._has_just_walked:
            self._visit(nearby[0])
        else:
            self._turn_towards(next(self._waypoints))

    def _visit(self, stone: Entity) -> None:
        self._has_just_walked = False
        order = walk_order(self._entity, stone, stone.use_radius, run_rate=1.0)
        start_move(self._world, self._entity, order, lambda arrived: self.rest())

    def _turn_towards(self, goal: Pose) -> None:
        body = self._entity.body
        heading = bearing(goal.x - body.x, goal.y - body.y)
        self._press(Keys(turn=1 if shortest_turn(body.heading, heading) > 0 else -1))
        turn = TurnToHeading(parameters=TurnParameters(desired_heading=heading))
        drive_and_broadcast(
            self._world, self._entity, turn, lambda arrived: self._walk(goal) if arrived else self._stop()
        )

    def _walk(self, goal: Pose) -> None:
        self._has_just_walked = True
        self._press(Keys(forward=1, run=False))
        drive_and_broadcast(self._world, self._entity, slow_move_to(goal), lambda arrived: self._stop())

    def _stop(self) -> None:
        self._press(Keys())
        self.rest()

    def _press(self, keys: Keys) -> None:
        motion = echo_of(raw_motion(keys), run_rate=1.0)
        self._world.broadcast(self._entity, self._entity.motion_update(motion, autonomous=True))
