"""Locations as people write them: a `/loc` line, a content file's row, map coordinates, a cell or a landblock."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from physics.coordinates import (
    CELL_SIZE,
    LANDBLOCK_SIZE,
    LAST_LANDBLOCK,
    Pose,
    Rotation,
    from_wire,
    is_indoors,
    is_valid,
    outdoor_cell,
    outdoor_pose,
)
from physics.coordinates import loc_line as loc_line
from physics.validation import are_sane
from protocol.messages.movement import Position

MAX_LENGTH = 2_000
FORMS = (
    "a /loc or @teleloc line such as '0xA9B40019 [84 7.1 94] 1 0 0 0' (the brackets and the rotation are optional), "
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
_POINT = rf"(?P<origin>(?: {_NUMBER}){{3}})"
_ROTATION = rf"(?P<rotation>(?: {_NUMBER}){{4}})"
_START, _END = r"(?<![\w.+-])", r"(?!\w|\.\d)"
_LAST_NUMBER = rf"{_END}(?! {_NUMBER}{_END})"
_NORTH = rf"(?P<north>{_UNSIGNED}) ?(?P<pole>[ns])"
_EAST = rf"(?P<east>{_UNSIGNED}) ?(?P<side>[ew])"


class LocationError(ValueError):
    """The text is not a location. The message is a sentence for the user."""


class Location(NamedTuple):
    """A parsed location, in the world frame. Parts that the text did not give are None."""

    cell: int
    point: tuple[float, float] | None
    z: float | None = None


class Placement(NamedTuple):
    location: Location
    rotation: Rotation | None = None
    """As it was written, if it was."""


def parse_location(text: str) -> Location:
    """Parses a location. Outdoors the point decides the cell, as on the server. A bare cell or block is its middle."""
    return parse_placement(text).location


def parse_placement(text: str) -> Placement:
    """Parses a location and its rotation. A position or map coordinates may stand anywhere in a longer text."""
    words = " ".join(re.sub(r"[][(),|]", " ", text.replace("\N{MINUS SIGN}", "-")).split()).strip("'\"`. ")
    if len(words) > MAX_LENGTH:
        raise LocationError(f"That is not a location: it is over {MAX_LENGTH:,} characters long.")
    for pattern, read in _FORMS:
        found = {read(match) for match in re.finditer(pattern, words, re.IGNORECASE | re.ASCII)}
        if len(found) > 1:
            raise LocationError(f"That holds {len(found)} different locations: give one of them.")
        if found:
            return found.pop()
    raise LocationError(f"{text[:80]!r} is not a location. Give {FORMS}.")


def _position(match: re.Match[str], cell: int, *, w_last: bool = False) -> Placement:
    x, y, z = map(float, match["origin"].split())
    rotation = None
    if match["rotation"]:
        a, b, c, d = map(float, match["rotation"].split())
        rotation = (d, a, b, c) if w_last else (a, b, c, d)
        if not are_sane(*rotation):
            raise LocationError(f"{match['rotation'].strip()[:80]} is not a rotation.")
    pose = _pose(cell & ~0xFFFF | 1 if cell & 0xFFFF in _WHOLE_BLOCK else cell, x, y, z)
    location = Location(pose.cell, (pose.x, pose.y), z) if is_indoors(pose.cell) else _outdoors(pose.x, pose.y, z)
    return Placement(location, rotation)


def _in_hexadecimal(match: re.Match[str]) -> Placement:
    return _position(match, int(match["cell"], 16))


def _in_decimal(match: re.Match[str], *, w_last: bool = False) -> Placement:
    return _position(match, int(match["cell"]), w_last=w_last)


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
    if cell >> 32 or not is_valid(Position(cell=cell, origin=(0.0, 0.0, 0.0))):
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


_FORMS: tuple[tuple[str, Callable[[re.Match[str]], Placement]], ...] = (
    # First, since a row of SQL has the same position again in its comment, with other rounding.
    (rf"teleloc {_CELL}{_POINT}{_ROTATION}?{_LAST_NUMBER}", _in_hexadecimal),
    (rf"telexyz (?P<cell>\d{{1,10}}){_POINT}{_ROTATION}{_LAST_NUMBER}", partial(_in_decimal, w_last=True)),
    (  # The reply to @gps.
        rf"cell: 0x(?P<landblock>[0-9a-f]{{4}}) offset:{_POINT} facing:{_ROTATION}",
        lambda match: _position(match, int(match["landblock"], 16) << 16, w_last=True),
    ),
    # In a row of SQL, which has other numbers before it, a cell of only digits is decimal.
    (rf"(?:^| )\d+ \d+ (?P<cell>[1-9]\d{{4,9}}){_POINT}{_ROTATION}{_LAST_NUMBER}", _in_decimal),
    (rf"{_START}{_CELL}{_POINT}{_ROTATION}?{_LAST_NUMBER}", _in_hexadecimal),
    (rf"{_START}(?P<cell>\d{{9,10}}){_POINT}{_ROTATION}?{_LAST_NUMBER}", _in_decimal),
    (rf"^{_LABEL}{_CELL}$", lambda match: Placement(_cell(match))),
    (
        rf"^{_LABEL}(?:0x)?(?P<landblock>[0-9a-f]{{4}})$",
        lambda match: Placement(_middle_of(int(match["landblock"], 16))),
    ),
    (f"{_START}{_NORTH} ?{_EAST}{_END}", lambda match: Placement(_map_coordinates(match))),
    (f"{_START}{_EAST} ?{_NORTH}{_END}", lambda match: Placement(_map_coordinates(match))),
)
