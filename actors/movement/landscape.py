"""Every figure in the landscape, and the ground and obstacles that they move among."""

from actors.messages.entity import Entity, Kind
from actors.messages.movement import Frame
from actors.movement.figure import Figure
from actors.movement.frames import FrameTable
from physics.body import Body, Shape
from physics.coordinates import Pose
from physics.ground import InferredGround, LevelGround, Terrain
from physics.mover import Mover
from physics.shadows import ShadowRegistry
from physics.solids import obstacles_of
from protocol.enums import PhysicsState
from resources.scenery import Scenery

_STAND_ON_THE_GROUND = (Kind.DOOR, Kind.PORTAL, Kind.LIFESTONE)


class Landscape:
    def __init__(self) -> None:
        self.figures: dict[int, Figure] = {}
        self.shadows = ShadowRegistry()
        self._scenery: Scenery | None = None
        self._inferred = InferredGround()
        self.own_mover = Mover(self._inferred, self.shadows)
        # The server has already settled who gives way to whom, and it keeps telling us their height.
        self.others_mover = Mover(LevelGround(), self.shadows, ignoring_creatures=True, ignoring_guesses=True)
        self._table = FrameTable()
        self._bodies_changed = False
        self._stirred: dict[Figure, None] = {}
        self._stepped: dict[Figure, None] = {}

    @property
    def needs_step(self) -> bool:
        return bool(self._stirred or self._stepped or self._bodies_changed)

    def furnish(self, scenery: Scenery) -> None:
        self._scenery = scenery
        self.own_mover.ground = self.others_mover.ground = Terrain(scenery.heights)
        for obstacle in obstacles_of(scenery):
            self.shadows.add(obstacle)

    def add(self, entity: Entity, pose: Pose) -> Figure:
        figure = self.figures[entity.guid] = Figure(Body.at(entity.guid, pose, self._shape_of(entity)))
        body = figure.body
        body.scale, body.is_creature = entity.scale, entity.is_creature
        self.shadows.add(body)
        self.refresh(entity)
        self._bodies_changed = True
        return figure

    def remove(self, guid: int) -> Figure | None:
        figure = self.figures.pop(guid, None)
        if figure:
            self.shadows.remove(figure.body)
            self._inferred.forget(guid)
            self._stirred.pop(figure, None)
            self._stepped.pop(figure, None)
            self._bodies_changed = True
        return figure

    def refresh(self, entity: Entity) -> None:
        self.shadows.set_state(entity.guid, entity.state)
        if figure := self.figures.get(entity.guid):
            figure.body.flags = entity.flags
            self.stir(figure)

    def note_footing(self, entity: Entity, pose: Pose) -> None:
        """The server says that it stands there."""
        rests_on_it = entity.state & PhysicsState.GRAVITY and entity.kind is not Kind.ITEM  # It may be on a shelf.
        if rests_on_it or entity.kind in _STAND_ON_THE_GROUND:
            self._inferred.note(entity.guid, pose)

    def lead_to(self, goal: Body | None) -> None:
        """While the server walks us somewhere, our guesses about the ground and about shapes must not stop us."""
        self._inferred.goal = goal
        self.own_mover.ignoring_guesses = goal is not None

    def stir(self, figure: Figure) -> None:
        """Something changed it between steps, so the next step must look at it."""
        self._stirred[figure] = None

    def begin_step(self) -> list[Figure]:
        """The figures to step. What has happened to them since the last step is a placement, not travel."""
        figures = [figure for figure in self._stepped | self._stirred if figure.restless]
        if self._bodies_changed:
            self._table.rebuild(self.figures.values())
            self._bodies_changed = False
        else:
            self._table.rewrite(list(self._stirred))
        self._stirred.clear()
        return figures

    def end_step(self, stepped: list[Figure], seconds: float, player: int | None) -> Frame:
        """A figure that has just stopped stays for one more frame, which shows it with no travel."""
        self._stepped = dict.fromkeys(stepped)
        return self._table.frame(stepped, seconds, player)

    def _shape_of(self, entity: Entity) -> Shape:
        known = self._scenery.model_sizes.get(entity.setup or 0) if self._scenery else None
        if known:
            return Shape(known.radius * entity.scale, known.height * entity.scale)
        height = 0.2 if entity.kind is Kind.ITEM else entity.size.indicator_height
        return Shape(entity.size.body_radius * entity.scale, height * entity.scale, guessed=True)
