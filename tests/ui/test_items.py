"""The docks for items, with hand-made messages in place of the actors."""

from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMenu

from actors.messages.appraisals import Appraisal, Examine, Examined
from actors.messages.entity import Entity, Kind
from actors.messages.game_data import GameDataKnown
from actors.messages.interaction import HoldTool, Select, SelectionChanged, ToolChanged
from actors.messages.items import (
    Close,
    ContainerChanged,
    DragToWorld,
    Drop,
    Equip,
    Inventory,
    Merge,
    Pack,
    Put,
    Split,
    Use,
    UseOn,
    UseTool,
)
from actors.messages.movement import HoldKeys
from actors.messages.questions import Answer, Question, QuestionsChanged
from actors.messages.requests import Outcome, RequestFinished
from actors.messages.session import Phase, PhaseChanged, WorldReset
from actors.messages.vendors import Buy, Sell, Vendor, VendorChanged, Ware
from actors.messages.world import EntityChanged
from protocol.enums import EquipSlot, ItemType
from protocol.messages.appraisal import IdentifyObjectResponse
from protocol.messages.objects import Appearance, GameDescription
from resources.dat.surfaces import PixelFormat, RenderSurface
from resources.tables import spell_of
from tests.ui.bench import LEFT, NO_MODIFIER, spot_of
from tests.ui.factories import ME, entity
from ui.bus import UiBus
from ui.docks.items import ContainerPanel, ExaminePanel, InventoryDock, Prompt, ToolPanel, VendorPanel
from ui.docks.items.grid import CELL, Cell, Grid, drag_data
from ui.docks.items.icons import Icons

CHEST = 0x70000001


def item(guid, name, item_type, container=ME, wielder=None, class_id=None, **game):
    game = GameDescription(name=name, class_id=class_id or guid, item_type=item_type, value=10, **game)
    return Entity(
        guid=guid, kind=Kind.ITEM, game=game, appearance=Appearance(), state=0, container=container, wielder=wielder
    )


APPLES = item(1, "Apple", ItemType.FOOD, stack_size=9, max_stack_size=100)
SWORD = item(2, "Sword", ItemType.MELEE_WEAPON, valid_locations=EquipSlot.MELEE_WEAPON)
OIL = item(3, "Oil", ItemType.MISC, usable=0x80008, target_type=ItemType.MELEE_WEAPON)
SACK = item(4, "R&D <b>Sack", ItemType.CONTAINER, item_capacity=24)
MORE = item(5, "Apple", ItemType.FOOD, SACK.guid, class_id=1, stack_size=2, max_stack_size=100)
CAP = item(6, "Cap", ItemType.ARMOR, None, ME, valid_locations=EquipSlot.HEAD, wielded_location=EquipSlot.HEAD)
GEM = item(7, "Gem", ItemType.GEM, CHEST)
INVENTORY = Inventory(
    packs=(
        Pack(guid=ME, name="Main Pack", items=(APPLES, SWORD, OIL), packs=(SACK,), capacity=102, pack_capacity=7),
        Pack(guid=SACK.guid, name=SACK.name, items=(MORE,), capacity=24),
    ),
    equipment=(CAP,),
    coins=1234,
)


@pytest.fixture
def inventory(bench):
    bench.deliver(*(EntityChanged(entity=each) for each in (APPLES, SWORD, OIL, SACK, MORE, CAP, GEM)), INVENTORY)
    dock = bench.window.context.dock(InventoryDock)
    bench.window.context.reveal(dock)
    QApplication.processEvents()
    bench.sent.clear()
    return dock


def click(bench, grid, name, **how):
    QApplication.processEvents()
    bench.click(grid.viewport(), spot_of(grid, name), **how)


def drop(thing, widget, point):
    data, move = drag_data(thing.guid), Qt.DropAction.MoveAction
    QApplication.sendEvent(widget, QDragEnterEvent(QPointF(point), move, data, LEFT, NO_MODIFIER))
    QApplication.sendEvent(widget, QDropEvent(QPointF(point), move, data, LEFT, NO_MODIFIER))


def requests(bench):
    return [each for each in bench.sent if not isinstance(each, Select)]


def names(grid):
    return [cell.game.name for cell in grid.cells if cell.game]


def test_clicks_ask_the_server_and_change_nothing_by_themselves(bench, inventory):
    for grid, name in ((inventory.items, "Apple"), (inventory.items, "Sword"), (inventory.equipment, "Cap")):
        click(bench, grid, name, double=True)
    assert requests(bench) == [Use(guid=1), Equip(guid=2), Put(guid=6)]
    assert (names(inventory.items), names(inventory.equipment)) == (["Apple", "Sword", "Oil"], ["Cap"])
    click(bench, inventory.packs, SACK.name)
    assert (names(inventory.items), inventory.pack_room.text()) == (["Apple"], "1 / 24")
    assert inventory.coins.text() == "1,234 pyreals"
    bench.deliver(WorldReset())
    assert (names(inventory.items), names(inventory.equipment), inventory.coins.text()) == ([], [], "")


