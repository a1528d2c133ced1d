"""Publishes movement's messages for the probes. None is built unless a probe is listening."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from actors.messages.entity import Entity
from actors.messages.movement import BodyRegistered, CellChanged, CollisionResolved, CycleChanged, PositionCorrected
from actors.movement.tracked_body import TrackedBody
from actors.runtime.bus import Bus
from physics.body import Body
from physics.collision.blocks import Block
from physics.collision.hulls import Hull
from physics.collision.obstacles import CylinderObstacle, Obstacle, SphereObstacle
from physics.collision.rooms import furniture_of
from physics.coordinates import Pose, outdoor_cell
from protocol.enums import PhysicsState

_SHAPE_NAMES = {Hull: "BSP", CylinderObstacle: "Cylinder", SphereObstacle: "Sphere"}
_UNWATCHED = nullcontext()


class Tracer:
    def __init__(self, bus: Bus) -> None:
        self._emit = bus.publish
        self._wanted = bus.wanted

    def loaded(self, blocks: list[Block]) -> None:
        if blocks and self._wanted(BodyRegistered):
            piles = [block.outside.solids for block in blocks]
            piles += [furniture_of(block.library, room.id) for block in blocks for room in block.building_rooms]
            for solid in (each for pile in piles for each in pile):
                cell, shape = outdoor_cell(*solid.bounds[:2]), _SHAPE_NAMES[type(solid)]
                self._emit(BodyRegistered(guid=0, name="scenery", model=0, cell=cell, shape=shape, state=0, flags=0))

    def corrected(self, body: Body, before: Pose, reason: str, cause: int | None) -> None:
        if self._wanted(PositionCorrected):
            self._emit(PositionCorrected(guid=body.guid, before=before, after=body.pose, reason=reason, cause=cause))

    def unstuck(self, bodies: list[TrackedBody]) -> None:
        if self._wanted(PositionCorrected):
            for tracked in bodies:
                if before := tracked.interpolation.stuck_at:
                    tracked.interpolation.stuck_at = None
                    self.corrected(tracked.body, before, "blocked on its way", None)

    def registered(self, entity: Entity, body: Body) -> None:
        if self._wanted(BodyRegistered):
            self._emit(
                BodyRegistered(
                    guid=entity.guid,
                    name=entity.name,
                    model=entity.setup or 0,
                    cell=body.cell,
                    shape=_shape_name(body),
                    state=entity.state,
                    flags=entity.flags,
                )
            )

    def stepped(self, start: Pose, body: Body, hit: Obstacle | None) -> None:
        if self._wanted(CollisionResolved) and (hit or start.point != body.pose.point):
            guid = hit.guid if hit else None
            self._emit(CollisionResolved(start=start, end=body.pose, hit=guid, grounded=body.grounded))
        self.placed(start.cell, body, "step")

    def placed(self, left: int, body: Body, reason: str) -> None:
        if left != body.cell and self._wanted(CellChanged):
            self._emit(CellChanged(old=left, pose=body.pose, reason=reason))

    def cycles(self, bodies: list[TrackedBody]) -> AbstractContextManager[None]:
        """Reports each body whose motion command changes inside the block."""
        return self._watching_cycles(bodies) if self._wanted(CycleChanged) else _UNWATCHED

    @contextmanager
    def _watching_cycles(self, bodies: list[TrackedBody]) -> Iterator[None]:
        before = [(each.body, each.body.motion.command) for each in bodies]
        yield
        for body, old in before:
            if body.motion.command != old:
                self._emit(CycleChanged(guid=body.guid, old=old, new=body.motion.command, speed=body.motion.forward))


def _shape_name(body: Body) -> str:
    if body.shape.guessed and body.state & PhysicsState.HAS_PHYSICS_BSP:  # Its model may still be loading.
        return _SHAPE_NAMES[Hull]
    return next((_SHAPE_NAMES[type(solid)] for solid in body.solids()), "None")
