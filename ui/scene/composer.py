"""Composes each picture: everything about it that needs neither Qt nor OpenGL."""

import math
from contextlib import nullcontext
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from actors.messages.game_data import GameDataKnown
from actors.messages.movement import Frame
from actors.messages.replay import ReplayProgress
from actors.messages.session import WorldReset
from actors.messages.world import EntityChanged, EntityRemoved
from physics.collision.sightline import sweep
from physics.coordinates import is_indoors, landblock_origin, outdoor_cell
from ui.bus import UiBus
from ui.scene import captions, sketch
from ui.scene.assets.geometry import Floats
from ui.scene.assets.lamps import nearest_lamps
from ui.scene.camera import CLOSE_BEHIND, OVERLOOKING, Camera, Mode, viewpoint
from ui.scene.entities.bodies import Slots
from ui.scene.entities.mesh_instances import MOST_BODIES
from ui.scene.gpu.allocator import GpuAllocator
from ui.scene.render_frame import Pace, RenderFrame
from ui.scene.scene_assets import Landscape, SceneAssets
from ui.scene.sprites import glows_of, shadows_of
from ui.scene.terrain.guessed_ground import GuessedGround
from ui.scene.terrain.sightlines import clearance_of_doors
from ui.world_view import WorldView

NOTHING_TO_SHOW = "There is nothing in the world to show yet."
LOADING = "Loading the landscape…"
HIDDEN = "The server has hidden this character, as it does in portal space."

_FOCUS_HEIGHT = 1.65
_CAMERA_MARGIN = 0.3
_INSIDE_HEAD = 0.8
_SPRITE_RANGE, _MOST_SPRITES = 70.0, 200
_WATCH_RANGE = 30.0
"""With no body of our own, the camera stays where it is while another is this near."""
_STOREY = 4.5
"""Indoors with no walls to hide it, what is this far above or below us is drawn faintly."""
_LONGEST_STEP = 0.2
"""Seconds. After a pause, what begins to move must not be given the whole of that pause."""
_VIEWING_DISTANCE = 9.0


