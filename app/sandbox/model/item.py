"""Items and the packs that hold them, as the server keeps them. Nothing here sends anything."""

from collections.abc import Iterable, Iterator

from app.sandbox.model.catalog import KEY, KIT, ItemTemplate
from app.sandbox.model.entity import USABLE_NEARBY, Entity
from app.sandbox.village import Hold
from physics.coordinates import Pose
from protocol.enums import ContainerType, DescriptionFlag, EquipSlot, ItemType, PhysicsState
from protocol.messages.items import Content, InventoryPutObjInContainer, ViewContents
from protocol.messages.objects import Attachment, CreateObject, GameDescription
from protocol.messages.properties import PublicUpdatePropertyInt, SetStackSize
from protocol.properties import IntKey

ITEM_STATE = PhysicsState.GRAVITY | PhysicsState.IGNORE_COLLISIONS | PhysicsState.ETHEREAL
NOWHERE = Pose(0, 0.0, 0.0, 0.0)
ATTACHMENTS: dict[int, tuple[Hold, int]] = {
    EquipSlot.MELEE_WEAPON: (Hold.RIGHT_HAND, 1),
    EquipSlot.HELD: (Hold.RIGHT_HAND, 1),
    EquipSlot.MISSILE_WEAPON: (Hold.LEFT_HAND, 3),
    EquipSlot.SHIELD: (Hold.SHIELD, 6),
}
"""The attachment point and placement for each slot whose item is visible on the body."""

_UNUSABLE, _FROM_A_PACK, _ON_A_THING, _ON_ANYONE = 0x1, 0x8, 0x200008, 0x220008
_TARGETS = {KEY: (_ON_A_THING, ItemType.MISC | ItemType.CONTAINER), KIT: (_ON_ANYONE, ItemType.CREATURE)}
_COMBAT_USES: dict[int, int] = {
    EquipSlot.MELEE_WEAPON: 1,
    EquipSlot.MISSILE_WEAPON: 2,
    EquipSlot.AMMUNITION: 3,
    EquipSlot.SHIELD: 4,
}
_ARROWS = 1


def _description(template: ItemTemplate) -> GameDescription:
    usable, target_type = _TARGETS.get(template, (_FROM_A_PACK if template.restores else _UNUSABLE, None))
    flags = DescriptionFlag.ATTACKABLE  # ACE marks nearly everything so.
    flags |= DescriptionFlag.OPENABLE if template.capacity else 0
    flags |= DescriptionFlag.FOOD if template.restores else 0
    flags |= DescriptionFlag.HEALER if template is KIT else 0
    if template.pages:
        usable, flags = _FROM_A_PACK | USABLE_NEARBY, flags | DescriptionFlag.BOOK
    return GameDescription(
        name=template.name,
        class_id=template.class_id,
        icon=template.icon,
        item_type=template.item_type,
        description_flags=flags,
        item_capacity=template.capacity or None,
        ammo_type=_ARROWS if template.item_type == ItemType.MISSILE_WEAPON else None,
        usable=usable,
        target_type=target_type,
        combat_use=_COMBAT_USES.get(template.slots),
        max_structure=template.uses or None,
        max_stack_size=template.max_stack if template.max_stack > 1 else None,
        valid_locations=template.slots or None,
        workmanship=1.0 if template.material else None,
        material=template.material or None,
    )


