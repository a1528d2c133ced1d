"""The status bar, the logs and the connect dialog, as the connection's state and the window's size change."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from actors.messages.lobby import CharactersListed
from actors.messages.session import LinkMeasured, LinkStalled, Phase, PhaseChanged
from actors.messages.shell import SANDBOX_NAME, Disconnect, Reconnecting
from protocol.messages.login import Character, ServerName
from ui.connecting.dialog import ConnectDialog
from ui.docks.console import ConsoleDock
from ui.docks.log import Log


def test_a_silent_server_is_not_shown_as_a_quick_one(bench):
    bar = bench.window.statusBar()

    def shown(*messages):
        bench.deliver(*messages)
        return [label.text() for label in (bar.stalled, bar.round_trip) if label.isVisible() and label.text()]

    assert shown(LinkMeasured(round_trip=0.004)) == ["Round trip 4 ms"]
    assert shown(LinkStalled(stalled=True)) == ["The server is not answering"]
    assert shown(LinkStalled(stalled=False)) == ["Round trip 4 ms"]
    assert shown(LinkStalled(stalled=True), PhaseChanged(phase=Phase.CLOSED)) == []


def test_the_sandbox_menu_is_of_no_use_in_a_replay(bench):
    bench.deliver(ServerName(online=0, limit=1, name=SANDBOX_NAME))
    for phase in (Phase.REPLAYING, Phase.IN_WORLD):
        bench.deliver(PhaseChanged(phase=phase))
        assert bench.menu("Sandbox").menuAction().isEnabled() == (phase is Phase.IN_WORLD)


def test_the_consoles_key_puts_the_cursor_in_it(bench):
    bench.tap(Qt.Key.Key_F10)
    assert bench.window.context.dock(ConsoleDock).editor.hasFocus()


def test_a_log_that_shrinks_keeps_its_readers_place(qtbot):
    qtbot.addWidget(log := Log(""))
    log.resize(300, 400)
    log.show()
    for number in range(60):
        log.add(str(number))
    log.flush()
    bar = log.verticalScrollBar()
    log.resize(300, 200)
    assert bar.value() == bar.maximum() > 0
    bar.setValue(5)
    log.resize(300, 100)
    assert bar.value() == 5


def test_the_reason_for_logging_in_again_stays_in_sight(bench):
    bench.deliver(Reconnecting(problem="It stopped answering.", seconds=2), PhaseChanged(phase=Phase.CONNECTING))
    waiting = bench.window.findChild(ConnectDialog).waiting
    assert waiting.text.text() == "It stopped answering.\n\nConnecting…"
    waiting.cancel.click()
    assert waiting.text.text() == "Waiting for the server…"


def test_an_empty_account_opens_at_creation_with_no_name_offered(bench):
    bench.deliver(CharactersListed(account="ann", characters=(), slots=11))
    dialog = bench.window.findChild(ConnectDialog)
    assert (dialog.isVisible(), dialog.page, dialog.creation.name.text()) == (True, dialog.creation, "")


def test_escape_goes_back_one_step_and_a_used_name_is_not_offered_again(bench):
    ann = Character(guid=1, name="Ann", seconds_until_deletion=0)
    listed = CharactersListed(account="ann", characters=(ann,), slots=11)
    bench.deliver(listed)
    dialog = bench.window.findChild(ConnectDialog)
    dialog.characters.new.click()
    bench.type(dialog.creation.name, "Bea\n")
    bench.deliver(listed)
    assert dialog.creation.name.text() == ""

    bench.sent.clear()
    for button in (dialog.characters.new, dialog.characters.delete):
        button.click()
        QTest.keyClick(dialog, Qt.Key.Key_Escape)
        assert (dialog.page, dialog.characters.confirmation.isVisible()) == (dialog.characters, False)
    assert Disconnect() not in bench.sent
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert bench.sent[-1] == Disconnect()
