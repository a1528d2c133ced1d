"""The docks, the menus and the status bar."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel, QMessageBox

from actors.messages.chat import ChatLine, Say
from actors.messages.entity import Kind
from actors.messages.game_data import GameDataKnown
from actors.messages.interaction import Toast
from actors.messages.probes import ProbeLine, ProbesListed, ProbeState, SwitchProbe
from actors.messages.session import LinkMeasured, Phase, PhaseChanged, WorldReset
from actors.messages.shell import SANDBOX_NAME, PreparingSandbox
from app.sandbox import village
from protocol.messages.login import ServerName
from resources.library import open_library
from tests.ui.factories import ME, entity, frame
from ui.bus import MessageQueue, UiBus
from ui.docks.chat import ChatDock
from ui.docks.log import MAX_LINES
from ui.docks.probes import ProbeOutputDock, ProbesDock
from ui.docks.toasts import ToastsDock

MARKUP = "<b>Door</b> &amp; {text} <img src=x>"


def server(name):
    return ServerName(online=1, limit=9, name=name)


def test_the_mailbox_keeps_the_latest_frame_and_everything_else():
    queue, latest = MessageQueue(), frame({})
    messages = [Toast(text="a"), frame({}), Toast(text="b"), latest]
    assert [queue.put(message) for message in messages] == [True, False, False, False]
    assert list(map(id, queue.take())) == [id(messages[0]), id(messages[2]), id(latest)]
    assert queue.take() == []


def test_a_failing_part_does_not_silence_the_others(caplog):
    bus, received = UiBus(None), []
    bus.on(Toast, lambda _: 1 / 0)
    bus.on(Toast, received.append)
    bus.deliver(Toast(text="a"))
    assert received == [Toast(text="a")]
    assert "ZeroDivisionError" in caplog.text


def test_text_from_the_server_stays_text(bench):
    toasts, chat = (bench.window.context.dock(kind).log for kind in (ToastsDock, ChatDock))
    bench.deliver(Toast(text=MARKUP), ChatLine(text=MARKUP, sender="<i>{0}", chat_type=3))
    for log in (toasts, chat):
        log.flush()
    assert (toasts.toPlainText(), chat.toPlainText()) == (MARKUP, f'<i>{{0}} tells you, "{MARKUP}"')
    assert chat.document().lastBlock().begin().fragment().charFormat().foreground().color().name() == "#ffff3f"
    assert {label.textFormat() for label in bench.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_a_log_keeps_only_its_latest_lines(bench, qtbot):
    log = bench.window.context.dock(ProbesDock).log
    for batch in range(2):
        bench.deliver(*(ProbeLine(text=f"{batch} {number}") for number in range(MAX_LINES + 5)))
        qtbot.waitUntil(lambda batch=batch: log.toPlainText().endswith(f"{batch} {MAX_LINES + 4}"))
    assert (log.blockCount(), log.document().firstBlock().text()) == (MAX_LINES, "1 5")


def test_the_probes_menu_and_dock_keep_in_step(bench, qtbot):
    def listed(on):
        return ProbesListed(probes=(ProbeState(name="cell", title="Cells", description="", variable="X", on=on),))

    bench.deliver(listed(False))
    bench.window.context.reveal(bench.window.context.dock(ProbesDock))
    box, action = bench.window.context.dock(ProbesDock).switches["cell"]
    qtbot.waitUntil(lambda: box.isVisible() and box.y() > 0)
    bench.click(box, QPoint(8, box.height() // 2))
    bench.deliver(listed(True))
    assert action.isChecked()
    bench.choose("Probes", "Cells")
    bench.deliver(listed(False))
    assert not box.isChecked()
    assert bench.sent == [SwitchProbe(name="cell", on=True), SwitchProbe(name="cell", on=False)]
    assert bench.menu("Probes").actions()[-1] is action
    bench.deliver(WorldReset())
    assert bench.sent[2:] == [SwitchProbe(name="cell", on=False)]


def test_ticking_a_probe_shows_its_output_which_can_be_filtered(bench):
    output = bench.window.context.dock(ProbeOutputDock)
    bench.deliver(ProbesListed(probes=(ProbeState(name="c", title="Cells", description="", variable="X", on=False),)))
    bench.choose("Probes", "Cells")
    assert not output.visibleRegion().isEmpty()
    bench.deliver(*(ProbeLine(text=text) for text in ("[Cell] a", "[cell] b", *["[motion]"] * MAX_LINES)))
    bench.type(output.filter, "CELL -b -switched")
    output.log.flush()
    assert output.log.toPlainText() == "[Cell] a"


def test_only_the_sandbox_has_a_sandbox_menu(bench):
    menu = bench.menu("Sandbox")
    bench.deliver(server("ACEmulator"))
    assert not menu.menuAction().isVisible()
    bench.deliver(server(SANDBOX_NAME))
    assert menu.menuAction().isVisible()
    for action in menu.actions():
        action.trigger()
    assert bench.sent == [Say(text=text) for text in ("@force", "@tele spawn", "@tele inn", "@tele pasture", "@reset")]


def test_the_status_bar(bench):
    status = bench.window.status
    bench.deliver(PreparingSandbox())
    assert status.connection.text().startswith("Preparing the village")
    bench.deliver(server("Coldeve"), PhaseChanged(phase=Phase.IN_WORLD), LinkMeasured(round_trip=0.0421))
    bench.place((entity(ME, Kind.PLAYER), village.SPAWN))
    assert [label.text() for label in (status.connection, status.location, status.round_trip)] == [
        "In the world · Coldeve",
        "42.3N, 33.7E   0xA9B40023   [96.00 60.00 94.00]",
        "Round trip 42 ms",
    ]
    assert status.no_scenery.isVisible()
    bench.deliver(GameDataKnown(library=open_library(village.village_folder())))
    assert not status.no_scenery.isVisible()


def test_about_shows_the_version_and_the_icon(bench):
    bench.choose("Help", "About")
    box = bench.window.findChild(QMessageBox)
    assert box.text().startswith("acdream 0.")
    assert not box.iconPixmap().isNull()
