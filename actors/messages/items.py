"""The inventory, open containers and vendors, and requests about items."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from pydantic import Field, PositiveInt

from actors.messages.base import ActorMessage
from actors.messages.chat import ChatLine
from actors.messages.entity import Entity
from actors.messages.naming import display_name, is_called
from actors.messages.property_table import PropertyTable
from actors.messages.requests import Intent
from physics.rays import Ray
from protocol import properties
from protocol.codec import Message
from protocol.enums import DescriptionFlag, ItemType
from protocol.messages.appraisal import ArmorProfile, CreatureProfile, IdentifyObjectResponse, WeaponProfile
from protocol.messages.objects import GameDescription

LOCKED_SOUND = 0x94
"""The sound of someone trying a locked door or chest."""

_NOTE_SELL_RATE = 1.15
_LARGEST_PRICE = 2**32 - 1
_NOT_USABLE, _USABLE_FROM_NEARBY, _NEEDS_TARGET = 0x1, 0x20, 0xFFFF0000
"""Bits of a description's `usable`."""


def takes_pack_slot(item: Entity) -> bool:
    """Returns whether it is a pack or a focus. These have slots of their own, and go only in the main pack."""
    return bool(item.flags & DescriptionFlag.REQUIRES_PACK_SLOT or item.game.item_capacity)


def is_container(entity: Entity) -> bool:
    opens = entity.flags & (DescriptionFlag.OPENABLE | DescriptionFlag.CORPSE)
    return bool(opens or entity.game.item_type & ItemType.CONTAINER) and not entity.is_creature


def is_vendor(entity: Entity) -> bool:
    return bool(entity.flags & DescriptionFlag.VENDOR)


def is_usable(entity: Entity) -> bool:
    """Returns whether its description allows it to be used where it is. Most items must be picked up first."""
    usable = entity.game.usable or 0
    return not usable & _NOT_USABLE and bool(not entity.loose or usable & _USABLE_FROM_NEARBY)


def is_tool(item: Entity) -> bool:
    """Returns whether it is used on a target straight from a pack, as a key or a healing kit is."""
    return bool((item.game.usable or 0) & _NEEDS_TARGET) and not item.game.valid_locations


def can_use_on(tool: Entity, target: Entity) -> bool:
    return is_tool(tool) and tool.guid != target.guid and bool((tool.game.target_type or 0) & target.game.item_type)


def room_to_merge(source: Entity, target: Entity) -> int:
    """How many of the source would fit in the target's stack."""
    if source.guid == target.guid or source.class_id != target.class_id:
        return 0
    return max(0, min(source.stack_size, target.max_stack_size - target.stack_size))


class Pack(ActorMessage):
    """A pack, a chest or a corpse, with its contents in the server's order."""

    guid: int
    name: str
    items: tuple[Entity, ...] = ()
    packs: tuple[Entity, ...] = ()
    """The contents that take a pack slot."""
    capacity: int = 0
    pack_capacity: int = 0

    @property
    def contents(self) -> tuple[Entity, ...]:
        return self.items + self.packs

    def has_room_for(self, item: Entity) -> bool:
        if item.container == self.guid:
            return True
        return len(self.packs) < self.pack_capacity if takes_pack_slot(item) else len(self.items) < self.capacity


class Inventory(ActorMessage):
    """All that the character has. Published whenever any of it changes."""

    packs: tuple[Pack, ...] = ()
    """The main pack, whose guid is the character's, and then the side packs."""
    equipment: tuple[Entity, ...] = ()
    burden: int = 0
    coins: int = 0

    @property
    def inventory(self) -> tuple[Entity, ...]:
        return tuple(item for pack in self.packs for item in pack.contents)

    def find(self, guid: int) -> Entity | None:
        return next((item for item in self.inventory + self.equipment if item.guid == guid), None)

    def pack(self, guid: int | None) -> Pack | None:
        return next((pack for pack in self.packs if pack.guid == guid), None)


