"""The Salvage dock: a basket of items to turn into their material."""

from PySide6.QtWidgets import QDockWidget, QPushButton

from actors.messages.interaction import Toast
from actors.messages.social import Salvage, why_not_salvage
from ui.bus import UiBus
from ui.docks.items.actions import ItemActions
from ui.docks.items.grid import Cell, Grid, cell_of
from ui.docks.social.parts import on_click
from ui.theme import Tone, plain_label
from ui.widgets import panel, vbox


class SalvageDock(QDockWidget):
    def __init__(self, bus: UiBus, actions: ItemActions) -> None:
        super().__init__("Salvage")
        self._bus, self._actions = bus, actions
        self._guids: list[int] = []
        self.basket = Grid(actions.icons)
        self.salvage = on_click(QPushButton("Salvage"), lambda: bus.send(Salvage(guids=tuple(self._guids))))
        note = plain_label("Drag items here. Salvaging destroys them, and needs an Ust.", Tone.MUTED, wrap=True)
        self.setWidget(panel(vbox(note, (self.basket, 1), self.salvage, margins=6, spacing=4)))

        self.basket.dropped.connect(lambda guid, _: self._add(guid))
        self.basket.cell_clicked.connect(lambda row: self._show(self._guids[:row] + self._guids[row + 1 :]))
        actions.changed.connect(lambda: self._show(self._guids))
        self._show([])

    def _add(self, guid: int) -> None:
        item = self._actions.inventory.find(guid)
        if item and (reason := why_not_salvage(item)):
            self._bus.deliver(Toast(text=reason))
        else:
            self._show([*self._guids, guid])

    def _show(self, guids: list[int]) -> None:
        items = list(filter(None, map(self._actions.inventory.find, dict.fromkeys(guids))))
        self._guids = [item.guid for item in items]
        self.basket.show_cells([*(cell_of(item, "Click to keep it") for item in items), Cell(label="Drop here")])
        self.salvage.setEnabled(bool(items))
