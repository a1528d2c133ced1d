"""What the probes draw over the scene."""

from ui.workbench import Workbench


def install(bench: Workbench) -> None:
    pass
