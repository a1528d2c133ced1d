"""Composes each render frame, doing all the work that needs neither Qt nor OpenGL."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from actors.messages.effects import ScriptPlayed
from actors.messages.game_data import GameDataKnown
from actors.messages.movement import Frame
from actors.messages.replay import ReplayOpened, ReplayProgress
from actors.messages.session import ServerTime, WorldReset
from actors.messages.world import EntityChanged, EntityRemoved
from physics.collision.sightline import sweep
from physics.coordinates import is_indoors, landblock_origin, outdoor_cell
from ui.bus import UiBus
from ui.scene import captions, sketch
from ui.scene.assets.daylight import moment_at
from ui.scene.assets.geometry import Floats
from ui.scene.assets.lamps import nearest_lamps
from ui.scene.camera import CLOSE_BEHIND, OVERLOOKING, Camera, Mode, viewpoint
from ui.scene.clock import SceneClock
from ui.scene.effects.scripts import SoundCue
from ui.scene.entities.bodies import Slots
from ui.scene.entities.mesh_instances import MAX_BODIES
from ui.scene.gpu.allocator import GpuAllocator
from ui.scene.render_frame import Pace, RenderFrame
from ui.scene.scene_assets import Landscape, SceneAssets
from ui.scene.sprites import glows_of, shadows_of
from ui.scene.terrain.guessed_ground import GuessedGround
from ui.scene.terrain.occlusion import clearance_of_doors
from ui.world_view import WorldView

NOTHING_TO_SHOW = "There is nothing in the world to show yet."
LOADING = "Loading the landscape…"
HIDDEN = "The server has hidden this character, as it does in portal space."

_FOCUS_HEIGHT = 1.65
_CAMERA_MARGIN = 0.3
_INSIDE_HEAD = 0.8
_SPRITE_RANGE, _MAX_SPRITES = 70.0, 200
_WATCH_RANGE = 30.0
"""With no player body, the camera stays where it is while any body is within this many metres."""
_STOREY = 4.5
"""Indoors without game data, bodies more than this many metres above or below the player are drawn faintly."""
_LONGEST_STEP = 0.2
"""The longest time step in seconds, so that what starts moving after a pause does not jump ahead by all of it."""
_VIEWING_DISTANCE = 9.0


class SceneComposer:
    def __init__(self, bus: UiBus, world: WorldView, *, with_landscape: bool = True) -> None:
        self.camera = Camera(OVERLOOKING)  # Without game data there are no walls, so a wide view shows more.
        self.show_indicator = self.show_names = True
        self.time_of_day: float | None = None
        """From 0 to 1, with noon at 0.5. None follows the server's clock."""
        self.sketches: dict[str, sketch.Sketch] = {}
        self.focus: Floats = np.zeros(3)
        """The point around which names, lamps and shadows are chosen: the followed feet, or the eye in flight."""
        self.focus_cell = 0
        self.assets = self._without_data = SceneAssets(None)
        self.focus_height = _FOCUS_HEIGHT
        """How far above the followed feet the camera looks, in metres."""
        self.clock = SceneClock()
        self.on_sound: Callable[[SoundCue], object] = lambda _: None
        """Called with each sound that a hook plays."""
        self._with_landscape = with_landscape
        self.ground = GuessedGround()
        self._with_data: SceneAssets | None = None
        self._world = world
        self._movement: Frame | None = None
        self._composed_at, self._age = -math.inf, 0.0
        self._target: tuple[Floats, float, int] | None = None
        """The position, heading and cell that the camera follows."""
        self._eye_cell = 0
        self._server_time: float | None = None
        self._floor: Floats = np.zeros(3)
        bus.on(EntityChanged, lambda event: self.assets.instances.update(event.entity))
        bus.on(EntityRemoved, lambda event: self.assets.instances.remove(event.guid))
        bus.on(GameDataKnown, self._on_game_data)
        bus.on(WorldReset, self._on_world_reset)
        bus.on(ServerTime, self._on_server_time)
        bus.on(ReplayOpened, lambda _: self.clock.await_replay())
        bus.on(ReplayProgress, self.clock.follow)
        bus.on(ScriptPlayed, self._on_script_played)

    @property
    def allocators(self) -> tuple[GpuAllocator, ...]:
        return tuple(assets.allocator for assets in (self._without_data, self._with_data) if assets)

    def fly_to(self, point: ArrayLike, cell: int | None = None, heading: float | None = None) -> None:
        """Begins free flight, looking at a point, along `heading` if given. Indoors, the cell finds its walls."""
        target = np.array(point, float)
        if np.isfinite(target).all():
            self._eye_cell = cell or outdoor_cell(target[0], target[1])
            if heading is not None:
                self.camera.heading = heading
            self.camera.fly_to(target, _VIEWING_DISTANCE, lambda *ends: self._wall_clearance(self._eye_cell, *ends))

    def compose(self, now: float, viewport: tuple[float, float], *, settled: bool = False) -> RenderFrame:
        """Returns the frame to draw. With `settled`, all loading and all movement are finished first."""
        with nullcontext() if settled else self.assets.loader.suspended():
            return self._compose(now, viewport, settled)

    def close(self) -> None:
        self.assets.loader.cancel_all()

    def _compose(self, now: float, viewport: tuple[float, float], settled: bool) -> RenderFrame:
        movement, assets, instances = self._world.frame, self.assets, self.assets.instances
        aspect = max(viewport[0], 1) / max(viewport[1], 1)
        if movement is None or len(movement.guids) == 0:
            return self._empty_frame(viewport, NOTHING_TO_SHOW, Pace.STILL)
        seconds, played = self._tick(movement, now, settled)
        instances.place(movement, self._age)
        own, flying = instances.slot(movement.player), self.camera.mode is Mode.FREE
        feet, heading, cell = self._target = self._follow(movement, own)
        if flying:
            cell = self._eye_cell if is_indoors(self._eye_cell) else outdoor_cell(*self.camera.eye[:2])
        assets.stream(cell, wait=settled)
        self._animate(movement, played, settled)
        if assets.loading_screen:
            return self._empty_frame(viewport, LOADING, Pace.IDLING)
        landscape = assets.landscape
        if landscape and landscape.streamer.lacks(cell >> 16):
            landscape = None
        other_storey = np.zeros(len(instances.bodies), bool) if landscape else self._update_ground(own, feet)

        head = np.add(feet, (0, 0, self.focus_height))
        view = self.camera.follow(head, heading, seconds, aspect, lambda *ends: self._clearance(landscape, cell, *ends))
        self.focus, self.focus_cell = view.eye if flying else feet, cell
        frame = RenderFrame(viewport, view, assets.allocator, instances.animator.poses, clock=self.clock.now)
        frame.origin = origin = np.array([*landblock_origin(outdoor_cell(*view.eye[:2]) >> 16), 0.0])
        if landscape:
            self._add_landscape(frame, landscape, cell)
        else:
            frame.grid = self.ground.centre, self.ground.vertices
        if assets.effects and self.clock.is_set:
            assets.effects.play_scenery(view.eye, frame.visibility)
            if settled:  # Hooks may have asked for particles and parts.
                assets.stream(cell, wait=True)
            frame.particles = assets.effects.particles(view, frame.visibility, origin)
        inside_own = own if math.dist(view.eye, head) < _INSIDE_HEAD else None
        slots, near = self._add_bodies(frame, origin, other_storey, inside_own)
        if self.show_names:
            named = near[(near != own) & ~other_storey[near]]
            frame.labels = captions.names_of(frame, self._world, assets, named, self.focus, self._eye_cell)
        frame.labels += captions.notes_of(frame, self.sketches.values())
        frame.lines = sketch.vertices_of(self.sketches.values(), origin)
        frame.find_unseen = partial(captions.unseen_spheres, self._world, instances, view)
        if own is not None and instances.bodies.hidden[own] and not instances.bodies.presence[own]:
            frame.status = HIDDEN
        frame.version = instances.meshes.version, landscape.streamer.version if landscape else -1
        frame.pace = self._pace(frame, slots, near, own)
        return frame

    def _empty_frame(self, viewport: tuple[float, float], status: str, pace: Pace) -> RenderFrame:
        view = viewpoint(np.zeros(3), 0, 20, 1.5)
        allocator, poses = self._without_data.allocator, self._without_data.instances.animator.poses
        return RenderFrame(viewport, view, allocator, poses, status=status, pace=pace)

    def _tick(self, movement: Frame, now: float, settled: bool) -> tuple[float, float]:
        """Advances the clocks. Returns the seconds that have passed for the camera, and for the world."""
        passed, self._composed_at = min(now - self._composed_at, 60.0), now
        self._age = self._age + passed * self.clock.speed if movement is self._movement else 0.0
        self._movement = movement
        if settled or not self.clock.speed:
            self._age = max(self._age, movement.step)
        played = 0.0 if settled else min(passed, _LONGEST_STEP) * self.clock.speed
        self.clock.now += played
        return 60.0 if settled else min(passed, _LONGEST_STEP), played

    def _animate(self, movement: Frame, seconds: float, settled: bool) -> None:
        instances, effects = self.assets.instances, self.assets.effects
        instantly = settled or not self.clock.speed or self.assets.loading_screen
        instances.animate(movement, seconds, self.focus, instantly=instantly)
        if settled:
            instances.animator.finish()
        if effects and self.clock.is_set:
            effects.advance(self.clock.now, None if instantly else self.on_sound)
            if settled:
                effects.player.looks.finish()
            effects.player.looks.advance(self.clock.now)

    def _pace(self, frame: RenderFrame, slots: Slots, near: Slots, own: int | None) -> Pace:
        assets, animator, bodies = self.assets, self.assets.instances.animator, self.assets.instances.bodies
        busy = bodies.moving | (bodies.presence != bodies.drawn)
        moving = busy[slots].any() or (own is not None and busy[own]) or animator.changing(slots)
        cycling, effects = animator.cycling(near), assets.effects
        if effects:
            moving = moving or effects.player.looks.changing or (effects.lively and bool(frame.particles.runs))
            cycling = cycling or effects.running or bool((bodies.spins | bodies.scrolls)[near].any())
        if not self.camera.settled or (self.clock.speed and moving) or assets.backlog:
            return Pace.MOVING
        return Pace.IDLING if assets.loading or (self.clock.speed and cycling) else Pace.STILL

    def _add_landscape(self, frame: RenderFrame, landscape: Landscape, cell: int) -> None:
        scenery, mode = landscape.scenery, self.camera.mode
        if mode is Mode.MAP and is_indoors(cell):
            self._eye_cell = cell
        else:
            self._eye_cell = scenery.cell_at(frame.view.eye, cell, cutaway=mode is Mode.FREE)
        moment = moment_at(landscape.region, self._server_time)
        if self.time_of_day is not None:
            moment = moment._replace(time_of_day=self.time_of_day)
        (frame.daylight, frame.sky), frame.detail = landscape.sky_at(moment), landscape.detail
        fog_end = frame.daylight.fog[1]
        frame.visibility, frame.outdoors, frame.indoors = scenery.visible(frame.view, self._eye_cell, fog_end)
        if frame.visibility.land:
            frame.shadows = scenery.shadows(self.focus, frame.daylight.sun)

    def _add_bodies(
        self, frame: RenderFrame, origin: Floats, other_storey: NDArray[np.bool_], leave_out: int | None
    ) -> tuple[Slots, Slots]:
        """Adds bodies, their sprites and lamps to the frame. Returns the slots shown, and the nearest of them."""
        instances, bodies = self.assets.instances, self.assets.instances.bodies
        there = bodies.placed & bodies.has_model & (bodies.presence > 0) & frame.visibility.shows(bodies.cell)
        frame.lamps = nearest_lamps(np.concatenate([frame.visibility.lamps, instances.lamps(there)]), self.focus)
        if self.assets.landscape and len(frame.lamps):
            frame.light_paths = self.assets.landscape.light_paths.table(frame.lamps)
        within, ahead = frame.view.sees(bodies.position, bodies.radius * bodies.scale)
        if leave_out is not None:
            within[leave_out] = False
        slots = _nearest((there & within & (ahead < frame.daylight.fog[1])).nonzero()[0], ahead, MAX_BODIES)
        near = _nearest(slots[ahead[slots] < _SPRITE_RANGE], ahead, _MAX_SPRITES)
        target = captions.mark_selection(frame, self._world, instances) if self.show_indicator else None
        frame.bodies = instances.meshes.draws(slots, frame.view.eye, ahead)
        frame.texels = instances.texels(slots, origin, faded=other_storey, tinted=target)
        if self.assets.effects:
            frame.texels = self.assets.effects.player.looks.added_to(frame.texels, slots, self.clock.now)
        standing = near[(bodies.casts_shadow & bodies.grounded & ~other_storey)[near]]
        frame.blob_shadows = shadows_of(bodies, standing, origin)
        frame.glows = glows_of(bodies, near, frame.view, origin)
        return slots, near

    def _on_game_data(self, event: GameDataKnown) -> None:
        if self._with_data is None or self._with_data.library is not event.library:
            if self._with_data:
                self._with_data.loader.cancel_all()
            self._with_data = SceneAssets(event.library, with_landscape=self._with_landscape)
            self.camera.reset(CLOSE_BEHIND)
        self.assets.clear()
        self.assets = self._with_data
        for entity in self._world.entities.values():
            self.assets.instances.update(entity)

    def _on_server_time(self, time: ServerTime) -> None:
        self._server_time = time.seconds

    def _on_script_played(self, played: ScriptPlayed) -> None:
        if self.assets.effects:
            self.assets.effects.play(played, played.time if self.clock.in_replay else None)

    def _on_world_reset(self, _: WorldReset) -> None:
        self.assets.clear()
        self.assets, self._server_time = self._without_data, None
        self.clock.reset()

    def _follow(self, movement: Frame, own: int | None) -> tuple[Floats, float, int]:
        """Returns the position, heading and cell to follow: the player's, or else those of a central body."""
        if own is not None:
            bodies = self.assets.instances.bodies
            return bodies.position[own].copy(), float(bodies.heading[own]), int(bodies.cell[own])
        positions = movement.positions
        if self._target and np.linalg.norm(positions - self._target[0], axis=1).min() < _WATCH_RANGE:
            return self._target
        central = np.linalg.norm(positions - np.median(positions, axis=0), axis=1).argmin()
        east, north, _ = positions.mean(axis=0) - positions[central]
        return positions[central], math.degrees(math.atan2(east, north)), int(movement.cells[central])

    def _update_ground(self, own: int | None, feet: Floats) -> NDArray[np.bool_]:
        """Keeps the guessed ground up to date. Returns which bodies seem to be on another storey."""
        bodies = self.assets.instances.bodies
        airborne = own is not None and not bodies.grounded[own] and math.dist(feet, self._floor) < _WATCH_RANGE
        self._floor = np.array([feet[0], feet[1], min(feet[2], self._floor[2])]) if airborne else feet
        indoors = own is not None and is_indoors(int(bodies.cell[own]))
        other_storey: NDArray[np.bool_] = indoors & (np.abs(bodies.position[:, 2] - self._floor[2]) > _STOREY)
        standing = bodies.placed & bodies.grounded & bodies.marks_ground & ~other_storey
        self.ground.update(bodies.position[standing], self._floor)
        return other_storey

    def _clearance(self, landscape: Landscape | None, cell: int, start: Floats, end: Floats) -> float:
        doors = clearance_of_doors(self.assets.instances.bodies, start, end, _CAMERA_MARGIN)
        if landscape:
            return min(doors, self._wall_clearance(cell, start, end))
        return min(doors, self.ground.clearance(start, end, _CAMERA_MARGIN))

    def _wall_clearance(self, cell: int, start: Floats, end: Floats) -> float:
        library = self.assets.library
        return sweep(library, cell, tuple(start.tolist()), tuple(end.tolist()), _CAMERA_MARGIN)[0] if library else 1.0


def _nearest(slots: Slots, distances: Floats, most: int) -> Slots:
    return slots if len(slots) <= most else np.sort(slots[np.argpartition(distances[slots], most)[:most]])
