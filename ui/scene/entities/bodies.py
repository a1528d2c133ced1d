"""The state of every body (a drawn entity or fixture), as numpy columns. A body's row number is its slot."""

import math

import numpy as np
from numpy.typing import NDArray

from actors.messages.entity import Entity, Kind
from actors.messages.movement import Frame
from physics.coordinates import heading_of, landblock_origin
from protocol.enums import PhysicsState
from ui.scene.assets.landblocks import Fixture
from ui.scene.assets.models import Model
from ui.scene.entities.gaits import gaits_of, is_stride
from ui.scene.entities.model_cache import scale_of

Slots = NDArray[np.intp]

NO_SLOT = 0
"""A dummy slot, shared by all bodies whose entity the server has not described."""

_STALE = 0.25
"""The age, in seconds, after which a movement frame's travel no longer counts as moving."""
_AURAS = {Kind.PORTAL: (0.59, 0.24, 1.0), Kind.LIFESTONE: (0.12, 0.38, 0.75)}
_SHADOWLESS = (Kind.DOOR, Kind.PORTAL)
_OFF_THE_GROUND = (Kind.SIGN, Kind.ITEM, Kind.OTHER)
_ONES = np.ones(3)


class Bodies:
    def __init__(self, size: int) -> None:
        # From the entity.
        self.guid = np.zeros(size, np.int64)
        self.scale, self.opacity = np.zeros((2, size))
        self.aura = np.zeros((size, 3))
        self.drawn, self.hidden, self.lit, self.glows = np.zeros((4, size), bool)
        self.creature, self.shut_door, self.casts_shadow = np.zeros((3, size), bool)
        self.follows_path = np.zeros(size, bool)
        """Whether it points the way that it flies, as an arrow does."""
        self.marks_ground = np.zeros(size, bool)
        """Whether its position shows where the ground is. That of a sign, or of an item on a table, does not."""
        self.presence = np.zeros(size)
        """1 when fully visible, 0 when not drawn, and in between while it fades out or in."""

        # From the model, before scaling.
        self.low, self.high = np.zeros((2, size, 3))
        self.radius, self.shadow = np.zeros((2, size))
        self.has_model, self.uploaded, self.has_lamps, self.has_script = np.zeros((4, size), bool)

        # From hooks.
        self.faded = np.zeros(size)
        """The translucency of its most solid part."""
        self.see_through = np.zeros(size, bool)
        """Whether some part is neither solid nor gone."""

        # From the latest movement frame, except for fixtures.
        self.position, self.velocity = np.zeros((2, size, 3))
        self.heading, self.speed = np.zeros((2, size))
        self.tilt = np.zeros(size)
        """The sine of the angle by which its front is raised."""
        self.cell, self.gait = np.zeros((2, size), np.int64)
        self.fixed, self.placed, self.grounded, self.moving = np.zeros((4, size), bool)

    def __len__(self) -> int:
        return len(self.guid)

    def grow(self, more: int) -> None:
        for name, added in vars(Bodies(more)).items():
            setattr(self, name, np.concatenate([getattr(self, name), added]))

    def clear(self, slot: int) -> None:
        for column in vars(self).values():
            column[slot] = 0

    def set_entity(self, slot: int, entity: Entity, *, is_new: bool) -> None:
        kind, drawn, hidden = entity.kind, entity.drawn, entity.hidden
        if is_new or (self.drawn[slot] != drawn and self.hidden[slot] == hidden):
            self.presence[slot] = drawn  # Only hiding and unhiding fade; other changes are instant.
        self.drawn[slot], self.hidden[slot] = drawn, hidden
        self.scale[slot], self.opacity[slot] = scale_of(entity), 1 - entity.translucency
        self.lit[slot], self.aura[slot] = entity.lit, _AURAS.get(kind, 0)
        self.follows_path[slot] = bool(entity.state & PhysicsState.ALIGN_PATH.value)
        self.glows[slot] = entity.lit or kind in _AURAS
        self.creature[slot], self.shut_door[slot] = entity.is_creature, kind is Kind.DOOR and not entity.is_open
        self.casts_shadow[slot], self.marks_ground[slot] = kind not in _SHADOWLESS, kind not in _OFF_THE_GROUND

    def set_fixture(self, slot: int, landblock: int, fixture: Fixture) -> None:
        """Fills a slot with a piece of animated scenery."""
        placement, self.cell[slot] = fixture
        self.position[slot] = np.add(placement.frame.origin, (*landblock_origin(landblock), 0))
        self.heading[slot], self.scale[slot] = heading_of(placement.frame.rotation), placement.scale
        self.fixed[slot] = self.placed[slot] = self.drawn[slot] = True
        self.presence[slot] = self.opacity[slot] = self.speed[slot] = 1

    def set_model(self, slot: int, model: Model) -> None:
        self.low[slot], self.high[slot] = model.low, model.high
        self.radius[slot] = 1 + np.linalg.norm(np.maximum(model.high, -model.low))
        self.shadow[slot] = 0.12 + 0.33 * (model.high - model.low)[:2].sum()
        self.has_model[slot], self.has_lamps[slot] = True, len(model.lamps) > 0
        self.has_script[slot] = model.script > 0

    def place(self, slots: Slots, frame: Frame, age: float) -> None:
        """Moves bodies to where they are `age` seconds after the frame arrived. `slots` has one per frame row."""
        behind = max(0.0, 1 - age / frame.step) if frame.step > 0 else 0.0
        creatures, fresh = self.creature[slots], age < _STALE
        self.placed = self.fixed.copy()
        self.placed[slots], self.placed[NO_SLOT] = True, False
        self.position[slots] = frame.positions - frame.travel * behind
        self.velocity[slots] = frame.travel / frame.step if fresh and frame.step > 0 else 0
        self.heading[slots] = frame.headings - frame.turned * behind
        self.cell[slots], self.grounded[slots] = frame.cells, frame.grounded
        gaits, self.speed[slots] = gaits_of(frame, creatures, travelling=fresh)
        self.gait[slots], moving = gaits, creatures & is_stride(gaits)
        if fresh:
            moving |= (np.abs(frame.travel) @ _ONES > 0) | (frame.turned != 0)
        self.moving[slots] = moving
        for row in self.follows_path[slots].nonzero()[0].tolist():
            if metres := math.hypot(*frame.travel[row]):
                self.tilt[slots[row]] = frame.travel[row, 2] / metres

    def fade(self, step: float) -> None:
        """Moves each body's `presence` by `step` toward 1 if it is drawn, or else toward 0."""
        if (self.presence != self.drawn).any():
            self.presence = (self.presence + np.where(self.drawn, step, -step)).clip(0, 1)
