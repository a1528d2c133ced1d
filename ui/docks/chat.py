"""The chat box."""

import os
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDockWidget, QWidget

from actors.messages.chat import LONGEST_LINE, ChatLine, TypeLine, WindowAsked, WindowVerb
from actors.messages.interaction import Toast
from actors.messages.session import Phase, PhaseChanged, WorldReset
from actors.messages.shell import Showing
from protocol.messages.chat import Talk
from ui.bus import UiBus
from ui.context import WindowContext
from ui.docks.history_line import HistoryLine
from ui.docks.log import Log, log_panel
from ui.input.keymap import Action
from ui.layout import Preset, Slot
from ui.notices import notice_of
from ui.widgets import hbox

_PREFIXES = {
    "Say": "",
    "Tell the selection": "/tell , ",
    "Reply": "/r ",
    "Fellowship": "/f ",
    "Allegiance": "/a ",
    "General": "/cg ",
    "Trade": "/ct ",
    "LFG": "/clfg ",
    "Roleplay": "/crp ",
}


class ChatDock(QDockWidget):
    def __init__(self, bus: UiBus, default_focus: QWidget) -> None:
        super().__init__("Chat")
        self._bus, self._default_focus = bus, default_focus
        self._file: Path | None = None
        self._replaying = False
        self.log = Log("What is said appears here.")
        self.channel = QComboBox()
        self.channel.addItems(list(_PREFIXES))
        self.line = HistoryLine("Enter starts typing. /help lists the verbs.")
        self.line.setMaxLength(LONGEST_LINE - max(map(len, _PREFIXES.values())))

        self.setWidget(log_panel(self.log, hbox(self.channel, (self.line, 1))))

        self.line.returnPressed.connect(self._send)
        self.channel.activated.connect(lambda _: self.line.setFocus())
        bus.on(ChatLine, self._show)
        bus.on(WindowAsked, self._on_window_verb)
        bus.on(Showing, lambda _: self.log.clear_lines())
        bus.on(PhaseChanged, self._on_phase_changed)
        bus.on(WorldReset, self._on_world_reset)

    def _on_phase_changed(self, changed: PhaseChanged) -> None:
        self._replaying = changed.phase is Phase.REPLAYING

    def _on_world_reset(self, _: WorldReset) -> None:
        """Clears the log after a replay's seek, which sends the lines again. After a reconnection they stay."""
        if self._replaying:
            self.log.clear_lines()

    def _send(self) -> None:
        text = self.line.text().strip()
        holds_password = (talk := Talk.model_construct(text=text)).redacted() is not talk
        self.line.history.add("" if holds_password else text)
        self.line.setText("")  # Unlike `clear`, this cannot be undone.
        if text:
            prefix = "" if text.startswith(("/", "@", ":")) else _PREFIXES[self.channel.currentText()]
            self._bus.send(TypeLine(text=prefix + text))
        self._default_focus.activateWindow()
        self._default_focus.setFocus()

    def _show(self, line: ChatLine) -> None:
        self.log.add(*notice_of(line))
        self._write(f"{line}\n")

    def _on_window_verb(self, asked: WindowAsked) -> None:
        if asked.verb is WindowVerb.CLEAR:
            self.log.clear_lines()
        elif asked.verb is WindowVerb.LOG:
            name = os.path.expanduser(asked.argument.strip('"'))  # noqa: PTH111 (Path's raises for an unknown ~name)
            self._file = Path.home() / name if name else None
            self._write("")
            self._bus.deliver(Toast(text=f"Adding the chat to {self._file}" if self._file else "Not logging the chat"))

    def _write(self, text: str) -> None:
        if self._file is None:
            return
        try:
            with self._file.open("a", encoding="utf-8") as file:
                file.write("".join(each if each.isprintable() or each == "\n" else " " for each in text))
        except (OSError, ValueError) as error:
            file_name, self._file = self._file, None
            self._bus.deliver(
                Toast(text=f"The chat cannot be added to {file_name}: {getattr(error, 'strerror', error)}.")
            )


def install(context: WindowContext) -> None:
    dock = context.add_dock(ChatDock(context.bus, context.view), Slot.BOTTOM, tuple(Preset))

    def start_typing() -> None:
        context.reveal(dock)
        dock.activateWindow()
        dock.line.setFocus()

    context.bind("Acting", Action("chat", "Type in the chat box", ("Return", "Tab"), start_typing))
