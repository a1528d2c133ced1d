"""The docks that show entities' state."""

from ui.docks.probes import ProbesDock
from ui.docks.selection import SelectionDock
from ui.layout import Preset, Slot
from ui.workbench import Workbench


def install(bench: Workbench) -> None:
    bench.add_dock(SelectionDock(bench.board, bench.world), Slot.RIGHT, tuple(Preset))
    bench.add_dock(ProbesDock(bench.board, bench.menu("Probes")), Slot.BOTTOM_RIGHT, tuple(Preset))
