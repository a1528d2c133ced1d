"""The panel that asks what to use a tool on."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from actors.messages.interaction import HoldTool, Select, ToolChanged
from actors.messages.items import can_use_on
from actors.messages.session import WorldReset
from ui.bus import UiBus
from ui.hud.panel import Panel, Place
from ui.theme import Tone, plain_label
from ui.world_view import WorldView

_WIDTH = 270


class ToolPanel(Panel):
    def __init__(self, window: QWidget, bus: UiBus, world: WorldView) -> None:
        super().__init__("", Place.RIGHT, width=_WIDTH)
        self._window, self._world = window, world
        self.yourself = QPushButton("Yourself")
        self.hint = plain_label(tone=Tone.MUTED, wrap=True)
        self.lay_out(self.hint, self.yourself)

        self.yourself.clicked.connect(lambda: bus.send(Select(guid=world.player)))
        self.dismissed.connect(lambda: bus.send(HoldTool(guid=None)))
        bus.on(ToolChanged, lambda changed: self._ask_about(changed.guid))
        bus.on(WorldReset, lambda _: self._ask_about(None))

    def _ask_about(self, guid: int | None) -> None:
        tool, us = (self._world.entities.get(each or 0) for each in (guid, self._world.player))
        if tool is None:
            self._window.unsetCursor()
            self.hide()
            return
        suits_us = us is not None and can_use_on(tool, us)
        self._window.setCursor(Qt.CursorShape.CrossCursor)
        self.set_title(f"Use {tool.display_name} on…")
        again = ", or use it again for yourself" if suits_us else ""
        self.hint.setText(f"Click a target in the view or in your packs{again}. Esc cancels.")
        self.yourself.setVisible(suits_us)
        self.open()
