from itertools import combinations

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from actors.messages.character import Enchantment, PinSpell, Raise, Sheet, SheetChanged, Stat, Train, Vital, Vitals
from actors.messages.combat import (
    Attack,
    Cast,
    HealthMeasured,
    SelectLastAttacker,
    StanceChanged,
    ToggleStance,
)
from actors.messages.entity import Kind
from actors.messages.game_data import GameDataKnown
from actors.messages.interaction import Select, SelectionChanged
from actors.messages.session import WorldReset
from actors.messages.social import Fellow, Fellowship, FellowshipChanged
from app.sandbox.village import village_folder
from protocol.enums import AttributeId, CombatMode, DescriptionFlag, SkillId, Training
from resources.library import open_library
from tests.ui.factories import ME, entity
from ui.docks.combat import CharacterDock, CombatStrip, RadarDock, SpellsDock
from ui.docks.combat.blips import Shape
from ui.scene.indicator import BRIGHT_GREEN, GOLD, RED

Key = Qt.Key
RAT = 0x80000001
SHEET = Sheet(
    level=3,
    unassigned_experience=300,
    skill_credits=6,
    vitals=Vitals(Vital(10, 40), Vital(5, 5), Vital(0, 9)),
    attributes=(Stat(AttributeId.STRENGTH, "Strength", 60, 50, 0, 0, curve=(0, 110, 277)),),
    skills=(
        Stat(SkillId.HEALING, "Healing", 0, 0, 0, 0, Training.UNTRAINED, 6),
        Stat(SkillId.RUN, "Run", 9, 9, 0, 0, Training.TRAINED),
    ),
    burden=9000,
    capacity=7500,
    spells=(2, 6, 7, 27),
    enchantments=(Enchantment(2, 1, ME, 1, 1, 0, 1, 10.0, 0.0, 1090.5),),
)


def on_radar(guid, kind, name="Thing", behavior=4, **more):
    plain = entity(guid, kind, name, **more)
    return plain.model_copy(update={"game": plain.game.replace(radar_behavior=behavior)})


def sent_of(bench, *kinds):
    return [each for each in bench.sent if isinstance(each, kinds)]


@pytest.fixture
def hero(bench):
    killer = DescriptionFlag.PLAYER_KILLER
    bench.place(
        (on_radar(ME, Kind.PLAYER, flags=killer), (90, 90, 90)),
        (on_radar(RAT, Kind.MONSTER, "<b>Rat"), (120, 90, 0)),
        (on_radar(2, Kind.PLAYER, flags=killer), (90, 105, 0)),
        (on_radar(3, Kind.PLAYER), (90, 60, 0)),
        (on_radar(4, Kind.MONSTER), (170, 90, 0)),
        (on_radar(5, Kind.ITEM, behavior=1), (91, 90, 0)),
        heights={3: 6},
    )
    bench.deliver(SheetChanged(sheet=SHEET, time=1000), SelectionChanged(guid=RAT))
    return bench


def test_the_radar_turns_with_us_and_answers_the_mouse(hero, qtbot):
    radar = hero.window.context.dock(RadarDock)
    us = tuple(Fellow(guid, "Fellow", 1, Vitals()) for guid in (ME, 3))
    hero.deliver(
        FellowshipChanged(fellowship=Fellowship("Us", us, leader=us[1])), HealthMeasured(guid=RAT, fraction=0.5)
    )
    qtbot.waitUntil(radar.target.isVisible)
    assert [(each.guid, round(each.right, 3), round(each.up, 3), *each[3:]) for each in radar.view.blips] == [
        (RAT, 0, 0.4, GOLD, Shape.PLUS, False),
        (2, -0.2, 0, RED, Shape.FOE, False),
        (3, 0.4, 0, BRIGHT_GREEN, Shape.LEADER, True),
    ]
    gauges = (radar.health, radar.burden, radar.target)
    assert [(each.title, each.value_text, each.fraction) for each in gauges] == [
        ("Health", "10/40", 0.25),
        ("Burden", "120%", 1),
        ("<b>Rat", "50%", 0.5),
    ]
    spot = radar.view.position_of(0, 0.4).toPoint()
    assert radar.view.grab().toImage().pixelColor(spot * radar.devicePixelRatio()).getRgb()[:3] == GOLD
    QTest.mouseMove(hero.window.windowHandle(), radar.view.mapTo(hero.window, spot))
    hero.click(radar.view, spot)
    assert (radar.view.hovered.guid, sent_of(hero, Select)) == (RAT, [Select(guid=RAT)])

    radar.hide()
    hero.deliver(WorldReset())
    radar.flush()
    assert len(radar.view.blips) == 3
    radar.show()
    qtbot.waitUntil(lambda: not (radar.view.blips or radar.target.isVisible() or radar.health.value_text))


