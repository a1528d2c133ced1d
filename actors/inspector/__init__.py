"""Each entity's history."""

from collections.abc import Callable

from actors.actor import Actor
from actors.bus import Bus
from actors.inspector.inspector import Inspector

ACTORS: tuple[Callable[[Bus], Actor], ...] = (Inspector,)