class ContainerChanged(ActorMessage):
    container: Pack | None
    """The chest or corpse that is open."""


class Ware(ActorMessage):
    """Something that a vendor sells."""

    guid: int
    game: GameDescription
    supply: int | None
    """None when it is endless."""
    rate: float

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def display_name(self) -> str:
        return display_name(self.game)

    @property
    def price(self) -> int:
        """The price of one."""
        return self.cost(1)

    def cost(self, amount: int) -> int:
        """Returns the price of an amount. ACE rounds up once per stack, so it can be less than amount times `price`."""
        each = (self.game.value or 0) // (self.game.stack_size or 1)
        rate = _NOTE_SELL_RATE if self.game.item_type == ItemType.PROMISSORY_NOTE else self.rate
        per_stack = self.game.max_stack_size or 1
        stacks, rest = divmod(amount, per_stack)

        def for_stack(size: int) -> int:
            return max(1, math.ceil(_rated(rate, each * size) - 0.1)) if size else 0

        return stacks * for_stack(per_stack) + for_stack(rest)


class Vendor(ActorMessage):
    """A vendor who is showing us their stock."""

    guid: int
    name: str
    stock: tuple[Ware, ...]
    buys_types: int
    buy_rate: float
    currency: str = "pyreals"
    currency_class: int | None = None
    """The class id of the items in which prices are given, if that is not coin."""

    def ware(self, name: str) -> Ware:
        """Returns the first ware with this name, in any letter case."""
        for ware in self.stock:
            if is_called(ware.game, name):
                return ware
        raise LookupError(f"{self.name} sells nothing called {name!r}.")

    def offer(self, item: Entity) -> int | None:
        """The pyreals that they pay for the whole stack; None if they do not buy it."""
        if not item.game.item_type & self.buys_types or not item.value or item.flags & DescriptionFlag.RETAINED:
            return None
        rate = 1.0 if item.game.item_type == ItemType.PROMISSORY_NOTE else self.buy_rate
        return max(1, math.floor(_rated(rate, item.value) + 0.1))

    def funds(self, inventory: Inventory) -> int:
        """Returns how much of the vendor's currency we have."""
        if self.currency_class is None:
            return inventory.coins
        return sum(item.stack_size for item in inventory.inventory if item.class_id == self.currency_class)


def _rated(rate: float, value: int) -> float:
    """Multiplies a value by a rate in single precision, as the server does."""
    if not 0 <= rate * value <= _LARGEST_PRICE:
        return _LARGEST_PRICE
    return float(np.float32(rate) * np.float32(value))


class VendorChanged(ActorMessage):
    vendor: Vendor | None


class LeaveVendor(ActorMessage):
    """Closes the open vendor. The server is not told: it notices when we walk away."""


class Appraisal(ActorMessage):
    """What examining something showed."""

    guid: int
    game: GameDescription
    success: bool
    """False when the character's skill fell short, and so it shows less."""
    facts: tuple[tuple[str, str], ...] = ()
    """Headings and their values, as text."""
    spells: tuple[int, ...] = ()
    description: str = ""
    reply: IdentifyObjectResponse = Field(repr=False)
    """The server's message, from which the tables and profiles below come."""

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def display_name(self) -> str:
        return display_name(self.game, self.game.stack_size or 1)

    @property
    def ints(self) -> PropertyTable[int]:
        return PropertyTable(self.reply.ints, properties.IntKey)

    @property
    def int64s(self) -> PropertyTable[int]:
        return PropertyTable(self.reply.int64s, properties.Int64Key)

    @property
    def bools(self) -> PropertyTable[int]:
        return PropertyTable(self.reply.bools, properties.BoolKey)

    @property
    def floats(self) -> PropertyTable[float]:
        return PropertyTable(self.reply.floats, properties.FloatKey)

    @property
    def strings(self) -> PropertyTable[str]:
        return PropertyTable(self.reply.strings, properties.StringKey)

    @property
    def data_ids(self) -> PropertyTable[int]:
        return PropertyTable(self.reply.data_ids, properties.DataIdKey)

    @property
    def weapon(self) -> WeaponProfile | None:
        return self.reply.weapon

    @property
    def armor(self) -> ArmorProfile | None:
        return self.reply.armor

    @property
    def creature(self) -> CreatureProfile | None:
        return self.reply.creature

    def lines(self) -> Iterator[str]:
        yield self.display_name
        yield from (f"{heading}: {value}" for heading, value in self.facts)
        yield from self.description.splitlines()

    def __str__(self) -> str:
        return "\n".join(self.lines())


