"""Inventory, containers and vendors."""

from collections.abc import Callable

from actors.items.item_requests import ItemRequests
from actors.items.packs import Packs
from actors.items.questions import Questions
from actors.items.vendors import Vendors
from actors.runtime.actor import Actor
from actors.runtime.bus import Bus

ACTORS: tuple[Callable[[Bus], Actor], ...] = (Packs, Vendors, Questions, ItemRequests)
