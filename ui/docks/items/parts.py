"""Small widgets that the item docks share."""

from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QWidget

from actors.messages.items import Close
from ui.bus import Send
from ui.hud.panel import Panel
from ui.theme import plain_label
from ui.widgets import hbox


def heading(text: str = "") -> QLabel:
    label = plain_label(text)
    label.setStyleSheet("font-weight: bold")
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)  # Or a long name widens the dock.
    return label


def row_of(stretched: QWidget, *rest: QWidget) -> QHBoxLayout:
    return hbox((stretched, 1), *rest, margins=(2, 0, 2, 0))


class SourcePanel(Panel):
    """A panel that is shown while a container or vendor is open. Dismissing it closes that container or vendor."""

    def __init__(self, title: str, send: Send) -> None:
        super().__init__(title)
        self.source: int | None = None
        self.dismissed.connect(lambda: self.source and send(Close(guid=self.source)))

    def set_source(self, source: int | None) -> None:
        if source != self.source:
            self.source = source
            if source is None:
                self.hide()
            else:
                self.open()
