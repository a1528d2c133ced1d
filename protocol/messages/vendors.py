"""Buying, selling and salvaging."""

from typing import Annotated

from protocol.codec import (
    F32,
    F64,
    I24,
    I32,
    U8,
    U32,
    Bool,
    Counted,
    GameAction,
    GameEvent,
    Guid,
    IfBytesRemain,
    IfFlag,
    Named,
    Struct,
    Text,
)
from protocol.enums import ItemType
from protocol.messages.named import MaterialName
from protocol.messages.objects import GameDescription
from protocol.messages.properties import SkillKey


class Goods(Struct):
    amount: I24
    """How many there are. In a vendor's stock, -1 is an endless supply."""
    has_description: U8 = 0
    guid: Guid
    description: Annotated[GameDescription | None, IfFlag(0xFF, "has_description")] = None


GoodsList = Annotated[tuple[Goods, ...], Counted(U32)]


class ApproachVendor(GameEvent, sub_opcode=0x0062):
    vendor: Guid
    buys_types: Annotated[U32, Named(ItemType)]
    buys_from_value: U32 = 0
    buys_up_to_value: U32
    buys_magic_items: Bool = 1
    buy_rate: F32
    """What the vendor pays, as a multiplier of an item's value."""
    sell_rate: F32
    currency: U32 = 0
    """The class id of what the vendor takes instead of pyreals."""
    currency_held: U32 = 0
    currency_name: Text = ""
    stock: GoodsList


class BuyItems(GameAction, sub_opcode=0x005F):
    vendor: Guid
    goods: GoodsList
    currency: Annotated[U32 | None, IfBytesRemain()] = None
    """The original client adds it; ACE does not read it."""


class SellItems(GameAction, sub_opcode=0x0060):
    vendor: Guid
    goods: GoodsList


class SalvageItems(GameAction, sub_opcode=0x027D):
    tool: Guid
    items: Annotated[tuple[Guid, ...], Counted(U32)]


class Salvage(Struct):
    material: MaterialName
    workmanship: F64
    units: U32


class SalvageOperationsResult(GameEvent, sub_opcode=0x02B4):
    skill: SkillKey
    unsuitable: Annotated[tuple[Guid, ...], Counted(U32)] = ()
    results: Annotated[tuple[Salvage, ...], Counted(U32)]
    bonus_percent: I32 = 0
