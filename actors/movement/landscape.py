"""Every body in the landscape, and the land that they move in."""

import math
from collections.abc import Iterator

from actors.messages.entity import Entity, Kind
from actors.messages.movement import Frame
from actors.movement.frames import FrameTable
from actors.movement.loading import Loader
from actors.movement.streaming import BlockLoaded, ShapeBuilt, ShapeKey, Streamer
from actors.movement.tracked_body import TrackedBody
from physics.body import AT_REST, Body, Shape
from physics.collision.blocks import Block
from physics.collision.ground import InferredGround, LevelGround
from physics.collision.shadows import ShadowRegistry
from physics.coordinates import Pose, is_indoors, landblocks_apart
from physics.motion.distant import DistantMover
from physics.motion.mover import Mover
from physics.visibility import can_see, has_visibility_data
from protocol.enums import PhysicsState
from resources.library import Library

FULL_COLLISION_BODIES = 12
"""How many of the other moving bodies get full collision. The nearest are chosen."""
PREDICTED_UNSEEN_FOR = 2.0
"""Seconds for which a body that is out of sight moves on without an update. Servers send one at least every second."""

_STEPS_PER_SORT = 10
_SIGHT_CHECK_EVERY = 0.5
_HAS_GRAVITY = PhysicsState.GRAVITY.value
_STAND_ON_THE_GROUND = (Kind.DOOR, Kind.PORTAL, Kind.LIFESTONE)


