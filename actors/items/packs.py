"""Packs: the order of things in containers, and which chest or corpse is open.

WorldState says what each item is and who holds it. The order comes straight from the wire, since the server often
places an item before it describes it.
"""

from collections.abc import Iterator

from actors.items.proximity import ProximityTracker
from actors.messages.base import ActorMessage
from actors.messages.entity import Entity
from actors.messages.items import ContainerChanged, Inventory, Pack, takes_pack_slot
from actors.messages.movement import OwnBodyChanged
from actors.messages.session import Send
from actors.messages.world import EntityChanged, EntityRemoved, PlayerKnown
from actors.requests.sources import StateSource
from actors.runtime.actor import handles
from actors.runtime.bus import Bus
from protocol.messages.items import (
    CloseGroundContainer,
    Content,
    InventoryPutObjIn3D,
    InventoryPutObjInContainer,
    InventoryRemoveObject,
    NoLongerViewingContents,
    ViewContents,
    WieldItem,
)
from protocol.messages.objects import CreateObject, DeleteObject
from protocol.messages.player import PlayerDescription

MAIN_PACK = "Main Pack"
_USUAL_CAPACITY, _USUAL_PACK_CAPACITY = 102, 7
_BURDEN, _COINS = 5, 20
"""Keys of the player's integer properties."""


class _Publish(ActorMessage):
    """Sent by Packs to itself, so that a burst of changes makes one snapshot."""


