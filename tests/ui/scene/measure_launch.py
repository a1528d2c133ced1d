"""Starts the program, and prints its CPU seconds once the player is drawn in the village."""

import os
import resource
import sys
import time

from app.cli.main import main
from ui.scene.assets.geometry import RenderPass
from ui.scene.gpu.renderer import Renderer

_draw = Renderer.draw


def draw(renderer, frame, size):
    _draw(renderer, frame, size)
    if frame.bodies and frame.indoors and {RenderPass.TERRAIN, RenderPass.OPAQUE} <= frame.outdoors.keys():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(time.process_time() + children.ru_utime + children.ru_stime, flush=True)
        os._exit(0)


if __name__ == "__main__":
    Renderer.draw = draw
    sys.argv[1:] = []
    main()
