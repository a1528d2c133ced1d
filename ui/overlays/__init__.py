"""Debug overlays on the 3D view, toggled from the Probes dock and menu."""

from functools import partial

from ui.context import WindowContext
from ui.docks.probes import ProbesDock
from ui.overlays.controller import Overlays
from ui.overlays.layers import LAYERS


def install(context: WindowContext) -> None:
    overlays, dock = Overlays(context.bus, context.world, context.view), context.dock(ProbesDock)
    for layer in LAYERS:
        dock.add_overlay(layer.title, layer.description, partial(overlays.switch, layer))
