"""The Messages dock, and the controls for replay and recording."""

from PySide6.QtCore import Qt

from ui.docks.traffic import files
from ui.docks.traffic.dock import MessagesDock
from ui.docks.traffic.replay_bar import ReplayBar
from ui.layout import Preset, Slot
from ui.workbench import Workbench

_LEAST_SHARE = 0.3
"""The dock's minimum share of the window's height when revealed. It is tabbed with chat, which needs less."""


def install(bench: Workbench) -> None:
    def reveal() -> None:
        least = round(bench.window.height() * _LEAST_SHARE)
        is_cramped = not dock.isVisible() or dock.height() < least
        bench.reveal(dock)
        if is_cramped:
            bench.window.resizeDocks([dock], [least], Qt.Orientation.Vertical)

    dock = MessagesDock(bench.bus, bench.world, reveal)
    bench.add_dock(dock, Slot.BOTTOM, [Preset.INSPECT])
    bench.add_command("View", "Filter messages", dock.start_filtering, "Ctrl+M")
    bench.window.addToolBar(Qt.ToolBarArea.BottomToolBarArea, ReplayBar(bench.bus))
    files.install(bench)
