"""Which cells ACE counts as in sight of one another."""

from physics.coordinates import is_indoors, landblocks_apart
from resources.dat.interiors import EnvCell
from resources.library import Library


def can_see(library: Library, viewpoint: int, cell: int) -> bool:
    """Whether `cell` is visible from `viewpoint`.

    Outdoors, sight reaches one landblock each way, and into rooms with a view outside. A room sees the rooms it lists.
    """
    if viewpoint == cell:
        return True
    if landblocks_apart(viewpoint, cell) > 1:
        return False
    if _is_seen_from_outside(library, viewpoint) and _is_seen_from_outside(library, cell):
        return True
    room = _room(library, viewpoint)
    return room is not None and cell in room.visible_cells


def can_follow(library: Library, viewpoint: int, cell: int) -> bool:
    """As `can_see`, for an object that moves while the viewer keeps its cell. A room with a view sees every room."""
    room = _room(library, viewpoint)
    if room and room.seen_from_outside:
        return landblocks_apart(viewpoint, cell) <= 1
    return can_see(library, viewpoint, cell)


def has_visibility_data(library: Library, cell: int) -> bool:
    """Whether the game data says what is visible from a cell."""
    return not is_indoors(cell) or (not library.data.lacks(EnvCell, cell) and _room(library, cell) is not None)


def _is_seen_from_outside(library: Library, cell: int) -> bool:
    room = _room(library, cell)
    return room.seen_from_outside if room else not is_indoors(cell)


def _room(library: Library, cell: int) -> EnvCell | None:
    return library.find(EnvCell, cell) if is_indoors(cell) else None
