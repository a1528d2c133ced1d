"""The docks for playing together, with hand-made messages in place of the actors."""

from actors.messages.character import Vital, Vitals
from actors.messages.session import WorldReset
from actors.messages.social import (
    CreateFellowship,
    Dismiss,
    Fellow,
    Fellowship,
    FellowshipChanged,
    OptionsChanged,
    SetOption,
)
from actors.messages.trade import AcceptOffer, EndTrade, TradeChanged, TradeState, WithdrawAcceptance
from protocol.character_options import Option
from tests.ui.factories import ME, frame
from tests.ui.test_items import APPLES, GEM, OIL, SWORD
from ui.docks.items.grid import CELL
from ui.docks.social import FellowshipDock, OptionsDock, TradePanel

TRADE = TradeState(number=3, partner=9, partner_name="<b>Bob", mine=(SWORD,), theirs=(GEM,))


def test_a_click_accepts_only_an_offer_that_has_been_on_the_screen(bench, qtbot):
    dock = bench.window.findChild(TradePanel)
    dock._looking.setInterval(50)
    bench.deliver(TradeChanged(trade=TRADE))
    qtbot.waitUntil(dock.accept.isEnabled)
    changed = TRADE.model_copy(update={"theirs": (APPLES,)})
    bench.deliver(TradeChanged(trade=changed))
    bench.sent.clear()
    dock.accept.click()
    assert bench.sent == []
    qtbot.waitUntil(dock.accept.isEnabled)
    bench.click(dock.accept)
    bench.deliver(TradeChanged(trade=changed.model_copy(update={"accepted": True})))
    bench.click(dock.accept)
    dock.dismiss()
    assert bench.sent == [AcceptOffer(seen=changed), WithdrawAcceptance(), EndTrade(trade=3)]

    bench.deliver(TradeChanged(trade=TRADE.model_copy(update={"number": 4})))
    assert dock.isVisible()
    bench.deliver(WorldReset())
    assert not dock.isVisible()


def test_the_whole_of_a_short_offer_is_in_sight(bench, qtbot):
    panel = bench.window.findChild(TradePanel)
    bench.deliver(TradeChanged(trade=TRADE.model_copy(update={"theirs": (GEM, APPLES, OIL)})))
    qtbot.waitUntil(lambda: panel.theirs.viewport().height() >= 3 * CELL)


def test_the_fellowship_and_the_options(bench, qtbot):
    context = bench.window.context
    dock, options = context.dock(FellowshipDock), context.dock(OptionsDock)
    bench.deliver(frame({ME: (0, 0, 0)}), OptionsChanged(options=frozenset({Option.IGNORE_FELLOWSHIP_REQUESTS})))
    context.reveal(dock)
    bench.sent.clear()
    bench.type(dock.new_name, "Us\n")
    options.boxes[Option.IGNORE_FELLOWSHIP_REQUESTS].click()
    assert bench.sent == [CreateFellowship(name="Us"), SetOption(option=Option.IGNORE_FELLOWSHIP_REQUESTS, on=False)]

    us = Fellow(ME, "Me", 1, Vitals()), Fellow(9, "Bob", 2, Vitals(health=Vital(3, 40)))
    bench.deliver(FellowshipChanged(fellowship=Fellowship("Us", us, leader=us[0])))
    qtbot.waitUntil(lambda: len(dock.list.rows) == 2)
    assert (dock.list.rows[1].texts[:2], dock.dismiss.isEnabled()) == (("Bob", "3/40"), False)
    dock.list.select(9)
    qtbot.waitUntil(dock.dismiss.isEnabled)
    dock.dismiss.click()
    assert bench.sent[-1] == Dismiss(guid=9)
