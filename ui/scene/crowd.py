"""Every body between two steps: where it is, what it wears, and the numbers with which the card poses it."""

from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from actors.messages.entity import Entity, Kind
from actors.messages.movement import Frame
from physics.coordinates import heading_of, landblock_origin
from protocol.enums import Command
from resources.drawing.geometry import Floats
from resources.drawing.lamps import NO_LAMPS
from resources.drawing.landblocks import Fixture
from resources.drawing.models import Model
from ui.scene.animator import Animator
from ui.scene.gaits import gaits_of
from ui.scene.looks import Outfit, Tailored, Wardrobe, outfit_of, scale_of, scenery_outfit
from ui.scene.store import Draws, Lodging, RunTable, Store

Slots = NDArray[np.intp]

MOST_SLOTS = 1 << 16
MOST_BODIES = 4096
"""Drawn at once: the nearest of those in view. Beyond as many, those out of view leave the card."""
SLOTS_PER_ROW = 64
"""In the texture of bodies, where each takes four texels."""

_STALE = 0.25
"""Seconds after which a frame's travel no longer says that a body is moving."""
_VANISH_TIME = 0.6
_LIT_GLOW = 0.25
_AURAS = {Kind.PORTAL: (0.59, 0.24, 1.0), Kind.LIFESTONE: (0.12, 0.38, 0.75)}
_SHADOWLESS = (Kind.DOOR, Kind.PORTAL)
_ONES = np.ones(3)
_NOBODY = 0
"""The slot of every body whose entity we have not been told of."""

_BODY = np.dtype(
    [
        *((name, float, 3) for name in ("position", "low", "high", "aura")),  # The box is before scaling.
        *((name, float) for name in ("heading", "scale", "radius", "shadow", "opacity", "speed")),
        ("presence", float),  # 1 when it is there and 0 when it is not drawn; between while it hides or comes back.
        *((name, np.int64) for name in ("guid", "cell", "gait")),
        *((name, bool) for name in ("drawn", "hidden", "lit", "creature", "door", "casts", "has_lamps")),
        ("stands", bool),  # Its feet tell where the ground is, as a sign's or a table-top item's do not.
        *((name, bool) for name in ("fixed", "placed", "grounded", "moving", "dressed", "lodged")),
    ],
    align=True,
)


@dataclass(slots=True)
class _Wearing:
    outfit: Outfit
    future: Future[Tailored]


