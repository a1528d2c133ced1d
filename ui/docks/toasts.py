"""The Toasts dock: a log of the client's own notices."""

from PySide6.QtWidgets import QDockWidget

from ui.bus import UiBus
from ui.context import WindowContext
from ui.docks.log import Log
from ui.layout import Preset, Slot
from ui.notices import on_notice


class ToastsDock(QDockWidget):
    def __init__(self, bus: UiBus) -> None:
        super().__init__("Toasts")
        self.log = Log("The client's own notices appear here.")
        self.setWidget(self.log)
        on_notice(bus, lambda notice: self.log.add(*notice))


def install(context: WindowContext) -> None:
    context.add_dock(ToastsDock(context.bus), Slot.BOTTOM, tuple(Preset))
