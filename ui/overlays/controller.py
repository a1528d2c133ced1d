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
from ui.overlays.layers import LAYERS, Layer, LayerInput, Nearby
from ui.overlays.legend import Legend
from ui.overlays.wireframes import Drawing
from ui.scene.view import SceneView
from ui.world_view import WorldView

RADIUS = 25.0
MAX_NEARBY = 100
TRAIL_POINTS = 300

_REFRESH_MS = 100
_TRAIL_STEP = 0.25
_TELEPORT_DISTANCE = 20.0
_CAMERA_STEP = 2.0


class Overlays(QObject):
    def __init__(self, bus: UiBus, world: WorldView, view: SceneView) -> None:
        super().__init__(view)
        self._send, self._world, self._view = bus.send, world, view
        self._legend = Legend(view)
        self._on: set[Layer] = set()
        self._focus: Vector = (0.0, 0.0, 0.0)
        self._nearby: list[Nearby] = []
        self._trail: deque[Vector] = deque(maxlen=TRAIL_POINTS)
        self._timer = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._timer.timeout.connect(self.refresh)
        self._reset()

        bus.on(WorldReset, lambda _: self._reset())
        bus.on(Frame, self._extend_trail)
        bus.on(RoutePlanned, self._on_route_planned)
        bus.on(ShapesKnown, self._on_shapes_known)
        bus.on(ServerPositionsKnown, self._on_server_positions)
        bus.on(Inspected, self._on_inspected)
        for kind in (Frame, EntityChanged, EntityRemoved, Inspected):
            bus.on(kind, self._refresh_soon)
        view.frame_drawn.connect(self._on_frame_drawn)

    def switch(self, layer: Layer, on: bool) -> None:
        if on:
            self._on.add(layer)
            self.refresh()
        else:
            self._on.discard(layer)
            self._view.composer.sketches.pop(layer.title, None)
            self._view.refresh()
        self._legend.show_layers(self._on)

    def refresh(self) -> None:
        """Redraws the enabled layers. One that needs data from the actors is drawn when their reply arrives."""
        x, y, z = self._view.composer.focus.tolist()
        self._focus, self._nearby = (x, y, z), self._find_nearby()
        if any(layer.needs_shapes for layer in self._on):
            self._request_shapes()
        if any(layer.needs_server_positions for layer in self._on):
            self._send(ServerPositionsWanted(guids=tuple(each.entity.guid for each in self._nearby)))
        self._draw({layer for layer in self._on if not (layer.needs_shapes or layer.needs_server_positions)})

    def _reset(self) -> None:
        self._nearby = []
        self._server_positions = ServerPositionsKnown(positions={})
        self._route: tuple[Vector, ...] = ()
        self._request_pending = self._request_again = False
        self._inspected: Entity | None = None
        self._trail.clear()
        for layer in LAYERS:
            self._view.composer.sketches.pop(layer.title, None)

    def _refresh_soon(self, _: object = None) -> None:
        if self._on and not self._timer.isActive():
            self._timer.start()

    def _on_inspected(self, inspected: Inspected) -> None:
        """Requests the shape for the Selection dock, whose own narrower requests would wipe out the overlays."""
        has_changed, self._inspected = inspected.entity is not self._inspected, inspected.entity
        if has_changed and inspected.entity:
            self._request_shapes()

    def _request_shapes(self) -> None:
        """Requests collision shapes. Only one request is in flight, as a reply is slow in a busy dungeon."""
        if self._request_pending:
            self._request_again = True
            return
        self._request_pending, self._request_again = True, False
        radius = RADIUS if any(layer.needs_shapes for layer in self._on) else 0
        self._send(ShapesWanted(center=self._focus, radius=radius, guid=self._world.inspected.guid))

    def _on_shapes_known(self, _: ShapesKnown) -> None:
        self._request_pending = False
        self._draw({layer for layer in self._on if layer.needs_shapes})
        if self._request_again:
            self._request_shapes()

    def _on_frame_drawn(self) -> None:
        if self._on and math.dist(self._view.composer.focus, self._focus) > _CAMERA_STEP:
            self._refresh_soon()

    def _extend_trail(self, frame: Frame) -> None:
        if self._on and (pose := frame.pose(frame.player)):
            point = pose.point
            moved = math.dist(point, self._trail[-1]) if self._trail else math.inf
            if moved > _TELEPORT_DISTANCE:
                self._trail.clear()
            if moved > _TRAIL_STEP:
                self._trail.append(point)

    def _on_route_planned(self, route: RoutePlanned) -> None:
        self._route = route.points
        self._refresh_soon()

    def _on_server_positions(self, known: ServerPositionsKnown) -> None:
        self._server_positions = known
        self._draw({layer for layer in self._on if layer.needs_server_positions})

    def _find_nearby(self) -> list[Nearby]:
        """Returns the entities nearest the camera's focus, always including the player and the inspected entity."""
        world, frame = self._world, self._world.frame
        if frame is None:
            return []
        distances = np.linalg.norm(frame.positions - self._focus, axis=1)
        distances[np.isin(frame.guids, [world.player or 0, world.inspected.guid or 0])] = 0
        rows = np.flatnonzero(distances <= RADIUS)
        rows = rows[np.argsort(distances[rows])[:MAX_NEARBY]]
        columns = (frame.guids, frame.cells, frame.positions, frame.headings, frame.commands)
        return [
            Nearby(entity, Pose(cell, x, y, z, heading), moving=command != Command.READY.short)
            for guid, cell, (x, y, z), heading, command in zip(*(each[rows].tolist() for each in columns), strict=True)
            if (entity := world.entities.get(guid))
        ]

    def _draw(self, layers: set[Layer]) -> None:
        scene = LayerInput(
            self._world, self._focus, self._nearby, self._server_positions.positions, self._route, self._trail
        )
        for layer in layers:
            drawing = Drawing()
            layer.draw(scene, drawing)
            self._view.composer.sketches[layer.title] = drawing.sketch()
            self._view.refresh()
