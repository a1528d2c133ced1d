"""Locations as people write them: a `/loc` line, map coordinates, a cell or a landblock."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from physics.coordinates import (
    CELL_SIZE,
    LANDBLOCK_SIZE,
    LAST_LANDBLOCK,
    Pose,
    from_wire,
    is_indoors,
    is_valid,
    outdoor_cell,
    outdoor_pose,
)
from protocol.messages.movement import Position

MAX_LENGTH = 500
FORMS = (
    "a /loc line such as '0xA9B40019 [84 7.1 94] 1 0 0 0' (the 0x, the brackets and the rotation are optional), "
    "map coordinates such as '42.1N, 33.6E', a cell such as 0xA9B40019 or a landblock such as A9B4"
)

_MAP_UNIT = 240.0
_MAP_CORNER = 101.95
"""Map units from the map's south-west corner to 0N, 0E. With it, coordinates in tenths are the middles of cells."""
_WORLD_SIZE = (LAST_LANDBLOCK + 1) * LANDBLOCK_SIZE
_WHOLE_BLOCK = (0x0000, 0xFFFE, 0xFFFF)

_LABEL = r"(?:.*: ?|[@/][a-z]+ )?"  # "Your location is:", "@teleloc"
_UNSIGNED = r"(?:\d+(?:\.\d*)?|\.\d+)"
_NUMBER = rf"[-+]?{_UNSIGNED}(?:e[-+]?\d+)?"
_CELL = r"(?P<cell>0x[0-9a-f]{5,8}|[0-9a-f]{8})"
_NORTH = rf"(?P<north>{_UNSIGNED}) ?(?P<pole>[ns])"
_EAST = rf"(?P<east>{_UNSIGNED}) ?(?P<side>[ew])"


class LocationError(ValueError):
    """The text is not a location. The message is a sentence for the user."""


class Location(NamedTuple):
    """A parsed location, in the world frame. Parts that the text did not give are None."""

    cell: int
    point: tuple[float, float] | None
    z: float | None = None


def parse_location(text: str) -> Location:
    """Parses a location. Outdoors the point decides the cell, as on the server. A bare cell or block is its middle."""
    words = " ".join(re.sub(r"[][(),]", " ", text.replace("\N{MINUS SIGN}", "-")).split()).strip("'\"`. ")
    if len(words) <= MAX_LENGTH:
        for pattern, read in _FORMS:
            if match := re.fullmatch(_LABEL + pattern, words, re.IGNORECASE | re.ASCII):
                return read(match)
    raise LocationError(f"{text[:80]!r} is not a location. Give {FORMS}.")


def loc_line(cell: int, origin: Sequence[float], rotation: Sequence[float]) -> str:
    """Formats a position as `/loc` does. Adding 0 drops the sign of a negative zero."""
    point, turn = (" ".join(f"{part + 0:.6f}" for part in parts) for parts in (origin, rotation))
    return f"0x{cell:08X} [{point}] {turn}"


def _position(match: re.Match[str]) -> Location:
    x, y, z = map(float, match["origin"].split())
    pose = _pose(int(match["cell"], 16), x, y, z)
    return Location(pose.cell, (pose.x, pose.y), z) if is_indoors(pose.cell) else _outdoors(pose.x, pose.y, z)


def _cell(match: re.Match[str]) -> Location:
    cell = int(match["cell"], 16)
    if cell & 0xFFFF in _WHOLE_BLOCK:
        return _middle_of(cell >> 16)
    east, north = divmod((cell & 0xFFFF) - 1, 8)
    pose = _pose(cell, (east + 0.5) * CELL_SIZE, (north + 0.5) * CELL_SIZE, 0.0)
    return Location(cell, None if is_indoors(cell) else (pose.x, pose.y))


def _map_coordinates(match: re.Match[str]) -> Location:
    north = float(match["north"]) * (1 if match["pole"] in "nN" else -1)
    east = float(match["east"]) * (1 if match["side"] in "eE" else -1)
    x, y = (round((units + _MAP_CORNER) * _MAP_UNIT, 6) for units in (east, north))
    return _outdoors(x, y)


def _middle_of(landblock: int) -> Location:
    pose = outdoor_pose(landblock, LANDBLOCK_SIZE / 2, LANDBLOCK_SIZE / 2, 0.0)
    return _outdoors(pose.x, pose.y)


def _pose(cell: int, x: float, y: float, z: float) -> Pose:
    if not is_valid(Position(cell=cell, origin=(0.0, 0.0, 0.0))):
        raise LocationError(
            f"0x{cell:08X} is not a cell: its landblock runs to FEFE, and its low half from 0001 to 0040 outdoors "
            "or from 0100 to FFFD indoors."
        )
    position = Position(cell=cell, origin=(x, y, z))
    if not is_valid(position):
        raise LocationError(f"[{x:g} {y:g} {z:g}] is too far from its landblock to be a location.")
    return from_wire(position)


def _outdoors(x: float, y: float, z: float | None = None) -> Location:
    if not (0 <= x < _WORLD_SIZE and 0 <= y < _WORLD_SIZE):
        raise LocationError("That is off the map, which runs from 101.9S, 101.9W to 102.0N, 102.0E (0000 to FEFE).")
    return Location(outdoor_cell(x, y), (x, y), z)


_FORMS: tuple[tuple[str, Callable[[re.Match[str]], Location]], ...] = (
    (rf"{_CELL}(?P<origin>(?: {_NUMBER}){{3}})(?:(?: {_NUMBER}){{4}})?", _position),
    (_CELL, _cell),
    (r"(?:0x)?(?P<landblock>[0-9a-f]{4})", lambda match: _middle_of(int(match["landblock"], 16))),
    (f"{_NORTH} ?{_EAST}", _map_coordinates),
    (f"{_EAST} ?{_NORTH}", _map_coordinates),
)
