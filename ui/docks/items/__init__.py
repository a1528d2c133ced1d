"""The Inventory dock, and the panels for containers, vendors, appraisals and tools."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent

from actors.messages.appraisals import Examine, Examined
from actors.messages.entity import Entity
from actors.messages.interaction import Select, Toast
from actors.messages.items import DragToWorld
from actors.messages.session import PhaseChanged
from ui.context import WindowContext
from ui.docks.items.actions import ItemActions
from ui.docks.items.container import ContainerPanel
from ui.docks.items.examine import ExaminePanel
from ui.docks.items.grid import dragged_guid
from ui.docks.items.inventory import InventoryDock
from ui.docks.items.prompt import Prompt
from ui.docks.items.tool import ToolPanel
from ui.docks.items.vendor import VendorPanel
from ui.hud.panel import Panel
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
        view, at = self._context.view, event.position()
        # A drop on a bar or a button over the view comes here too, if that takes none. It is not meant for the ground.
        if event.type() == QEvent.Type.Drop and view.childAt(at) is None:
            ray = view.last_frame.ray((at.x(), at.y()))
            self._context.bus.send(DragToWorld(guid=guid, ray=ray, name_plate=view.overlay.named_at(at)))
        return True


def install(context: WindowContext) -> None:
    bus, world = context.bus, context.world
    actions = ItemActions(context.window, bus, world)
    inventory = context.add_dock(InventoryDock(bus, actions), Slot.RIGHT, (Preset.PLAY,), key="F12")
    container, vendor = context.add_panel(ContainerPanel(bus, actions)), context.add_panel(VendorPanel(bus, actions))
    vendor.inventory_wanted.connect(partial(context.reveal, inventory))
    examine = context.add_panel(ExaminePanel(actions.icons))
    context.add_panel(ToolPanel(context.window, bus, world))
    Prompt(bus, context.view)
    _ViewDropFilter(context)

    def show_appraisal(examined: Examined) -> None:
        if not examined.request.ticket:  # A script's appraisals are not shown.
            examine.show_appraisal(examined.appraisal)

    def toggle(panel: Panel, has_contents: Callable[[], object]) -> None:
        if not panel.isHidden():
            panel.hide()
        elif has_contents():
            panel.open()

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
    bus.on(PhaseChanged, lambda _: examine.hide())  # As on a teleport.
    context.bind(
        "Panels",
        Action("show_container", "The open container", (), partial(toggle, container, lambda: container.source)),
        Action("show_vendor", "The open vendor", (), partial(toggle, vendor, lambda: vendor.source)),
        Action("show_examine", "The last appraisal", (), partial(toggle, examine, examine.name.text)),
    )
    context.bind("Selecting", Action("select_self", "Yourself", (), lambda: bus.send(Select(guid=world.player))))
    actions.split_requested.connect(split)
    context.bind(
        "Acting",
        Action("examine", "Examine the selection", ("E",), examine_selection),
        Action(
            "split", "Split the selected stack", ("T",), lambda: split(actions.inventory.find(world.selection or 0))
        ),
    )
