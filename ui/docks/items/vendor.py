"""The Vendor panel: the vendor's stock, and a basket of items to sell."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QSpinBox

from actors.messages.appraisals import Examine
from actors.messages.entity import Entity
from actors.messages.interaction import Toast
from actors.messages.vendors import Buy, Sell, Ware
from ui.bus import UiBus
from ui.docks.items.actions import ItemActions
from ui.docks.items.grid import Cell, Grid, cell_of
from ui.docks.items.parts import SourcePanel, row_of
from ui.theme import Tone, plain_label

_MAX_AMOUNT = 9999


class VendorPanel(SourcePanel):
    inventory_wanted = Signal()

    def __init__(self, bus: UiBus, actions: ItemActions) -> None:
        super().__init__("Vendor", bus.send)
        self._bus, self._actions = bus, actions
        self._basket_guids: list[int] = []
        self.funds = plain_label(tone=Tone.ACCENT)
        self.funds.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # A currency can be long.
        self.stock = Grid(actions.icons, as_list=True, most_rows=5)
        self.amount = QSpinBox(minimum=1, prefix="\N{MULTIPLICATION SIGN} ")
        self.buy = QPushButton()
        self.basket = Grid(actions.icons, scrolls=False)
        self.sell = QPushButton()
        self.lay_out(self.funds, (self.stock, 1), row_of(self.buy, self.amount), self.basket, row_of(self.sell))

        self.stock.cell_clicked.connect(self._choose)
        self.stock.opened.connect(self._buy_row)
        self.stock.menu_requested.connect(lambda guid, _: actions.send(Examine(guid=guid)))
        self.amount.valueChanged.connect(lambda _: self._refresh())
        self.buy.clicked.connect(self._buy)
        self.amount.lineEdit().returnPressed.connect(self.buy.click)
        for grid in (self.stock, self.basket):
            grid.dropped.connect(lambda guid, _: self._add_to_basket(guid))
        self.basket.cell_clicked.connect(self._remove_from_basket)
        self.sell.clicked.connect(self._sell)
        actions.changed.connect(self._refresh)
        self._refresh()

    @property
    def _ware(self) -> Ware | None:
        stock = self._actions.vendor.stock if self._actions.vendor else ()
        return next((ware for ware in stock if ware.guid == self.stock.highlighted), None)

    def _refresh(self) -> None:
        vendor, inventory, ware = self._actions.vendor, self._actions.inventory, self._ware
        funds = vendor.funds(inventory) if vendor else 0
        self.set_title(vendor.name if vendor else "")
        self.funds.setText(f"You have {funds:,} {vendor.currency}" if vendor else "")
        self.stock.show_cells([_ware_cell(each) for each in vendor.stock] if vendor else [])
        self.amount.setMaximum(max(1, ware.supply) if ware and ware.supply is not None else _MAX_AMOUNT)
        cost = ware.cost(self.amount.value()) if ware else None
        self.buy.setText("Choose something to buy" if cost is None else f"Buy for {cost:,}")
        self.buy.setEnabled(cost is not None and cost <= funds)

        offers = self._offers()
        self._basket_guids = [item.guid for item, _ in offers]
        cells = [cell_of(item, f"Sells for {offer:,}. Click to keep it") for item, offer in offers]
        self.basket.show_cells([*cells, Cell(label="Drop to sell")])
        self.sell.setText(f"Sell for {sum(offer for _, offer in offers):,}" if offers else "Show my packs")
        self.set_source(vendor.guid if vendor else None)

    def _offers(self) -> list[tuple[Entity, int]]:
        vendor = self._actions.vendor
        items = filter(None, map(self._actions.inventory.find, self._basket_guids))
        return [(item, offer) for item in items if vendor and (offer := vendor.offer(item))]

    def _choose(self, row: int) -> None:
        if self.stock.guid_at(row) != self.stock.highlighted:
            self.stock.highlight(self.stock.guid_at(row))
            self.amount.setValue(1)
            self._refresh()

    def _buy_row(self, row: int) -> None:
        self._choose(row)
        self._buy()

    def _buy(self) -> None:
        if ware := self._ware:
            self._actions.send(Buy(guid=ware.guid, amount=self.amount.value()))

    def _sell(self) -> None:
        if self._basket_guids:
            self._actions.send(Sell(guids=tuple(self._basket_guids)))
        else:
            self.inventory_wanted.emit()

    def _add_to_basket(self, guid: int) -> None:
        vendor, item = self._actions.vendor, self._actions.inventory.find(guid)
        if vendor and item and vendor.offer(item) is None:
            self._bus.deliver(Toast(text=f"{vendor.name} does not buy the {item.display_name}."))
        elif guid not in self._basket_guids:
            self._basket_guids.append(guid)
            self._refresh()

    def _remove_from_basket(self, row: int) -> None:
        self._basket_guids = [guid for guid in self._basket_guids if guid != self.basket.guid_at(row)]
        self._refresh()


def _ware_cell(ware: Ware) -> Cell:
    badge = str(ware.supply) if ware.supply and ware.supply > 1 else ""
    return Cell(ware.guid, ware.game, f"{ware.price:,}", f"{ware.display_name}\nRight-click to examine it", badge)
