"""The panel with the contents of the open chest or corpse."""

from PySide6.QtWidgets import QPushButton

from actors.messages.items import Put
from actors.messages.requests import RequestFinished
from ui.bus import UiBus
from ui.docks.items.actions import ItemActions
from ui.docks.items.grid import Grid, cell_of
from ui.docks.items.parts import SourcePanel, row_of
from ui.theme import Tone, plain_label


class ContainerPanel(SourcePanel):
    def __init__(self, bus: UiBus, actions: ItemActions) -> None:
        super().__init__("Container", bus.send)
        self._actions = actions
        self._has_held: set[int] = set()
        """The items that have been in the container since it was opened."""
        self.count = plain_label(tone=Tone.MUTED)
        self.items = actions.connect_grid(Grid(actions.icons, most_rows=4))
        self.take_all = QPushButton("Take all")
        self.lay_out((self.items, 1), row_of(self.count, self.take_all))

        self.items.dropped.connect(self._on_drop_on_items)
        self.take_all.clicked.connect(self._take_all)
        actions.changed.connect(self._refresh)
        bus.on(RequestFinished, self._close_if_emptied)

    def _refresh(self) -> None:
        chest = self._actions.container
        contents = chest.contents if chest else ()
        if chest is None or chest.guid != self.source:
            self._has_held.clear()
        self._has_held.update(item.guid for item in contents)
        self.set_title(chest.name if chest else "")
        self.count.setText({0: "Empty", 1: "1 item"}.get(len(contents), f"{len(contents)} items"))
        self.items.show_cells([cell_of(item) for item in contents])
        self.take_all.setEnabled(bool(contents))
        self.set_source(chest.guid if chest else None)

    def _close_if_emptied(self, finished: RequestFinished) -> None:
        """Closes the container once the player has taken its last item. A script may still need it open."""
        was_taken = not finished.request.ticket and getattr(finished.request, "guid", None) in self._has_held
        if was_taken and not self.items.cells and not self.isHidden():
            self.dismiss()

    def _on_drop_on_items(self, guid: int, row: int) -> None:
        if chest := self._actions.container:
            self._actions.drop_in(chest, guid, row)

    def _take_all(self) -> None:
        for item in self._actions.container.contents if self._actions.container else ():
            self._actions.send(Put(guid=item.guid))
