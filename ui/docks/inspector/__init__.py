"""The docks that show entities' state, and the client's own."""

import os

from ui.docks.inspector.entities import EntitiesDock
from ui.docks.inspector.go_to import GoToBox
from ui.docks.inspector.health import HealthDock
from ui.docks.inspector.selection import SelectionDock
from ui.docks.probes import ProbesDock
from ui.layout import Preset, Slot
from ui.workbench import Workbench


def install(bench: Workbench) -> None:
    board, world, inspecting = bench.board, bench.world, (Preset.INSPECT,)
    go_to = GoToBox(board.send, world, lambda point: bench.view.fly_to(point))
    entities = bench.add_dock(EntitiesDock(board, world, go_to), Slot.LEFT, inspecting)
    bench.add_dock(SelectionDock(board, world), Slot.RIGHT, tuple(Preset))
    bench.add_dock(HealthDock(board), Slot.BOTTOM_RIGHT, inspecting)
    probing = tuple(Preset) if os.environ.get("ACDREAM_DEVTOOLS") == "1" else inspecting
    bench.add_dock(ProbesDock(board, bench.menu("Probes")), Slot.BOTTOM_RIGHT, probing)

    def ask_where() -> None:
        bench.reveal(entities)
        entities.activateWindow()
        go_to.line.setFocus()
        go_to.line.selectAll()

    bench.add_command("View", "Go to…", ask_where, "Ctrl+G")
