"""Vendors and their wares, and requests to buy and sell."""

import math

import numpy as np
from pydantic import PositiveInt

from actors.messages.base import ActorMessage
from actors.messages.entity import Entity
from actors.messages.items import Inventory, ItemIntent
from actors.messages.naming import display_name, is_called
from actors.messages.requests import Intent
from protocol.enums import DescriptionFlag, ItemType
from protocol.messages.objects import GameDescription

_NOTE_SELL_RATE = 1.15
_LARGEST_PRICE = 2**32 - 1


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


class Buy(ItemIntent):
    """Buys from the open vendor. `guid` is that of a ware."""

    amount: PositiveInt = 1


class Sell(Intent):
    guids: tuple[int, ...]
