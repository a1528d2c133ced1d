import pytest
from PySide6.QtCore import Qt

from actors.messages.character import Enchantment, PinSpell, Raise, Sheet, SheetChanged, Stat, Train, Vital, Vitals
from actors.messages.combat import (
    Cast,
)
from actors.messages.entity import Kind
from actors.messages.game_data import GameDataKnown
from actors.messages.interaction import SelectionChanged, TargetChanged
from app.sandbox.village import village_folder
from protocol.enums import AttributeId, DescriptionFlag, SkillId, Training
from resources.library import open_library
from tests.ui.factories import ME, entity
from ui.docks.combat import CharacterDock, SpellsDock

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
    bench.deliver(SheetChanged(sheet=SHEET, time=1000), SelectionChanged(guid=RAT), TargetChanged(guid=RAT))
    return bench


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
