"""Each entity's history."""

from collections.abc import Callable

from actors.inspector.inspector import Inspector
from actors.runtime.actor import Actor
from actors.runtime.bus import Bus

ACTORS: tuple[Callable[[Bus], Actor], ...] = (Inspector,)
