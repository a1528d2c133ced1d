"""Composes each picture: everything about it that needs neither Qt nor OpenGL."""

import math
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from actors.messages.movement import Frame
from actors.messages.world import EntityChanged, EntityRemoved, SceneryKnown
from physics.ground import on_same_storey
from physics.rays import ZERO_RAY, Ray, ray_through
from resources.buildings import DOORWAY_HEIGHT, DOORWAY_WIDTH
from resources.shapes import Color
from ui.scene.camera import Camera, Viewpoint, viewpoint
from ui.scene.crowd import Batch, Bodies, Crowd, Floats, Rows
from ui.scene.indicator import WHITE, Point, Triangle, blip_color, indicator, to_pixels
from ui.scene.landscape import InferredLandscape, KnownLandscape, Landscape
from ui.scene.looks import look_of
from ui.scene.screens import Screens
from ui.scene.sprites import SPRITE_VERTEX, sprites_of
from ui.switchboard import Switchboard
from ui.world_view import WorldView

MOST_BODIES = 4096
"""Drawn at once: the nearest of those in view."""

_FOCUS_HEIGHT = 1.65
_CAMERA_MARGIN = 0.3
_INSIDE_HEAD = 0.8
_SPRITE_RANGE, _LABEL_RANGE, _MOST_LABELS = 70.0, 28.0, 20
_WATCH_RANGE = 30.0
"""With no body of our own, the camera stays where it is while another is this near."""
_GROUND_SAMPLES = np.linspace(0, 1, 9)


class Pace(Enum):
    """How soon the picture will be out of date, if no news comes."""

    STILL = auto()
    IDLING = auto()
    MOVING = auto()


class Label(NamedTuple):
    text: str
    anchor: Point
    color: Color
    opacity: float


@dataclass
class Shot:
    viewport: Point
    view: Viewpoint
    landscape: Landscape
    empty: bool = True
    batches: list[Batch] = field(default_factory=list)
    sprites: NDArray[np.void] = field(default_factory=lambda: np.empty(0, SPRITE_VERTEX))
    labels: list[Label] = field(default_factory=list)
    """The most important first."""
    marks: list[Triangle] = field(default_factory=list)
    mark_color: Color = WHITE
    pace: Pace = Pace.STILL

    def ray(self, pixel: Point) -> Ray:
        return ZERO_RAY if self.empty else ray_through(pixel, self.viewport, self.view.world_to_clip)


class Stage:
    def __init__(self, board: Switchboard, world: WorldView) -> None:
        self.camera = Camera()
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
        board.on(SceneryKnown, lambda news: setattr(self, "_landscape", KnownLandscape(news.scenery)))

    def shoot(self, now: float, viewport: Point, *, settled: bool = False) -> Shot:
        """With `settled`, as it would look once every movement had finished."""
        frame, landscape = self._world.frame, self._landscape
        aspect = max(viewport[0], 1) / max(viewport[1], 1)
        if frame is not self._frame:
            self._frame, self._frame_came = frame, now
        if frame is None or len(frame.guids) == 0:
            return Shot(viewport, viewpoint(np.zeros(3), 0, 20, aspect), landscape)
        # After a pause, what begins to move now must not be given the whole of that pause.
        seconds = 60.0 if settled else min(now - self._last_shot, 0.2)
        self._last_shot = now
        bodies = self._crowd.advance(frame, frame.step if settled else now - self._frame_came, seconds)
        own = frame.row(frame.player)
        feet, heading = self._post = self._follow(bodies, own)
        elsewhere = self._survey(frame, bodies, own, feet)

        focus = np.add(feet, (0, 0, _FOCUS_HEIGHT))
        screens = landscape.screens.near(focus, self.camera.distance + _LABEL_RANGE)
        around = screens.plus(_shut_doors(bodies, focus, self.camera.distance))
        view = self.camera.follow(focus, heading, seconds, aspect, lambda *ends: self._clearance(around, *ends))

        rows, distances = _in_view(bodies, view, landscape.weather.visibility)
        if own is not None and math.dist(view.eye, focus) < _INSIDE_HEAD:
            rows = rows[rows != own]
        shot = Shot(viewport, view, landscape, empty=False)
        target = self._mark(shot, frame, bodies)
        shot.batches = self._crowd.pose(bodies, rows, seconds, landscape.origin, faded=elsewhere, tinted=target)
        near = rows[distances[rows] < _SPRITE_RANGE]
        shot.sprites = sprites_of(bodies, near, frame.grounded & ~elsewhere, view, landscape.origin)
        if self.labelling:
            shot.labels = self._labels(shot, bodies, near[(near != own) & ~elsewhere[near]], feet, screens)
        if not self.camera.settled or bodies.busy[rows].any() or (own is not None and bodies.busy[own]):
            shot.pace = Pace.MOVING
        elif bodies.traits["idle_rate"][near].any():
            shot.pace = Pace.IDLING
        return shot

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
        self._landscape.survey(frame.positions[frame.grounded & bodies.traits["stands"]], self._floor)
        x, y, z = self._floor
        return ~np.isin(frame.positions[:, 2], on_same_storey(frame.positions, (x, y, z))[:, 2])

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
        shot.mark_color = blip_color(entity)
        return entity.guid

    def _labels(self, shot: Shot, bodies: Bodies, rows: Rows, feet: Floats, screens: Screens) -> list[Label]:
        distances = np.linalg.norm(bodies.positions - feet, axis=1)
        distances[bodies.guids == self._world.selection] = 0
        rows = rows[(distances[rows] < _LABEL_RANGE) & bodies.traits["drawn"][rows]]
        rows = rows[np.argsort(distances[rows])[:_MOST_LABELS]]
        rise = np.outer(bodies.traits["height"][rows] * bodies.traits["scale"][rows], (0, 0, 1))
        in_sight = screens.clearance(shot.view.eye, bodies.positions[rows] + rise * 0.7) == 1
        tops = np.column_stack([bodies.positions[rows] + rise, np.ones(len(rows))]) @ shot.view.world_to_clip.T
        kept = in_sight & (tops[:, 3] > 0)
        anchors = to_pixels(tops[kept, :2] / tops[kept, 3:], shot.viewport).tolist()
        return [
            Label(entity.name, (x, y), blip_color(entity), min(1.0, 4 * (1 - distances[row] / _LABEL_RANGE)))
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


def _shut_doors(bodies: Bodies, point: Floats, reach: float) -> Screens:
    shut = bodies.traits["door"] & (bodies.phases < 0.5) & (bodies.presence > 0)
    halves = np.outer(bodies.traits["scale"][shut], (DOORWAY_WIDTH / 2, 0.05, DOORWAY_HEIGHT / 2))
    return Screens(bodies.positions[shut] + halves * (0, 0, 1), halves, bodies.headings[shut]).near(point, reach)
