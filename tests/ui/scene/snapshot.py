"""Saves pictures of any game data from any viewpoints, for judging art: `python -m tests.ui.scene.snapshot --help`."""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image

from actors.messages.entity import Kind
from app.sandbox.village import village_folder
from resources.library import open_library
from tests.ui.factories import entity
from tests.ui.scene.harness import LANDBLOCK, At, WindowedScene
from ui.application import qt_application


def numbers(text):
    return [int(each, 16) if each.startswith("0x") else float(each) for each in text.split(",")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    parser.add_argument("views", nargs="+", type=numbers, help="x,y,z of the eye and x,y,z to look at")
    parser.add_argument("--dats", type=Path, help="the village if left out")
    parser.add_argument("--landblock", type=lambda text: int(text, 16), default=LANDBLOCK)
    parser.add_argument("--cell", type=lambda text: int(text, 16), default=0, help="any cell, to look at a dungeon")
    parser.add_argument("--time", type=float, help="the time of day, from 0 to 1; noon if left out")
    parser.add_argument("--size", type=numbers, default=(800, 500))
    parser.add_argument(
        "--put", type=numbers, action="append", default=[], help="0xSETUP,0xTABLE,x,y,z,heading[,0xCELL[,0xCOMMAND]]"
    )
    given = parser.parse_args()

    qt_application()
    library = open_library(given.dats or village_folder())
    scene = WindowedScene(library, given.landblock, size=[int(side) for side in given.size], high_quality=True)
    scene.composer.time_of_day = given.time
    observer = entity(1, Kind.OTHER, "", state=0x20), At(*given.views[0][:3], cell=given.cell)
    things = [
        (entity(2 + number, Kind.NPC, "", setup=setup, motion_table=table), At(*place))
        for number, (setup, table, *place) in enumerate(given.put)
    ]
    scene.place(observer, *things)
    pictures = [scene.render(view[:3], view[3:], given.cell) for view in given.views]
    columns = min(2, len(pictures))
    pictures += [np.zeros_like(pictures[0])] * (len(pictures) % columns)
    rows = [np.hstack(pictures[at : at + columns]) for at in range(0, len(pictures), columns)]
    Image.fromarray(np.vstack(rows).astype(np.uint8)).save(given.picture)
    print(*library.damage, sep="\n")


if __name__ == "__main__":
    main()