class SceneComposer:
    def __init__(self, bus: UiBus, world: WorldView) -> None:
        self.camera = Camera(OVERLOOKING)  # With no walls to look at, a wider view says more.
        self.indicating = self.labelling = True
        self.time_of_day = 0.5
        self.sketches: dict[str, sketch.Sketch] = {}
        self.focus: Floats = np.zeros(3)
        """The world point that the camera attends to."""
        self.assets = self._bare = SceneAssets(None)
        self.ground = GuessedGround()
        self._furnished: SceneAssets | None = None
        self._world = world
        self._frame: Frame | None = None
        self._last_shot, self._age, self._clock, self._tempo = -math.inf, 0.0, 0.0, 1.0
        self._post: tuple[Floats, float, int] | None = None
        """The feet, heading and cell that the camera follows."""
        self._eye_cell = 0
        self._floor: Floats = np.zeros(3)
        bus.on(EntityChanged, lambda news: self.assets.crowd.note(news.entity))
        bus.on(EntityRemoved, lambda news: self.assets.crowd.forget(news.guid))
        bus.on(GameDataKnown, self._set_library)
        bus.on(WorldReset, self._start_afresh)
        bus.on(ReplayProgress, self._keep_time)

    @property
    def stores(self) -> tuple[GpuAllocator, ...]:
        return tuple(assets.store for assets in (self._bare, self._furnished) if assets)

    def fly_to(self, point: ArrayLike, cell: int | None = None) -> None:
        """Begins free flight, looking at a point of the world. Indoors, the cell helps to find its walls."""
        target = np.array(point, float)
        if np.isfinite(target).all():
            self._eye_cell = cell or outdoor_cell(target[0], target[1])
            self.camera.fly_to(target, _VIEWING_DISTANCE, lambda *ends: self._wall_clearance(self._eye_cell, *ends))

    def shoot(self, now: float, viewport: tuple[float, float], *, settled: bool = False) -> RenderFrame:
        """With `settled`, as it would look once all had loaded and every movement had finished."""
        with nullcontext() if settled else self.assets.loader.held():
            return self._shoot(now, viewport, settled)

    def close(self) -> None:
        self.assets.loader.cancel_all()

    def _shoot(self, now: float, viewport: tuple[float, float], settled: bool) -> RenderFrame:
        frame, assets, crowd = self._world.frame, self.assets, self.assets.crowd
        aspect = max(viewport[0], 1) / max(viewport[1], 1)
        if frame is None or len(frame.guids) == 0:
            return self._empty_shot(viewport, NOTHING_TO_SHOW, Pace.STILL)
        seconds, played = self._tick(frame, now, settled)
        crowd.place(frame, self._age)
        own, flying = crowd.slot(frame.player), self.camera.mode is Mode.FREE
        feet, heading, cell = self._post = self._follow(frame, own)
        if flying:
            cell = self._eye_cell if is_indoors(self._eye_cell) else outdoor_cell(*self.camera.eye[:2])
        assets.stream(cell >> 16, indoors=is_indoors(cell), wait=settled)
        crowd.animate(frame, played, at_once=settled or not self._tempo or assets.curtain)
        if assets.curtain:
            return self._empty_shot(viewport, LOADING, Pace.IDLING)
        if settled:
            crowd.animator.finish()
        landscape = assets.landscape
        if landscape and landscape.streamer.lacks(cell >> 16):
            landscape = None
        elsewhere = np.zeros(len(crowd.bodies), bool) if landscape else self._survey(own, feet)

        head = np.add(feet, (0, 0, _FOCUS_HEIGHT))
        view = self.camera.follow(head, heading, seconds, aspect, lambda *ends: self._clearance(landscape, cell, *ends))
        self.focus = view.eye if flying else feet
        shot = RenderFrame(viewport, view, assets.store, crowd.animator.bank, clock=self._clock)
        shot.origin = origin = np.array([*landblock_origin(outdoor_cell(*view.eye[:2]) >> 16), 0.0])
        if landscape:
            self._add_landscape(shot, landscape, cell)
        else:
            shot.sheet = self.ground.centre, self.ground.vertices
        inside_own = own if math.dist(view.eye, head) < _INSIDE_HEAD else None
        slots, near = self._add_bodies(shot, origin, elsewhere, inside_own)
        if self.labelling:
            named = near[(near != own) & ~elsewhere[near]]
            shot.labels = captions.names_of(shot, self._world, assets, named, self.focus, self._eye_cell)
        shot.labels += captions.notes_of(shot, self.sketches.values())
        shot.lines = sketch.vertices_of(self.sketches.values(), origin)
        shot.find_unseen = partial(captions.unseen_spheres, self._world, crowd, view)
        if own is not None and crowd.bodies.hidden[own] and not crowd.bodies.presence[own]:
            shot.remark = HIDDEN
        shot.edition = crowd.dressing.version, landscape.streamer.version if landscape else -1
        shot.pace = self._pace(slots, near, own)
        return shot

    def _empty_shot(self, viewport: tuple[float, float], remark: str, pace: Pace) -> RenderFrame:
        view = viewpoint(np.zeros(3), 0, 20, 1.5)
        return RenderFrame(viewport, view, self._bare.store, self._bare.crowd.animator.bank, remark=remark, pace=pace)

    def _tick(self, frame: Frame, now: float, settled: bool) -> tuple[float, float]:
        """The seconds that have passed for the camera, and for the world."""
        passed, self._last_shot = min(now - self._last_shot, 60.0), now
        self._age = self._age + passed * self._tempo if frame is self._frame else 0.0
        self._frame = frame
        if settled or not self._tempo:
            self._age = max(self._age, frame.step)
        played = 0.0 if settled else min(passed, _LONGEST_STEP) * self._tempo
        self._clock += played
        return 60.0 if settled else min(passed, _LONGEST_STEP), played

    def _pace(self, slots: Slots, near: Slots, own: int | None) -> Pace:
        assets, animator, bodies = self.assets, self.assets.crowd.animator, self.assets.crowd.bodies
        busy = bodies.moving | (bodies.presence != bodies.drawn)
        moving = busy[slots].any() or (own is not None and busy[own]) or animator.changing(slots)
        if not self.camera.settled or (self._tempo and moving) or assets.backlog:
            return Pace.MOVING
        return Pace.IDLING if assets.loading or (self._tempo and animator.cycling(near)) else Pace.STILL

    def _add_landscape(self, shot: RenderFrame, landscape: Landscape, cell: int) -> None:
        scenery, mode = landscape.scenery, self.camera.mode
        if mode is Mode.MAP and is_indoors(cell):
            self._eye_cell = cell
        else:
            self._eye_cell = scenery.cell_at(shot.view.eye, cell, cutaway=mode is Mode.FREE)
        shot.daylight = landscape.daylight(self.time_of_day)
        shot.outlook, shot.outdoors, shot.indoors = scenery.look(shot.view, self._eye_cell, shot.daylight.fog[1])
        if shot.outlook.land:
            shot.shadows = scenery.shadows(self.focus, shot.daylight.sun)

    def _add_bodies(
        self, shot: RenderFrame, origin: Floats, elsewhere: NDArray[np.bool_], leave_out: int | None
    ) -> tuple[Slots, Slots]:
        """Returns those that are shown, and the nearest of them."""
        crowd, bodies = self.assets.crowd, self.assets.crowd.bodies
        there = bodies.placed & bodies.dressed & (bodies.presence > 0) & shot.outlook.shows(bodies.cell)
        shot.lamps = nearest_lamps(np.concatenate([shot.outlook.lamps, crowd.lamps(there)]), self.focus)
        within, ahead = shot.view.sees(bodies.position, bodies.radius * bodies.scale)
        if leave_out is not None:
            within[leave_out] = False
        slots = _nearest((there & within & (ahead < shot.daylight.fog[1])).nonzero()[0], ahead, MOST_BODIES)
        near = _nearest(slots[ahead[slots] < _SPRITE_RANGE], ahead, _MOST_SPRITES)
        target = captions.mark_selection(shot, self._world, crowd) if self.indicating else None
        shot.bodies, shot.shown = crowd.dressing.draws(slots, ahead), len(slots)
        shot.texels = crowd.texels(slots, origin, faded=elsewhere, tinted=target)
        standing = near[(bodies.casts & bodies.grounded & ~elsewhere)[near]]
        shot.blots = shadows_of(bodies, standing, origin)
        shot.glows = glows_of(bodies, near, shot.view, origin)
        return slots, near

    def _set_library(self, news: GameDataKnown) -> None:
        if self._furnished is None or self._furnished.library is not news.library:
            if self._furnished:
                self._furnished.loader.cancel_all()
            self._furnished = SceneAssets(news.library)
            self.camera.reset(CLOSE_BEHIND)
        self.assets.clear()
        self.assets = self._furnished
        for entity in self._world.entities.values():
            self.assets.crowd.note(entity)

    def _keep_time(self, replay: ReplayProgress) -> None:
        self._tempo = replay.speed if replay.playing else 0.0

    def _start_afresh(self, _: WorldReset) -> None:
        self.assets.clear()
        self.assets, self._tempo = self._bare, 1.0

    def _follow(self, frame: Frame, own: int | None) -> tuple[Floats, float, int]:
        if own is not None:
            bodies = self.assets.crowd.bodies
            return bodies.position[own].copy(), float(bodies.heading[own]), int(bodies.cell[own])
        positions = frame.positions
        if self._post and np.linalg.norm(positions - self._post[0], axis=1).min() < _WATCH_RANGE:
            return self._post
        central = np.linalg.norm(positions - np.median(positions, axis=0), axis=1).argmin()
        east, north, _ = positions.mean(axis=0) - positions[central]
        return positions[central], math.degrees(math.atan2(east, north)), int(frame.cells[central])

    def _survey(self, own: int | None, feet: Floats) -> NDArray[np.bool_]:
        """Keeps the guessed ground up to date. Returns which bodies seem to be on another storey."""
        bodies = self.assets.crowd.bodies
        airborne = own is not None and not bodies.grounded[own] and math.dist(feet, self._floor) < _WATCH_RANGE
        self._floor = np.array([feet[0], feet[1], min(feet[2], self._floor[2])]) if airborne else feet
        indoors = own is not None and is_indoors(int(bodies.cell[own]))
        elsewhere: NDArray[np.bool_] = indoors & (np.abs(bodies.position[:, 2] - self._floor[2]) > _STOREY)
        standing = bodies.placed & bodies.grounded & bodies.stands & ~elsewhere
        self.ground.survey(bodies.position[standing], self._floor)
        return elsewhere

    def _clearance(self, landscape: Landscape | None, cell: int, start: Floats, end: Floats) -> float:
        doors = clearance_of_doors(self.assets.crowd.bodies, start, end, _CAMERA_MARGIN)
        if landscape:
            return min(doors, self._wall_clearance(cell, start, end))
        return min(doors, self.ground.clearance(start, end, _CAMERA_MARGIN))

    def _wall_clearance(self, cell: int, start: Floats, end: Floats) -> float:
        library = self.assets.library
        return sweep(library, cell, tuple(start.tolist()), tuple(end.tolist()), _CAMERA_MARGIN)[0] if library else 1.0


def _nearest(slots: Slots, distances: Floats, most: int) -> Slots:
    return slots if len(slots) <= most else np.sort(slots[np.argpartition(distances[slots], most)[:most]])
