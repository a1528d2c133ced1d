"""WorldState: which entities exist, their properties and their physics state. It holds no poses."""

from dataclasses import dataclass
from typing import Any

from actors.actor import Actor, handles
from actors.bus import Bus
from actors.messages.entity import Entity, kind_of
from actors.messages.world import BodyUpdate, EntityChanged, EntityRemoved, EntitySpawned, OutOfSight, PlayerKnown
from protocol.enums import DescriptionFlag
from protocol.messages.items import InventoryPutObjIn3D, InventoryPutObjInContainer, InventoryRemoveObject, WieldItem
from protocol.messages.login import ServerReady
from protocol.messages.movement import PlayerTeleport, UpdateMotion, UpdatePosition, VectorUpdate
from protocol.messages.objects import (
    CreateObject,
    DeleteObject,
    ObjDescEvent,
    ParentEvent,
    PickupEvent,
    PlayerCreate,
    SetState,
    UpdateObject,
)
from protocol.messages.properties import PublicUpdateInstanceId, PublicUpdatePropertyInt
from protocol.stamps import PropertyStamps

LARGEST_SCALE = 100.0

_HOLDER_PROPERTIES = {2: "container", 3: "wielder"}
_PLAYER_KILLER_STATUS = 134
_STATUS_FLAGS = {0x04: DescriptionFlag.PLAYER_KILLER, 0x20: DescriptionFlag.FREE_PK, 0x40: DescriptionFlag.PK_LITE}


@dataclass(slots=True)
class _Known:
    entity: Entity
    stamps: PropertyStamps


class WorldState(Actor):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._known: dict[int, _Known] = {}
        self._held: dict[int, set[int]] = {}
        """By holder, what it carries or wields."""

    @handles
    def _start_afresh(self, _: ServerReady) -> None:
        while self._known:
            self._remove(next(iter(self._known)), "another login began")
        self.emit(PlayerKnown(guid=None))

    @handles
    def _name_player(self, message: PlayerCreate) -> None:
        self.emit(PlayerKnown(guid=message.guid))

    @handles
    def _describe(self, message: CreateObject | UpdateObject) -> None:
        physics, game = message.physics, message.game
        known = self._known.get(message.guid)
        if known and not known.stamps.admit_description(physics.stamps):
            return
        in_place = bool(
            known and isinstance(message, CreateObject) and known.stamps.instance == physics.stamps.instance
        )
        entity = Entity(
            guid=message.guid,
            kind=kind_of(game),
            game=game,
            appearance=message.appearance,
            state=physics.state,
            setup=physics.setup,
            scale=physics.scale if physics.scale and 0 < physics.scale <= LARGEST_SCALE else 1.0,
            container=game.container or None,
            wielder=game.wielder or (physics.parent.guid if physics.parent else None),
        )
        self._reindex(known.entity if known else None, entity)
        self._known[entity.guid] = _Known(entity, PropertyStamps(physics.stamps))
        self.emit(EntityChanged(entity=entity))
        self.emit(EntitySpawned(guid=entity.guid, physics=physics, in_place=in_place))

    @handles
    def _set_state(self, message: SetState) -> None:
        known = self._known.get(message.guid)
        if known and known.stamps.admit_state(message):
            self._change(message.guid, state=message.state)

    @handles
    def _set_appearance(self, message: ObjDescEvent) -> None:
        known = self._known.get(message.guid)
        if known and known.stamps.admit_appearance(message):
            self._change(message.guid, appearance=message.appearance)

    @handles
    def _pass_on(self, update: UpdatePosition | UpdateMotion | VectorUpdate | PickupEvent | ParentEvent) -> None:
        if update.guid in self._known:
            self.emit(BodyUpdate(update=update))

    @handles
    def _pass_on_teleport(self, update: PlayerTeleport) -> None:
        self.emit(BodyUpdate(update=update))

    @handles
    def _attach(self, message: ParentEvent) -> None:
        self._change(message.guid, wielder=message.parent, container=None)

    @handles
    def _stow(self, message: InventoryPutObjInContainer) -> None:
        self._change(message.guid, container=message.container, wielder=None)

    @handles
    def _wield(self, message: WieldItem) -> None:
        self._change(message.guid, container=None, wielder=message.recipient)

    @handles
    def _drop(self, message: InventoryPutObjIn3D) -> None:
        self._change(message.guid, container=None, wielder=None)

    @handles
    def _set_holder(self, message: PublicUpdateInstanceId) -> None:
        if name := _HOLDER_PROPERTIES.get(message.key):
            self._change(message.guid, **{name: message.value or None})

    @handles
    def _set_player_killer_status(self, message: PublicUpdatePropertyInt) -> None:
        if message.key == _PLAYER_KILLER_STATUS and (known := self._known.get(message.guid)):
            flags = known.entity.flags & ~sum(_STATUS_FLAGS.values()) | _STATUS_FLAGS.get(message.value, 0)
            self._change(message.guid, game=known.entity.game.replace(description_flags=flags))

    @handles
    def _delete(self, message: DeleteObject) -> None:
        known = self._known.get(message.guid)
        if known and known.stamps.instance == message.instance_stamp:
            self._remove(message.guid, "the server deleted it")

    @handles
    def _use_up(self, message: InventoryRemoveObject) -> None:
        self._remove(message.guid, "it left the inventory")

    @handles
    def _lose_sight(self, message: OutOfSight) -> None:
        self._remove(message.guid, "it was out of sight")

    def _change(self, guid: int, **changes: Any) -> None:
        known = self._known.get(guid)
        if known and any(getattr(known.entity, name) != value for name, value in changes.items()):
            before, known.entity = known.entity, known.entity.model_copy(update=changes)
            self._reindex(before, known.entity)
            self.emit(EntityChanged(entity=known.entity))

    def _remove(self, guid: int, reason: str) -> None:
        if known := self._known.pop(guid, None):
            self._reindex(known.entity, None)
            self.emit(EntityRemoved(guid=guid, reason=reason))
            for held in sorted(self._held.get(guid, ())):
                self._remove(held, "its holder went")

    def _reindex(self, before: Entity | None, after: Entity | None) -> None:
        if before and (holder := before.container or before.wielder):
            self._held[holder].remove(before.guid)
            if not self._held[holder]:
                del self._held[holder]
        if after and (holder := after.container or after.wielder):
            self._held.setdefault(holder, set()).add(after.guid)
