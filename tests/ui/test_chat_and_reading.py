"""The chat box's tabs and links, the reading panel, and lists that hold still while they are read."""

import re
from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QListWidget

from actors.messages.chat import ChatLine, TypeLine
from actors.messages.reading import Reading, ReadingsChanged
from protocol.enums import ChatType
from ui.docks.chat import ChatDock
from ui.docks.log import MAX_LINES, Log
from ui.docks.reading import ReadingPanel
from ui.notices import notice_of
from ui.scrolling import holding_still
from ui.theme import legible


def test_tabs_times_and_a_name_that_starts_a_tell(bench):
    dock = bench.window.context.dock(ChatDock)
    bench.deliver(
        ChatLine(text="psst", sender="Zoë <b>", sender_guid=0x50000002, chat_type=ChatType.TELL),
        *[ChatLine(text="You hit it.", chat_type=ChatType.COMBAT_SELF)] * MAX_LINES,
    )
    bench.click(dock.tabs, dock.tabs.tabRect(2).center())
    tells = dock.logs["Tells"]
    tells.flush()
    assert (tells.isVisible(), tells.toPlainText()) == (True, 'Zoë <b> tells you, "psst"')

    bench.click(tells.viewport(), QPoint(12, 10))
    for key in (Qt.Key.Key_K, Qt.Key.Key_Return):
        bench.tap(key)
    assert TypeLine(text="/tell Zoë <b>, k") in bench.sent
    bench.click(dock.times)
    assert re.match(r"\d\d:\d\d:\d\d Zoë", tells.toPlainText())
    assert bench.window.context.settings.current.chat_times


@pytest.mark.parametrize("dark", [True, False])
def test_hitting_being_hit_and_evading_differ_in_colour(monkeypatch, dark):
    monkeypatch.setattr("ui.theme.is_dark", lambda: dark)
    kinds = [(each, evaded) for each in (ChatType.COMBAT_SELF, ChatType.COMBAT_ENEMY) for evaded in (False, True)]
    colors = [legible(notice_of(ChatLine(text="", chat_type=each, is_evasion=evaded)).color) for each, evaded in kinds]
    for one, other in combinations(colors, 2):
        assert sum(abs(a - b) for a, b in zip(one.getRgb(), other.getRgb(), strict=True)) > 80


def test_a_full_log_holds_still_while_scrolled_back(qtbot, monkeypatch):
    monkeypatch.setattr("ui.docks.log.MAX_HELD_LINES", MAX_LINES + 700)

    def add(first, count):
        for number in range(first, first + count):
            log.add(f"{number} " + "wrapped words\n" * (number % 3))
        log.flush()
        qtbot.wait(1)

    qtbot.addWidget(log := Log(""))
    log.resize(120, 200)
    log.show()
    add(0, MAX_LINES)
    bar = log.verticalScrollBar()
    bar.setValue(bar.maximum() // 2)
    shown = log.firstVisibleBlock().text(), log.contentOffset()
    for first in range(MAX_LINES, 2 * MAX_LINES, 250):
        add(first, 250)
        assert (log.firstVisibleBlock().text(), log.contentOffset()) == shown
    bar.setValue(bar.maximum())
    add(5000, 1)
    assert (log.blockCount(), bar.value()) == (MAX_LINES, bar.maximum())


def test_a_list_holds_still_as_rows_above_go(qtbot):
    qtbot.addWidget(view := QListWidget())
    view.addItems(keys := list(map(str, range(100))))
    view.show()
    view.verticalScrollBar().setValue(40)
    with holding_still(view, lambda: keys):
        del keys[:15]
        view.clear()
        view.addItems(keys)
    assert view.itemAt(1, 1).text() == "40"


def test_a_book_opens_without_taking_the_keys_and_escape_closes_it(bench):
    popup, book = Reading(pages=("<b>Welcome</b>",)), Reading(guid=1, title="Guide", pages=("One", None))
    bench.deliver(ReadingsChanged(readings=(popup, book), is_new=True))
    panel = bench.window.findChild(ReadingPanel)
    assert (panel.title.text(), panel.page.toPlainText()) == ("Guide", "One")
    bench.click(panel.later)
    bench.click(panel.page)
    bench.deliver(ReadingsChanged(readings=(popup, book.model_copy(update={"pages": ("One", "Two")}))))
    assert (panel.page.toPlainText(), panel.number.text(), bench.window.view.hasFocus()) == ("Two", "Page 2 of 2", True)
    for _ in range(2):
        bench.click(panel.earlier)
    assert panel.page.toPlainText() == "<b>Welcome</b>"
    bench.tap(Qt.Key.Key_Escape)
    assert not panel.isVisible()
