"""Vendors: the open vendor and their stock."""

from collections.abc import Iterator

from actors.items.proximity import ProximityTracker
from actors.messages.vendors import LeaveVendor, Vendor, VendorChanged, Ware
from actors.messages.world import EntityRemoved
from actors.requests.sources import StateSource
from actors.runtime.actor import handles
from actors.runtime.bus import Bus
from protocol.messages.vendors import ApproachVendor


class Vendors(ProximityTracker, StateSource):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._vendor: Vendor | None = None

    def current_state(self) -> Iterator[VendorChanged]:
        yield VendorChanged(vendor=self._vendor)

    @handles
    def _show(self, approach: ApproachVendor) -> None:
        keeper = self.entities.get(approach.vendor)
        stock = (
            Ware(guid=each.guid, game=game, supply=None if each.amount < 0 else each.amount, rate=approach.sell_rate)
            for each in approach.stock
            if (game := each.description)
        )
        self._vendor = Vendor(
            guid=approach.vendor,
            name=keeper.name if keeper else "The vendor",
            stock=tuple(stock),
            buys_types=approach.buys_types,
            buy_rate=approach.buy_rate,
            currency=approach.currency_name or "pyreals",
            currency_class=approach.currency or None,
        )
        if approach.vendor != self._target:
            self._track(approach.vendor)
        self.emit(VendorChanged(vendor=self._vendor))

    @handles
    def _close(self, message: LeaveVendor | EntityRemoved) -> None:
        if self._vendor and (isinstance(message, LeaveVendor) or message.guid == self._vendor.guid):
            self._leave(self._vendor.guid)

    def _leave(self, target: int) -> None:
        self._vendor = None
        self._track(None)
        self.emit(VendorChanged(vendor=None))