class Packs(ProximityTracker, StateSource):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._listed: dict[int, list[Content]] = {}
        self._listed_in: dict[int, int] = {}
        self._deleted: set[int] = set()
        """Deleted items keep their slots until the next change: a gift may be placed before its old self is deleted."""
        self._open: int | None = None
        self._inventory = Inventory()
        self._container: Pack | None = None
        self._shown: set[int] = set()
        self._stale = False

    def current_state(self) -> Iterator[ActorMessage]:
        yield self._inventory
        yield ContainerChanged(container=self._container)

    @handles
    def _on_player_known(self, known: PlayerKnown) -> None:
        if known.guid is None:
            self._listed, self._listed_in, self._deleted = {}, {}, set()
            self._set_open(None)
        self._mark_stale()

    @handles
    def _list_own(self, description: PlayerDescription) -> None:
        self._list(description.recipient, description.inventory)

    @handles
    def _list_contents(self, view: ViewContents) -> None:
        self._list(view.container, view.contents)
        container = self.entities.get(view.container)
        is_carried = view.container in self._listed_in or view.container == self.player
        if container and not container.carried and not is_carried:
            if self._target is not None and self._target != view.container:
                self._leave(self._target)  # ACE would leave a chest open, and unusable by others.
            self._set_open(view.container)

    @handles
    def _place(self, put: InventoryPutObjInContainer) -> None:
        self._purge_deleted()
        self._unlist(put.guid)
        listed = self._listed.setdefault(put.container, [])
        # Items and packs are each numbered from 0.
        alike = [at for at, each in enumerate(listed) if bool(each.container_type) == bool(put.container_type)]
        at = alike[put.placement] if put.placement < len(alike) else len(listed)
        listed.insert(at, Content(guid=put.guid, container_type=put.container_type))
        self._listed_in[put.guid] = put.container
        self._mark_stale()

    @handles
    def _take_out(self, message: WieldItem | InventoryPutObjIn3D | InventoryRemoveObject) -> None:
        self._unlist(message.guid)

    @handles
    def _on_delete_object(self, message: DeleteObject) -> None:
        if message.guid in self._listed_in:
            self._deleted.add(message.guid)
            self._mark_stale()

    @handles
    def _on_create_object(self, message: CreateObject) -> None:
        if message.game.container == self._listed_in.get(message.guid):
            self._deleted.discard(message.guid)

    @handles
    def _close(self, closed: CloseGroundContainer) -> None:
        if closed.container == self._open:
            self._set_open(None)

    @handles
    def _close_on_teleport(self, changed: OwnBodyChanged) -> None:
        if changed.report is None and self._open is not None:  # From far away, the server may never say so.
            self._set_open(None)

    @handles
    def _on_entity_changed(self, changed: EntityChanged) -> None:
        entity = changed.entity
        if not self._shown.isdisjoint((entity.guid, entity.container, entity.wielder)):
            self._mark_stale()

    @handles
    def _on_entity_removed(self, removed: EntityRemoved) -> None:
        for content in self._listed.pop(removed.guid, ()):
            del self._listed_in[content.guid]
        if removed.guid == self._open:
            self._set_open(None)
        elif removed.guid in self._shown:
            self._mark_stale()

    def _leave(self, container: int) -> None:
        self.emit(Send(message=NoLongerViewingContents(container=container)))

    def _set_open(self, container: int | None) -> None:
        self._open = container
        self._track(container)
        self._mark_stale()

    def _list(self, container: int, contents: tuple[Content, ...]) -> None:
        self._purge_deleted()
        for content in (*self._listed.get(container, ()), *contents):
            self._unlist(content.guid)
        self._listed[container] = list({content.guid: content for content in contents}.values())
        self._listed_in.update((content.guid, container) for content in contents)
        self._mark_stale()

    def _purge_deleted(self) -> None:
        while self._deleted:
            self._unlist(self._deleted.pop())

    def _unlist(self, guid: int) -> None:
        if (container := self._listed_in.pop(guid, None)) is not None:
            self._listed[container] = [each for each in self._listed[container] if each.guid != guid]
            self._mark_stale()

    def _mark_stale(self) -> None:
        if not self._stale:
            self._stale = True
            self.emit(_Publish())

    @handles
    def _publish(self, _: _Publish) -> None:
        self.publish_pending()

    def publish_pending(self) -> None:
        if not self._stale:
            return
        self._stale = False
        inventory, container = self._build_inventory(), self._build_open_container()
        packs = (*inventory.packs, *([container] if container else ()))
        held = (*inventory.equipment, *(item for pack in packs for item in pack.contents))
        self._shown = {each.guid for each in (*packs, *held)} | {self._open or 0}
        if inventory != self._inventory:
            self._inventory = inventory
            self.emit(inventory)
        if container != self._container:
            self._container = container
            self.emit(ContainerChanged(container=container))

    def _build_inventory(self) -> Inventory:
        if self.player is None:
            return Inventory()
        me = self.entities.get(self.player)
        main = self._pack(
            self.player,
            MAIN_PACK,
            (me and me.game.item_capacity) or _USUAL_CAPACITY,
            (me and me.game.container_capacity) or _USUAL_PACK_CAPACITY,
        )
        side = (self._pack_of(each) for each in main.packs if each.game.item_capacity and each.guid != self.player)
        worn = (each for each in self.entities.values() if each.wielder == self.player)
        totals = me.properties.ints if me else {}
        return Inventory(
            packs=(main, *side),
            equipment=tuple(sorted(worn, key=lambda item: item.wielded_location or 0)),
            burden=totals.get(_BURDEN, 0),
            coins=totals.get(_COINS, 0),
        )

    def _build_open_container(self) -> Pack | None:
        """Returns the open chest or corpse, once every item that the server listed in it has been described."""
        if self._open not in self.entities:
            return None
        pack = self._pack_of(self.entities[self._open])
        was_open = self._container is not None and self._container.guid == pack.guid
        listed = {content.guid for content in self._listed.get(pack.guid, ())} - self._deleted
        return pack if was_open or len(pack.contents) == len(listed) else None

    def _pack_of(self, container: Entity) -> Pack:
        game = container.game
        return self._pack(container.guid, game.name, game.item_capacity or 0, game.container_capacity or 0)

    def _pack(self, guid: int, name: str, capacity: int, pack_capacity: int) -> Pack:
        known = (self.entities.get(content.guid) for content in self._listed.get(guid, ()))
        contents = [each for each in known if each and each.container == guid]
        if guid == self.player:  # A capture may begin after the list was sent.
            contents += (e for e in self.entities.values() if e.container == guid and e.guid not in self._listed_in)
        return Pack(
            guid=guid,
            name=name,
            items=tuple(each for each in contents if not takes_pack_slot(each)),
            packs=tuple(each for each in contents if takes_pack_slot(each)),
            capacity=capacity,
            pack_capacity=pack_capacity,
        )
