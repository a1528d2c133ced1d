"""Buying and keeping a house, and who may enter it."""

from collections.abc import Mapping
from typing import Annotated

from protocol.codec import (
    I32,
    U8,
    U32,
    Bool,
    ClientText,
    Counted,
    GameAction,
    GameEvent,
    Guid,
    Hashed,
    Id,
    Named,
    Struct,
    Text,
)
from protocol.enums import HouseType
from protocol.messages.movement import Position
from protocol.messages.named import ErrorName
from protocol.messages.objects import HouseRestrictions

House = Annotated[U32, Named(HouseType)]


class Payment(Struct):
    due: I32
    paid: I32 = 0
    class_id: U32
    name: Text
    plural_name: Text


Payments = Annotated[tuple[Payment, ...], Counted(U32)]


class Guest(Struct):
    may_use_storage: Bool = 0
    name: Text


class HouseProfile(GameEvent, sub_opcode=0x021D):
    """A house's price, rent and requirements, as its covenant crystal shows them. A limit of -1 is no limit."""

    crystal: Guid
    house_id: U32
    owner: Guid = 0
    flags: Id = 0
    min_level: I32 = -1
    max_level: I32 = -1
    min_rank: I32 = -1
    max_rank: I32 = -1
    rent_free: Bool = 0
    type: House
    owner_name: Text = ""
    price: Payments
    rent: Payments


class QueryLord(GameAction, sub_opcode=0x0258):
    crystal: Guid


class BuyHouse(GameAction, sub_opcode=0x021C):
    crystal: Guid
    items: Annotated[tuple[Guid, ...], Counted(U32)]


class RentHouse(GameAction, sub_opcode=0x0221):
    crystal: Guid
    items: Annotated[tuple[Guid, ...], Counted(U32)]


class AbandonHouse(GameAction, sub_opcode=0x021F):
    """Gives up the player's house."""


class HouseQuery(GameAction, sub_opcode=0x021E):
    """Asks about the player's house. Answered with HouseData, or with HouseStatus if there is none."""


class HouseData(GameEvent, sub_opcode=0x0225):
    bought_time: U32
    rent_time: U32
    type: House
    rent_free: Bool = 0
    price: Payments
    rent: Payments
    position: Position


class HouseStatus(GameEvent, sub_opcode=0x0226):
    """Says that the player has no house: the answer to HouseQuery, or the notice of an eviction."""

    error: ErrorName = 2


class UpdateRentTime(GameEvent, sub_opcode=0x0227):
    rent_time: U32


class UpdateRentPayment(GameEvent, sub_opcode=0x0228):
    rent: Payments


class HouseTransaction(GameEvent, sub_opcode=0x0259):
    error: ErrorName


class ListAvailableHouses(GameAction, sub_opcode=0x0270):
    type: House


class AvailableHouses(GameEvent, sub_opcode=0x0271):
    type: House
    cells: Annotated[tuple[Id, ...], Counted(U32)]
    total: I32


class HouseUpdateRestrictions(GameEvent, sub_opcode=0x0248):
    stamp: U8 = 0
    guid: Guid
    restrictions: HouseRestrictions


class RequestFullGuestList(GameAction, sub_opcode=0x024D):
    """Asks for the house's guest list. Answered with UpdateGuestList."""


class UpdateGuestList(GameEvent, sub_opcode=0x0257):
    version: Id = 0x10000002
    flags: Id = 0
    monarch: Guid = 0
    guests: Annotated[Mapping[Guid, Guest], Hashed(64)] = {}
    roommates: Annotated[tuple[Guid, ...], Counted(U32)] = ()


class AddPermanentGuest(GameAction, sub_opcode=0x0245):
    name: ClientText


class RemovePermanentGuest(GameAction, sub_opcode=0x0246):
    name: ClientText


class RemoveAllPermanentGuests(GameAction, sub_opcode=0x025E):
    """Empties the house's guest list."""


class SetOpenHouseStatus(GameAction, sub_opcode=0x0247):
    open: Bool


class ChangeStoragePermission(GameAction, sub_opcode=0x0249):
    name: ClientText
    allowed: Bool


class AddAllStoragePermission(GameAction, sub_opcode=0x025C):
    """Lets every guest use the house's storage."""


class RemoveAllStoragePermission(GameAction, sub_opcode=0x024C):
    """Stops every guest from using the house's storage."""


class ModifyAllegianceGuestPermission(GameAction, sub_opcode=0x0267):
    allowed: Bool


class ModifyAllegianceStoragePermission(GameAction, sub_opcode=0x0268):
    allowed: Bool


class BootSpecificHouseGuest(GameAction, sub_opcode=0x024A):
    name: ClientText


class BootEveryone(GameAction, sub_opcode=0x025F):
    """Sends everyone else off the player's property, guests included."""


class SetHooksVisibility(GameAction, sub_opcode=0x0266):
    visible: Bool
