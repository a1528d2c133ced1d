"""The Python console."""

import ast
import codeop
import warnings

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QDockWidget, QPlainTextEdit, QPushButton

from actors.messages.console import CodeOutput, ConsoleBusy, InterruptCode, RunCode
from actors.messages.session import Phase, PhaseChanged
from ui.bus import UiBus
from ui.context import WindowContext
from ui.docks.history_line import STEPS, History
from ui.docks.log import Log, log_panel
from ui.layout import Preset, Slot
from ui.theme import Tone, fixed_font
from ui.widgets import hbox

_HINT = 'Python, with `me` and await. Try: await me.use(await me.find("Door"))'
_REPLAY_HINT = 'Python, with `me` as the world at the moment shown. Try: me.query(kind="npc")'
_MAX_LINES = 8
_INDENT = "    "


def is_complete(source: str) -> bool:
    """Returns whether the source is ready to run. A syntax error counts as ready, so that running it reports it."""
    compiler = codeop.CommandCompiler()
    compiler.compiler.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    last = source.rpartition("\n")[2]
    try:
        with warnings.catch_warnings(action="ignore"):
            return compiler(source, symbol="exec") is not None and not (last.strip() and last[0].isspace())
    except (SyntaxError, ValueError, OverflowError):
        return True


class _Editor(QPlainTextEdit):
    def __init__(self, dock: "ConsoleDock") -> None:
        super().__init__(placeholderText=_HINT)
        self._dock = dock
        self._history = History()
        self.setFont(fixed_font())
        self.textChanged.connect(self._fit_height)
        self._fit_height()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        source, block = self.toPlainText(), self.textCursor().block()
        at_edge = not (block.previous() if event.key() == Qt.Key.Key_Up else block.next()).isValid()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or not is_complete(source):
                line = block.text()
                indent = line[: len(line) - len(line.lstrip())] + _INDENT * line.rstrip().endswith(":")
                self.insertPlainText(f"\n{indent}")
            elif source.strip():
                self._history.add(source.rstrip())
                self.clear()
                self._dock.run(source.rstrip())
        elif event.key() in STEPS and at_edge:
            self.setPlainText(self._history.step(source, STEPS[event.key()]))
            self.moveCursor(QTextCursor.MoveOperation.End)
        elif event.key() == Qt.Key.Key_Tab:
            self.insertPlainText(_INDENT)
        else:
            super().keyPressEvent(event)

    def _fit_height(self) -> None:
        self.setFixedHeight(min(self.blockCount(), _MAX_LINES) * self.fontMetrics().lineSpacing() + 14)


class ConsoleDock(QDockWidget):
    def __init__(self, bus: UiBus) -> None:
        super().__init__("Console")
        self._send = bus.send
        self.log = Log("Results appear here. Code runs beside the connection, so use await, never time.sleep.")
        self.log.setFont(fixed_font())
        self.editor = _Editor(self)
        self.setFocusProxy(self.editor)
        self.stop = QPushButton("Stop")
        self.stop.setEnabled(False)

        entry = hbox((self.editor, 1))
        entry.addWidget(self.stop, alignment=Qt.AlignmentFlag.AlignBottom)
        self.setWidget(log_panel(self.log, entry))

        self.stop.clicked.connect(lambda: bus.send(InterruptCode()))
        bus.on(ConsoleBusy, lambda message: self.stop.setEnabled(message.busy))
        bus.on(CodeOutput, self._show)
        bus.on(PhaseChanged, self._show_hint)

    def run(self, source: str) -> None:
        self.log.add(">>> " + source.replace("\n", "\n... "), Tone.LINK)
        self._send(RunCode(source=source))

    def _show_hint(self, changed: PhaseChanged) -> None:
        self.editor.setPlaceholderText(_REPLAY_HINT if changed.phase is Phase.REPLAYING else _HINT)

    def _show(self, output: CodeOutput) -> None:
        for line in output.text.split("\n"):
            self.log.add(line, Tone.BAD if output.is_error else None)


def install(context: WindowContext) -> None:
    context.add_dock(ConsoleDock(context.bus), Slot.BOTTOM, (Preset.INSPECT,), key="F10")
