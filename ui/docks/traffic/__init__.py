"""The Messages dock, and the controls for replay and recording."""

from ui.workbench import Workbench


def install(bench: Workbench) -> None:
    pass