class Crowd:
    """Entities are known by their guids, and animated scenery by negative numbers."""

    def __init__(self, store: Store, wardrobe: Wardrobe, *, has_data: bool) -> None:
        self.bodies = np.zeros(0, _BODY)
        """By slot."""
        self.animator = Animator()
        self.version = 0
        """Rises when the card's copies change."""
        self.waiting = False
        """Some bodies in view are not yet on the card."""
        self._store, self._wardrobe, self._has_data = store, wardrobe, has_data
        self._entities: dict[int, Entity] = {}
        self._held: defaultdict[int, dict[int, Entity]] = defaultdict(dict)
        self._slot_of: dict[int, int] = {}
        self._free: list[int] = []
        self._worn: dict[int, _Wearing] = {}
        self._ordered: dict[int, _Wearing] = {}
        self._lodgings: dict[int, Lodging] = {}
        self._last_actions: dict[int, int] = {}
        self._table: tuple[RunTable, Slots] | None = None
        self._lookup: tuple[NDArray[np.uint32], Slots] | None = None
        self._frame: Frame | None = None
        self._grow()

    @property
    def busy(self) -> bool:
        return bool(self._ordered)

    def slot(self, guid: int | None) -> int | None:
        """None unless it stands somewhere."""
        slot = None if guid is None else self._slot_of.get(guid)
        return slot if slot and self.bodies["placed"][slot] else None

    def model(self, slot: int) -> Model:
        return self._worn[slot].future.result().model

    def note(self, entity: Entity) -> None:
        before, self._entities[entity.guid] = self._entities.get(entity.guid), entity
        self._rehang(entity.guid, before.parent if before else None, entity)
        if entity.carried or entity.parent:
            self._dismiss(entity.guid)
        elif slot := self._slot_of.get(entity.guid) or self._admit(entity.guid):
            body = self.bodies[slot]
            if before is None or (body["drawn"] != entity.drawn and body["hidden"] == entity.hidden):
                body["presence"] = entity.drawn  # Only hiding has an effect.
            if (body["opacity"] < 1) != (entity.translucency > 0):
                self._table = None
            body["scale"], body["opacity"] = scale_of(entity), 1 - entity.translucency
            body["drawn"], body["hidden"], body["lit"] = entity.drawn, entity.hidden, entity.lit
            body["creature"], body["door"] = entity.is_creature, entity.kind is Kind.DOOR
            body["aura"], body["casts"] = _AURAS.get(entity.kind, 0), entity.kind not in _SHADOWLESS
            body["stands"] = entity.kind not in (Kind.SIGN, Kind.ITEM, Kind.OTHER)
            self._dress(entity.guid)

    def forget(self, guid: int) -> None:
        if entity := self._entities.pop(guid, None):
            self._rehang(guid, entity.parent, None)
        self._dismiss(guid)

    def clear(self) -> None:
        for guid in list(self._slot_of):
            self._dismiss(guid)
        self._entities.clear()
        self._held.clear()
        self._frame = None

    def furnish(self, fixtures: Mapping[int, tuple[int, Fixture]]) -> None:
        """All the animated scenery that there now is, each with its landblock."""
        for gone in [guid for guid in self._slot_of if guid < 0 and guid not in fixtures]:
            self._dismiss(gone)
        for guid, (landblock, (placement, cell)) in fixtures.items():
            if guid not in self._slot_of and (slot := self._admit(guid)):
                body = self.bodies[slot]
                body["position"] = np.add(placement.frame.origin, (*landblock_origin(landblock), 0))
                body["heading"], body["scale"], body["cell"] = (
                    heading_of(placement.frame.rotation),
                    placement.scale,
                    cell,
                )
                body["fixed"] = body["placed"] = body["drawn"] = True
                body["presence"] = body["opacity"] = body["speed"] = 1
                self._order(slot, scenery_outfit(placement.model))

    def take_arrivals(self) -> None:
        """A body keeps its old model until the new one can be shown."""
        for slot, wearing in list(self._ordered.items()):
            if wearing.future.done() and self._store.can_lodge(wearing.future.result().stocked):
                was_lodged = slot in self._lodgings
                self._undress(slot)
                self._worn[slot] = self._ordered.pop(slot)
                model, body = self.model(slot), self.bodies[slot]
                body["low"], body["high"], body["has_lamps"] = model.low, model.high, len(model.lamps) > 0
                body["radius"] = 1 + np.linalg.norm(np.maximum(model.high, -model.low))
                body["shadow"], body["dressed"] = 0.12 + 0.33 * (model.high - model.low)[:2].sum(), True
                self.animator.cast(slot, model.repertoire)
                if was_lodged:
                    self._lodge(slot)

    def place(self, frame: Frame, age: float) -> None:
        """As they are `age` seconds after the frame came."""
        bodies, slots = self.bodies, self._slots(frame.guids)
        behind = max(0.0, 1 - age / frame.step) if frame.step > 0 else 0.0
        bodies["placed"] = bodies["fixed"]
        bodies["placed"][slots], bodies["placed"][_NOBODY] = True, False
        bodies["position"][slots] = frame.positions - frame.travel * behind
        bodies["heading"][slots] = frame.headings - frame.turned * behind
        bodies["cell"][slots], bodies["grounded"][slots] = frame.cells, frame.grounded
        gaits, bodies["speed"][slots] = gaits_of(frame, bodies["creature"][slots], travelling=age < _STALE)
        striding = bodies["creature"][slots] & (gaits & 0xFFFF >= Command.WALK_FORWARD.short)
        striding &= gaits & 0xFFFF <= Command.SIDESTEP_LEFT.short
        bodies["gait"][slots] = gaits
        bodies["moving"][slots] = striding | (
            ((np.abs(frame.travel) @ _ONES > 0) | (frame.turned != 0)) & (age < _STALE)
        )

    def animate(self, frame: Frame, seconds: float, *, at_once: bool) -> None:
        bodies = self.bodies
        slots = np.flatnonzero(bodies["placed"] & bodies["dressed"])
        self.animator.direct(slots, bodies["gait"][slots], at_once=at_once)
        if frame is not self._frame:
            self._gesture(frame, unseen=at_once or self._frame is None)
            self._frame = frame
        self.animator.advance(seconds, bodies["speed"])
        step = 1.0 if at_once else seconds / _VANISH_TIME
        bodies["presence"] = (bodies["presence"] + np.where(bodies["drawn"], step, -step)).clip(0, 1)

    def draws(self, slots: Slots, distances: Floats) -> Draws:
        """Puts those bodies on the card, as far as this frame has room. `distances` has one for every slot."""
        for slot in slots[~self.bodies["lodged"][slots]].tolist():
            if not self._store.can_lodge(0):
                break
            self._lodge(slot)
        self.waiting = not self.bodies["lodged"][slots].all()
        shown = np.zeros(len(self.bodies), bool)
        shown[slots] = True
        if len(self._lodgings) > MOST_BODIES:
            for slot in np.flatnonzero(self.bodies["lodged"] & ~shown).tolist():
                self._evict(slot)
        if self._table is None:
            owners = np.array(list(self._lodgings), np.intp)
            table = RunTable(list(self._lodgings.values()), (self.bodies["opacity"][owners] < 1).tolist())
            self._table, self.version = (table, owners[table.owners]), self.version + 1
        table, owners = self._table
        return table.draws(shown[owners], distances[owners])

    def texels(
        self, slots: Slots, origin: Floats, *, faded: NDArray[np.bool_], tinted: int | None
    ) -> NDArray[np.float32]:
        """Sixteen numbers for each slot up to the last that is shown, as the shader for bodies reads them."""
        bodies = self.bodies.take(slots)
        presence, angles = bodies["presence"], np.radians(bodies["heading"])
        width = bodies["scale"] * presence
        columns = (
            *(bodies["position"] - origin).T,
            bodies["scale"] * (1.4 - 0.4 * presence),
            *(np.cos(angles) * width, np.sin(angles) * width),
            *(np.maximum(bodies["lit"] * _LIT_GLOW, 1 - presence), faded[slots]),
            *self.animator.frames(slots),
            self._has_data & (bodies["cell"] & 0xFFFF >= 0x100),
            *(bodies["guid"] == tinted, bodies["opacity"]),
        )
        texels = np.zeros(((slots.max(initial=0) // SLOTS_PER_ROW + 1) * SLOTS_PER_ROW, 16), np.float32)
        texels[slots, : len(columns)] = np.array(columns, np.float32).T
        return texels

    def lamps(self, slots: Slots) -> Floats:
        rows = [NO_LAMPS]
        for slot in slots[self.bodies["has_lamps"][slots]][:32].tolist():
            lamps, body = self.model(slot).lamps.copy(), self.bodies[slot]
            (x, y, z), angle = lamps[:, :3].T * body["scale"], np.radians(body["heading"])
            turned = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle), z
            lamps[:, :3] = np.transpose(turned) + body["position"]
            rows.append(lamps)
        return np.concatenate(rows)

    def _gesture(self, frame: Frame, *, unseen: bool) -> None:
        for guid, actions in frame.actions.items():
            last = self._last_actions.get(guid, -1)
            if actions and actions[-1].number != last and (slot := self._slot_of.get(guid)):
                self._last_actions[guid] = actions[-1].number
                for action in () if unseen else actions:
                    if action.number > last:
                        self.animator.gesture(slot, action.command, action.speed)

    def _rehang(self, guid: int, old_holder: int | None, item: Entity | None) -> None:
        holder = item.parent if item else None
        if old_holder and old_holder != holder:
            del self._held[old_holder][guid]
            if not self._held[old_holder]:
                del self._held[old_holder]
            self._dress(old_holder)
        if item and holder:
            self._held[holder][guid] = item
            self._dress(holder)

    def _dress(self, guid: int) -> None:
        if slot := self._slot_of.get(guid):
            held = self._held.get(guid, {}).values()
            self._order(slot, outfit_of(self._entities[guid], held, has_data=self._has_data))

    def _order(self, slot: int, outfit: Outfit) -> None:
        latest = self._ordered.get(slot) or self._worn.get(slot)
        if latest is None or latest.outfit != outfit:
            self._cancel_order(slot)
            self._ordered[slot] = _Wearing(outfit, self._wardrobe.borrow(outfit))

    def _cancel_order(self, slot: int) -> None:
        if wearing := self._ordered.pop(slot, None):
            self._wardrobe.give_back(wearing.outfit)

    def _undress(self, slot: int) -> None:
        self._evict(slot)
        if wearing := self._worn.pop(slot, None):
            self._wardrobe.give_back(wearing.outfit)

    def _lodge(self, slot: int) -> None:
        self._lodgings[slot] = self._store.lodge(self.model(slot).geometry, slot)
        self.bodies["lodged"][slot], self._table = True, None

    def _evict(self, slot: int) -> None:
        if lodging := self._lodgings.pop(slot, None):
            self._store.evict(lodging)
            self.bodies["lodged"][slot], self._table = False, None

    def _admit(self, guid: int) -> int | None:
        if not self._free and len(self.bodies) < MOST_SLOTS:
            self._grow()
        if not self._free:
            return None
        slot = self._slot_of[guid] = self._free.pop()
        self.bodies["guid"][slot], self._lookup = guid, None
        return slot

    def _dismiss(self, guid: int) -> None:
        if slot := self._slot_of.pop(guid, None):
            self._cancel_order(slot)
            self._undress(slot)
            self.animator.cast(slot, None)
            self._last_actions.pop(guid, None)
            self._free.append(slot)
            self.bodies[slot], self._lookup = 0, None

    def _grow(self) -> None:
        size = len(self.bodies)
        self.bodies = np.concatenate([self.bodies, np.zeros(size or SLOTS_PER_ROW, _BODY)])
        self._free = list(range(len(self.bodies) - 1, max(size - 1, _NOBODY), -1))
        self.animator.grow(len(self.bodies))

    def _slots(self, guids: NDArray[np.uint32]) -> Slots:
        if self._lookup is None or not np.array_equal(self._lookup[0], guids):
            self._lookup = guids, np.array([self._slot_of.get(guid, _NOBODY) for guid in guids.tolist()], np.intp)
        return self._lookup[1]
