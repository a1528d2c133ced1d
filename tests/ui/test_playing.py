"""The chat box, the console, the keys, and what the window remembers."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from actors.messages.chat import ChatLine, TypeLine, WindowAsked, WindowVerb
from actors.messages.console import RunCode
from actors.messages.movement import ChargeJump, HoldKeys
from actors.messages.preferences import Theme
from actors.messages.session import Phase, PhaseChanged, WorldReset
from app.config.settings_file import SettingsFile
from physics.motion.locomotion import Keys
from tests.ui.bench import Bench
from ui.connecting.servers import ServersPage
from ui.docks.chat import ChatDock
from ui.docks.console import ConsoleDock
from ui.docks.toasts import ToastsDock
from ui.input.rebinding import KeysDialog
from ui.theme import apply_theme, is_dark

Key = Qt.Key


def keystrokes(bench, text):
    for letter in text:
        QTest.keyClick(bench.window.windowHandle(), letter)


def typed_lines(bench):
    return [each.text for each in bench.sent if isinstance(each, TypeLine)]


def test_typing_never_moves_the_character(bench):
    bench.press(Key.Key_W)
    bench.sent.clear()
    bench.tap(Key.Key_Return)
    keystrokes(bench, "wasd q/r")
    bench.tap(Key.Key_Return)
    assert bench.sent == [HoldKeys(keys=Keys()), TypeLine(text="wasd q/r")]
    assert bench.window.view.hasFocus()

    bench.tap(Key.Key_Tab)
    keystrokes(bench, "no")
    bench.tap(Key.Key_Escape)
    assert (bench.window.view.hasFocus(), len(bench.sent)) == (True, 2)


def test_the_line_remembers_all_but_passwords_and_follows_the_chosen_channel(bench):
    dock = bench.window.context.dock(ChatDock)
    dock.channel.setCurrentText("Trade")
    for line in ("één", "/loc", "/PASSWD old new"):
        bench.type(dock.line, f"{line}\n")
    assert typed_lines(bench) == ["/ct één", "/loc", "/PASSWD old new"]
    dock.line.undo()
    bench.type(dock.line, dock.line.text() + "draft")
    recalled = []
    for key in (Key.Key_Up, Key.Key_Up, Key.Key_Up, Key.Key_Down, Key.Key_Down):
        bench.tap(key)
        recalled.append(dock.line.text())
    assert recalled == ["/loc", "één", "één", "/loc", "draft"]


@pytest.mark.parametrize(("phase", "kept"), [(Phase.CLOSED, "said"), (Phase.REPLAYING, "")])
def test_the_chat_outlasts_a_lost_link_but_not_a_seek(bench, phase, kept):
    log = bench.window.context.dock(ChatDock).log
    bench.deliver(ChatLine(text="said"), PhaseChanged(phase=phase), WorldReset())
    log.flush()
    assert log.toPlainText() == kept


def test_the_chat_can_be_logged_as_plain_text(bench, tmp_path):
    path = tmp_path / "Zoë's chat.txt"
    bench.deliver(WindowAsked(verb=WindowVerb.LOG, argument=f'"{path}"'), ChatLine(text="é\x1b[2J", sender="Bob"))
    bench.deliver(WindowAsked(verb=WindowVerb.LOG), ChatLine(text="unlogged"))
    assert path.read_text(encoding="utf-8") == 'Bob says, "é [2J"\n'


def test_the_console_waits_for_the_end_of_a_block(bench):
    dock = bench.window.context.dock(ConsoleDock)
    bench.tap(Key.Key_F10)
    bench.type(dock.editor, "await me.say(1)\nfor each in (1,\n2):\nprint(each)\n\n")
    assert [each.source for each in bench.sent if isinstance(each, RunCode)] == [
        "await me.say(1)",
        "for each in (1,\n2):\n    print(each)",
    ]


@pytest.fixture
def reopen(qapp, qtbot, settings_path):
    """Closes the window, and opens another on the same settings file."""
    benches = []

    def open_():
        if benches:
            benches[-1].window.close()
            benches.pop().window.dispose()
        benches.append(Bench(SettingsFile(settings_path, pytest.fail)))
        qtbot.waitUntil(benches[-1].window.view.hasFocus)
        return benches[-1]

    yield open_
    benches.pop().window.dispose()
    if not is_dark():
        apply_theme(qapp)


def test_keys_the_theme_and_the_layout_are_remembered(reopen, qtbot):
    bench = reopen()
    bench.choose("Help", "Keys")
    dialog = bench.window.findChild(KeysDialog)
    (jump,) = dialog.tree.findItems("Jump", Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchRecursive)
    dialog.tree.setCurrentItem(jump)
    dialog.capture_key(adding=False)
    QTest.keyClick(dialog.tree, Key.Key_W)
    assert (jump.text(1), dialog.hint.text()) == ("W", "That key was taken from: Forward")
    dialog.close()
    bench.choose("View", "Light theme")
    bench.choose("View", "Inspect layout")
    bench.window.context.dock(ChatDock).hide()

    bench = reopen()
    context = bench.window.context
    assert (context.settings.current.theme, is_dark()) == (Theme.LIGHT, False)
    assert (context.dock(ChatDock).isVisible(), context.dock(ConsoleDock).isVisible()) == (False, True)
    bench.sent.clear()
    bench.tap(Key.Key_Space)
    bench.press(Key.Key_W)
    assert bench.sent == [ChargeJump()]


def test_a_window_keeps_the_keys_and_the_layout_that_another_saved_meanwhile(reopen, settings_path):
    settings_path.parent.mkdir()
    settings_path.write_text('[keys]\nstop = "pgup"')
    bench = reopen()
    theirs = {"keys": {"stop": ("K",), "auto_run": ("L",)}, "layout": "theirs"}
    SettingsFile(settings_path, pytest.fail).change(lambda _: theirs)
    bench.choose("Help", "Keys")
    dialog = bench.window.findChild(KeysDialog)
    (jump,) = dialog.tree.findItems("Jump", Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchRecursive)
    dialog.tree.setCurrentItem(jump)
    dialog.capture_key(adding=False)
    QTest.keyClick(dialog.tree, Key.Key_J)
    dialog.close()
    bench.window.context.dock(ChatDock).widget().setMinimumWidth(30)  # As a dock's contents can.
    QTest.qWait(0)
    bench.window.close()
    saved = SettingsFile(settings_path, pytest.fail).current
    assert (saved.keys, saved.layout) == (theirs["keys"] | {"jump": ("J",)}, "theirs")


def test_accounts_at_one_address_are_saved_listed_and_removed_apart(reopen, settings_path):
    def accounts():
        return [each.account for each in SettingsFile(settings_path, pytest.fail).current.servers]

    settings_path.parent.mkdir()
    settings_path.write_text("".join(f'[[servers]]\naddress = "a:1"\naccount = "{name}"\n' for name in ("ann", "bea")))
    bench = reopen()
    bench.choose("File", "Connect…")
    page = bench.window.findChild(ServersPage)
    page.save.click()
    assert accounts() == ["ann", "bea"]
    for account in ("cat", "bea"):
        page.add.click()
        page.address.setText("a:1")
        page.account.setText(account)
        page.save.click()
    assert (accounts(), "You already have" in page.problem.text()) == (["cat", "ann", "bea"], True)
    assert len(page.tree.findItems("a:1", Qt.MatchFlag.MatchRecursive)) == 1
    page.tree.setCurrentItem(*page.tree.findItems("a:1", Qt.MatchFlag.MatchRecursive))
    assert [page.accounts.itemText(at) for at in range(page.accounts.count())] == ["cat", "ann", "bea"]
    page.accounts.setCurrentIndex(1)
    page.forget.click()
    assert accounts() == ["cat", "bea"]

    page.account.clear()
    bench.type(page.account, "be")
    page.name.setText("Home")
    page.password.setText("secret")
    page.new_window.click()
    saved = SettingsFile(settings_path, pytest.fail).current.servers
    assert [(each.name, each.account) for each in saved] == [("Home", "be"), ("Home", "cat"), ("Home", "bea")]
    request = bench.sent[-1].request
    assert (request.account, request.password.get_secret_value(), page.isVisible()) == ("be", "secret", True)

    page.accounts.setCurrentIndex(2)
    SettingsFile(settings_path, pytest.fail).change(lambda _: {"servers": ()})
    page.save.click()
    assert accounts() == ["bea"]


def test_keys_in_the_file_may_be_in_any_case_and_mistakes_are_named(reopen, settings_path):
    settings_path.parent.mkdir()
    settings_path.write_text('layout = "AAAA:?"\n[keys]\njump = ["num enter", "pgup", "Banana"]\nfly = "F"')
    context = reopen().window.context
    assert [context.controls.keymap.action_for(key).name for key in ("Num Enter", "PgUp")] == ["jump", "jump"]
    log = context.dock(ToastsDock).log
    log.flush()
    assert "no action is called fly; no key is called Banana." in log.toPlainText()


@pytest.mark.parametrize("address", ["", "localhost:9OOO", "localhost:", ":9000"])
def test_a_mistyped_address_is_refused_rather_than_saved(reopen, address):
    bench = reopen()
    bench.choose("File", "Connect…")
    page = bench.window.findChild(ServersPage)
    page.add.click()
    page.address.setText(address)
    page.account.setText("zoe")
    page.connect_button.click()
    assert ("HOST:PORT" in page.problem.text(), bench.window.context.settings.current.servers) == (True, ())
