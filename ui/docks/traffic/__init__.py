"""The Messages dock, and the controls for replay and recording."""

from PySide6.QtCore import Qt

from ui.docks.traffic import files
from ui.docks.traffic.dock import MessagesDock
from ui.docks.traffic.replay_bar import ReplayBar
from ui.layout import Preset, Slot
from ui.workbench import Workbench


def install(bench: Workbench) -> None:
    dock = MessagesDock(bench.board, bench.world, lambda: bench.reveal(dock))
    bench.add_dock(dock, Slot.BOTTOM, [Preset.INSPECT])
    bench.add_command("View", "Filter messages", dock.start_filtering, "Ctrl+M")
    bench.window.addToolBar(Qt.ToolBarArea.BottomToolBarArea, ReplayBar(bench.board))
    files.install(bench)
