"""MovementController: every pose, velocity, movement stamp and server-ordered walk, ours and others'."""

import math
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

from actors.actor import WorldReader, earliest, handles
from actors.bus import Bus
from actors.messages.entity import Entity
from actors.messages.movement import ChargeJump, DropWalk, Halt, HoldKeys, ReleaseJump, TakenAway, ToggleAutoRun
from actors.messages.session import Phase, PhaseChanged
from actors.messages.world import (
    AbilitiesChanged,
    BodyUpdate,
    EntityChanged,
    EntityRemoved,
    EntitySpawned,
    OutOfSight,
    SceneryKnown,
)
from actors.movement.figure import Figure
from actors.movement.landscape import Landscape
from actors.movement.pilot import Controls, Pilot
from actors.movement.sight import Sight
from actors.movement.tracing import Tracer
from physics.body import AT_REST
from physics.coordinates import Pose, from_wire, is_valid
from physics.interpolation import is_too_far_to_walk
from physics.orders import Ending
from physics.sanity import are_sane, is_sane_movement
from protocol.messages.movement import PlayerTeleport, UpdateMotion, UpdatePosition, VectorUpdate
from protocol.messages.objects import ParentEvent, PhysicsDescription, PickupEvent
from protocol.stamps import MovementStamps, Route

STEP = 1 / 30
LONGEST_STEP = 0.1
"""Longer ones upset ordered turns."""
LONGEST_SPAN = 2.0
"""After a longer stall the lost time is thrown away."""
INTERPOLATED_WITHIN = 96.0


class MovementController(WorldReader):
    """It steps only while something moves. When `spectating`, our own body follows the server like any other."""

    def __init__(self, bus: Bus, *, spectating: bool = False) -> None:
        super().__init__(bus)
        self._spectating = spectating
        self._land = Landscape()
        self._stamps: dict[int, MovementStamps] = {}
        self._controls = Controls()
        self._pilot: Pilot | None = None
        self._sight = Sight()
        self._trace = Tracer(bus)
        self._stepped_at = 0.0
        self._next_step: float | None = None
        self._updates: dict[type, Callable[[Any], None]] = {
            UpdatePosition: self._reposition,
            UpdateMotion: self._set_motion,
            VectorUpdate: self._set_velocity,
            PickupEvent: self._lift,
            ParentEvent: self._lift,
            PlayerTeleport: self._depart,
        }

    @property
    def deadline(self) -> float | None:
        return earliest(self._next_step, self._sight.deadline)

    def handle(self, message: BaseModel) -> None:
        super().handle(message)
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
            viewer = self._land.shadows.body(self.player or 0)
            for guid in self._sight.look(viewer, (each.body for each in self._land.figures.values()), self.now):
                self.emit(OutOfSight(guid=guid))

    def _concerns_us(self, message: BaseModel) -> bool:
        return not isinstance(message, BodyUpdate) or getattr(message.update, "guid", self.player) == self.player

    def _step(self, span: float) -> None:
        figures = self._land.begin_step()
        slices = math.ceil(span / LONGEST_STEP) if span <= LONGEST_SPAN else 0
        own = self._pilot.figure if self._pilot else None
        others = [figure for figure in figures if figure is not own]
        mover = self._land.others_mover
        with self._trace.cycles(others):
            for _ in range(slices):
                if self._pilot and len(others) < len(figures):
                    self._step_own(self._pilot, span / slices)
                for figure in others:
                    figure.step(mover, span / slices)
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
    def _furnish(self, known: SceneryKnown) -> None:
        self._land.furnish(known.scenery)
        self._trace.furnished(known.scenery)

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
        self._land.others_mover.place(figure.body, pose)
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
        self._updates[type(news.update)](news.update)
        if figure := self._land.figures.get(getattr(news.update, "guid", 0)):
            self._land.stir(figure)

    def _reposition(self, update: UpdatePosition) -> None:
        position, pilot = update.position, self._piloting(update.guid)
        if not is_valid(position):
            return
        route = self._stamps[update.guid].admit_position(update, ours=update.guid == self.player)
        if route is Route.STALE or (pilot and route is Route.NORMAL):  # The second is an echo of our own report.
            return
        entity, pose, figure = self.entities[update.guid], from_wire(position), self._land.figures.get(update.guid)
        if update.grounded or route is not Route.NORMAL:
            self._land.note_footing(entity, pose)
        if pilot:
            left = pilot.figure.body.cell
            (pilot.force if route is Route.FORCED else pilot.teleport)(pose)
            self._trace.placed(left, pilot.figure.body, route.name.lower())
            self._sight.look_soon(self.now)
        elif figure is None:
            self._embody(entity, pose)
        elif route is not Route.NORMAL:
            if figure.order:
                figure.end_order()
            self._place(figure, pose)
        elif update.grounded:
            self._follow(figure, pose)

    def _follow(self, figure: Figure, pose: Pose) -> None:
        viewer = self._land.shadows.body(self.player or 0) or figure.body
        in_view = math.dist((viewer.x, viewer.y, viewer.z), (pose.x, pose.y, pose.z)) < INTERPOLATED_WITHIN
        if in_view and not figure.suspended and not is_too_far_to_walk(figure.body, pose):
            figure.interpolation.add(pose)
        else:
            self._place(figure, pose)

    def _set_motion(self, update: UpdateMotion) -> None:
        figure = self._land.figures.get(update.guid)
        if not (is_sane_movement(update.movement) and self._stamps[update.guid].admit_motion(update) and figure):
            return
        if pilot := self._piloting(update.guid):
            pilot.obey(update)
            return
        with self._trace.cycles([figure]):
            figure.follow(update.movement, self._land.shadows)

    def _set_velocity(self, update: VectorUpdate) -> None:
        figure = self._land.figures.get(update.guid)
        is_news = are_sane(*update.velocity) and self._stamps[update.guid].admit_vector(update)
        # About ourselves it only echoes a jump that we have already made.
        if is_news and figure and not self._piloting(update.guid):
            figure.interpolation.clear()
            figure.body.velocity = update.velocity
            figure.body.grounded = figure.body.grounded and update.velocity[2] <= 0

    def _lift(self, update: PickupEvent | ParentEvent) -> None:
        if self._stamps[update.guid].admit_removal(update):
            self._take_out(update.guid)
            if not self.entities[update.guid].carried:
                self._sight.taken(update.guid, self.now)
                self.emit(TakenAway(guid=update.guid))

    def _depart(self, notice: PlayerTeleport) -> None:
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
    def _charge_jump(self, _: ChargeJump) -> None:
        if self._pilot:
            self._pilot.charge_jump(self.now)

    @handles
    def _release_jump(self, release: ReleaseJump) -> None:
        if self._pilot:
            self._pilot.release_jump(self.now, leap=release.leap)
