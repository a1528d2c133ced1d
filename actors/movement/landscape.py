"""Every figure in the landscape, and the land that they move in."""

import math
from collections.abc import Iterator

from actors.messages.entity import Entity, Kind
from actors.messages.movement import Frame
from actors.movement.frames import FrameTable
from actors.movement.loading import Loader
from actors.movement.streaming import BlockLoaded, Built, Design, Streamer
from actors.movement.tracked_body import TrackedBody
from physics.body import AT_REST, Body, Shape
from physics.collision.blocks import Block
from physics.collision.ground import InferredGround, LevelGround
from physics.collision.shadows import ShadowRegistry
from physics.coordinates import Pose, is_indoors
from physics.motion.mover import Mover, Skimmer
from protocol.enums import PhysicsState
from resources.library import Library

COLLIDING_IN_FULL = 12
"""How many of the other bodies that move at once. They are the nearest."""

_SORTED_EVERY = 10
"""Steps."""
_STAND_ON_THE_GROUND = (Kind.DOOR, Kind.PORTAL, Kind.LIFESTONE)


class Landscape:
    def __init__(self, loader: Loader) -> None:
        self.figures: dict[int, TrackedBody] = {}
        self.shadows = ShadowRegistry()
        self.expects_data = False
        self._streamer = Streamer(loader)
        self.land = self._streamer.land
        self._inferred = InferredGround()
        self.own_mover = Mover(self._inferred, self.shadows, self.land)
        # The server has already settled who gives way to whom, and it keeps telling us their height.
        self._others_mover = Mover(
            LevelGround(), self.shadows, self.land, ignoring_creatures=True, ignoring_guesses=True
        )
        self._skimmer = Skimmer(LevelGround(), self.shadows, self.land, ignoring_creatures=True, ignoring_guesses=True)
        self.table = FrameTable()
        self._viewpoint: Pose | None = None
        self._nearest: set[TrackedBody] = set()
        self._steps_unsorted = _SORTED_EVERY
        self._bodies_changed = False
        self._stirred: dict[TrackedBody, None] = {}
        self._stepped: dict[TrackedBody, None] = {}

    @property
    def needs_step(self) -> bool:
        return bool(self._stirred or self._stepped or self._bodies_changed)

    def use(self, library: Library) -> None:
        self._streamer.library, self._viewpoint = library, None
        for tracked in self.figures.values():
            self._fit(tracked)

    def look_from(self, viewer: Body) -> list[Block]:
        """Loads the land around it, and lets go of what it has left behind. Returns the blocks that are new."""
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
            for tracked in self.figures.values():
                if tracked.body.cell >> 16 == loaded.landblock:
                    self._place_again(tracked)
            blocks += [loaded.block] if loaded.block else []
            loaded = self._streamer.load_next()
        return blocks

    def take_build(self, built: Built) -> None:
        self._streamer.take_build(built)
        for tracked in self.figures.values():
            if tracked.design == built.design:
                self._fit(tracked)
                self._place_again(tracked)

    def keeps_waiting(self, tracked: TrackedBody) -> bool:
        """Whether its cell or its own shape has yet to load."""
        landblock, streamer = tracked.body.cell >> 16, self._streamer
        is_missing = streamer.library is not None and landblock not in self.land.blocks
        return self.expects_data or is_missing or streamer.is_building(tracked.design)

    def is_elsewhere(self, body: Body) -> bool:
        """It is in another landblock, and it or the viewer is in a dungeon. The server says no more of it."""
        here = self._viewpoint
        if here is None or here.cell >> 16 == body.cell >> 16:
            return False
        return self.land.is_in_dungeon(here) or self.land.is_in_dungeon(body.pose)

    def present(self) -> Iterator[TrackedBody]:
        return (tracked for tracked in self.figures.values() if not self.is_elsewhere(tracked.body))

    def add(self, entity: Entity, pose: Pose) -> TrackedBody:
        tracked = self.figures[entity.guid] = TrackedBody(Body.at(entity.guid, pose, self._guess_shape(entity)))
        tracked.body.scale, tracked.body.is_creature = entity.scale, entity.is_creature
        self.shadows.add(tracked.body)
        self.refresh(entity)
        self._bodies_changed = True
        return tracked

    def remove(self, guid: int) -> TrackedBody | None:
        tracked = self.figures.pop(guid, None)
        if tracked:
            self.shadows.remove(tracked.body)
            self._inferred.forget(guid)
            self.table.forget(guid)
            self._stirred.pop(tracked, None)
            self._stepped.pop(tracked, None)
            self._bodies_changed = True
        return tracked

    def refresh(self, entity: Entity) -> None:
        self.shadows.set_state(entity.guid, entity.state)
        if tracked := self.figures.get(entity.guid):
            tracked.body.flags = entity.flags
            if (design := Design.of(entity)) != tracked.design:
                tracked.design, tracked.body.scale = design, entity.scale
                self._fit(tracked)
            self.stir(tracked)

    def place(self, tracked: TrackedBody, pose: Pose) -> None:
        body = tracked.body
        self._bodies_changed |= body.cell >> 16 != pose.cell >> 16
        self._others_mover.place(body, pose)
        if not body.is_creature and body.velocity == AT_REST:
            body.grounded = True  # It may lie on an entity that we have yet to hear of.
        self.stir(tracked)

    def _place_again(self, tracked: TrackedBody) -> None:
        """Its shape or its surroundings have loaded, which must not stop a fall."""
        was_falling = not tracked.body.grounded
        self.place(tracked, tracked.body.pose)
        if was_falling:
            self.let_fall(tracked)

    def let_fall(self, tracked: TrackedBody) -> None:
        """ACE puts a dropped thing at the height of the dropper's feet, and does not say where it comes to rest."""
        if tracked.body.can_land and not tracked.body.is_creature:
            tracked.body.grounded = False

    def note_footing(self, entity: Entity, pose: Pose) -> None:
        """The server says that it stands there."""
        rests_on_it = entity.state & PhysicsState.GRAVITY and entity.kind is not Kind.ITEM  # It may be on a shelf.
        if rests_on_it or entity.kind in _STAND_ON_THE_GROUND:
            self._inferred.note(entity.guid, pose)

    def lead_to(self, goal: Body | None) -> None:
        """While we are walked somewhere, our guesses about the ground and about shapes must not stop us."""
        self._inferred.goal = goal
        self.own_mover.ignoring_guesses = goal is not None

    def note_arrival(self, body: Body, goal: Body) -> None:
        """Where the rooms are not known, a walk's goal is the best word on which one we are in."""
        landblock = body.cell >> 16
        if is_indoors(goal.cell) and goal.cell >> 16 == landblock and self.land.block(landblock) is None:
            body.cell = goal.cell

    def stir(self, tracked: TrackedBody) -> None:
        """Something changed it between steps, so the next step must look at it."""
        self._stirred[tracked] = None

    def begin_step(self) -> list[TrackedBody]:
        """The figures to step. What has happened to them since the last step is a placement, not travel."""
        figures = [tracked for tracked in self._stepped | self._stirred if tracked.restless]
        if self._bodies_changed:
            self.table.rebuild(self.present())
            self._bodies_changed = False
        else:
            self.table.rewrite(self._stirred)
        self._stirred.clear()
        return figures

    def step_others(self, figures: list[TrackedBody], viewer: Body | None, seconds: float) -> None:
        self._steps_unsorted += 1
        if viewer is None or len(figures) <= COLLIDING_IN_FULL:
            self._nearest = set(figures[:COLLIDING_IN_FULL])
        elif self._steps_unsorted >= _SORTED_EVERY:
            ranked = sorted(figures, key=lambda each: math.hypot(each.body.x - viewer.x, each.body.y - viewer.y))
            self._nearest, self._steps_unsorted = set(ranked[:COLLIDING_IN_FULL]), 0
        nearest, mover, skimmer = self._nearest, self._others_mover, self._skimmer
        for tracked in figures:
            tracked.step(mover if tracked in nearest else skimmer, seconds)

    def still_frame(self, seconds: float, player: int | None) -> Frame:
        """Between steps. It shows no travel."""
        self.table.rebuild(self.present())
        return self.table.frame([], seconds, player)

    def end_step(self, stepped: list[TrackedBody], seconds: float, player: int | None) -> Frame:
        """A figure that has just stopped stays for one more frame, which shows it with no travel."""
        self._stepped = dict.fromkeys(stepped)
        return self.table.frame(stepped, seconds, player)

    def _fit(self, tracked: TrackedBody) -> None:
        """Gives it its real shape, if that has loaded. With damaged records it keeps the guess."""
        built = self._streamer.build(tracked.design) if tracked.design else None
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
