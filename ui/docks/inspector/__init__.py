"""The inspector's docks: Entities, Selection, Network and Probes."""

import os

from actors.messages.session import Phase, PhaseChanged
from ui.context import WindowContext
from ui.docks.inspector.entities import EntitiesDock
from ui.docks.inspector.go_to import GoToBox
from ui.docks.inspector.health import HealthDock
from ui.docks.inspector.selection import SelectionDock
from ui.docks.inspector.visibility import reasons_unseen
from ui.docks.probes import ProbeOutputDock, ProbesDock
from ui.layout import Preset, Slot


def install(context: WindowContext) -> None:
    bus, world, inspecting = context.bus, context.world, (Preset.INSPECT,)
    go_to = GoToBox(bus.send, world, context.view.fly_to)

    def explain(guid: int) -> list[str]:
        return reasons_unseen(world, guid, fog=context.view.last_frame.daylight.fog[1])

    entities = context.add_dock(EntitiesDock(bus, world, explain, go_to), Slot.LEFT, inspecting)
    context.add_dock(SelectionDock(bus, world, explain), Slot.RIGHT, tuple(Preset))
    health = context.add_dock(HealthDock(bus), Slot.BOTTOM_RIGHT, inspecting)
    context.view.frame_drawn.connect(health.on_frame_drawn)
    probing = tuple(Preset) if os.environ.get("ACDREAM_DEVTOOLS") == "1" else inspecting
    output = context.add_dock(ProbeOutputDock(bus), Slot.BOTTOM)
    probes = context.add_dock(ProbesDock(bus, context.menu("Probes"), output), Slot.BOTTOM_RIGHT, probing)
    probes.probe_ticked.connect(lambda: context.reveal(output))

    def leave_keys_to_lists(changed: PhaseChanged) -> None:
        context.controls.watching = changed.phase is Phase.REPLAYING

    bus.on(PhaseChanged, leave_keys_to_lists)

    def focus_go_to() -> None:
        context.reveal(entities)
        entities.activateWindow()
        go_to.line.setFocus()
        go_to.line.selectAll()

    context.add_command("View", "Go to…", focus_go_to, "Ctrl+G")
