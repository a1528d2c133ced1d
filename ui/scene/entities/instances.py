"""Keeps a body for each entity, and produces the per-instance data with which the GPU poses them."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from actors.messages.entity import Entity
from actors.messages.movement import Frame
from ui.scene.assets.geometry import CELL_ROWS, Floats, are_indoors
from ui.scene.assets.lamps import NO_LAMPS
from ui.scene.assets.landblocks import Fixture
from ui.scene.assets.rotations import rotation_matrices
from ui.scene.entities.animator import Animator
from ui.scene.entities.bodies import NO_SLOT, Bodies, Slots
from ui.scene.entities.mesh_instances import MeshInstances
from ui.scene.entities.model_cache import ModelCache, model_key_of, scenery_model_key, with_parts
from ui.scene.gpu.allocator import GpuAllocator

MAX_SLOTS = 1 << 16
SLOTS_PER_ROW = 64
"""The slots in one row of the body texture, where each takes four texels."""
PART_LOOKS = 7
"""Of a slot's 16 numbers, the one that says where its parts' looks are."""

_VANISH_TIME = 0.6
_STALE = 0.25
"""The age, in seconds, after which a movement frame's travel no longer counts as moving."""
_UNPOSED = np.eye(4)[:3]


class EntityInstances:
    """Maps ids to bodies. An entity's id is its guid, and animated scenery has negative ids."""

    def __init__(self, allocator: GpuAllocator, model_cache: ModelCache, *, has_data: bool) -> None:
        self.bodies, self.animator = Bodies(0), Animator()
        self.meshes = MeshInstances(self.bodies, self.animator, allocator, model_cache)
        self._has_data = has_data
        self._entities: dict[int, Entity] = {}
        self._held: defaultdict[int, dict[int, Entity]] = defaultdict(dict)
        self._slot_of: dict[int, int] = {}
        self._free: list[int] = []
        self._scenery: dict[int, int] = {}
        """The Setup of each piece of animated scenery."""
        self._swapped_parts: dict[int, dict[int, int]] = {}
        self._last_actions: dict[int, int] = {}
        self._lookup: tuple[bytes, Slots] | None = None
        self._placed: tuple[Frame, bool] | None = None
        """The frame that the bodies have taken in, and whether it was fresh. None after an entity has changed."""
        self._frame: Frame | None = None
        self._grow()

    def slot(self, guid: int | None) -> int | None:
        """Returns an entity's slot, or None if it has no position in the world."""
        slot = None if guid is None else self._slot_of.get(guid)
        return slot if slot and self.bodies.placed[slot] else None

    def any_slot(self, guid: int) -> int:
        """Returns an entity's slot even before it has a position, or `NO_SLOT`."""
        return self._slot_of.get(guid, NO_SLOT)

    def entity(self, guid: int, location: int | None = None) -> Entity | None:
        """Returns an entity, or the item that it holds at a location."""
        if location is None:
            return self._entities.get(guid)
        return next((item for item in self._held.get(guid, {}).values() if item.parent_location == location), None)

    def swap_part(self, slot: int, part: int, model: int) -> None:
        guid = int(self.bodies.guid[slot])
        self._swapped_parts.setdefault(guid, {})[part] = model
        self._request_model(guid)

    def update(self, entity: Entity) -> None:
        before, self._entities[entity.guid] = self._entities.get(entity.guid), entity
        self._placed = None
        self._update_holder(entity.guid, before.parent if before else None, entity)
        if entity.carried or entity.parent:
            self._free_slot(entity.guid)
        elif slot := self._slot_of.get(entity.guid) or self._allocate_slot(entity.guid):
            if (self.bodies.opacity[slot] < 1) != (entity.translucency > 0):
                self.meshes.invalidate()
            self.bodies.set_entity(slot, entity, is_new=before is None)
            self._request_model(entity.guid)

    def remove(self, guid: int) -> None:
        if entity := self._entities.pop(guid, None):
            self._update_holder(guid, entity.parent, None)
        self._free_slot(guid)

    def clear(self) -> None:
        for guid in list(self._slot_of):
            self._free_slot(guid)
        self._entities.clear()
        self._held.clear()
        self._frame = None

    def set_fixtures(self, fixtures: Mapping[int, tuple[int, Fixture]]) -> None:
        """Replaces all animated scenery. Each value is a landblock and a fixture in it."""
        for gone in [guid for guid in self._slot_of if guid < 0 and guid not in fixtures]:
            self._free_slot(gone)
        for guid, (landblock, fixture) in fixtures.items():
            if guid not in self._slot_of and (slot := self._allocate_slot(guid)):
                self.bodies.set_fixture(slot, landblock, fixture)
                self._scenery[guid] = fixture.placement.model
                self._request_model(guid)

    def place(self, frame: Frame, age: float) -> None:
        """Moves the bodies to where they are `age` seconds after the frame arrived."""
        is_fresh = age < _STALE
        if not (self._placed and self._placed[0] is frame and self._placed[1] == is_fresh):
            self._placed = frame, is_fresh
            self.bodies.set_frame(self._slots_in(frame), frame, is_fresh=is_fresh)
        self.bodies.place(max(0.0, 1 - age / frame.step) if frame.step > 0 else 0.0)

    def animate(self, frame: Frame, seconds: float, listener: Floats, *, instantly: bool) -> None:
        bodies = self.bodies
        self.animator.set_targets(bodies.gait, among=bodies.placed & bodies.has_model, instantly=instantly)
        if frame is not self._frame:
            self._play_gestures(frame, skip=instantly or self._frame is None)
            self._frame = frame
        self.animator.advance(seconds, bodies.speed, bodies.position, listener)
        bodies.fade(1.0 if instantly else seconds / _VANISH_TIME)

    def texels(
        self, slots: Slots, origin: Floats, *, faded: NDArray[np.bool_], tinted: int | None
    ) -> NDArray[np.float32]:
        """Returns the body texture: 16 numbers per slot, up to the last one shown, as the body shader reads them."""
        bodies, columns = self.bodies, np.zeros((16, len(slots)), np.float32)
        marks = (bodies.lit & ~bodies.fixed) + 2 * faded
        marks[tinted or NO_SLOT] += 4
        columns[:3], columns[3] = (bodies.position.take(slots, axis=0) - origin).T, bodies.scale[slots]
        columns[4], columns[5], columns[6] = bodies.presence[slots], marks[slots], bodies.opacity[slots]
        columns[8:11], columns[12:] = self.animator.frames(slots), bodies.rotations(slots).T
        if self._has_data:
            cells = bodies.cell[slots]
            columns[11] = are_indoors(cells) * (1 + (cells & CELL_ROWS - 1))
        texels = np.zeros(((slots.max(initial=0) // SLOTS_PER_ROW + 1) * SLOTS_PER_ROW, 16), np.float32)
        texels[slots] = columns.T
        return texels

    def part_frames(self, slots: Slots, parts: Slots) -> Floats:
        """Returns the 3 x 4 transforms of bodies' parts, without scale. Part -1 is the body; `NO_SLOT` is the world."""
        bodies, poses = self.bodies, _UNPOSED
        if (parts >= 0).any():
            before, after, share = self.animator.frames(slots)
            rows = np.array([before, after], np.intp)[..., None] + (3 * parts.clip(0))[:, None] + np.arange(3)
            first, second = self.animator.poses.texels[rows]
            poses = np.where((parts < 0)[:, None, None], _UNPOSED, first + (second - first) * share[:, None, None])
            poses[..., 3] *= bodies.scale[slots, None]
        frames: Floats = rotation_matrices(bodies.rotations(slots)) @ poses
        frames[..., 3] += bodies.position.take(slots, axis=0)
        return frames

    def lamps(self, among: NDArray[np.bool_]) -> Floats:
        """Returns the lamps of those bodies that are lit and indoors. Outdoors, only the sun gives light."""
        bodies = self.bodies
        slots = (among & bodies.has_lamps & bodies.lit & are_indoors(bodies.cell)).nonzero()[0]
        if not len(slots):
            return NO_LAMPS
        each = [self.meshes.model(slot).lamps for slot in slots.tolist()]
        lamps, slots = np.concatenate(each), slots.repeat(list(map(len, each)))
        turned = np.einsum("nij,nj->ni", rotation_matrices(bodies.rotations(slots)), lamps[:, :3])
        lamps[:, :3], lamps[:, 7] = turned * bodies.scale[slots, None] + bodies.position[slots], bodies.cell[slots]
        return lamps

    def _slots_in(self, frame: Frame) -> Slots:
        guids = frame.guids.tobytes()
        if self._lookup is None or self._lookup[0] != guids:
            self._lookup = guids, np.array([self._slot_of.get(guid, NO_SLOT) for guid in frame.guids.tolist()], np.intp)
        return self._lookup[1]

    def _play_gestures(self, frame: Frame, *, skip: bool) -> None:
        for guid, actions in frame.actions.items():
            last = self._last_actions.get(guid, -1)
            if actions and actions[-1].number != last and (slot := self._slot_of.get(guid)):
                self._last_actions[guid] = actions[-1].number
                for action in () if skip else actions:
                    if action.number > last:
                        self.animator.gesture(slot, action.command, action.speed)

    def _update_holder(self, guid: int, old_holder: int | None, item: Entity | None) -> None:
        """Records who holds an item, and rebuilds the models of its old and new holders."""
        holder = item.parent if item else None
        if old_holder and old_holder != holder:
            del self._held[old_holder][guid]
            if not self._held[old_holder]:
                del self._held[old_holder]
            self._request_model(old_holder)
        if item and holder:
            self._held[holder][guid] = item
            self._request_model(holder)

    def _request_model(self, guid: int) -> None:
        if slot := self._slot_of.get(guid):
            held = self._held.get(guid, {}).values()
            if guid in self._scenery:
                key = scenery_model_key(self._scenery[guid])
            else:
                key = model_key_of(self._entities[guid], held, has_data=self._has_data)
            self.meshes.request(slot, with_parts(key, self._swapped_parts.get(guid, {})))

    def _allocate_slot(self, guid: int) -> int | None:
        if not self._free and len(self.bodies) < MAX_SLOTS:
            self._grow()
        if not self._free:
            return None
        slot = self._slot_of[guid] = self._free.pop()
        self.bodies.guid[slot], self._lookup = guid, None
        return slot

    def _free_slot(self, guid: int) -> None:
        if slot := self._slot_of.pop(guid, None):
            self.meshes.remove(slot)
            self.bodies.clear(slot)
            for table in (self._last_actions, self._scenery, self._swapped_parts):
                table.pop(guid, None)
            self._free.append(slot)
            self._lookup = None

    def _grow(self) -> None:
        size = len(self.bodies)
        self.bodies.grow(size or SLOTS_PER_ROW)
        self.animator.grow(len(self.bodies))
        self._free = list(range(len(self.bodies) - 1, max(size - 1, NO_SLOT), -1))
