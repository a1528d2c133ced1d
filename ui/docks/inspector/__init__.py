"""The inspector's docks: Entities, Selection, Health and Probes."""

import os

from ui.docks.inspector.entities import EntitiesDock
from ui.docks.inspector.go_to import GoToBox
from ui.docks.inspector.health import HealthDock
from ui.docks.inspector.selection import SelectionDock
from ui.docks.inspector.visibility import obstacles
from ui.docks.probes import ProbesDock
from ui.layout import Preset, Slot
from ui.workbench import Workbench


def install(bench: Workbench) -> None:
    bus, world, inspecting = bench.bus, bench.world, (Preset.INSPECT,)
    go_to = GoToBox(bus.send, world, bench.view.fly_to)

    def explain(guid: int) -> list[str]:
        return obstacles(world, guid, fog=bench.view.shot.daylight.fog[1])

    entities = bench.add_dock(EntitiesDock(bus, world, explain, go_to), Slot.LEFT, inspecting)
    bench.add_dock(SelectionDock(bus, world, explain), Slot.RIGHT, tuple(Preset))
    health = bench.add_dock(HealthDock(bus), Slot.BOTTOM_RIGHT, inspecting)
    bench.view.frame_drawn.connect(health.note_frame)
    probing = tuple(Preset) if os.environ.get("ACDREAM_DEVTOOLS") == "1" else inspecting
    bench.add_dock(ProbesDock(bus, bench.menu("Probes")), Slot.BOTTOM_RIGHT, probing)

    def ask_where() -> None:
        bench.reveal(entities)
        entities.activateWindow()
        go_to.line.setFocus()
        go_to.line.selectAll()

    bench.add_command("View", "Go to…", ask_where, "Ctrl+G")
