"""The route search's heuristic: the distance to the goal through doorways, which leads it towards the stairs."""

import heapq
import math
from collections import defaultdict

from physics.collision.land import Land
from physics.collision.obstacles import Bounds
from physics.coordinates import Pose, Vector, is_indoors

_OUTDOORS = 0
_LOW_OPENING_PENALTY = 100.0
"""Metres added for an opening that looks too low. It is not ruled out, since a tall one may be stored in pieces."""
_FLAT = 0.05


class DoorwayDistances:
    def __init__(self, land: Land, start: Pose, goal: Pose, height: float) -> None:
        doorways: defaultdict[int, list[tuple[int, Vector, float]]] = defaultdict(list)
        for landblock in {start.cell >> 16, goal.cell >> 16}:
            block = land.block(landblock)
            for room in block.rooms.values() if block else ():
                for leads_to, box in room.openings:
                    penalty = _LOW_OPENING_PENALTY if _FLAT < box[5] - box[2] < height * 0.9 else 0.0
                    doorways[leads_to or _OUTDOORS].append((room.id, _sill(box), penalty))
                    if leads_to is None:
                        doorways[room.id].append((_OUTDOORS, _sill(box), penalty))
        self._goal = goal.point
        self._waypoints: defaultdict[int, dict[Vector, float]] = defaultdict(dict)
        """For each room, its doorway points and each one's distance to the goal."""
        frontier = [(0.0, _area(goal.cell), self._goal)]
        while frontier:
            distance, area, point = heapq.heappop(frontier)
            if point not in self._waypoints[area]:
                self._waypoints[area][point] = distance
                for beyond, sill, penalty in doorways[area]:
                    if sill not in self._waypoints.get(beyond, ()):
                        heapq.heappush(frontier, (distance + math.dist(point, sill) + penalty, beyond, sill))
        self._known_areas = {area for area, ways in doorways.items() if ways} | {_OUTDOORS, _area(goal.cell)}
        self._start = _area(start.cell)

    def distance_from(self, pose: Pose) -> float:
        """The distance to the goal, or infinity if no doorways lead there. A building on the way counts as outdoors."""
        area, point = _area(pose.cell), pose.point
        waypoints = self._waypoints.get(area if area in self._known_areas or area == self._start else _OUTDOORS, {})
        return min((math.dist(point, waypoint) + rest for waypoint, rest in waypoints.items()), default=math.inf)


def _area(cell: int) -> int:
    return cell if is_indoors(cell) else _OUTDOORS


def _sill(box: Bounds) -> Vector:
    return (box[0] + box[3]) / 2, (box[1] + box[4]) / 2, box[2]
