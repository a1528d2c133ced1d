"""Who can see what, by ACE's rule."""

from physics.coordinates import is_indoors, landblocks_apart
from resources.library import Library
from resources.world import load_cell


def can_see(library: Library, viewpoint: int, cell: int) -> bool:
    """The open air reaches a landblock each way, and into rooms with a view of it. A room sees those it lists."""
    if viewpoint == cell:
        return True
    if landblocks_apart(viewpoint, cell) > 1:
        return False
    if _opens_to_the_air(library, viewpoint) and _opens_to_the_air(library, cell):
        return True
    room = load_cell(library, viewpoint) if is_indoors(viewpoint) else None
    return room is not None and cell in room.record.visible_cells


def _opens_to_the_air(library: Library, cell: int) -> bool:
    if not is_indoors(cell):
        return True
    room = load_cell(library, cell)
    return room is not None and room.seen_from_outside
