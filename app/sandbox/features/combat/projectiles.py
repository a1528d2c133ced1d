"""Arrows and bolts in flight. They fly straight, through anything, and reach any target within their range."""

import math
from collections.abc import Callable

from app.sandbox.model.entity import Entity
from app.sandbox.model.world import World
from app.sandbox.village import Model
from physics.coordinates import Pose, Vector
from protocol.enums import DescriptionFlag, PhysicsState
from protocol.messages.movement import VectorUpdate
from protocol.messages.objects import CreateObject, GameDescription
from protocol.names import PlayScript

SPEED = 20.0
LONGEST_FLIGHT = 5.0
EXPLOSION_TIME = 5.0
"""As on ACE, a spell stays this long after it has hit, unseen but for its explosion."""
_CHEST_HIGH = 0.7
_IN_FLIGHT = PhysicsState.MISSILE | PhysicsState.REPORT_COLLISIONS | PhysicsState.ALIGN_PATH | PhysicsState.INELASTIC


class Projectile(Entity):
    def __init__(self, guid: int, name: str, model: Model, pose: Pose, velocity: Vector) -> None:
        flags = DescriptionFlag.STUCK | DescriptionFlag.UI_HIDDEN
        game = GameDescription(name=name, class_id=0xF008, item_type=0, description_flags=flags)
        super().__init__(guid, game, model, pose, _IN_FLIGHT)
        self.velocity = velocity

    def description(self) -> CreateObject:
        created = super().description()
        return created.replace(physics=created.physics.replace(velocity=self.velocity, placement=None))


def launch(world: World, shooter: Entity, target: Entity, name: str, model: Model, hit: Callable[[], None]) -> None:
    start, end = ((each.x, each.y, each.z + _CHEST_HIGH * each.height) for each in (shooter.body, target.body))
    seconds = max(math.dist(start, end) / SPEED, 0.05)
    east, north, up = ((there - here) / seconds for here, there in zip(start, end, strict=True))
    pose = Pose(shooter.body.cell, *start, shooter.bearing_to(target))
    projectile = Projectile(next(world.dynamic_guids), name, model, pose, (east, north, up))

    def land() -> None:
        if model is Model.BOLT:
            _explode(world, projectile, Pose(target.body.cell, *end, pose.heading))
        else:
            world.remove(projectile)
        if seconds <= LONGEST_FLIGHT and shooter in world and target in world:
            hit()

    world.add(projectile)
    world.broadcast(projectile, projectile.effect(PlayScript.LAUNCH))
    world.after(min(seconds, LONGEST_FLIGHT), projectile, land)


def _explode(world: World, bolt: Projectile, pose: Pose) -> None:
    bolt.velocity = (0.0, 0.0, 0.0)
    world.place(bolt, pose)
    spent = bolt.state_update(add=PhysicsState.NO_DRAW | PhysicsState.ETHEREAL, clear=PhysicsState.REPORT_COLLISIONS)
    halt = VectorUpdate(
        guid=bolt.guid,
        velocity=bolt.velocity,
        angular_velocity=bolt.velocity,
        instance_stamp=0,
        vector_stamp=bolt.next_stamp("vector"),
    )
    world.broadcast(bolt, spent, bolt.effect(PlayScript.EXPLODE), halt)
    world.after(EXPLOSION_TIME, bolt, lambda: world.remove(bolt))
