"""The docks for inventory, containers and vendors."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent

from actors.messages.entity import Entity
from actors.messages.interaction import Toast
from actors.messages.items import Close, DragToWorld, Examine, Examined
from ui.docks.items.actions import ItemActions
from ui.docks.items.container import ContainerDock
from ui.docks.items.examine import ExamineDock
from ui.docks.items.grid import dragged_guid
from ui.docks.items.inventory import InventoryDock
from ui.docks.items.prompt import Prompt
from ui.docks.items.vendor import VendorDock
from ui.input.keymap import Action
from ui.layout import Preset, Slot
from ui.workbench import Workbench


class _Ground(QObject):
    """An event filter that handles items dropped on the 3D view."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench.view)
        self._bench = bench
        bench.view.setAcceptDrops(True)
        bench.view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or (guid := dragged_guid(event)) is None:
            return False
        event.accept()
        if event.type() == QEvent.Type.Drop:
            at = event.position()
            self._bench.bus.send(DragToWorld(guid=guid, ray=self._bench.view.shot.ray((at.x(), at.y()))))
        return True


def install(bench: Workbench) -> None:
    bus, world = bench.bus, bench.world
    hands = ItemActions(bench.window, bus, world)
    inventory = bench.add_dock(InventoryDock(bus, hands), Slot.RIGHT, (Preset.PLAY,), key="F12")
    for dock in (ContainerDock(hands), VendorDock(bus, hands)):
        bench.add_dock(dock, Slot.LEFT)
        for shown in (inventory, dock):
            dock.arrived.connect(partial(bench.reveal, shown))
        dock.dismissed.connect(lambda guid: bus.send(Close(guid=guid)))
    examine = bench.add_dock(ExamineDock(bus, hands.icons), Slot.LEFT)
    Prompt(bus, bench.view)
    _Ground(bench)

    def show_appraisal(examined: Examined) -> None:
        if not examined.request.ticket:  # A script's are its own business.
            examine.show_appraisal(examined.appraisal)
            bench.reveal(examine)

    def examine_selection() -> None:
        if world.selection is None:
            bus.deliver(Toast(text="Nothing selected"))
        else:
            bus.send(Examine(guid=world.selection))

    def split(stack: Entity | None) -> None:
        if stack is None or stack.stack_size < 2:
            bus.deliver(Toast(text="Select a stack in your packs first"))
        else:
            bench.reveal(inventory)
            inventory.splitter.ask_about(stack)

    bus.on(Examined, show_appraisal)
    hands.split_wanted.connect(split)
    bench.bind(
        "Acting",
        Action("examine", "Examine the selection", ("E",), examine_selection),
        Action("split", "Split the selected stack", ("T",), lambda: split(hands.belongings.find(world.selection or 0))),
    )
