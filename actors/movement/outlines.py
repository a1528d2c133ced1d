"""Collision shapes as plain geometry, for overlays."""

import math
from collections.abc import Iterable

import numpy as np

from actors.messages.movement import CellBorder, Outline, ShapesKnown, ShapesWanted
from actors.movement.landscape import Landscape
from physics.body import Body
from physics.collision.exemption import passes_through
from physics.collision.hulls import obstacles_within
from physics.collision.obstacles import CylinderObstacle, Face, Obstacle, SphereObstacle, around, overlap
from physics.collision.rooms import Room
from resources.world.cells import corner_rows
from resources.world.placements import transformed

MAX_RADIUS = 60.0
"""In metres."""


def shapes_for(wanted: ShapesWanted, landscape: Landscape, viewer: Body | None) -> ShapesKnown:
    reach, land = min(wanted.radius, MAX_RADIUS), landscape.land
    bounds = around(wanted.center, reach)
    home = land.block(viewer.cell >> 16) if viewer else None
    blocks = [home] if home and home.is_dungeon else land.blocks_near(bounds)
    bodies = [
        body
        for tracked in landscape.present()
        if (body := tracked.body).guid == wanted.guid
        or math.dist(wanted.center, body.pose.point) <= reach + body.extent
    ]
    cells = dict.fromkeys(body.cell for body in filter(None, [viewer, *bodies]))
    rooms: list[Room] = []
    statics: list[Obstacle] = []
    for block in blocks:
        occupied = [room for cell in cells if (room := block.room(cell)) and overlap(room.bounds, bounds)]
        first = {room.id: room for room in (*occupied, *block.building_rooms_within(bounds))}
        reached = block.rooms_reached(first.values(), bounds)
        rooms += reached
        statics += block.outside.within(bounds) + block.obstacles_in(reached, bounds)
    shapes = [_outline(0, statics, solid=True)] if statics else []
    return ShapesKnown(shapes=(*shapes, *(_of_body(body, viewer) for body in bodies)), cells=tuple(map(_border, rooms)))


def _of_body(body: Body, viewer: Body | None) -> Outline:
    if body is viewer:
        spheres = [SphereObstacle((body.x, body.y, body.z + height), radius) for height, radius in body.spheres]
        return _outline(body.guid, spheres, solid=True)
    obstacles = obstacles_within(body.solids(), around(body.pose.point, math.inf))
    return _outline(body.guid, obstacles, solid=bool(obstacles) and not passes_through(viewer or body, body))


def _outline(guid: int, obstacles: Iterable[Obstacle], *, solid: bool) -> Outline:
    cylinders, spheres, edges = [], [], []
    for each in obstacles:
        if isinstance(each, CylinderObstacle):
            cylinders.append((each.x, each.y, each.z, each.radius, each.height))
        elif isinstance(each, SphereObstacle):
            spheres.append((*each.centre, each.radius))
        elif isinstance(each, Face):
            edges += [(each.corners[at - 1], corner) for at, corner in enumerate(each.corners)]
    return Outline(
        guid=guid,
        kind="bsp" if edges else "cylinder" if cylinders else "sphere" if spheres else "none",
        solid=solid,
        cylinders=np.reshape(cylinders, (-1, 5)),
        spheres=np.reshape(spheres, (-1, 4)),
        edges=np.reshape(edges, (-1, 2, 3)),
    )


def _border(room: Room) -> CellBorder:
    structure = room.cell.structure
    points = transformed(room.cell.matrix, structure.vertices.positions) + np.array([room.east, room.north, 0.0])
    polygons = [rows for _, rows in corner_rows(structure.vertices, structure.polygons)]
    pairs = {(min(rows[at - 1], row), max(rows[at - 1], row)) for rows in polygons for at, row in enumerate(rows)}
    return CellBorder(cell=room.id, edges=points[np.array(sorted(pairs), np.intp).reshape(-1, 2)])
