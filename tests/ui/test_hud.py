"""The HUD over the view, with hand-made messages in place of the actors."""

import math
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from actors.messages.character import Enchantment, PinSpell, SetShortcut, SheetChanged, Vital, Vitals
from actors.messages.combat import Attack, Cast, HealthMeasured, SelectLastAttacker, StanceChanged, ToggleStance
from actors.messages.entity import Kind
from actors.messages.game_data import GameDataKnown
from actors.messages.interaction import Click, Select, SelectionChanged, TargetChanged, Toast
from actors.messages.items import DragToWorld, DropOn, Equip, Inventory, Pack, Use
from actors.messages.replay import ReplayProgress
from actors.messages.session import Phase, PhaseChanged, Traffic, WorldReset
from actors.messages.social import Fellow, Fellowship, FellowshipChanged
from actors.messages.world import EntityChanged
from app.sandbox.village import SPAWN, village_folder
from protocol.enums import CombatMode, EnchantmentType, EquipSlot, ItemType, PhysicsState
from protocol.messages import combat
from resources.library import open_library
from tests.ui.bench import LEFT, NO_MODIFIER, pixels_of
from tests.ui.factories import ME, entity
from tests.ui.test_combat_docks import RAT, SHEET, hero, sent_of  # noqa: F401
from tests.ui.test_items import item
from ui.docks.combat import SpellsDock
from ui.docks.items.grid import drag_data
from ui.hud.blips import Shape
from ui.hud.chart import BACKGROUND
from ui.hud.display import Hud
from ui.hud.dragging import Dragged
from ui.hud.elements import Meter, Text, Tile
from ui.hud.map import MapPanel
from ui.hud.panel import Panel, Place
from ui.hud.radar import position_of
from ui.scene.indicator import BRIGHT_GREEN, GOLD, RED

Key = Qt.Key
APPLE = item(70, "Apple", ItemType.FOOD, stack_size=5)
SWORD = item(71, "Sword", ItemType.MELEE_WEAPON, valid_locations=EquipSlot.MELEE_WEAPON)
BUFF = Enchantment(2, 1, ME, 1, 1, EnchantmentType.BENEFICIAL.value, 1, 10.0, 0.0, 2800.0)


@pytest.fixture
def user(hero):  # noqa: F811
    return hero


@pytest.fixture
def hud(user):
    pack = Pack(guid=ME, name="Main Pack", items=(APPLE, SWORD), capacity=24)
    user.deliver(EntityChanged(entity=APPLE), EntityChanged(entity=SWORD), Inventory(packs=(pack,)))
    return user.window.findChild(Hud)


def shown(part, kind):
    part.refresh()
    return [each for each in part.elements if isinstance(each, kind)]


def texts(part):
    return [each.text for each in shown(part, Text) if each.text]


def centre(part, element):
    return element.rect.center() * part.scale


def slots(part):
    return shown(part, Tile)[-9:]


def drop(data, widget, point):
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(widget, kind(QPointF(point), Qt.DropAction.MoveAction, data, LEFT, NO_MODIFIER))


def progress(time):
    return ReplayProgress(time=time, played=1, playing=True, speed=1, end=9000, indexed=9000)


def sheet_with(**changes):
    return SheetChanged(sheet=SHEET._replace(**changes), time=1000)


