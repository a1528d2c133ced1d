"""Picker: the selection, the combat target, and the tool that is waiting for its target."""

import math
from collections.abc import Callable, Iterator

import numpy as np
from pydantic import BaseModel

from actors.messages.appraisals import Examine
from actors.messages.combat import Attacked, AttackStarted
from actors.messages.entity import PICK_REACH, Entity, Kind, radar_range
from actors.messages.interaction import (
    ActOnSelection,
    Click,
    Group,
    HoldTool,
    Picked,
    Request,
    Select,
    SelectionChanged,
    SelectNearby,
    SelectPrevious,
    TargetChanged,
    Toast,
    ToolChanged,
    Verb,
)
from actors.messages.items import DragToWorld, DropOn, UseOn, can_use_on, is_tool
from actors.messages.movement import Frame, PickedUpByOther
from actors.messages.session import PhaseChanged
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
_OWN_HEIGHTS, _OWN_RADIUS = (0.3, 0.7, 1.1, 1.5), 0.4
"""The spheres of our own body, in metres. They are slim, as it stands in front of much that the player aims at."""


class Picker(WorldReader):
    latest_only = (Frame,)

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._frame: Frame | None = None
        self._selected: int | None = None
        self._previous: int | None = None
        self._target: int | None = None
        self._tool: int | None = None
        self._clicked_with_tool = False

    def current_state(self) -> Iterator[BaseModel]:
        yield SelectionChanged(guid=self._selected)
        if self._target is not None:
            yield TargetChanged(guid=self._target)

    @handles
    def _on_frame(self, frame: Frame) -> None:
        self._frame = frame

    @handles
    def _drop_what_has_gone(self, _: EntityChanged | EntityRemoved) -> None:
        if self._target is not None and not self._can_fight(self._target):
            self._set_target(None)
        if not (self._is_selectable(self._selected) or self._selected is None):
            self._select(self._target)
        if self._tool is not None and not (self._tool in self.entities and self.entities[self._tool].carried):
            self._set_tool(None)

    @handles
    def _drop_what_was_taken(self, taken: PickedUpByOther) -> None:
        if taken.guid == self._selected:
            self._select(self._target)

    @handles
    def _on_phase_changed(self, _: PhaseChanged) -> None:
        self._set_tool(None)

    @handles
    def _click(self, click: Click) -> None:
        if click.ray.is_zero or (click.double and self._clicked_with_tool):
            return
        tool = None if click.examine else self.entities.get(self._tool)
        self._clicked_with_tool = tool is not None
        guid = self._pointed_at(click, tool)
        if tool and guid is not None:
            self._use_tool_on(tool, guid)
            return
        if guid is not None:
            self.emit(Picked(guid=guid, name=self.entities[guid].name))
        self._select_with_toast(guid)
        if guid is not None and click.examine:
            self.emit(Examine(guid=guid))
        elif guid is not None and click.double:
            self.emit(Request(verb=Verb.INTERACT, guid=guid))

    @handles
    def _on_drag(self, drag: DragToWorld) -> None:
        if not drag.ray.is_zero:
            self.emit(DropOn(guid=drag.guid, target=self._pointed_at(drag, self.entities.get(drag.guid))))

    @handles
    def _select_by_guid(self, select: Select) -> None:
        guid = select.guid if self._is_selectable(select.guid) else None
        if (tool := self.entities.get(self._tool)) and guid not in (None, tool.guid):
            self._use_tool_on(tool, guid)
        else:
            self._select(guid)

    @handles
    def _hold_tool(self, hold: HoldTool) -> None:
        """Holding the same tool twice uses it on ourselves, if it suits us."""
        tool, us = self.entities.get(hold.guid), self.entities.get(self.player)
        if tool and us and tool.guid == self._tool and can_use_on(tool, us):
            self._use_tool_on(tool, us.guid)
        else:
            self._set_tool(tool.guid if tool else None)

    @handles
    def _on_attack_started(self, started: AttackStarted) -> None:
        if self._can_fight(started.request.target):
            self._set_target(started.request.target)

    @handles
    def _target_attacker(self, attacked: Attacked) -> None:
        """Targets an attacker if there is no target. A selected door or corpse stays selected, ready for use."""
        if self._target is None and self._can_fight(attacked.attacker):
            self._set_target(attacked.attacker)
            selected = self.entities.get(self._selected)
            if selected is None or (selected.is_creature and selected.is_dead):
                self._select(attacked.attacker)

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
        tool = self.entities.get(self._tool)
        if tool and act.verb is Verb.INTERACT and self._selected not in (None, tool.guid):
            self._use_tool_on(tool, self._selected)
        else:
            self.emit(Request(verb=act.verb, guid=self._selected))

    def _use_tool_on(self, tool: Entity, guid: int) -> None:
        """Uses the tool, or else says why not and goes on waiting for a target."""
        target = self.entities[guid]
        if can_use_on(tool, target):
            self._set_tool(None)
            self.emit(UseOn(guid=tool.guid, target=guid))
        else:
            self.emit(Toast(text=f"The {tool.name} cannot be used on {target.name}"))

    def _set_tool(self, guid: int | None) -> None:
        if guid != self._tool:
            self._tool = guid
            self.emit(ToolChanged(guid=guid))

    def _set_target(self, guid: int | None) -> None:
        if guid != self._target:
            self._target = guid
            self.emit(TargetChanged(guid=guid))

    def _can_fight(self, guid: int | None) -> bool:
        entity = None if guid == self.player else self.entities.get(guid)
        return bool(entity and entity.kind in (Kind.MONSTER, Kind.PLAYER) and not (entity.is_dead or entity.hidden))

    def _select_with_toast(self, guid: int | None) -> None:
        """Selects an entity and shows a toast. None keeps the selection, and says that nothing was found."""
        if guid is None:
            self.emit(Toast(text="Nothing to select"))
        else:
            self._select(guid)
            self.emit(Toast(text=f"Selected: {self.entities[guid].name}"))

    def _select(self, guid: int | None) -> None:
        if guid is None or (self.entities[guid].is_creature and guid != self.player):
            self._set_target(guid if self._can_fight(guid) else None)
        if guid != self._selected:
            self._previous, self._selected = self._selected or self._previous, guid
            self.emit(SelectionChanged(guid=guid))

    def _is_selectable(self, guid: int | None) -> bool:
        return guid in self.entities and not self.entities[guid].hidden

    def _visible(self, guid: int) -> Entity | None:
        entity = self.entities.get(guid)
        return entity if entity and entity.drawn else None

    def _pointed_at(self, pointer: Click | DragToWorld, item: Entity | None) -> int | None:
        """Returns what is under the pointer. That can be our own body only with an item in hand."""
        if plate := self._visible(pointer.name_plate or 0):
            return plate.guid
        if self._frame is None:
            return None
        guid, us = self._hit_by(pointer.ray, self._frame), self.entities.get(self.player)
        if not (item and us and self._hits_us(pointer.ray, self._frame)):
            return guid
        is_for_what_is_behind = guid is not None and is_tool(item) and not can_use_on(item, us)
        return guid if is_for_what_is_behind else us.guid

    def _hits_us(self, ray: Ray, frame: Frame) -> bool:
        pose = frame.pose(self.player)
        if pose is None:
            return False
        centres = np.array([(pose.x, pose.y, pose.z + height) for height in _OWN_HEIGHTS])
        is_first_person = math.dist(ray.origin, centres[-1]) < 2 * _OWN_RADIUS
        return not is_first_person and len(rows_near(ray, centres, _OWN_RADIUS)) > 0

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
