"""The docks for inventory, containers and vendors."""

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent

from actors.messages.entity import Entity
from actors.messages.interaction import Toast
from actors.messages.items import Close, DragToWorld, Examine, Examined
from ui.context import WindowContext
from ui.docks.items.actions import ItemActions
from ui.docks.items.container import ContainerDock
from ui.docks.items.examine import ExamineDock
from ui.docks.items.grid import dragged_guid
from ui.docks.items.inventory import InventoryDock
from ui.docks.items.prompt import Prompt
from ui.docks.items.vendor import VendorDock
from ui.input.keymap import Action
from ui.layout import Preset, Slot


class _ViewDropFilter(QObject):
    """An event filter that handles items dropped on the 3D view."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.view)
        self._context = context
        context.view.setAcceptDrops(True)
        context.view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or (guid := dragged_guid(event)) is None:
            return False
        event.accept()
        if event.type() == QEvent.Type.Drop:
            at = event.position()
            self._context.bus.send(DragToWorld(guid=guid, ray=self._context.view.last_frame.ray((at.x(), at.y()))))
        return True


def install(context: WindowContext) -> None:
    bus, world = context.bus, context.world
    actions = ItemActions(context.window, bus, world)
    inventory = context.add_dock(InventoryDock(bus, actions), Slot.RIGHT, (Preset.PLAY,), key="F12")
    for dock in (ContainerDock(actions), VendorDock(bus, actions)):
        context.add_dock(dock, Slot.LEFT)
        for shown in (inventory, dock):
            dock.opened.connect(partial(context.reveal, shown))
        dock.closed.connect(lambda guid: bus.send(Close(guid=guid)))
    examine = context.add_dock(ExamineDock(bus, actions.icons), Slot.LEFT)
    Prompt(bus, context.view)
    _ViewDropFilter(context)

    def show_appraisal(examined: Examined) -> None:
        if not examined.request.ticket:  # A script's appraisals are not shown.
            examine.show_appraisal(examined.appraisal)
            context.reveal(examine)

    def examine_selection() -> None:
        if world.selection is None:
            bus.deliver(Toast(text="Nothing selected"))
        else:
            bus.send(Examine(guid=world.selection))

    def split(stack: Entity | None) -> None:
        if stack is None or stack.stack_size < 2:
            bus.deliver(Toast(text="Select a stack in your packs first"))
        else:
            context.reveal(inventory)
            inventory.split_bar.open_for(stack)

    bus.on(Examined, show_appraisal)
    actions.split_requested.connect(split)
    context.bind(
        "Acting",
        Action("examine", "Examine the selection", ("E",), examine_selection),
        Action(
            "split", "Split the selected stack", ("T",), lambda: split(actions.inventory.find(world.selection or 0))
        ),
    )