def test_vitals_effects_and_a_target_that_stays_while_an_item_is_selected(user, hud, qtbot):
    curse, of_gear = (
        BUFF._replace(spell=3, category=2, type=0, expires_at=1020.9),
        BUFF._replace(category=3, expires_at=math.inf),
    )
    user.deliver(sheet_with(vitae=0.95, enchantments=(BUFF, curse, of_gear)), HealthMeasured(guid=RAT, fraction=0.004))
    qtbot.waitUntil(lambda: hud.vitals.isVisible() and hud.effects.isVisible() and hud.target.isVisible())
    user.deliver(SelectionChanged(guid=APPLE.guid))
    assert [(each.reading, each.fraction) for each in shown(hud.vitals, Meter)] == [
        ("10 / 40", 0.25),
        ("5 / 5", 1),
        ("0 / 9", 0),
    ]
    assert texts(hud.vitals) == ["Thing", "Burden 120%"]
    assert (texts(hud.target), shown(hud.target, Meter)[0].reading) == (["<b>Rat", "30 m", "Apples"], "1%")
    user.deliver(progress(1000.9))
    assert texts(hud.effects) == ["5%", "20s", "30m"]

    user.deliver(WorldReset())
    qtbot.waitUntil(lambda: not any(part.isVisible() for part in hud.parts))


def test_the_radar_turns_with_us_and_lets_clicks_past_its_corners(user, hud):
    radar, us = hud.radar, tuple(Fellow(guid, "Fellow", 1, Vitals()) for guid in (ME, 3))
    user.deliver(FellowshipChanged(fellowship=Fellowship("Us", us, leader=us[1])))
    radar.refresh()
    assert [(each.guid, round(each.right, 3), round(each.up, 3), *each[3:]) for each in radar.blips] == [
        (RAT, 0, 0.4, GOLD, Shape.PLUS, False),
        (2, -0.2, 0, RED, Shape.FOE, False),
        (3, 0.4, 0, BRIGHT_GREEN, Shape.LEADER, True),
    ]
    spot = (position_of(radar.blips[0]) * radar.scale).toPoint()
    assert radar.grab().toImage().pixelColor(spot * radar.devicePixelRatio()).getRgb()[:3] == GOLD
    user.window.view.compose(settled=True)
    for point in (spot, QPoint(4, 4)):
        user.click(radar, point)
    assert [type(each) for each in sent_of(user, Select, Click)] == [Select, Click]
    assert user.window.view.hasFocus()

    hidden = user.window.world.entities[RAT].model_copy(update={"state": PhysicsState.HIDDEN})
    user.deliver(EntityChanged(entity=hidden), FellowshipChanged(fellowship=None))
    radar.refresh()
    assert [(each.guid, each.shape) for each in radar.blips] == [(2, Shape.FOE), (3, Shape.PLUS)]


def test_the_same_keys_fight_or_cast_by_the_stance(user, hud):
    for key in (Key.Key_End, Key.Key_1, Key.Key_QuoteLeft, Key.Key_Home):
        user.tap(key)
    assert not shown(hud.power, Meter)
    user.deliver(StanceChanged(mode=CombatMode.MISSILE), SelectionChanged(guid=APPLE.guid))
    for key in (Key.Key_Delete, Key.Key_PageUp, Key.Key_PageDown, Key.Key_Insert, Key.Key_End):
        user.tap(key)
    assert [(each.title, each.reading) for each in shown(hud.power, Meter)] == [("Accuracy", "50%")]
    user.deliver(GameDataKnown(library=open_library(village_folder())), StanceChanged(mode=CombatMode.MAGIC))
    for key in (Key.Key_4, Key.Key_9, Key.Key_PageDown, Key.Key_End):
        user.tap(key)
    user.deliver(sheet_with(spell_bars=((6,), (), (27, 7), (), (), (), (), ())))
    for key in (Key.Key_PageUp, Key.Key_2):
        user.tap(key)
    assert sent_of(user, ToggleStance, SelectLastAttacker, Attack, Cast) == [
        ToggleStance(),
        SelectLastAttacker(),
        *(Attack(target=RAT, height=height, power=power) for height, power in ((3, 0.5), (1, 0.6), (2, 0.5))),
        *(Cast(spell=spell, target=target) for spell, target in ((27, RAT), (2, ME), (7, RAT))),
    ]
    assert texts(hud.spells) == ["Harm Other I"]


