"""Inventory, containers and vendors."""

from collections.abc import Callable

from actors.items import examining, gestures, moving, trading, using  # noqa: F401  Each registers its requests.
from actors.items.packs import Packs
from actors.items.questions import Questions
from actors.items.vendors import Vendors
from actors.runtime.actor import Actor
from actors.runtime.bus import Bus

ACTORS: tuple[Callable[[Bus], Actor], ...] = (Packs, Vendors, Questions)
