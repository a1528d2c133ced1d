"""The docks for inventory, containers and vendors."""

from ui.workbench import Workbench


def install(bench: Workbench) -> None:
    pass
