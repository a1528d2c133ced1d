"""Picker: the selection."""

from collections.abc import Callable, Iterator

import numpy as np
from pydantic import BaseModel

from actors.messages.entity import PICK_REACH, Entity, Kind, radar_range
from actors.messages.interaction import (
    ActOnSelection,
    Click,
    Group,
    Picked,
    Request,
    Select,
    SelectionChanged,
    SelectNearby,
    SelectPrevious,
    Toast,
    Verb,
)
from actors.messages.items import DragToWorld, DropOn, Examine
from actors.messages.movement import Frame, PickedUpByOther
from actors.messages.world import EntityChanged, EntityRemoved
from actors.runtime.actor import WorldReader, handles
from actors.runtime.bus import Bus
from physics.rays import Ray, pick, rows_near

_GROUPS: dict[Group, Callable[[Entity], bool]] = {
    Group.RADAR: lambda entity: entity.on_radar,
    Group.ITEM: lambda entity: entity.kind is Kind.ITEM,
    Group.MONSTER: lambda entity: entity.kind is Kind.MONSTER,
    Group.PLAYER: lambda entity: entity.kind is Kind.PLAYER,
}


class Picker(WorldReader):
    latest_only = (Frame,)

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._frame: Frame | None = None
        self._selected: int | None = None
        self._previous: int | None = None

    def current_state(self) -> Iterator[BaseModel]:
        yield SelectionChanged(guid=self._selected)

    @handles
    def _on_frame(self, frame: Frame) -> None:
        self._frame = frame

    @handles
    def _drop_what_has_gone(self, _: EntityChanged | EntityRemoved) -> None:
        if not self._is_selectable(self._selected):
            self._select(None)

    @handles
    def _drop_what_was_taken(self, taken: PickedUpByOther) -> None:
        if taken.guid == self._selected:
            self._select(None)

    @handles
    def _click(self, click: Click) -> None:
        if click.ray.is_zero:
            return
        guid = self._hit_by(click.ray, self._frame) if self._frame else None
        if guid is not None:
            self.emit(Picked(guid=guid, name=self.entities[guid].name))
        self._select_with_toast(guid)
        if guid is not None and click.examine:
            self.emit(Examine(guid=guid))
        elif guid is not None and click.double:
            self.emit(Request(verb=Verb.INTERACT, guid=guid))

    @handles
    def _on_drag(self, drag: DragToWorld) -> None:
        target = self._hit_by(drag.ray, self._frame) if self._frame and not drag.ray.is_zero else None
        self.emit(DropOn(guid=drag.guid, target=target))

    @handles
    def _select_by_guid(self, select: Select) -> None:
        self._select(select.guid if self._is_selectable(select.guid) else None)

    @handles
    def _select_previous(self, _: SelectPrevious) -> None:
        self._select_with_toast(self._previous if self._is_selectable(self._previous) else None)

    @handles
    def _select_nearby(self, nearby: SelectNearby) -> None:
        ranked = self._nearest_first(nearby.group)
        if nearby.step and self._selected in ranked:
            self._select_with_toast(ranked[(ranked.index(self._selected) + nearby.step) % len(ranked)])
        else:
            self._select_with_toast(ranked[min(nearby.step, 0)] if ranked else None)

    @handles
    def _act(self, act: ActOnSelection) -> None:
        self.emit(Request(verb=act.verb, guid=self._selected))

    def _select_with_toast(self, guid: int | None) -> None:
        """Selects an entity and shows a toast. None keeps the selection, and says that nothing was found."""
        if guid is None:
            self.emit(Toast(text="Nothing to select"))
        else:
            self._select(guid)
            self.emit(Toast(text=f"Selected: {self.entities[guid].name}"))

    def _select(self, guid: int | None) -> None:
        if guid != self._selected:
            self._previous, self._selected = self._selected or self._previous, guid
            self.emit(SelectionChanged(guid=guid))

    def _is_selectable(self, guid: int | None) -> bool:
        return guid in self.entities and not self.entities[guid].hidden

    def _visible(self, guid: int) -> Entity | None:
        entity = self.entities.get(guid)
        return entity if entity and entity.drawn else None

    def _hit_by(self, ray: Ray, frame: Frame) -> int | None:
        rows = rows_near(ray, frame.positions, PICK_REACH)
        found = {row: entity for row in rows.tolist() if (entity := self._visible(int(frame.guids[row])))}
        rows = np.array(list(found), np.intp)
        centres = frame.positions[rows]
        centres[:, 2] += [entity.size.pick_height for entity in found.values()]
        radii = np.array([entity.size.pick_radius for entity in found.values()])
        return pick(ray, frame.guids[rows], centres, radii, skip=self.player or 0)

    def _nearest_first(self, group: Group) -> list[int]:
        here = self._frame.pose(self.player) if self._frame else None
        if self._frame is None or here is None:
            return []
        distances = np.linalg.norm(self._frame.positions - here.point, axis=1)
        in_range = np.count_nonzero(distances <= radar_range(here.cell))
        guids = self._frame.guids[np.argsort(distances, kind="stable")[:in_range]].tolist()
        visible = (self._visible(guid) for guid in guids if guid != self.player)
        return [entity.guid for entity in visible if entity and _GROUPS[group](entity)]
