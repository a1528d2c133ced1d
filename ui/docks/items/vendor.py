"""The Vendor dock: the vendor's stock, and a basket of items to sell."""

from PySide6.QtWidgets import QPushButton, QSpinBox

from actors.messages.entity import Entity
from actors.messages.interaction import Toast
from actors.messages.items import Buy, Examine, Sell, Ware
from ui.bus import UiBus
from ui.docks.items.actions import ItemActions
from ui.docks.items.grid import Cell, Grid, cell_of
from ui.docks.items.parts import VisitDock, heading, row_of
from ui.theme import Tone, plain_label

_MOST_AT_ONCE = 9999


class VendorDock(VisitDock):
    def __init__(self, bus: UiBus, hands: ItemActions) -> None:
        super().__init__("Vendor")
        self._bus, self._hands = bus, hands
        self._offered: list[int] = []
        self.name, self.funds = heading(), plain_label(tone=Tone.ACCENT)
        self.funds.setMinimumWidth(1)  # Or the server's name for a currency could widen the window.
        self.stock = Grid(hands.icons, as_list=True)
        self.amount = QSpinBox(minimum=1, prefix="\N{MULTIPLICATION SIGN} ")
        self.buy = QPushButton()
        self.basket = Grid(hands.icons, scrolls=False)
        self.sell = QPushButton()
        title, buying = row_of(self.name, self.funds), row_of(self.buy, self.amount)
        self.lay_out(title, (self.stock, 1), buying, self.basket, row_of(self.sell))

        self.stock.chosen.connect(self._choose)
        self.stock.opened.connect(self._buy_row)
        self.stock.menu_wanted.connect(lambda guid, _: hands.send(Examine(guid=guid)))
        self.amount.valueChanged.connect(lambda _: self._refresh())
        self.buy.clicked.connect(self._buy)
        for grid in (self.stock, self.basket):
            grid.dropped.connect(lambda guid, _: self._offer(guid))
        self.basket.chosen.connect(self._take_back)
        self.sell.clicked.connect(lambda: hands.send(Sell(guids=tuple(self._offered))))
        hands.changed.connect(self._refresh)
        self._refresh()

    @property
    def _ware(self) -> Ware | None:
        stock = self._hands.vendor.stock if self._hands.vendor else ()
        return next((ware for ware in stock if ware.guid == self.stock.marked), None)

    def _refresh(self) -> None:
        vendor, belongings, ware = self._hands.vendor, self._hands.belongings, self._ware
        funds = vendor.funds(belongings) if vendor else 0
        self.name.setText(vendor.name if vendor else "No vendor is open")
        self.funds.setText(f"You have {funds:,} {vendor.currency}" if vendor else "")
        self.stock.show_cells([_ware_cell(each) for each in vendor.stock] if vendor else [])
        self.amount.setMaximum(max(1, ware.supply) if ware and ware.supply is not None else _MOST_AT_ONCE)
        cost = ware.cost(self.amount.value()) if ware else None
        self.buy.setText("Choose something to buy" if cost is None else f"Buy for {cost:,}")
        self.buy.setEnabled(cost is not None and cost <= funds)

        offers = self._offers()
        self._offered = [item.guid for item, _ in offers]
        cells = [cell_of(item, f"Sells for {offer:,}. Click to keep it") for item, offer in offers]
        self.basket.show_cells([*cells, Cell(label="Drop to sell")])
        self.sell.setText(f"Sell for {sum(offer for _, offer in offers):,}" if offers else "Drag items here to sell")
        self.sell.setEnabled(bool(offers))
        self.follow(vendor.guid if vendor else None)

    def _offers(self) -> list[tuple[Entity, int]]:
        vendor = self._hands.vendor
        items = filter(None, map(self._hands.belongings.find, self._offered))
        return [(item, offer) for item in items if vendor and (offer := vendor.offer(item))]

    def _choose(self, row: int) -> None:
        if self.stock.guid_at(row) != self.stock.marked:
            self.stock.mark(self.stock.guid_at(row))
            self.amount.setValue(1)
            self._refresh()

    def _buy_row(self, row: int) -> None:
        self._choose(row)
        self._buy()

    def _buy(self) -> None:
        if ware := self._ware:
            self._hands.send(Buy(guid=ware.guid, amount=self.amount.value()))

    def _offer(self, guid: int) -> None:
        vendor, item = self._hands.vendor, self._hands.belongings.find(guid)
        if vendor and item and vendor.offer(item) is None:
            self._bus.deliver(Toast(text=f"{vendor.name} does not buy the {item.name}."))
        elif guid not in self._offered:
            self._offered.append(guid)
            self._refresh()

    def _take_back(self, row: int) -> None:
        self._offered = [guid for guid in self._offered if guid != self.basket.guid_at(row)]
        self._refresh()


def _ware_cell(ware: Ware) -> Cell:
    badge = str(ware.supply) if ware.supply and ware.supply > 1 else ""
    return Cell(ware.guid, ware.game, f"{ware.price:,}", f"{ware.name}\nRight-click to examine it", badge)
