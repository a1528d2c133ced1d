"""The Messages dock, and the search, and the controls for replay and recording."""

from functools import cache

from PySide6.QtCore import Qt

from actors.messages.search import SearchProgress
from ui.context import WindowContext
from ui.docks.traffic import files
from ui.docks.traffic.dock import MessagesDock
from ui.docks.traffic.replay_bar import ReplayBar
from ui.docks.traffic.search_dialog import SearchDialog
from ui.layout import Preset, Slot

_MIN_HEIGHT_FRACTION = 0.3
"""The dock's minimum share of the window's height when revealed. It is tabbed with chat, which needs less."""


def install(context: WindowContext) -> None:
    def reveal() -> None:
        min_height = round(context.window.height() * _MIN_HEIGHT_FRACTION)
        is_too_small = not dock.isVisible() or dock.height() < min_height
        context.reveal(dock)
        if is_too_small:
            context.window.resizeDocks([dock], [min_height], Qt.Orientation.Vertical)

    dock = MessagesDock(context.bus, context.world, reveal)
    context.add_dock(dock, Slot.BOTTOM, [Preset.INSPECT])
    context.add_command("View", "Filter messages", dock.start_filtering, "Ctrl+M")
    context.window.addToolBar(Qt.ToolBarArea.BottomToolBarArea, ReplayBar(context.bus))
    files.install(context)
    search = cache(lambda: SearchDialog(context.window, context.bus.send))  # Made on first use.
    context.add_command("File", "Search captures…", lambda: search().reveal(), "Ctrl+Shift+F")
    context.bus.on(SearchProgress, lambda progress: search().show_progress(progress))
