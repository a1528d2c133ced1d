"""What each body wears, and its own copy of that on the card."""

from concurrent.futures import Future
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ui.scene.assets.geometry import Coat, Floats
from ui.scene.assets.models import Model
from ui.scene.entities.animator import Animator
from ui.scene.entities.bodies import Bodies, Slots
from ui.scene.entities.model_cache import ModelCache, Outfit, Tailored
from ui.scene.gpu.allocator import Draws, GpuAllocator, Lodging, RunTable

MOST_BODIES = 4096
"""Drawn at once: the nearest of those in view. Beyond as many, those out of view leave the card."""


class _Wearing(NamedTuple):
    outfit: Outfit
    future: Future[Tailored]


class MeshInstances:
    def __init__(self, bodies: Bodies, animator: Animator, store: GpuAllocator, wardrobe: ModelCache) -> None:
        self.version = 0
        """Rises when the card's copies change."""
        self.waiting = False
        """Some bodies in view are not yet on the card."""
        self._bodies, self._animator, self._store, self._wardrobe = bodies, animator, store, wardrobe
        self._worn: dict[int, _Wearing] = {}
        self._ordered: dict[int, _Wearing] = {}
        self._lodgings: dict[int, Lodging] = {}
        self._table: tuple[RunTable, Slots] | None = None
        self._drawn: tuple[bytes, Draws] | None = None
        """The latest draws and the slots that they show, if it does not matter how far off each is."""

    @property
    def busy(self) -> bool:
        return bool(self._ordered)

    def model(self, slot: int) -> Model:
        return self._worn[slot].future.result().model

    def order(self, slot: int, outfit: Outfit) -> None:
        latest = self._ordered.get(slot) or self._worn.get(slot)
        if latest is None or latest.outfit != outfit:
            self._give_back(self._ordered.pop(slot, None))
            self._ordered[slot] = _Wearing(outfit, self._wardrobe.borrow(outfit))

    def take_arrivals(self) -> None:
        """A body keeps its old model until the new one can be shown."""
        for slot, wearing in list(self._ordered.items()):
            if wearing.future.done() and self._store.can_lodge(wearing.future.result().stocked):
                was_lodged = slot in self._lodgings
                self._undress(slot)
                self._worn[slot] = self._ordered.pop(slot)
                self._bodies.fit(slot, self.model(slot))
                self._animator.cast(slot, self.model(slot).repertoire)
                if was_lodged:
                    self._lodge(slot)

    def strip(self, slot: int) -> None:
        self._give_back(self._ordered.pop(slot, None))
        self._undress(slot)
        self._animator.cast(slot, None)

    def sort_afresh(self) -> None:
        """What is on the card has changed, or which of it is translucent."""
        self._table = self._drawn = None

    def draws(self, slots: Slots, distances: Floats) -> Draws:
        """Puts those bodies on the card, as far as this frame has room. `distances` has one for every slot."""
        if self._drawn and not self.waiting and self._drawn[0] == slots.tobytes():
            return self._drawn[1]
        shown = np.zeros(len(self._bodies), bool)
        shown[slots] = True
        self._make_room_for(shown)
        if self._table is None:
            owners = np.array(list(self._lodgings), np.intp)
            table = RunTable(list(self._lodgings.values()), (self._bodies.opacity[owners] < 1).tolist())
            self._table, self.version = (table, owners[table.owners]), self.version + 1
        table, owners = self._table
        draws = table.draws(shown[owners], distances[owners])
        self._drawn = None if Coat.BLENDED in draws else (slots.tobytes(), draws)
        return draws

    def _make_room_for(self, shown: NDArray[np.bool_]) -> None:
        lodged = self._bodies.lodged
        for slot in np.flatnonzero(shown & ~lodged).tolist():
            if not self._store.can_lodge(0):
                break
            self._lodge(slot)
        self.waiting = bool((shown & ~lodged).any())
        if len(self._lodgings) > MOST_BODIES:
            for slot in np.flatnonzero(lodged & ~shown).tolist():
                self._evict(slot)

    def _undress(self, slot: int) -> None:
        self._evict(slot)
        self._give_back(self._worn.pop(slot, None))

    def _give_back(self, wearing: _Wearing | None) -> None:
        if wearing:
            self._wardrobe.give_back(wearing.outfit)

    def _lodge(self, slot: int) -> None:
        self._lodgings[slot], self._bodies.lodged[slot] = self._store.lodge(self.model(slot).geometry, slot), True
        self.sort_afresh()

    def _evict(self, slot: int) -> None:
        if lodging := self._lodgings.pop(slot, None):
            self._store.evict(lodging)
            self._bodies.lodged[slot] = False
            self.sort_afresh()
