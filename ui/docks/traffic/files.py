"""Opening captures, dropping markers and saving reports."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from actors.messages.replay import DropMarker, ReplayProgress, SaveReport
from actors.messages.session import Phase, PhaseChanged
from actors.messages.shell import OpenCapture
from ui.context import WindowContext
from ui.dialogs import show_dialog
from ui.docks.traffic.replay_bar import ReplayBar
from ui.docks.traffic.report_dialog import ReportDialog, StretchFields
from ui.input.keymap import Action

_CAPTURES = "Captures (*.pcap *.pcapng *.cap *.gz);;All files (*)"
_SAVE_REPORT, _SAVE_STRETCH = "Save report…", "Save stretch…"


def install(context: WindowContext) -> None:
    window, send = context.window, context.bus.send
    (bar,) = window.findChildren(ReplayBar)
    was_replay = False

    def open_capture(path: Path) -> None:
        send(OpenCapture(path=path))

    def choose_capture() -> None:
        dialog = _dialog(window, "Open a capture", _CAPTURES, open_capture)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def save_report() -> None:
        times = StretchFields(bar.timeline.stretch, (bar.timeline.start, bar.timeline.end)) if bar.is_open else None
        dialog = ReportDialog(window, times)
        dialog.accepted.connect(lambda: choose_report_file(dialog))
        show_dialog(dialog, "Save a stretch" if times and not bar.is_live else "Save a report")

    def choose_report_file(choices: ReportDialog) -> None:
        note, scrub = choices.note.toPlainText(), not choices.keep_private.isChecked()
        stretch = choices.times.stretch if choices.times else None

        def save(path: Path) -> None:
            send(SaveReport(path=path, note=note, scrub=scrub, stretch=stretch))

        dialog = _dialog(window, choices.windowTitle(), "Reports (*.pcapng)", save)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("pcapng")
        dialog.selectFile(f"acdream-{datetime.now():%Y%m%d-%H%M%S}.pcapng")
        dialog.open()

    def on_phase_changed(changed: PhaseChanged) -> None:
        """Updates the command. There is still a report to save after a disconnection, but not after a replay."""
        nonlocal was_replay
        is_closed = changed.phase is Phase.CLOSED
        saving.setEnabled(not is_closed or (saving.isEnabled() and not was_replay))
        was_replay = changed.phase is Phase.REPLAYING
        saving.setText(_SAVE_STRETCH if was_replay else _SAVE_REPORT)

    context.add_command("File", "Open capture…", choose_capture, "Ctrl+O")
    saving = context.add_command("File", _SAVE_REPORT, save_report, "Ctrl+S")
    saving.setEnabled(False)
    bar.save.triggered.connect(save_report)
    context.bus.on(PhaseChanged, on_phase_changed)
    context.bus.on(ReplayProgress, lambda progress: saving.setText(_SAVE_REPORT if progress.live else _SAVE_STRETCH))
    context.bind("Flight recorder", Action("drop_marker", "Drop a marker", ("M",), DropMarker()))
    _DropZone(window, open_capture)


def _dialog(window: QWidget, title: str, kinds: str, chosen: Callable[[Path], None]) -> QFileDialog:
    dialog = QFileDialog(window, title, "", kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    return dialog


class _DropZone(QObject):
    def __init__(self, window: QWidget, dropped: Callable[[Path], None]) -> None:
        super().__init__(window)
        self._dropped = dropped
        # The native window sees a drag before any widget that takes drops of its own, such as a text box.
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, QWidget) and event.type() == QEvent.Type.Show:
            watched.windowHandle().installEventFilter(self)
        if not isinstance(event, QDropEvent):
            return False
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            if event.type() == QEvent.Type.Drop:
                self._dropped(Path(files[0]))
        return bool(files)
