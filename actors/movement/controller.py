"""MovementController: every pose, velocity, movement stamp and server-ordered walk, ours and others'."""

import copy
import math
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from actors.actor import WorldReader, earliest, handles
from actors.bus import Bus
from actors.messages.entity import Entity
from actors.messages.game_data import GameDataExpected, GameDataFailed, GameDataKnown, WorkFailed
from actors.messages.movement import (
    ChargeJump,
    DropWalk,
    Halt,
    HoldKeys,
    ReleaseJump,
    ShapesWanted,
    TakenAway,
    ToggleAutoRun,
)
from actors.messages.session import Phase, PhaseChanged
from actors.messages.walking import DropPath, FollowPath, PathEnded, Survey, Surveyed
from actors.messages.world import (
    AbilitiesChanged,
    BodyUpdate,
    EntityChanged,
    EntityRemoved,
    EntitySpawned,
    Ignored,
    OutOfSight,
)
from actors.movement.figure import Figure
from actors.movement.landscape import Landscape
from actors.movement.loading import Loader, ThreadLoader, load_inline
from actors.movement.outlines import shapes_for
from actors.movement.pilot import Controls, Pilot
from actors.movement.sight import Sight
from actors.movement.streaming import BlockLoaded, Built
from actors.movement.tracing import Tracer
from physics.body import AT_REST
from physics.coordinates import Pose, from_wire, is_valid
from physics.interpolation import is_too_far_to_walk
from physics.orders import Ending
from physics.sanity import are_sane, is_sane_movement
from protocol.messages.movement import PlayerTeleport, UpdateMotion, UpdatePosition, VectorUpdate
from protocol.messages.objects import ParentEvent, PhysicsDescription, PickupEvent
from protocol.stamps import MovementStamps, Route, is_older, why_stale

STEP = 1 / 30
LONGEST_STEP = 0.1
"""Longer ones upset ordered turns."""
LONGEST_SPAN = 2.0
"""After a longer stall the lost time is thrown away."""
INTERPOLATED_WITHIN = 96.0

_IMPOSSIBLE = "its numbers are impossible"