def test_a_drop_means_what_it_lands_on(bench, inventory):
    bench.place((entity(ME, Kind.PLAYER), (100, 60, 0)))
    bench.window.view.compose(settled=True)
    items, packs, body = inventory.items, inventory.packs, inventory.equipment
    off_hand = body.visualRect(body.model().index([cell.label for cell in body.cells].index("Off hand"))).center()
    drop(MORE, items.viewport(), spot_of(items, "Apple"))
    drop(OIL, items.viewport(), spot_of(items, "Sword"))
    drop(APPLES, items.viewport(), spot_of(items, "Oil"))
    drop(SWORD, packs.viewport(), spot_of(packs, SACK.name))
    drop(SWORD, body.viewport(), off_hand)
    drop(SWORD, body.viewport(), spot_of(body, "Cap"))
    drop(SWORD, bench.window.view, bench.window.view.rect().center())
    *asked, toss = requests(bench)
    assert asked == [
        Merge(guid=5, target=1),
        UseOn(guid=3, target=2),
        Put(guid=1, container=ME, position=2),
        Put(guid=2, container=SACK.guid),
        Equip(guid=2, slots=EquipSlot.SHIELD),
        Equip(guid=2),
    ]
    assert (type(toss), toss.guid, toss.ray.is_zero) == (DragToWorld, 2, False)


def test_the_menu_and_the_keys(bench, inventory):
    spot = spot_of(inventory.items, "Apple")
    QApplication.sendEvent(inventory.items.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, spot))
    menu = inventory.items.findChild(QMenu)
    choices = {action.text(): action for action in menu.actions()}
    assert list(choices) == ["Use", "Put in R&&D <b>Sack", "Split\N{HORIZONTAL ELLIPSIS}", "Drop", "Examine"]
    choices["Drop"].trigger()
    menu.close()

    bench.deliver(SelectionChanged(guid=1))
    for key in (Qt.Key.Key_E, Qt.Key.Key_T, Qt.Key.Key_7, Qt.Key.Key_Return):
        bench.tap(key)
    assert requests(bench) == [Drop(guid=1), Examine(guid=1), Split(guid=1, amount=7)]
    assert (inventory.split_bar.isVisible(), bench.window.view.hasFocus()) == (False, True)


def test_a_container_shows_itself_while_it_is_open(bench, inventory):
    dock = bench.window.findChild(ContainerPanel)
    assert not dock.isVisible()
    bench.deliver(ContainerChanged(container=Pack(guid=CHEST, name="Chest", items=(GEM,), capacity=10)))
    click(bench, dock.items, "Gem", double=True)
    bench.click(dock.take_all)
    drop(SWORD, dock.items.viewport(), dock.items.viewport().rect().center())
    bench.tap(Qt.Key.Key_Escape)
    assert requests(bench) == [Put(guid=7), Put(guid=7), Put(guid=2, container=CHEST, position=1), Close(guid=CHEST)]
    dock.show()
    bench.deliver(ContainerChanged(container=None))
    assert not dock.isVisible()


def test_a_corpse_leaves_the_view_its_size_and_closes_once_the_player_has_emptied_it(bench, inventory):
    panel, size = bench.window.findChild(ContainerPanel), bench.window.view.size()
    corpse = Pack(guid=CHEST, name="Corpse", items=(GEM,))
    bench.deliver(ContainerChanged(container=corpse))
    QApplication.processEvents()
    assert (bench.window.view.size(), panel.height() < 200) == (size, True)
    bench.deliver(ContainerChanged(container=Pack(guid=CHEST, name="Corpse")))
    for ticket, is_shown in ((1, True), (0, False)):
        bench.deliver(RequestFinished(request=Put(guid=GEM.guid, ticket=ticket), outcome=Outcome.ANSWERED))
        assert panel.isVisible() == is_shown
    assert requests(bench) == [Close(guid=CHEST)]


def test_a_tool_asks_for_its_target_until_escape(bench, inventory):
    click(bench, inventory.items, "Oil", double=True)
    bench.deliver(ToolChanged(guid=OIL.guid))
    panel = bench.window.findChild(ToolPanel)
    assert (panel.isVisible(), panel.title.text(), panel.yourself.isVisible()) == (True, "Use Oil on…", False)
    bench.tap(Qt.Key.Key_Escape)
    assert requests(bench) == [UseTool(guid=OIL.guid), HoldTool(guid=None)]


