"""The Trade panel: both offers, and who has accepted them."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QPushButton

from actors.messages.appraisals import Examine
from actors.messages.entity import Entity
from actors.messages.trade import AcceptOffer, ClearOffers, EndTrade, OfferItem, TradeState, WithdrawAcceptance
from ui.bus import UiBus
from ui.docks.items.actions import ItemActions
from ui.docks.items.grid import Cell, Grid, cell_of
from ui.docks.items.parts import heading, row_of
from ui.docks.social.parts import on_click
from ui.hud.panel import Panel
from ui.theme import Tone, plain_label

_LOOKING_TIME_MS = 1000
"""How long Accept is disabled after the partner's offer changes, so that a click meant for the old one does nothing."""
_NO_TRADE = TradeState(number=0, partner=0, partner_name="")


class TradePanel(Panel):
    """It is shown while a trade is open, and dismissing it ends the trade."""

    opened = Signal()

    def __init__(self, bus: UiBus, actions: ItemActions) -> None:
        super().__init__("Trade")
        self._bus, self._actions = bus, actions
        self._shown = _NO_TRADE
        self._looking = QTimer(self, singleShot=True, interval=_LOOKING_TIME_MS)
        self.partner = heading()
        self.their_answer, self.my_answer = plain_label(tone=Tone.GOOD), plain_label(tone=Tone.GOOD)
        self.theirs = Grid(actions.icons, as_list=True, most_rows=5)
        self.mine = Grid(actions.icons, as_list=True)
        self.accept = on_click(QPushButton(), self._accept_or_withdraw)
        self.clear = on_click(QPushButton("Clear"), self._clear, "Empty both offers")
        self.hint = plain_label("Drag items here to offer them.", Tone.MUTED)
        self.lay_out(
            *(row_of(self.partner, self.their_answer), self.theirs),
            *(row_of(heading("You offer"), self.my_answer), self.mine),
            *(self.hint, row_of(self.accept, self.clear)),
        )

        for grid in (self.theirs, self.mine):
            grid.dropped.connect(lambda guid, _: bus.send(OfferItem(trade=self._shown.number, guid=guid)))
            grid.menu_requested.connect(lambda guid, _: bus.send(Examine(guid=guid)))
        self.dismissed.connect(lambda: bus.send(EndTrade(trade=self._shown.number)))
        self._looking.timeout.connect(self._refresh)
        actions.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        before, trade = self._shown, self._actions.trade or _NO_TRADE
        self._shown, is_open = trade, trade is not _NO_TRADE
        if (trade.number, trade.theirs) != (before.number, before.theirs):
            self._looking.start()
        self.partner.setText(f"{trade.partner_name} offers")
        self.their_answer.setText("Accepted" if trade.partner_accepted else "")
        self.my_answer.setText("Accepted" if trade.accepted else "")
        self.theirs.show_cells([_cell(item) for item in trade.theirs])
        self.mine.show_cells([_cell(item) for item in trade.mine])
        may_accept = (trade.mine or trade.theirs) and not trade.undescribed and not self._looking.isActive()
        self.accept.setText("Withdraw" if trade.accepted else "Accept")
        self.accept.setEnabled(bool(trade.accepted or may_accept))
        self.clear.setEnabled(bool(trade.mine or trade.theirs))
        if not is_open:
            self.hide()
        elif before is _NO_TRADE or trade.number != before.number:
            self.open()
            self.opened.emit()

    def _accept_or_withdraw(self) -> None:
        self._bus.send(WithdrawAcceptance() if self._shown.accepted else AcceptOffer(seen=self._shown))

    def _clear(self) -> None:
        self._bus.send(ClearOffers(trade=self._shown.number))


def _cell(item: Entity) -> Cell:
    """The exact count stands beside the name, since a badge rounds it."""
    label = f"\N{MULTIPLICATION SIGN} {item.stack_size:,}" if item.stack_size > 1 else ""
    return cell_of(item, "Right-click to examine it")._replace(label=label, badge="")
