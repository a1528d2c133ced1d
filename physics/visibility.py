"""Which cells ACE counts as in sight of one another."""

from physics.coordinates import is_indoors, landblocks_apart
from resources.dat.interiors import EnvCell
from resources.library import Library


def can_see(library: Library, viewpoint: int, cell: int) -> bool:
    """The open air reaches a landblock each way, and into rooms with a view of it. A room sees those it lists."""
    if viewpoint == cell:
        return True
    if landblocks_apart(viewpoint, cell) > 1:
        return False
    if _is_seen_from_outside(library, viewpoint) and _is_seen_from_outside(library, cell):
        return True
    room = _room(library, viewpoint)
    return room is not None and cell in room.visible_cells


def can_follow(library: Library, viewpoint: int, cell: int) -> bool:
    """For a thing that moves while the viewer keeps its cell. A room with a view then sees into every other."""
    room = _room(library, viewpoint)
    if room and room.seen_from_outside:
        return landblocks_apart(viewpoint, cell) <= 1
    return can_see(library, viewpoint, cell)


def is_charted(library: Library, cell: int) -> bool:
    """Whether the files say what can be seen from there."""
    return not is_indoors(cell) or (not library.data.lacks(EnvCell, cell) and _room(library, cell) is not None)


def _is_seen_from_outside(library: Library, cell: int) -> bool:
    room = _room(library, cell)
    return room.seen_from_outside if room else not is_indoors(cell)


def _room(library: Library, cell: int) -> EnvCell | None:
    return library.find(EnvCell, cell) if is_indoors(cell) else None
