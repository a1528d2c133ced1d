"""`acdream where`: converts a written location to its other forms, with the height of the ground there."""

from typing import NamedTuple

from physics.coordinates import Pose, is_indoors, landblock_origin, map_label, to_wire
from physics.locations import Location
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

    def lines(self) -> list[str]:
        known = " ".join(f"{metres:.6f}" for metres in (self.x, self.y, self.z) if metres is not None)
        no_height = "none indoors" if is_indoors(self.cell) else "unknown"
        return [
            f"Location:  0x{self.cell:08X}" + (f" [{known}]" if known else ""),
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


def describe_location(location: Location, ground: float | None) -> LocationReport:
    """Converts a location to every form. If it was written without a height, z is the ground's height."""
    if location.point is None:
        return LocationReport(location.cell, None, None, None, None, None)
    pose = Pose(location.cell, *location.point, 0.0)
    x, y, _ = to_wire(pose).origin
    z = ground if location.z is None else location.z
    return LocationReport(location.cell, round(x, 6), round(y, 6), z, map_label(pose), ground)
