"""Creating a character from the game data's own table, and without one."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from actors.messages.game_data import GameDataKnown
from actors.messages.lobby import PROFESSIONS, CharactersListed, CreateCharacter
from actors.messages.session import WorldReset
from actors.session.login import creation_request
from app.sandbox.village import village_folder
from protocol.enums import SkillId, Training
from protocol.messages.login import CharacterList, Looks
from resources.library import open_library
from tests.ui.bench import pixels_of
from ui.connecting.creation.skills import COLUMNS
from ui.connecting.dialog import ConnectDialog


def tick(user, page, skill, training):
    """Clicks one of a skill's boxes."""
    skills = page.skills
    page.tabs.setCurrentWidget(skills)
    skills.scrollToItem(skills.rows[skill])
    cell = skills.visualRect(skills.indexFromItem(skills.rows[skill], COLUMNS[training]))
    user.click(skills.viewport(), QPoint(cell.left() + 10, cell.center().y()))


@pytest.fixture
def page(bench):
    # The data can be ready only after the list has come.
    bench.deliver(CharactersListed(account="ann", characters=(), slots=11))
    bench.deliver(GameDataKnown(library=open_library(village_folder())))
    return bench.window.findChild(ConnectDialog).creation


def test_every_choice_is_sent_and_too_many_credits_are_not(bench, page):
    bench.type(page.name, "Ann")
    for box in (page.heritage, page.gender, page.town, page.looks.boxes["shirt_style"]):
        QTest.keyClick(box, Qt.Key.Key_Down)
    for skill in (SkillId.WAR_MAGIC, SkillId.VOID_MAGIC, SkillId.LIFE_MAGIC):
        tick(bench, page, skill, Training.SPECIALIZED)
    assert (page.finish.isEnabled(), page.excess.text()) == (False, "16 skill credits too many")
    tick(bench, page, SkillId.VOID_MAGIC, Training.TRAINED)
    tick(bench, page, SkillId.LIFE_MAGIC, Training.SPECIALIZED)
    tick(bench, page, SkillId.RUN, Training.TRAINED)
    tick(bench, page, SkillId.ITEM_TINKERING, Training.TRAINED)  # This heritage pays 1 for it, and others 2.
    assert page.credits.text() == "0 attribute points left, 15 skill credits left"

    bench.click(page.finish)
    sent = creation_request(CharacterList(characters=(), account="ann"), bench.sent[-1])
    assert (sent.heritage, sent.gender, sent.start_area, sent.looks.shirt_style) == (2, 2, 1, 1)
    skills = SkillId.WAR_MAGIC, SkillId.LIFE_MAGIC, SkillId.VOID_MAGIC, SkillId.RUN, 0
    assert [sent.skills[each] for each in skills] == [3, 2, 1, 2, 0]


def test_the_preview_wears_the_chosen_colour(page, qtbot):
    def count_of(channel):
        pixels = pixels_of(page.preview.canvas.native.grabFramebuffer())
        return (pixels[..., channel] > 1.4 * pixels[..., 2 - channel] + 40).sum()

    qtbot.waitUntil(lambda: count_of(2) > 1500)
    page.looks.boxes["shirt_color"].setCurrentIndex(4)  # From blue to ochre.
    qtbot.waitUntil(lambda: count_of(2) < 200 and count_of(0) > 1500)


def test_without_game_data_only_the_callings_are_offered(bench, page):
    page.looks.boxes["hair_style"].setCurrentIndex(2)
    page.town.setCurrentIndex(1)
    bench.deliver(WorldReset())
    assert (page.tabs.count(), page.preview.isVisible(), page.town.isVisible()) == (1, False, False)
    page.profession.setCurrentText("Mage")
    bench.type(page.name, "Ann\n")
    listed = CharacterList(characters=(), account="ann")
    sent = creation_request(listed, bench.sent[-1])
    assert (sent.looks, sent.template, sent.start_area) == (Looks(), 0, 0)
    assert sent == creation_request(listed, CreateCharacter(name="Ann", profession=PROFESSIONS["Mage"]))