class Item(Entity):
    """An item or a stack, which is in the landscape, in a pack or equipped."""

    def __init__(self, guid: int, template: ItemTemplate, count: int = 1, pose: Pose = NOWHERE) -> None:
        super().__init__(guid, _description(template), template.model, pose, ITEM_STATE)
        self.template = template
        self.count = count
        self.uses = template.uses
        self.contents = Pack(guid, template.capacity, item=self) if template.capacity else None
        self.inside: Pack | None = None
        """The pack that holds it. For an equipped item, that is its wielder's main pack."""
        self.slot = 0
        """The EquipSlot bits where it is equipped, or 0."""

    @property
    def root(self) -> "Pack | None":
        return self.inside.root if self.inside else None

    @property
    def burden(self) -> int:
        return self.template.burden * self.count + (self.contents.burden if self.contents else 0)

    @property
    def value(self) -> int:
        return self.template.value * self.count

    @property
    def label(self) -> str:
        """The name with its count, such as "Dagger" or "12 Arrows"."""
        return self.name if self.count == 1 else f"{self.count:,} {self.name}s"

    @property
    def content(self) -> Content:
        return Content(guid=self.guid, container_type=ContainerType.PACK if self.contents else ContainerType.ITEM)

    def description(self) -> CreateObject:
        created = super().description()
        holder = self.inside.guid if self.inside else None
        game = self.game.replace(
            value=self.value or None,
            burden=min(self.burden, 0xFFFF) or None,
            structure=self.uses or None,
            stack_size=self.count if self.game.max_stack_size else None,
            container=None if self.slot else holder,
            wielder=holder if self.slot else None,
            wielded_location=self.slot or None,
        )
        physics = created.physics.replace(position=None) if holder else created.physics
        if holder and self.slot in ATTACHMENTS:
            hold, placement = ATTACHMENTS[self.slot]
            physics = physics.replace(parent=Attachment(guid=holder, location=hold), placement=placement)
        return created.replace(game=game, physics=physics)

    def stack_update(self, change: int) -> SetStackSize:
        self.count += change
        stamp = self.property_stamp(PublicUpdatePropertyInt, IntKey.STACK_SIZE)
        return SetStackSize(stamp=stamp, guid=self.guid, size=self.count, value=self.value)

    def placement_event(self, container: int, placement: int = 0) -> InventoryPutObjInContainer:
        kind = self.content.container_type
        return InventoryPutObjInContainer(guid=self.guid, container=container, placement=placement, container_type=kind)

    def detach(self) -> None:
        if self.inside:
            (self.inside.equipped if self.slot else self.inside.slots_for(self)).remove(self)
        self.inside, self.slot = None, 0


class Pack:
    """The contents of a character, side pack, chest or corpse. Items and side packs have separate slots."""

    def __init__(self, guid: int, item_slots: int, pack_slots: int = 0, *, item: Item | None = None) -> None:
        self.guid = guid
        self.items: list[Item] = []
        self.packs: list[Item] = []
        self.equipped: list[Item] = []
        self._item_slots = item_slots
        self._pack_slots = pack_slots
        self._item = item

    @property
    def root(self) -> "Pack":
        """The outermost pack around this one."""
        return (self._item.root if self._item else None) or self

    @property
    def burden(self) -> int:
        return sum(item.burden for item in (*self.items, *self.packs, *self.equipped))

    def all_items(self) -> Iterator[Item]:
        yield from self.items
        for side_pack in self._side_packs():
            yield from side_pack.items
        yield from self.packs
        yield from self.equipped

    def find(self, guid: int) -> Item | None:
        return next((item for item in self.all_items() if item.guid == guid), None)

    def equipped_in(self, slots: int) -> Item | None:
        return next((item for item in self.equipped if item.slot & slots), None)

    def slots_for(self, item: Item) -> list[Item]:
        return self.packs if item.contents else self.items

    def has_room(self, item: Item) -> bool:
        row = self.slots_for(item)
        return item in row or len(row) < (self._pack_slots if item.contents else self._item_slots)

    def free_slots(self) -> tuple[int, int]:
        """Returns the free item slots, counting those in side packs, and the free slots for side packs."""
        for_items = sum(pack._item_slots - len(pack.items) for pack in (self, *self._side_packs()))
        return for_items, self._pack_slots - len(self.packs)

    def pack_with_room(self, item: Item) -> "Pack | None":
        """Returns this pack if the item fits in it, or else the first side pack with room."""
        return next((pack for pack in (self, *self._side_packs()) if pack.has_room(item)), None)

    def add(self, item: Item, placement: int = 0) -> None:
        item.detach()
        item.inside = self
        self.slots_for(item).insert(placement, item)

    def fill(self, items: Iterable[Item]) -> None:
        for item in items:
            self.add(item, len(self.slots_for(item)))

    def equip(self, item: Item, slot: int) -> None:
        item.detach()
        item.inside, item.slot = self, slot
        self.equipped.append(item)

    def view(self) -> ViewContents:
        return ViewContents(container=self.guid, contents=tuple(item.content for item in (*self.items, *self.packs)))

    def _side_packs(self) -> list["Pack"]:
        return [item.contents for item in self.packs if item.contents]


def make_stacks(guids: Iterator[int], goods: Iterable[tuple[ItemTemplate, int]]) -> list[Item]:
    """Creates the items, in as few stacks as will hold them."""
    return [
        Item(next(guids), template, min(template.max_stack, count - made))
        for template, count in goods
        for made in range(0, count, template.max_stack)
    ]
