"""The Container dock: the contents of the open chest or corpse."""

from PySide6.QtWidgets import QPushButton

from actors.messages.items import Put
from ui.docks.items.actions import ItemActions
from ui.docks.items.grid import cell_of
from ui.docks.items.parts import AutoShowDock, heading, row_of
from ui.theme import Tone, plain_label


class ContainerDock(AutoShowDock):
    def __init__(self, actions: ItemActions) -> None:
        super().__init__("Container")
        self._actions = actions
        self.name, self.count = heading(), plain_label(tone=Tone.MUTED)
        self.items = actions.grid()
        self.take_all = QPushButton("Take all")
        self.lay_out(row_of(self.name, self.count), (self.items, 1), self.take_all)

        self.items.dropped.connect(self._on_drop_on_items)
        self.take_all.clicked.connect(self._take_all)
        actions.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        chest = self._actions.container
        contents = chest.contents if chest else ()
        self.name.setText(chest.name if chest else "Nothing is open")
        self.count.setText("" if not chest else {0: "Empty", 1: "1 item"}.get(len(contents), f"{len(contents)} items"))
        self.items.show_cells([cell_of(item) for item in contents])
        self.take_all.setEnabled(bool(contents))
        self.set_source(chest.guid if chest else None)

    def _on_drop_on_items(self, guid: int, row: int) -> None:
        if chest := self._actions.container:
            self._actions.drop_in(chest, guid, row)

    def _take_all(self) -> None:
        for item in self._actions.container.contents if self._actions.container else ():
            self._actions.send(Put(guid=item.guid))
