"""The chat box."""

import os
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QDockWidget, QStackedWidget, QTabBar, QToolButton, QWidget

from actors.messages.chat import LONGEST_LINE, ChatLine, TypeLine, WindowAsked, WindowVerb
from actors.messages.interaction import Toast
from actors.messages.session import Phase, PhaseChanged, WorldReset
from actors.messages.shell import Showing
from protocol.enums import ChatType
from protocol.messages.chat import Talk
from protocol.players import PLAYER_GUIDS
from ui.bus import UiBus
from ui.context import WindowContext
from ui.docks.history_line import HistoryLine
from ui.docks.log import Log, log_panel
from ui.input.keymap import Action
from ui.layout import Preset, Slot
from ui.notices import notice_of
from ui.settings import Settings
from ui.theme import Tone, color_of
from ui.widgets import hbox, panel, vbox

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
_TABS = {
    "All": "What is said appears here.",
    "Local": "Speech and emotes appear here.",
    "Tells": "Tells appear here.",
    "Channels": "Fellowship, allegiance and general chat appear here.",
    "Combat": "Blows and spells appear here.",
    "System": "The server's notices appear here.",
}
_TAB_STYLE = """
QTabBar::tab { padding: 2px 7px; border: none; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { background: palette(base); border-bottom-color: palette(highlight); }
"""
_TYPES_BY_TAB = {
    "Local": (ChatType.SPEECH, ChatType.EMOTE),
    "Tells": (ChatType.TELL, ChatType.OUTGOING_TELL, ChatType.ADMIN_TELL),
    "Channels": (ChatType.SOCIAL, ChatType.SOCIAL_SEND, ChatType.FELLOWSHIP, ChatType.ALLEGIANCE),
    "Combat": (ChatType.COMBAT, ChatType.COMBAT_SELF, ChatType.COMBAT_ENEMY, ChatType.MAGIC, ChatType.SPELLCASTING),
}


def _tab_of(line: ChatLine) -> str:
    tabs = (tab for tab, types in _TYPES_BY_TAB.items() if line.chat_type in types)
    return "Channels" if line.channel else next(tabs, "System")


def _sender_in(text: str, line: ChatLine) -> slice:
    """Returns where the text names another player as its sender. Only players can be told by name."""
    is_player = line.sender_guid in PLAYER_GUIDS or bool(line.channel)
    start = len(f"[{line.channel}] ") if line.channel else 0
    is_named = is_player and not line.is_own and line.sender.isprintable() and text.startswith(line.sender, start)
    return slice(start, start + len(line.sender)) if is_named else slice(0, 0)


class ChatDock(QDockWidget):
    def __init__(self, bus: UiBus, default_focus: QWidget, settings: Settings) -> None:
        super().__init__("Chat")
        self._bus, self._default_focus = bus, default_focus
        self._file: Path | None = None
        self._replaying = False
        self.logs = {tab: Log(placeholder) for tab, placeholder in _TABS.items()}
        """Each tab keeps its own lines, so that a long fight does not push the tells out."""
        self.log = self.logs["All"]
        self.tabs, self._pages = QTabBar(drawBase=False, expanding=False), QStackedWidget()
        self.tabs.setStyleSheet(_TAB_STYLE)
        self.times = QToolButton(autoRaise=True)
        self.times.setText("Times")
        self.times.setCheckable(True)
        self.times.setToolTip("Show when each line came")
        for tab, log in self.logs.items():
            self.tabs.addTab(tab)
            self._pages.addWidget(log)
            log.link_clicked.connect(self._start_tell)
            self.times.toggled.connect(log.show_times)
        for widget in (self.tabs, self.times):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.channel = QComboBox()
        self.channel.addItems(list(_PREFIXES))
        self.line = HistoryLine("Enter starts typing. /help lists the verbs.")
        self.line.setMaxLength(LONGEST_LINE - max(map(len, _PREFIXES.values())))

        pages = panel(vbox(hbox((self.tabs, 1), self.times), (self._pages, 1), margins=0, spacing=0))
        self.setWidget(log_panel(pages, hbox(self.channel, (self.line, 1))))

        self.times.setChecked(settings.current.chat_times)
        self.times.toggled.connect(lambda on: settings.change(lambda _: {"chat_times": on}))
        self.tabs.currentChanged.connect(self._show_tab)
        self.line.returnPressed.connect(self._send)
        self.channel.activated.connect(lambda _: self.line.setFocus())
        bus.on(ChatLine, self._show)
        bus.on(WindowAsked, self._on_window_verb)
        bus.on(Showing, lambda _: self._clear())
        bus.on(PhaseChanged, self._on_phase_changed)
        bus.on(WorldReset, self._on_world_reset)

    def _on_phase_changed(self, changed: PhaseChanged) -> None:
        self._replaying = changed.phase is Phase.REPLAYING

    def _on_world_reset(self, _: WorldReset) -> None:
        """Clears the log after a replay's seek, which sends the lines again. After a reconnection they stay."""
        if self._replaying:
            self._clear()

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
        (text, color), tab = notice_of(line), _tab_of(line)
        time = "" if self._replaying else f"{datetime.now():%H:%M:%S}"  # A replay's lines were not said just now.
        for log in (self.log, self.logs[tab]):
            log.add(text, color, link=_sender_in(text, line), time=time)
        if self._pages.currentWidget() not in (self.log, self.logs[tab]):
            self.tabs.setTabTextColor(list(_TABS).index(tab), color_of(Tone.ACCENT))
        self._write(f"{time} {text}\n" if time and self.times.isChecked() else f"{text}\n")

    def _show_tab(self, index: int) -> None:
        self._pages.setCurrentIndex(index)
        for seen in (index,) if index else range(len(_TABS)):
            self.tabs.setTabTextColor(seen, QColor())

    def _start_tell(self, name: str) -> None:
        draft = self.line.text()
        self.line.setText(f"/tell {name}, {'' if draft.startswith(('/', '@')) else draft}")
        self.line.setFocus()

    def _clear(self) -> None:
        for log in self.logs.values():
            log.clear_lines()

    def _on_window_verb(self, asked: WindowAsked) -> None:
        if asked.verb is WindowVerb.CLEAR:
            self._clear()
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
    dock = context.add_dock(ChatDock(context.bus, context.view, context.settings), Slot.BOTTOM, tuple(Preset))

    def start_typing() -> None:
        context.reveal(dock)
        dock.activateWindow()
        dock.line.setFocus()

    context.bind("Acting", Action("chat", "Type in the chat box", ("Return", "Tab"), start_typing))
