"""Redraws the enabled overlays as the world and the camera change."""

import math
from collections import deque

import numpy as np
from PySide6.QtCore import QObject, QTimer

from actors.messages.entity import Entity
from actors.messages.inspector import Inspected, ServerPositionsKnown, ServerPositionsWanted
from actors.messages.movement import Frame, RoutePlanned, ShapesKnown, ShapesWanted
from actors.messages.session import WorldReset
from actors.messages.world import EntityChanged, EntityRemoved
from physics.coordinates import Pose, Vector
from protocol.enums import Command
from ui.bus import UiBus
from ui.overlays.layers import LAYERS, Layer, Nearby, Scene
from ui.overlays.strokes import Drawing
from ui.scene.view import SceneView
from ui.world_view import WorldView

REACH = 25.0
MOST_NEARBY = 100
TRAIL_POINTS = 300

_REFRESH_MS = 100
_TRAIL_STEP = 0.25
_TELEPORT = 20.0
_CAMERA_STEP = 2.0


class Overlays(QObject):
    def __init__(self, bus: UiBus, world: WorldView, view: SceneView) -> None:
        super().__init__(view)
        self._send, self._world, self._view = bus.send, world, view
        self._on: set[Layer] = set()
        self._focus: Vector = (0.0, 0.0, 0.0)
        self._nearby: list[Nearby] = []
        self._trail: deque[Vector] = deque(maxlen=TRAIL_POINTS)
        self._timer = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._timer.timeout.connect(self.refresh)
        self._forget()

        bus.on(WorldReset, lambda _: self._forget())
        bus.on(Frame, self._follow_trail)
        bus.on(RoutePlanned, self._follow_route)
        bus.on(ShapesKnown, self._follow_shapes)
        bus.on(ServerPositionsKnown, self._follow_sightings)
        bus.on(Inspected, self._ask_for_its_shape)
        for kind in (Frame, EntityChanged, EntityRemoved, Inspected):
            bus.on(kind, self._refresh_soon)
        view.frame_drawn.connect(self._follow_camera)

    def switch(self, layer: Layer, on: bool) -> None:
        if on:
            self._on.add(layer)
            self.refresh()
        else:
            self._on.discard(layer)
            self._view.composer.sketches.pop(layer.title, None)
            self._view.refresh()

    def refresh(self) -> None:
        """Redraws the enabled layers. One that needs data from the actors is drawn when their reply arrives."""
        x, y, z = self._view.composer.focus.tolist()
        self._focus, self._nearby = (x, y, z), self._find_nearby()
        if any(layer.needs_shapes for layer in self._on):
            self._ask_for_shapes()
        if any(layer.needs_sightings for layer in self._on):
            self._send(ServerPositionsWanted(guids=tuple(each.entity.guid for each in self._nearby)))
        self._draw({layer for layer in self._on if not (layer.needs_shapes or layer.needs_sightings)})

    def _forget(self) -> None:
        self._nearby = []
        self._sightings = ServerPositionsKnown(sightings={})
        self._route: tuple[Vector, ...] = ()
        self._is_asking = self._ask_again = False
        self._inspected: Entity | None = None
        self._trail.clear()
        for layer in LAYERS:
            self._view.composer.sketches.pop(layer.title, None)

    def _refresh_soon(self, _: object = None) -> None:
        if self._on and not self._timer.isActive():
            self._timer.start()

    def _ask_for_its_shape(self, inspected: Inspected) -> None:
        """Requests the shape for the Selection dock, whose own narrower requests would wipe out the overlays."""
        is_news, self._inspected = inspected.entity is not self._inspected, inspected.entity
        if is_news and inspected.entity:
            self._ask_for_shapes()

    def _ask_for_shapes(self) -> None:
        """Requests collision shapes. Only one request is in flight, as a reply is slow in a busy dungeon."""
        if self._is_asking:
            self._ask_again = True
            return
        self._is_asking, self._ask_again = True, False
        radius = REACH if any(layer.needs_shapes for layer in self._on) else 0
        self._send(ShapesWanted(center=self._focus, radius=radius, guid=self._world.inspected.guid))

    def _follow_shapes(self, _: ShapesKnown) -> None:
        self._is_asking = False
        self._draw({layer for layer in self._on if layer.needs_shapes})
        if self._ask_again:
            self._ask_for_shapes()

    def _follow_camera(self) -> None:
        if self._on and math.dist(self._view.composer.focus, self._focus) > _CAMERA_STEP:
            self._refresh_soon()

    def _follow_trail(self, frame: Frame) -> None:
        if self._on and (pose := frame.pose(frame.player)):
            point = pose.point
            moved = math.dist(point, self._trail[-1]) if self._trail else math.inf
            if moved > _TELEPORT:
                self._trail.clear()
            if moved > _TRAIL_STEP:
                self._trail.append(point)

    def _follow_route(self, route: RoutePlanned) -> None:
        self._route = route.points
        self._refresh_soon()

    def _follow_sightings(self, known: ServerPositionsKnown) -> None:
        self._sightings = known
        self._draw({layer for layer in self._on if layer.needs_sightings})

    def _find_nearby(self) -> list[Nearby]:
        """Returns the entities nearest the camera's focus, always including the player and the inspected entity."""
        world, frame = self._world, self._world.frame
        if frame is None:
            return []
        distances = np.linalg.norm(frame.positions - self._focus, axis=1)
        distances[np.isin(frame.guids, [world.player or 0, world.inspected.guid or 0])] = 0
        rows = np.flatnonzero(distances <= REACH)
        rows = rows[np.argsort(distances[rows])[:MOST_NEARBY]]
        columns = (frame.guids, frame.cells, frame.positions, frame.headings, frame.commands)
        return [
            Nearby(entity, Pose(cell, x, y, z, heading), moving=command != Command.READY.short)
            for guid, cell, (x, y, z), heading, command in zip(*(each[rows].tolist() for each in columns), strict=True)
            if (entity := world.entities.get(guid))
        ]

    def _draw(self, layers: set[Layer]) -> None:
        scene = Scene(self._world, self._focus, self._nearby, self._sightings.sightings, self._route, self._trail)
        for layer in layers:
            drawing = Drawing()
            layer.draw(scene, drawing)
            self._view.composer.sketches[layer.title] = drawing.sketch()
            self._view.refresh()
