"""Inventory, containers and vendors."""

from collections.abc import Callable

from actors.actor import Actor
from actors.bus import Bus
from actors.items.errands import Errands
from actors.items.packs import Packs
from actors.items.questions import Questions
from actors.items.vendors import Vendors

ACTORS: tuple[Callable[[Bus], Actor], ...] = (Packs, Vendors, Questions, Errands)