class MovementController(WorldReader):
    """It steps only while something moves. When `spectating`, our own body follows the server like any other."""

    def __init__(self, bus: Bus, *, spectating: bool = False, loader: Loader | None = None) -> None:
        super().__init__(bus)
        self._spectating = spectating
        self._land = Landscape(loader or (load_inline if spectating else ThreadLoader(bus)))
        self._stamps: dict[int, MovementStamps] = {}
        self._controls = Controls()
        self._pilot: Pilot | None = None
        self._sight = Sight()
        self._trace = Tracer(bus)
        self._stepped_at = 0.0
        self._next_step: float | None = None
        self._updates: dict[type, Callable[[Any, int | None], str | None]] = {
            UpdatePosition: self._reposition,
            UpdateMotion: self._set_motion,
            VectorUpdate: self._set_velocity,
            PickupEvent: self._lift,
            ParentEvent: self._lift,
            PlayerTeleport: self._depart,
        }
        """Each is given the number of the message, and returns why it ignored the update, if it did."""

    @property
    def deadline(self) -> float | None:
        return earliest(self._next_step, self._sight.deadline)

    def handle(self, message: BaseModel) -> None:
        super().handle(message)
        self._look_around()
        if self._pilot and self._concerns_us(message):
            self._pilot.sync()
            self._land.stir(self._pilot.figure)
        if self._next_step is None and self._land.needs_step:
            self._stepped_at, self._next_step = self.now, self.now + STEP

    def wake(self) -> None:
        if self._next_step is not None and self.now >= self._next_step:
            self._step(self.now - self._stepped_at)
            on_time = self._next_step + STEP
            self._stepped_at = self.now
            self._next_step = (on_time if on_time > self.now else self.now + STEP) if self._land.needs_step else None
        if self._sight.deadline is not None and self.now >= self._sight.deadline:
            for guid in self._sight.look(self._land.out_of_sight(), self.now):
                self.emit(OutOfSight(guid=guid))

    def _look_around(self) -> None:
        if viewer := self._land.shadows.body(self.player or 0):
            self._trace.loaded(self._land.look_from(viewer))

    def _concerns_us(self, message: BaseModel) -> bool:
        return not isinstance(message, BodyUpdate) or getattr(message.update, "guid", self.player) == self.player

    def _step(self, span: float) -> None:
        figures = self._land.begin_step()
        slices = math.ceil(span / LONGEST_STEP) if span <= LONGEST_SPAN else 0
        own = self._pilot.figure if self._pilot else None
        others = [figure for figure in figures if figure is not own]
        viewer = self._land.shadows.body(self.player or 0)
        with self._trace.cycles(others):
            for _ in range(slices):
                if self._pilot and len(others) < len(figures):
                    self._step_own(self._pilot, span / slices)
                self._land.step_others(others, viewer, span / slices)
        self._look_around()
        if figures:
            self._sight.look_soon(self.now)
        self.emit(self._land.end_step(figures, span, self.player))

    def _step_own(self, pilot: Pilot, seconds: float) -> None:
        body = pilot.figure.body
        start = body.pose
        pilot.step(seconds)
        pilot.sync()
        self._trace.stepped(start, body, self._land.own_mover.last_hit)

    @handles
    def _await_data(self, news: GameDataExpected | GameDataKnown | GameDataFailed) -> None:
        self._land.expects_data = isinstance(news, GameDataExpected)
        if isinstance(news, GameDataKnown):
            self._land.use(news.library)

    @handles
    def _take_block(self, loaded: BlockLoaded) -> None:
        self._trace.loaded(self._land.take_block(loaded))

    @handles
    def _take_build(self, built: Built) -> None:
        self._land.take_build(built)

    @handles
    def _crash(self, failed: WorkFailed) -> None:
        raise failed.error

    @handles
    def _spawn(self, spawned: EntitySpawned) -> None:
        entity, physics = self.entities[spawned.guid], spawned.physics
        stamps = self._stamps[entity.guid] = MovementStamps(physics.stamps)
        pilot = self._piloting(entity.guid)
        if pilot and pilot.stamps.instance == stamps.instance:
            pilot.stamps = stamps  # The pose in a new description of ourselves is only what we last reported.
            return
        position = physics.position
        if position is None or not is_valid(position) or entity.carried:
            self._take_out(entity.guid)
            return
        if not spawned.in_place:
            self._take_out(entity.guid)
        self._embody(entity, from_wire(position), physics)

    def _embody(self, entity: Entity, pose: Pose, physics: PhysicsDescription | None = None) -> None:
        figure = self._land.figures.get(entity.guid) or self._land.add(entity, pose)
        body = figure.body
        body.velocity = AT_REST
        if physics and are_sane(*physics.velocity or (), physics.friction, physics.elasticity):
            figure.take_physics(physics)
        self._place(figure, pose)
        self._sight.seen(entity.guid)
        self._trace.registered(entity, body)
        if body.velocity == AT_REST:
            self._land.note_footing(entity, pose)
        if entity.guid == self.player and not self._spectating:
            self._pilot = Pilot(figure, self._stamps[entity.guid], self._controls, self._land, self.emit)
        elif physics and physics.movement and is_sane_movement(physics.movement):
            figure.follow(physics.movement, self._land.shadows)

    def _place(self, figure: Figure, pose: Pose) -> None:
        figure.interpolation.clear()
        self._land.place(figure, pose)
        self._sight.look_soon(self.now)

    def _take_out(self, guid: int) -> None:
        if pilot := self._piloting(guid):
            pilot.retire()
            self._pilot = None
        gone = self._land.remove(guid)
        # Others notice at their next step. Ours is told at once, since the server's refusal may be right behind.
        if gone and self._pilot and (order := self._pilot.figure.order) and order.target is gone.body:
            self._pilot.end_order(Ending.TARGET_GONE)
            self._land.stir(self._pilot.figure)

    def _piloting(self, guid: int) -> Pilot | None:
        return self._pilot if self._pilot and self._pilot.figure.body.guid == guid else None

    @handles
    def _refresh(self, changed: EntityChanged) -> None:
        self._land.refresh(changed.entity)
        if changed.entity.carried:
            self._sight.seen(changed.entity.guid)

    @handles
    def _despawn(self, removed: EntityRemoved) -> None:
        self._take_out(removed.guid)
        self._sight.seen(removed.guid)
        del self._stamps[removed.guid]

    @handles
    def _update_body(self, news: BodyUpdate) -> None:
        guid = getattr(news.update, "guid", self.player or 0)
        if reason := self._updates[type(news.update)](news.update, news.cause):
            self.emit(Ignored(guid=guid, reason=reason, cause=news.cause))
        elif figure := self._land.figures.get(guid):
            self._land.stir(figure)

    def _reposition(self, update: UpdatePosition, cause: int | None) -> str | None:
        position, pilot, stamps = update.position, self._piloting(update.guid), self._stamps[update.guid]
        if not is_valid(position):
            return "its cell or its numbers are impossible"
        route = stamps.admit_position(update, ours=update.guid == self.player)
        if route is Route.STALE:
            return why_position_is_stale(update, stamps)
        if pilot and route is Route.NORMAL:  # An echo of our own report.
            return None
        entity, pose, figure = self.entities[update.guid], from_wire(position), self._land.figures.get(update.guid)
        if update.grounded or route is not Route.NORMAL:
            self._land.note_footing(entity, pose)
        if figure is None:
            self._embody(entity, pose)
        elif route is not Route.NORMAL:
            self._correct(figure, pose, route, cause)
        elif update.grounded:
            self._follow(figure, pose, cause)
        return None

    def _correct(self, figure: Figure, pose: Pose, route: Route, cause: int | None) -> None:
        before, reason = figure.body.pose, route.name.lower()
        if pilot := self._piloting(figure.body.guid):
            (pilot.force if route is Route.FORCED else pilot.teleport)(pose)
            self._trace.placed(before.cell, figure.body, reason)
            self._sight.look_soon(self.now)
        else:
            if figure.order:
                figure.end_order()
            self._place(figure, pose)
        self._trace.corrected(figure.body, before, reason, cause)

    def _follow(self, figure: Figure, pose: Pose, cause: int | None) -> None:
        viewer, before = self._land.shadows.body(self.player or 0) or figure.body, figure.body.pose
        in_view = math.dist((viewer.x, viewer.y, viewer.z), (pose.x, pose.y, pose.z)) < INTERPOLATED_WITHIN
        if in_view and not figure.suspended and not is_too_far_to_walk(figure.body, pose):
            figure.interpolation.add(pose)
            return
        self._place(figure, pose)
        if in_view and not figure.suspended:  # The others are placed as a matter of course.
            self._trace.corrected(figure.body, before, "too far to glide", cause)

    def _set_motion(self, update: UpdateMotion, _: int | None) -> str | None:
        figure, stamps = self._land.figures.get(update.guid), self._stamps[update.guid]
        if not is_sane_movement(update.movement):
            return _IMPOSSIBLE
        if not stamps.admit_motion(update):
            return why_motion_is_stale(update, stamps)
        if figure is None:
            return None
        if pilot := self._piloting(update.guid):
            pilot.obey(update)
        else:
            with self._trace.cycles([figure]):
                figure.follow(update.movement, self._land.shadows)
        for command, speed in figure.one_shots(update.movement):
            self._land.table.play(update.guid, command, speed)
        return None

    def _set_velocity(self, update: VectorUpdate, _: int | None) -> str | None:
        figure, stamps = self._land.figures.get(update.guid), self._stamps[update.guid]
        if not are_sane(*update.velocity):
            return _IMPOSSIBLE
        if not stamps.admit_vector(update):
            return why_stale("vector", update.vector_stamp, stamps.vector, update.instance_stamp, stamps.instance)
        if figure and not self._piloting(update.guid):  # About ourselves it only echoes a jump that we have made.
            figure.interpolation.clear()
            figure.body.velocity = update.velocity
            figure.body.grounded = figure.body.grounded and update.velocity[2] <= 0
        return None

    def _lift(self, update: PickupEvent | ParentEvent, _: int | None) -> str | None:
        stamps = self._stamps[update.guid]
        if not stamps.admit_removal(update):
            instance = update.instance_stamp if isinstance(update, PickupEvent) else stamps.instance
            return why_stale("position", update.position_stamp, stamps.position, instance, stamps.instance)
        self._take_out(update.guid)
        if not self.entities[update.guid].carried:
            self._sight.taken(update.guid, self.now)
            self.emit(TakenAway(guid=update.guid))
        return None

    def _depart(self, notice: PlayerTeleport, _: int | None) -> None:
        if self._pilot:
            self._pilot.depart(notice)

    @handles
    def _leave_world(self, changed: PhaseChanged) -> None:
        if self._pilot and changed.phase in (Phase.LOGGING_OFF, Phase.CLOSED):
            self._pilot.retire()
            self._pilot = None

    @handles
    def _set_abilities(self, changed: AbilitiesChanged) -> None:
        self._controls.abilities = changed.abilities

    @handles
    def _hold_keys(self, held: HoldKeys) -> None:
        self._controls.hold(held.keys)

    @handles
    def _toggle_auto_run(self, _: ToggleAutoRun) -> None:
        self._controls.auto_run = not self._controls.auto_run

    @handles
    def _halt(self, halt: Halt) -> None:
        if self._pilot:
            self._pilot.halt(cancel_request=halt.cancel_request)

    @handles
    def _drop_walk(self, _: DropWalk) -> None:
        if self._pilot:
            self._pilot.drop_walk()

    @handles
    def _outline(self, wanted: ShapesWanted) -> None:
        self.emit(shapes_for(wanted, self._land, self._land.shadows.body(self.player or 0)))

    @handles
    def _survey(self, survey: Survey) -> None:
        copies = {figure.body.guid: copy.copy(figure.body) for figure in self._land.present()}
        target, walker = copies.get(survey.target or 0), copies.pop(self.player or 0, None)
        self.emit(Surveyed(walker=walker if self._pilot else None, target=target, others=tuple(copies.values())))

    @handles
    def _follow_path(self, path: FollowPath) -> None:
        if self._pilot:
            self._pilot.follow_path(path.corners, run=path.run)
        else:
            self.emit(PathEnded(ending=Ending.LEFT_WORLD))

    @handles
    def _drop_path(self, _: DropPath) -> None:
        if self._pilot:
            self._pilot.drop_path()

    @handles
    def _charge_jump(self, _: ChargeJump) -> None:
        if self._pilot:
            self._pilot.charge_jump(self.now)

    @handles
    def _release_jump(self, release: ReleaseJump) -> None:
        if self._pilot:
            self._pilot.release_jump(self.now, leap=release.leap)


def why_position_is_stale(update: UpdatePosition, stamps: MovementStamps) -> str:
    if is_older(update.teleport_stamp, stamps.teleport):
        return why_stale("teleport", update.teleport_stamp, stamps.teleport, update.instance_stamp, stamps.instance)
    return why_stale("position", update.position_stamp, stamps.position, update.instance_stamp, stamps.instance)


def why_motion_is_stale(update: UpdateMotion, stamps: MovementStamps) -> str:
    instances = update.instance_stamp, stamps.instance
    if is_older(update.server_control_stamp, stamps.server_control):
        return why_stale("server control", update.server_control_stamp, stamps.server_control, *instances)
    return why_stale("movement", update.movement_stamp, stamps.movement, *instances)
