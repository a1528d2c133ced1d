"""Collects the rooms that can be reached from a point, and the indoor and outdoor obstacles around it."""

from collections.abc import Iterable
from dataclasses import dataclass

from physics.collision.land import Land
from physics.collision.obstacles import Bounds, Obstacle, overlap
from physics.collision.rooms import Room
from physics.coordinates import EPSILON, Vector, is_indoors, outdoor_cell

SEAM = 0.25
"""A point within this many metres of a cell counts as inside it, since cells do not always meet exactly."""


@dataclass(frozen=True, slots=True, eq=False)
class Surroundings:
    rooms: list[Room]
    """The reachable rooms, starting with the one that contains the point."""
    exits: list[Bounds]
    """The rooms' doorways to the outdoors."""
    inside: list[Obstacle]
    outside: list[Obstacle]
    cell_unknown: bool
    """True if the point's indoor cell is not loaded, or does not contain it."""

    def room_at(self, point: Vector, margin: float = EPSILON) -> Room | None:
        for room in self.rooms:
            if room.holds(*point, margin):
                return room
        return None

    def sees_outside(self, cell: int, bounds: Bounds) -> bool:
        """Whether terrain and outdoor objects collide. Away from an exit they do not, which allows cellars."""
        return not is_indoors(cell) or any(overlap(each, bounds) for each in self.exits)

    def cell_at(self, point: Vector, before: int, *, sees_outside: bool) -> int:
        if room := self.room_at(point):
            return room.id
        is_in_a_seam = is_indoors(before) and not sees_outside
        return before if is_in_a_seam else outdoor_cell(point[0], point[1])


def survey(land: Land, cell: int, point: Vector, bounds: Bounds, *, trust_cell: bool = True) -> Surroundings:
    """Collects the surroundings of a point within `bounds`.

    Only rooms that doorways lead to count, since unconnected cells may overlap. Without `trust_cell`, so does any room
    of a building that contains the point.
    """
    indoors = is_indoors(cell)
    home = land.block(cell >> 16) if indoors else None
    blocks = ([home] if home else []) if indoors else land.blocks_near(bounds)
    rooms: list[Room] = []
    inside: list[Obstacle] = []
    for block in blocks:
        if indoors:
            own = block.room(cell)
            first = [own] if own and own.holds(*point, SEAM) else block.rooms_holding(point, cell)
        else:
            nearby = block.building_rooms_within(bounds)
            first = [] if trust_cell else [room for room in nearby if room.holds(*point)]
            first += [room for room in nearby if room not in first and _exits([room], bounds)]
        if first:
            reached = block.rooms_reached(first, bounds)
            rooms += reached
            inside += block.obstacles_in(reached, bounds)
    exits = _exits(rooms, bounds)
    open_air = (land.blocks_near(bounds) if exits else []) if indoors else blocks
    outside = [each for block in open_air for each in block.outside.within(bounds)]
    return Surroundings(rooms, exits, inside, outside, cell_unknown=indoors and not rooms)


def _exits(rooms: Iterable[Room], bounds: Bounds) -> list[Bounds]:
    return [box for room in rooms for leads_to, box in room.openings if leads_to is None and overlap(box, bounds)]