class Examined(ActorMessage):
    """An `Examine` request's result. It comes just before the `RequestFinished`."""

    request: Intent
    appraisal: Appraisal


class Question(ActorMessage):
    """The server wants a yes or a no, and waits about 30 s for it."""

    kind: int
    """A `ConfirmationType`."""
    context: int
    text: str
    asker: str = ""
    """The name of the player who invites us to a fellowship or offers an oath."""


class QuestionsChanged(ActorMessage):
    questions: tuple[Question, ...]


class Answer(Intent):
    question: Question
    accept: bool


class QuestionAnswered(ActorMessage):
    """The answer has been sent, so Questions can close it."""

    question: Question


class Reply(NamedTuple):
    """What answered a Use, each in the order of its arrival."""

    lines: tuple[ChatLine, ...] = ()
    """What the thing said, and the notices that came with it."""
    items: tuple[Entity, ...] = ()
    """What it put in our packs."""
    changes: tuple[Message, ...] = ()
    """The server's messages that changed it or us, such as a door's `SetState` or an `UpdateTitle`."""

    @property
    def text(self) -> str:
        """The text of the lines, one below the other."""
        return "\n".join(line.text for line in self.lines)


class ItemIntent(Intent):
    """A request about an item. These are queued, and once one has started no step takes more than 30 s."""

    guid: int


class Use(ItemIntent):
    pass


class UseOn(ItemIntent):
    target: int


class UseTool(ItemIntent):
    """Asks the player what to use a tool on."""


class Open(ItemIntent):
    """Opens a door, a container or a vendor, unless it is open."""


class Close(ItemIntent):
    pass


class Put(ItemIntent):
    """Moves an item into a pack or a chest, from wherever it is."""

    container: int | None = None
    """None is the first of our packs with room; an item that is in one of them already stays there."""
    position: int = 0


class Equip(ItemIntent):
    slots: int | None = None
    """Which of the `EquipSlot`s that it fits to use."""


class Drop(ItemIntent):
    amount: PositiveInt | None = None


class Give(ItemIntent):
    target: int
    amount: PositiveInt | None = None


class Split(ItemIntent):
    amount: PositiveInt
    container: int | None = None


class Merge(ItemIntent):
    target: int
    amount: PositiveInt | None = None


class Examine(ItemIntent):
    """Appraises something, without waiting in the queue."""


class Buy(ItemIntent):
    """Buys from the open vendor. `guid` is that of a ware."""

    amount: PositiveInt = 1


class Sell(Intent):
    guids: tuple[int, ...]


class DragToWorld(ActorMessage):
    """An item was dragged onto the landscape."""

    guid: int
    ray: Ray
    name_plate: int | None = None


class DropOn(Intent):
    """Uses it on what it suits, gives it to a creature, puts it on or in a chest, or drops it on the ground."""

    guid: int
    target: int | None


def usual_action(item: Entity, *, is_ours: bool) -> ItemIntent:
    """Returns the request for a double click on something in a pack or a chest, or on our body."""
    if item.wielder or not is_ours:
        return Put(guid=item.guid)
    if item.game.valid_locations:
        return Equip(guid=item.guid)
    return UseTool(guid=item.guid) if is_tool(item) else Use(guid=item.guid)
