"""The docks for the character, combat, magic and the radar."""

from ui.workbench import Workbench


def install(bench: Workbench) -> None:
    pass