def test_a_replayed_fight_fills_the_power_bar_shows_damage_and_turns_the_camera(user, hud):
    def charge_at(time):
        user.deliver(progress(time))
        return round(shown(hud.power, Meter)[0].fraction, 2)

    attack = combat.TargetedMeleeAttack(target=RAT, height=1, power=0.8)
    user.deliver(progress(50), StanceChanged(mode=CombatMode.MELEE), TargetChanged(guid=None))
    user.deliver(
        *(
            Traffic(direction=way, body=b"", message=each)
            for way, each in (("c2s", attack), ("s2c", combat.AttackDone()))
        )
    )
    assert [charge_at(time) for time in (50, 50.3, 52)] == [0, 0.3, 0.8]

    hit = combat.AttackerNotification(name="<b>Rat", damage_type=1, fraction=0.1, damage=1200, critical=1)
    user.deliver(hit, combat.EvasionDefenderNotification(name="<b>Rat"))
    user.deliver(*(sheet_with(vitals=Vitals(Vital(health, 40))) for health in (3, 4, 24)))
    numbers = [(each.guid, each.accessibleName()) for each in hud.damage.numbers]
    assert numbers == [(RAT, "1,200!"), (ME, "Evaded"), (ME, "\N{MINUS SIGN}7"), (ME, "+20")]
    assert not any(
        one.geometry().intersects(other.geometry()) for one, other in combinations(hud.damage.numbers[1:], 2)
    )
    assert tuple(user.window.view.composer.camera.foe) == user.window.world.pose(RAT).point


def test_shortcuts_are_dragged_in_used_by_key_and_click_and_dragged_off(user, hud):
    bar, view = hud.shortcuts, user.window.view
    for guid in (APPLE.guid, RAT):
        drop(drag_data(guid), bar, centre(bar, slots(bar)[1]))
    user.deliver(sheet_with(shortcuts=(99, APPLE.guid, *[None] * 16)), SelectionChanged(guid=SWORD.guid))
    user.tap(Key.Key_0)
    user.deliver(sheet_with(shortcuts=(SWORD.guid, APPLE.guid, *[None] * 16)))
    assert [(each.key, each.badge) for each in slots(bar)[:2]] == [("1", ""), ("2", "5")]
    for key in (Key.Key_1, Key.Key_3):
        user.tap(key)
    user.click(bar, centre(bar, slots(bar)[1]), double=True)
    drop(slots(bar)[1].dragged(), bar, centre(bar, slots(bar)[8]))
    drop(slots(bar)[0].dragged(), view, view.rect().center())
    hud.vitals.refresh()
    drop(drag_data(APPLE.guid), hud.vitals, hud.vitals.rect().center())
    assert sent_of(user, SetShortcut, Use, Equip, DragToWorld, DropOn) == [
        SetShortcut(index=1, guid=APPLE.guid),
        SetShortcut(index=0, guid=SWORD.guid),
        Equip(guid=SWORD.guid),
        Use(guid=APPLE.guid),
        SetShortcut(index=8, guid=APPLE.guid),
        SetShortcut(index=0),
        DropOn(guid=APPLE.guid, target=ME),
    ]


def test_with_magic_a_shortcut_is_used_with_alt(user, hud):
    user.deliver(sheet_with(shortcuts=(APPLE.guid, *[None] * 17)), StanceChanged(mode=CombatMode.MAGIC))
    user.tap(Key.Key_1, Qt.KeyboardModifier.AltModifier)
    assert (slots(hud.shortcuts)[0].key, sent_of(user, Use, Cast)) == ("Alt+1", [Use(guid=APPLE.guid)])


def test_a_panel_opens_beside_the_radar_and_the_key_hints_make_way(user, hud, qtbot):
    user.deliver(PhaseChanged(phase=Phase.IN_WORLD))
    hud.hints.switch.setChecked(True)
    user.window.view.resize(980, 520)
    hud.radar.refresh()
    qtbot.waitUntil(lambda: hud.hints.isVisible() and hud.radar.isVisible())
    panel = user.window.context.add_panel(Panel("Tall", Place.RIGHT))
    panel.setMinimumSize(300, 380)
    panel.open()
    assert not hud.radar.geometry().intersects(panel.geometry())
    qtbot.waitUntil(hud.hints.isHidden)
    panel.dismiss()
    qtbot.waitUntil(hud.hints.isVisible)


