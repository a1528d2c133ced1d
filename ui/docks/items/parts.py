"""Small widgets that the item docks share."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QHBoxLayout, QLabel, QSizePolicy, QWidget

from ui.theme import plain_label
from ui.widgets import LayoutItem, hbox, panel, vbox


def heading(text: str = "") -> QLabel:
    label = plain_label(text)
    label.setStyleSheet("font-weight: bold")
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # Or a long name widens the dock.
    return label


def row_of(stretched: QWidget, *rest: QWidget) -> QHBoxLayout:
    return hbox((stretched, 1), *rest, margins=(2, 0, 2, 0))


class VisitDock(QDockWidget):
    """A dock that is shown while a container or vendor is open. Closing the dock closes that container or vendor."""

    arrived = Signal()
    dismissed = Signal(object)

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self._host: int | None = None

    def lay_out(self, *items: LayoutItem) -> None:
        self.setWidget(panel(vbox(*items, margins=6, spacing=4)))

    def follow(self, host: int | None) -> None:
        if host != self._host:
            self._host = host
            if host is None:
                self.hide()
            else:
                self.arrived.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        if self._host is not None:
            self.dismissed.emit(self._host)