@pytest.mark.parametrize(("as_list", "moved"), [(True, CELL), (False, 0)])
def test_scrolled_items_hold_still_as_others_come_and_go(inventory, qtbot, as_list, moved):
    qtbot.addWidget(grid := Grid(inventory.items.icons, as_list=as_list))
    cells = [Cell(guid, GEM.game) for guid in range(1, 100)]
    grid.show_cells(cells)
    grid.show()
    grid.verticalScrollBar().setValue(4 * CELL + 5)
    for shown, position in ((cells[1:], 4 * CELL + 5 - moved), (cells[:-1], 4 * CELL + 5)):
        grid.show_cells(shown)
        QApplication.processEvents()
        assert grid.verticalScrollBar().value() == position


def test_buying_and_selling(bench, inventory):
    ware = Ware(guid=9, game=APPLES.game.replace(stack_size=1), supply=None, rate=1.5)
    vendor = Vendor(guid=8, name="Grocer", stock=(ware,), buys_types=ItemType.MELEE_WEAPON, buy_rate=0.5)
    bench.deliver(VendorChanged(vendor=vendor))
    dock = bench.window.findChild(VendorPanel)
    click(bench, dock.stock, "Apple")
    dock.amount.setValue(100)
    assert (dock.buy.text(), dock.buy.isEnabled()) == ("Buy for 1,500", False)
    dock.amount.setValue(3)
    bench.click(dock.buy)
    for thing in (SWORD, OIL, SWORD):
        drop(thing, dock.basket.viewport(), dock.basket.viewport().rect().center())
    assert (names(dock.basket), dock.sell.text()) == (["Sword"], "Sell for 5")
    bench.click(dock.sell)
    assert requests(bench) == [Buy(guid=9, amount=3), Sell(guids=(2,))]

    for leave in (
        lambda: bench.click(dock.buy),
        lambda: bench.tap(Qt.Key.Key_Return),
        lambda: bench.press(Qt.Key.Key_S),
    ):
        bench.type(dock.amount, "2")
        leave()
        assert bench.window.view.hasFocus()
    assert bench.sent[-3:-1] == [Buy(guid=9, amount=2)] * 2
    assert isinstance(bench.sent[-1], HoldKeys)


def test_only_the_players_own_examining_is_shown_and_a_question_waits_beside_it(bench):
    dock, prompt = bench.window.findChild(ExaminePanel), bench.window.findChild(Prompt)
    reply = IdentifyObjectResponse(guid=4)
    appraisal = Appraisal(guid=4, game=SACK.game, reply=reply, success=True, facts=(("Value", "10"),), spells=(7,))
    bench.deliver(Examined(request=Examine(guid=4, ticket=1), appraisal=appraisal))
    assert not dock.isVisible()
    bench.deliver(Examined(request=Examine(guid=4), appraisal=appraisal))
    assert (dock.isVisible(), dock.name.text(), dock.facts["Value"].text()) == (True, SACK.name, "10")
    assert dock.facts["Spells"].text() == spell_of(None, 7).name
    bench.deliver(PhaseChanged(phase=Phase.PORTAL_SPACE))
    assert not dock.isVisible()

    question = Question(kind=7, context=3, text="Really?")
    bench.deliver(QuestionsChanged(questions=(question,)))
    QApplication.processEvents()
    bench.sent.clear()
    bench.click(prompt.no)
    assert (bench.sent, bench.window.view.hasFocus()) == ([Answer(question=question, accept=False)], True)
    bench.deliver(QuestionsChanged(questions=()))
    assert not prompt.isVisible()


def test_an_icon_is_its_underlay_picture_and_overlay_or_else_a_placeholder(qapp):
    def stripes(bgra, rows):
        data = (bytes(bgra) * 32 * rows).ljust(32 * 32 * 4, b"\0")
        return RenderSurface(0, 32, 32, PixelFormat.A8R8G8B8, data, None)

    surfaces = {1: stripes((255, 0, 0, 255), 24), 2: stripes((0, 255, 0, 255), 16), 3: stripes((0, 0, 255, 255), 8)}
    bus = UiBus(print)
    icons = Icons(bus)
    game = SWORD.game.replace(icon_underlay=1, icon=2, icon_overlay=3)
    placeholder = icons.of(game).toImage()
    bus.deliver(GameDataKnown.model_construct(library=SimpleNamespace(find=lambda _, key: surfaces.get(key))))
    image = icons.of(game).toImage()
    assert [image.pixelColor(32, y).name() for y in (8, 24, 40)] == ["#ff0000", "#00ff00", "#0000ff"]
    assert icons.of(SWORD.game.replace(icon=99)).toImage() == placeholder != icons.of(APPLES.game).toImage()
