"""Composes each picture: everything about it that needs neither Qt nor OpenGL."""

import math

import numpy as np
from numpy.typing import NDArray

from actors.messages.entity import PICK_REACH, Entity
from actors.messages.movement import Frame
from actors.messages.world import EntityChanged, EntityRemoved, SceneryKnown
from physics.coordinates import is_indoors
from resources.buildings import DOORWAY_HEIGHT, DOORWAY_WIDTH
from resources.meshes import Floats
from resources.shapes import Color
from ui.scene.camera import CLOSE_BEHIND, NEAR, OVERLOOKING, Camera, Viewpoint, viewpoint
from ui.scene.crowd import Bodies, Crowd, Rows
from ui.scene.indicator import Point, blip_color, indicator, to_pixels
from ui.scene.landscape import InferredLandscape, KnownLandscape, Landscape
from ui.scene.looks import look_of
from ui.scene.screens import Screens
from ui.scene.shot import Label, Pace, Shot
from ui.scene.sprites import sprites_of
from ui.switchboard import Switchboard
from ui.world_view import WorldView

NOTHING_TO_SHOW = "There is nothing in the world to show yet."
HIDDEN = "The server has hidden this character, as it does in portal space."
MOST_BODIES = 4096
"""Drawn at once: the nearest of those in view."""

_FOCUS_HEIGHT = 1.65
_CAMERA_MARGIN = 0.3
_INSIDE_HEAD = 0.8
_SPRITE_RANGE, _LABEL_RANGE, _MOST_LABELS = 70.0, 28.0, 20
_WATCH_RANGE = 30.0
"""With no body of our own, the camera stays where it is while another is this near."""
_STOREY = 4.5
"""Indoors with no walls to hide it, what is this far above or below us is drawn faintly."""
_GROUND_SAMPLES = np.linspace(0, 1, 9)


