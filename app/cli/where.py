"""`acdream where`: converts a written location to its other forms, with the height of the ground there."""

from typing import NamedTuple

from physics.coordinates import Pose, Rotation, heading_of, is_indoors, landblock_origin, loc_line, map_label, to_wire
from physics.locations import Location, Placement
from resources.dat import GameData
from resources.dat.region import REGION_ID, Region
from resources.world import ground_at


class LocationReport(NamedTuple):
    """A location in every form, with None for unknown values. x and y are metres in its landblock, as in `/loc`."""

    cell: int
    x: float | None
    y: float | None
    z: float | None
    map: str | None
    ground: float | None
    rotation: Rotation | None = None
    heading: float | None = None
    """In degrees clockwise from north."""

    def lines(self) -> list[str]:
        point = [metres for metres in (self.x, self.y, self.z) if metres is not None]
        written = loc_line(self.cell, point, self.rotation or ()).rstrip().removesuffix(" []")
        no_height = "none indoors" if is_indoors(self.cell) else "unknown"
        return [
            f"Location:  {written}",
            *([] if self.heading is None else [f"Heading:   {self.heading:.1f} degrees clockwise from north"]),
            f"Landblock: {self.cell >> 16:04X}",
            f"Map:       {self.map or 'none indoors'}",
            f"Ground:    {no_height if self.ground is None else f'{self.ground:.3f} m'}",
        ]


def ground_height(data: GameData, location: Location) -> float | None:
    if location.point is None or is_indoors(location.cell):
        return None
    landblock = location.cell >> 16
    heights = data.heights(data.load(Region, REGION_ID), landblock)
    (x, y), (east, north) = location.point, landblock_origin(landblock)
    return round(ground_at(heights.ravel().tolist(), landblock, x - east, y - north)[0], 6)


def describe_location(placement: Placement, ground: float | None) -> LocationReport:
    """Converts a location to every form. If it was written without a height, z is the ground's height."""
    location, rotation = placement
    if location.point is None:
        return LocationReport(location.cell, None, None, None, None, None)
    pose = Pose(location.cell, *location.point, 0.0)
    x, y, _ = to_wire(pose).origin
    z = ground if location.z is None else location.z
    heading = None if rotation is None else round(heading_of(rotation), 3) % 360
    return LocationReport(location.cell, round(x, 6), round(y, 6), z, map_label(pose), ground, rotation, heading)
