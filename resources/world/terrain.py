"""The ground of a landblock: 8 x 8 squares, each of two flat triangles."""

from collections.abc import Sequence

LANDBLOCK_SIZE = 192.0
CELL_SIZE = 24.0

Slope = tuple[float, float, float]
"""A height, and its rise per metre eastward and northward."""

Square = tuple[bool, Slope, Slope]
"""Whether the diagonal runs north-east, then the planes south and north of it, measured from the south-west corner."""


def splits_southwest_to_northeast(column: int, row: int) -> bool:
    """Returns which diagonal divides a square into triangles, given its column and row on the whole map."""
    return bool((column * row * 0x0CCAC033 - column * 0x421BE3BD + row * 0x6C1AC587 - 0x519B8F25) & 0x80000000)


def square_of(heights: Sequence[float], column: int, row: int) -> Square:
    """Returns the two planes of a square. `heights` are its landblock's, at index 9 * x + y."""
    at = 9 * (column & 7) + (row & 7)
    southwest, northwest, southeast, northeast = heights[at], heights[at + 1], heights[at + 9], heights[at + 10]
    south, north = (southeast - southwest) / CELL_SIZE, (northeast - northwest) / CELL_SIZE
    west, east = (northwest - southwest) / CELL_SIZE, (northeast - southeast) / CELL_SIZE
    if splits_southwest_to_northeast(column, row):
        return True, (southwest, south, east), (southwest, north, west)
    return False, (southwest, south, west), (northwest + southeast - northeast, north, east)


def slope_in(square: Square, east: float, north: float) -> Slope:
    """Returns the height and slope at a point measured from the square's south-west corner."""
    rising, south_plane, north_plane = square
    base, eastward, northward = south_plane if north < (east if rising else CELL_SIZE - east) else north_plane
    return base + eastward * east + northward * north, eastward, northward


def ground_at(heights: Sequence[float], landblock: int, x: float, y: float) -> Slope:
    """Returns the height and slope at a point of a landblock. Past its edge, the nearest square is extended."""
    column, row = (min(max(int(metres // CELL_SIZE), 0), 7) for metres in (x, y))
    square = square_of(heights, 8 * (landblock >> 8) + column, 8 * (landblock & 0xFF) + row)
    return slope_in(square, x - column * CELL_SIZE, y - row * CELL_SIZE)
