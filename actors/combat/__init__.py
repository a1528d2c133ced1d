"""Combat and magic."""

from collections.abc import Callable

from actors.actor import Actor
from actors.bus import Bus

ACTORS: tuple[Callable[[Bus], Actor], ...] = ()