class Landscape:
    def __init__(self, loader: Loader) -> None:
        self.bodies: dict[int, TrackedBody] = {}
        self.shadows = ShadowRegistry()
        self.expects_data = False
        self._streamer = Streamer(loader)
        self.land = self._streamer.land
        self._inferred = InferredGround()
        self.own_mover = Mover(self._inferred, self.shadows, self.land)
        # The server has already resolved collisions between creatures, and keeps sending their height.
        self._others_mover = Mover(
            LevelGround(), self.shadows, self.land, ignoring_creatures=True, ignoring_guesses=True
        )
        self._distant_mover = DistantMover(
            LevelGround(), self.shadows, self.land, ignoring_creatures=True, ignoring_guesses=True
        )
        self.table = FrameTable()
        self._viewpoint: Pose | None = None
        self._nearest: set[TrackedBody] = set()
        self._steps_unsorted = _STEPS_PER_SORT
        self._clock = self._next_sight_check = 0.0
        """Seconds of stepping."""
        self._bodies_changed = False
        self._dirty: dict[TrackedBody, None] = {}
        self._stepped: dict[TrackedBody, None] = {}

    @property
    def needs_step(self) -> bool:
        return bool(self._dirty or self._stepped or self._bodies_changed)

    def use(self, library: Library) -> None:
        self._streamer.use(library)
        self._viewpoint = None
        for tracked in self.bodies.values():
            self._apply_shape(tracked)

    def stream_around(self, viewer: Body) -> list[Block]:
        """Loads the land around the viewer, and unloads what is far behind. Returns the new blocks."""
        if self._viewpoint and self._viewpoint.cell >> 16 == viewer.cell >> 16:
            return []
        self._viewpoint, self._bodies_changed = viewer.pose, True
        self._streamer.follow(viewer.cell)
        return self.take_block(self._streamer.load_next())

    def take_block(self, loaded: BlockLoaded | None) -> list[Block]:
        blocks = []
        while loaded:
            self._streamer.take_block(loaded)
            self._bodies_changed = True
            for tracked in self.bodies.values():
                if tracked.body.cell >> 16 == loaded.landblock:
                    self._place_again(tracked)
            blocks += [loaded.block] if loaded.block else []
            loaded = self._streamer.load_next()
        return blocks

    def take_build(self, built: ShapeBuilt) -> None:
        self._streamer.take_build(built)
        for tracked in self.bodies.values():
            if tracked.shape_key == built.shape_key:
                self._apply_shape(tracked)
                self._place_again(tracked)

    def is_loading(self, tracked: TrackedBody) -> bool:
        """Returns whether the body's cell or its own shape has yet to load."""
        landblock, streamer = tracked.body.cell >> 16, self._streamer
        is_missing = streamer.library is not None and landblock not in self.land.blocks
        return self.expects_data or is_missing or streamer.is_building(tracked.shape_key)

    def is_elsewhere(self, body: Body) -> bool:
        """Returns whether it is in a landblock that cannot be seen from here, and so is left out of every frame."""
        here = self._viewpoint
        if here is None or here.cell >> 16 == body.cell >> 16:
            return False
        is_far = landblocks_apart(here.cell, body.cell) > 1
        return is_far or self.land.is_in_dungeon(here) or self.land.is_in_dungeon(body.pose)

    def _is_out_of_sight(self, body: Body, viewer: Body) -> bool:
        """Returns whether the server may have stopped reporting it. Without game data, no room sees another."""
        if body.cell >> 16 != viewer.cell >> 16 and self.is_elsewhere(body):
            return True
        if body.cell == viewer.cell or not (is_indoors(body.cell) or is_indoors(viewer.cell)):
            return False
        library, cells = self._streamer.library, (viewer.cell, body.cell)
        if library and all(has_visibility_data(library, cell) for cell in cells):
            return not can_see(library, *cells)
        return all(map(is_indoors, cells))

    def present(self) -> Iterator[TrackedBody]:
        return (tracked for tracked in self.bodies.values() if not self.is_elsewhere(tracked.body))

    def add(self, entity: Entity, pose: Pose) -> TrackedBody:
        tracked = self.bodies[entity.guid] = TrackedBody(Body.at(entity.guid, pose, self._guess_shape(entity)))
        tracked.body.scale, tracked.body.is_creature = entity.scale, entity.is_creature
        self.shadows.add(tracked.body)
        self.refresh(entity)
        self._bodies_changed = True
        return tracked

    def remove(self, guid: int) -> TrackedBody | None:
        tracked = self.bodies.pop(guid, None)
        if tracked:
            self.shadows.remove(tracked.body)
            self._inferred.forget(guid)
            self.table.forget(guid)
            self._dirty.pop(tracked, None)
            self._stepped.pop(tracked, None)
            self._bodies_changed = True
        return tracked

    def refresh(self, entity: Entity) -> None:
        self.shadows.set_state(entity.guid, entity.state)
        if tracked := self.bodies.get(entity.guid):
            tracked.body.flags = entity.flags
            if (shape_key := ShapeKey.of(entity)) != tracked.shape_key:
                tracked.shape_key, tracked.body.scale = shape_key, entity.scale
                self._apply_shape(tracked)
            self.mark_dirty(tracked)

    def place(self, tracked: TrackedBody, pose: Pose) -> None:
        body = tracked.body
        self._bodies_changed |= body.cell >> 16 != pose.cell >> 16
        self._others_mover.place(body, pose)
        if not body.is_creature and body.velocity == AT_REST:
            body.grounded = True  # It may lie on an entity that we have yet to hear of.
        self.mark_dirty(tracked)

    def _place_again(self, tracked: TrackedBody) -> None:
        """Places a body again after its shape or its land has loaded, without stopping a fall."""
        was_falling = not tracked.body.grounded
        self.place(tracked, tracked.body.pose)
        if was_falling:
            self.let_fall(tracked)

    def let_fall(self, tracked: TrackedBody) -> None:
        """Makes an item fall. ACE drops it at the height of the dropper's feet, and never says where it lands."""
        if tracked.body.can_land and not tracked.body.is_creature:
            tracked.body.grounded = False

    def note_ground(self, entity: Entity, pose: Pose) -> None:
        """Infers the ground's height from where the server says that an entity stands."""
        rests_on_it = entity.state & _HAS_GRAVITY and entity.kind is not Kind.ITEM  # It may be on a shelf.
        if rests_on_it or entity.kind in _STAND_ON_THE_GROUND:
            self._inferred.note(entity.guid, pose)

    def set_walk_goal(self, goal: Body | None) -> None:
        """Sets or clears a walk's goal. During a walk, guessed ground and guessed shapes must not stop us."""
        self._inferred.goal = goal
        self.own_mover.ignoring_guesses = goal is not None

    def note_arrival(self, body: Body, goal: Body) -> None:
        """Takes the goal's cell as ours when the rooms are not loaded, since nothing better is known."""
        landblock = body.cell >> 16
        if is_indoors(goal.cell) and goal.cell >> 16 == landblock and self.land.block(landblock) is None:
            body.cell = goal.cell

    def mark_dirty(self, tracked: TrackedBody) -> None:
        """Marks a body as changed between steps, so that the next step looks at it."""
        self._dirty[tracked], tracked.updated_at = None, self._clock

    def begin_step(self) -> list[TrackedBody]:
        """Returns the bodies to step. Their changes since the last step count as placement, not travel."""
        bodies = [tracked for tracked in self._stepped | self._dirty if tracked.is_active]
        if self._bodies_changed:
            self.table.rebuild(self.present())
            self._bodies_changed = False
        else:
            self.table.rewrite(self._dirty)
        self._dirty.clear()
        return bodies

    def step_others(self, bodies: list[TrackedBody], viewer: Body | None, seconds: float) -> None:
        self._clock += seconds
        if viewer and self._clock >= self._next_sight_check:
            self._next_sight_check = self._clock + _SIGHT_CHECK_EVERY
            for tracked in bodies:
                is_quiet = self._clock - tracked.updated_at > PREDICTED_UNSEEN_FOR
                if is_quiet and self._is_out_of_sight(tracked.body, viewer):
                    tracked.stop_predicting()
        self._steps_unsorted += 1
        if viewer is None or len(bodies) <= FULL_COLLISION_BODIES:
            self._nearest = set(bodies[:FULL_COLLISION_BODIES])
        elif self._steps_unsorted >= _STEPS_PER_SORT:
            ranked = sorted(bodies, key=lambda each: math.hypot(each.body.x - viewer.x, each.body.y - viewer.y))
            self._nearest, self._steps_unsorted = set(ranked[:FULL_COLLISION_BODIES]), 0
        nearest, mover, distant = self._nearest, self._others_mover, self._distant_mover
        for tracked in bodies:
            tracked.step(mover if tracked in nearest else distant, seconds)

    def still_frame(self, seconds: float, player: int | None) -> Frame:
        """Returns a frame between steps, which shows no travel."""
        self.table.rebuild(self.present())
        return self.table.frame([], seconds, player)

    def end_step(self, stepped: list[TrackedBody], seconds: float, player: int | None) -> Frame:
        """Returns the step's frame. A body that has just stopped stays for one more, which shows no travel."""
        self._stepped = dict.fromkeys(stepped)
        return self.table.frame(stepped, seconds, player)

    def _apply_shape(self, tracked: TrackedBody) -> None:
        """Gives a body its real shape, if that has loaded. With damaged records it keeps the guess."""
        built = self._streamer.build(tracked.shape_key) if tracked.shape_key else None
        if built:
            self.shadows.remove(tracked.body)
            tracked.body.reshape(built.shape or tracked.body.shape)
            tracked.body.gait = built.gait
            self.shadows.add(tracked.body)

    def _guess_shape(self, entity: Entity) -> Shape:
        scale, usual = entity.scale, Shape(0.0, 0.0)
        height = 0.2 if entity.kind is Kind.ITEM else entity.size.indicator_height
        return Shape(
            entity.size.body_radius * scale, height * scale, True, usual.step_up * scale, usual.step_down * scale
        )