def test_a_long_notice_keeps_clear_of_the_key_hints(user, hud, qtbot):
    view = user.window.view
    user.deliver(PhaseChanged(phase=Phase.IN_WORLD))
    hud.hints.switch.setChecked(True)
    view.resize(980, 520)
    qtbot.waitUntil(hud.hints.isVisible)
    before = pixels_of(view.overlay.grab())
    user.deliver(Toast(text="a long notice " * 17))
    columns = (pixels_of(view.overlay.grab()) != before).any(axis=(0, 2)).nonzero()[0]
    assert columns[0] > hud.hints.geometry().right()


def test_the_selection_has_its_composed_name(user, hud):
    gold = SWORD.model_copy(update={"game": SWORD.game.replace(material=60)})
    user.deliver(EntityChanged(entity=gold), SelectionChanged(guid=gold.guid))
    assert texts(hud.target)[-1] == "Gold Sword"


def test_spells_are_dragged_from_the_book_to_any_bar_and_off_it(user, hud, qtbot):
    book, bar = user.window.context.dock(SpellsDock).book, hud.spells
    user.tap(Key.Key_F5)
    qtbot.waitUntil(lambda: bar.isVisible() and bool(book.rows))
    book.select(27)
    user.click(bar, centre(bar, shown(bar, Tile)[3]))
    drop(book.mimeData([]), bar, centre(bar, slots(bar)[2]))
    drop(Dragged.PINNED_SPELL.holding(27), user.window.view, QPoint(300, 300))
    assert sent_of(user, PinSpell) == [PinSpell(spell=27, bar=3, index=2), PinSpell(spell=27, bar=3, pinned=False)]


def test_no_parts_overlap_in_a_view_of_any_shape(user, hud):
    many = tuple(BUFF._replace(spell=number, category=number) for number in range(1, 60))
    user.deliver(
        sheet_with(enchantments=many, shortcuts=(*[None] * 17, APPLE.guid)), StanceChanged(mode=CombatMode.MELEE)
    )
    user.deliver(HealthMeasured(guid=RAT, fraction=1), SelectionChanged(guid=2), PhaseChanged(phase=Phase.IN_WORLD))
    hud.hints.switch.setChecked(True)
    user.window.context.reveal(user.window.context.dock(SpellsDock))
    view = user.window.view
    for size in ((320, 240), (320, 900), (1500, 240), (860, 460), (1500, 1100)):
        view.resize(*size)
        for part in hud.parts:
            part.refresh()
        assert all(part.isVisible() and view.rect().contains(part.geometry()) for part in hud.parts)
        assert not any(one.geometry().intersects(other.geometry()) for one, other in combinations(hud.parts, 2))


def test_the_map_shows_where_we_are_and_closes_with_esc(bench, qtbot):
    bench.deliver(GameDataKnown(library=open_library(village_folder())))
    bench.place((entity(ME, Kind.PLAYER), SPAWN))
    bench.tap(Key.Key_F7)
    panel = bench.window.findChild(MapPanel)
    qtbot.waitUntil(lambda: panel.map.area is not None, timeout=30_000)
    here = bench.window.world.pose(ME)
    x, y = panel.map.area.to_picture(panel.map.width()).map(QPointF(here.x, here.y)).toPoint().toTuple()
    pixels = pixels_of(panel.map.grab())
    assert (panel.title.text(), pixels[y - 2, x].tolist()) == ("Map · 42.3N, 33.7E", [255, 255, 255])
    assert not np.all(pixels == BACKGROUND.getRgb()[:3], axis=2).any()
    bench.tap(Key.Key_Escape)
    assert panel.isHidden()