def test_the_same_keys_fight_or_cast_by_the_stance(hero):
    strip = hero.window.findChild(CombatStrip)
    for key in (Key.Key_End, Key.Key_1, Key.Key_QuoteLeft, Key.Key_Home):
        hero.tap(key)
    assert not strip.isVisible()
    hero.deliver(StanceChanged(mode=CombatMode.MISSILE))
    for key in (Key.Key_Delete, Key.Key_PageUp, Key.Key_PageDown, Key.Key_Insert, Key.Key_End):
        hero.tap(key)
    assert (strip.isVisible(), strip.power_label.text()) == (True, "Accuracy 50%")
    hero.deliver(GameDataKnown(library=open_library(village_folder())), StanceChanged(mode=CombatMode.MAGIC))
    for key in (Key.Key_4, Key.Key_9, Key.Key_PageDown, Key.Key_End):
        hero.tap(key)
    hero.deliver(SheetChanged(sheet=SHEET._replace(spell_bars=((6,), (), (27, 7), (), (), (), (), ()))))
    for key in (Key.Key_PageUp, Key.Key_2):
        hero.tap(key)
    assert sent_of(hero, ToggleStance, SelectLastAttacker, Attack, Cast) == [
        ToggleStance(),
        SelectLastAttacker(),
        *(Attack(target=RAT, height=height, power=power) for height, power in ((3, 0.5), (1, 0.6), (2, 0.5))),
        *(Cast(spell=spell, target=target) for spell, target in ((27, RAT), (2, ME), (7, RAT))),
    ]
    assert strip.spell_name.text().strip() == "Harm Other I"


@pytest.mark.parametrize("stance", [CombatMode.MISSILE, CombatMode.MAGIC])
def test_the_whole_strip_shows_in_the_narrowest_view(hero, stance):
    strip, view = hero.window.findChild(CombatStrip), hero.window.view
    hero.deliver(SheetChanged(sheet=SHEET._replace(spells=tuple(range(1, 10)))), StanceChanged(mode=stance))
    view.resize(view.minimumSize())
    parts = [each.geometry() for each in strip.children() if each.isWidgetType() and each.isVisible()]
    assert view.rect().contains(strip.geometry())
    assert all(strip.rect().contains(part) for part in parts)
    assert not any(one.intersects(other) for one, other in combinations(parts, 2))


def test_raising_training_and_the_spellbook(hero, qtbot):
    character, spells = hero.window.context.dock(CharacterDock), hero.window.context.dock(SpellsDock)
    hero.tap(Key.Key_F8)
    qtbot.waitUntil(lambda: bool(character.attributes.rows))
    assert character.attributes.rows[0].texts == ("Strength", "60", "110")
    character.attributes.select("Strength")
    assert not character.raise_ten_button.isEnabled()
    character.raise_button.click()
    hero.tap(Key.Key_F9)
    for skill in ("Run", "Healing"):
        character.skills.select(skill)
        character.raise_button.click()
    assert sent_of(hero, Raise, Train) == [
        Raise(name="Strength"),
        Raise(name="Run", experience=100),
        Train(name="Healing"),
    ]
    hero.deliver(SheetChanged(sheet=SHEET, time=2000))
    character.tabs.setCurrentWidget(character.enchantments)
    assert character.enchantments.rows[0].texts == ("Spell 2", "0:00")

    hero.tap(Key.Key_F5)
    qtbot.waitUntil(lambda: len(spells.book.rows) == 4)
    hero.deliver(GameDataKnown(library=open_library(village_folder())))
    spells.search.setText("LIFE self")
    assert [row.texts for row in spells.book.rows] == [("Heal Self I", "Life", "15")]
    spells.book.select(6)
    spells.cast_button.click()
    spells.bars_menu.actions()[1].trigger()
    assert sent_of(hero, Cast, PinSpell) == [Cast(spell=6, target=ME), PinSpell(spell=6, bar=1)]