class Stage:
    def __init__(self, board: Switchboard, world: WorldView) -> None:
        self.camera = Camera(OVERLOOKING)  # With no walls to look at, a wider view says more.
        self.indicating = self.labelling = True
        self._world = world
        self._crowd = Crowd(look_of)
        self._landscape: Landscape = InferredLandscape()
        self._frame: Frame | None = None
        self._frame_came = self._last_shot = -math.inf
        self._post: tuple[Floats, float] | None = None
        """The feet and heading that the camera follows."""
        self._floor = np.zeros(3)
        board.on(EntityChanged, lambda news: self._crowd.note(news.entity))
        board.on(EntityRemoved, lambda news: self._crowd.forget(news.guid))
        board.on(SceneryKnown, self._set_scenery)

    def shoot(self, now: float, viewport: Point, *, settled: bool = False) -> Shot:
        """With `settled`, as it would look once every movement had finished."""
        frame, landscape = self._world.frame, self._landscape
        aspect = max(viewport[0], 1) / max(viewport[1], 1)
        if frame is not self._frame:
            self._frame, self._frame_came = frame, now
        if frame is None or len(frame.guids) == 0:
            return Shot(viewport, viewpoint(np.zeros(3), 0, 20, aspect), landscape, remark=NOTHING_TO_SHOW)
        # After a pause, what begins to move now must not be given the whole of that pause.
        seconds = 60.0 if settled else min(now - self._last_shot, 0.2)
        self._last_shot = now
        bodies = self._crowd.advance(frame, frame.step if settled else now - self._frame_came, seconds)
        own = frame.row(frame.player)
        feet, heading = self._post = self._follow(bodies, own)
        elsewhere = self._survey(frame, bodies, own, feet)

        focus = np.add(feet, (0, 0, _FOCUS_HEIGHT))
        around = landscape.screens.plus(_shut_doors(bodies)).near(focus, self.camera.distance + 1)
        view = self.camera.follow(focus, heading, seconds, aspect, lambda *ends: self._clearance(around, *ends))

        rows, distances = _in_view(bodies, view, landscape.weather.visibility)
        if own is not None and math.dist(view.eye, focus) < _INSIDE_HEAD:
            rows = rows[rows != own]
        shot = Shot(viewport, view, landscape, landscape.mesh, unseen=self._unseen(bodies, view))
        if own is not None and bodies.traits["hidden"][own] and not bodies.presence[own]:
            shot.remark = HIDDEN
        target = self._mark(shot, frame, bodies)
        shot.batches = self._crowd.pose(bodies, rows, seconds, landscape.origin, faded=elsewhere, tinted=target)
        near = rows[distances[rows] < _SPRITE_RANGE]
        shot.sprites = sprites_of(bodies, near, frame.grounded & ~elsewhere, view, landscape.origin)
        if self.labelling:
            shot.labels = self._labels(shot, bodies, near[(near != own) & ~elsewhere[near]], feet)
        if not self.camera.settled or bodies.busy[rows].any() or (own is not None and bodies.busy[own]):
            shot.pace = Pace.MOVING
        elif bodies.traits["idle_rate"][near].any():
            shot.pace = Pace.IDLING
        return shot

    def _set_scenery(self, news: SceneryKnown) -> None:
        self._landscape = KnownLandscape(news.scenery)
        self.camera.reset(CLOSE_BEHIND)

    def _follow(self, bodies: Bodies, own: int | None) -> tuple[Floats, float]:
        positions = bodies.positions
        if own is not None:
            return positions[own], float(bodies.headings[own])
        if self._post and np.linalg.norm(positions - self._post[0], axis=1).min() < _WATCH_RANGE:
            return self._post
        central = positions[np.linalg.norm(positions - np.median(positions, axis=0), axis=1).argmin()]
        east, north, _ = positions.mean(axis=0) - central
        return central, math.degrees(math.atan2(east, north))

    def _survey(self, frame: Frame, bodies: Bodies, own: int | None, feet: Floats) -> NDArray[np.bool_]:
        """Keeps a guessed ground up to date. Returns which bodies seem to be on another storey."""
        if not isinstance(self._landscape, InferredLandscape):
            return np.zeros(len(frame.guids), bool)
        airborne = own is not None and not frame.grounded[own] and math.dist(feet, self._floor) < _WATCH_RANGE
        if airborne:
            self._floor = np.array([feet[0], feet[1], min(feet[2], self._floor[2])])
        else:
            self._floor = feet if own is None else frame.positions[own]
        indoors = own is not None and is_indoors(int(frame.cells[own]))
        elsewhere: NDArray[np.bool_] = indoors & (np.abs(frame.positions[:, 2] - self._floor[2]) > _STOREY)
        self._landscape.survey(frame.positions[frame.grounded & bodies.traits["stands"] & ~elsewhere], self._floor)
        return elsewhere

    def _unseen(self, bodies: Bodies, view: Viewpoint) -> list[tuple[Floats, float]]:
        spheres = []
        near = np.linalg.norm(bodies.positions - view.eye, axis=1) < PICK_REACH + NEAR
        for row in np.flatnonzero(near & bodies.traits["drawn"]):
            entity = self._world.entities[int(bodies.guids[row])]
            centre = bodies.positions[row] + (0, 0, entity.size.pick_height)
            right, up, _, ahead = view.world_to_clip @ (*centre, 1)
            if math.dist(centre, view.eye) < entity.size.pick_radius + NEAR and max(abs(right), abs(up)) > ahead:
                spheres.append((centre, entity.size.pick_radius))
        return spheres

    def _clearance(self, screens: Screens, start: Floats, end: Floats) -> float:
        share = float(screens.clearance(start, end[None], _CAMERA_MARGIN)[0])
        points = start + np.outer(_GROUND_SAMPLES * share, end - start)
        above = math.inf
        for index, (x, y, z) in enumerate(points.tolist()):
            ground = self._landscape.height(x, y)
            before, above = above, math.inf if ground is None else z - ground - _CAMERA_MARGIN
            if above < 0 < before < math.inf:
                return share * (index - above / (above - before)) / (len(points) - 1)
        return share

    def _mark(self, shot: Shot, frame: Frame, bodies: Bodies) -> int | None:
        """Returns the guid of what it marked."""
        entity = self._world.selected
        if not self.indicating or entity is None or entity.carried or entity.guid == frame.player:
            return None
        row = frame.row(entity.guid)
        if row is None:
            return None
        shot.marks = indicator(entity, bodies.positions[row], shot.view.world_to_clip, shot.viewport)
        shot.mark_color = self._color_of(entity)
        return entity.guid

    def _color_of(self, entity: Entity) -> Color:
        return blip_color(entity, fellow=entity.guid in self._world.fellows)

    def _labels(self, shot: Shot, bodies: Bodies, rows: Rows, feet: Floats) -> list[Label]:
        distances = np.linalg.norm(bodies.positions - feet, axis=1)
        distances[bodies.guids == self._world.selection] = 0
        rows = rows[(distances[rows] < _LABEL_RANGE) & bodies.traits["drawn"][rows]]
        rows = rows[np.argsort(distances[rows])[:_MOST_LABELS]]
        rise = np.outer(bodies.traits["height"][rows] * bodies.traits["scale"][rows], (0, 0, 1))
        sighted = bodies.positions[rows] + rise * 0.7
        farthest = np.linalg.norm(sighted - shot.view.eye, axis=1).max(initial=0)
        in_sight = shot.landscape.screens.near(shot.view.eye, farthest).clearance(shot.view.eye, sighted) == 1
        tops = np.column_stack([bodies.positions[rows] + rise, np.ones(len(rows))]) @ shot.view.world_to_clip.T
        kept = in_sight & (tops[:, 3] > 0)
        anchors = to_pixels(tops[kept, :2] / tops[kept, 3:], shot.viewport).tolist()
        return [
            Label(entity.name, (x, y), self._color_of(entity), min(1.0, 4 * (1 - distances[row] / _LABEL_RANGE)))
            for row, (x, y) in zip(rows[kept], anchors, strict=True)
            for entity in [self._world.entities[int(bodies.guids[row])]]
        ]


def _in_view(bodies: Bodies, view: Viewpoint, visibility: float) -> tuple[Rows, Floats]:
    """The rows worth drawing, and every row's distance ahead of the eye."""
    right, up, ahead = view.axes @ (bodies.positions - view.eye).T
    slack = 2 * (bodies.traits["height"] + 1) * bodies.traits["scale"]
    within = (np.abs(right) < ahead * view.lens[0] + slack) & (np.abs(up) < ahead * view.lens[1] + slack)
    rows = np.flatnonzero(within & (ahead < visibility) & (bodies.presence > 0))
    return (rows if len(rows) <= MOST_BODIES else rows[np.argsort(ahead[rows])[:MOST_BODIES]]), ahead


def _shut_doors(bodies: Bodies) -> Screens:
    shut = bodies.traits["door"] & (bodies.phases < 0.5) & (bodies.presence > 0)
    halves = np.outer(bodies.traits["scale"][shut], (DOORWAY_WIDTH / 2, 0.05, DOORWAY_HEIGHT / 2))
    return Screens(bodies.positions[shut] + halves * (0, 0, 1), halves, bodies.headings[shut])
