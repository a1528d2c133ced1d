"""Game data for tests: the village as it is, the village with changes, and towns of the real game's size."""

from functools import cache

import numpy as np

from app.sandbox.village import LANDBLOCK, Room, village_folder
from app.sandbox.village.ids import BODY_PALETTE
from resources.dat import CELL, PORTAL
from resources.dat.cursor import Cursor
from resources.dat.interiors import Building, EnvCell, LandBlockInfo, Placed
from resources.dat.land import LandBlock
from resources.dat.meshes import read_gfx_obj
from resources.dat.models import read_setup
from resources.dat.surfaces import PixelFormat, RenderSurface, Surface, SurfaceTexture, SurfaceType
from resources.dat.writer import write_cell_dat, write_dat
from resources.library import open_library
from resources.modelling.dat_builder import DEGRADES, GFX_OBJS, IMAGES, SETUPS, SURFACES, TEXTURES, DatBuilder
from resources.modelling.mesh import Mesh, frame_at
from resources.modelling.paint import Material

_FIRST_SPARE = 0xC000


def village():
    return open_library(village_folder())


@cache
def _village_records(name):
    file = village().data.files[name]
    return {entry.id: file.read(entry) for entry in file.entries(print)}


class VillageEditor(DatBuilder):
    """Writes a changed copy of the village's game data."""

    def __init__(self):
        super().__init__(BODY_PALETTE)
        self.portal, self.cell = dict(_village_records(PORTAL)), dict(_village_records(CELL))
        self._counts.update(
            dict.fromkeys((GFX_OBJS, SETUPS, TEXTURES, IMAGES, SURFACES, DEGRADES), _FIRST_SPARE - 0x8000)
        )

    def library(self, folder):
        write_dat(folder / PORTAL, sorted(self.portal.items()))
        write_cell_dat(folder / CELL, sorted(self.cell.items()))
        return open_library(folder)


def add_town(editor, landblock, *, furniture):
    """Adds a town of Holtburg's size: 12 buildings, 114 outdoor objects and 123 furnished cells.

    Towns share nothing. An object is four of 300 meshes of 56 polygons, with 150 textures of 256 or 512 squared in all.
    """
    rng, library = np.random.default_rng(landblock), village()
    surfaces = [_noisy_surface(editor, rng, 512 if number % 5 == 0 else 256, number % 3) for number in range(150)]
    pot = Mesh()
    pot.lathe(Material((200, 200, 200)), *((0.1 * ring, 0.3 + 0.05 * (ring % 2)) for ring in range(8)), sides=8)
    mesh, setup = _copy_of(editor, pot)
    meshes = [editor.add(GFX_OBJS, mesh._replace(surfaces=(surfaces[number % 150],))) for number in range(300)]
    models = [editor.add(SETUPS, setup._replace(parts=tuple(meshes[at : at + 4]))) for at in range(0, 300, 4)]

    def scattered(count, x, y, spread):
        spots = rng.uniform(-spread, spread, (count, 2)) + np.array([x, y])
        return tuple(Placed(int(rng.choice(models)), frame_at((*spot, 94.0))) for spot in spots)

    inn, taproom = (
        library.load(LandBlockInfo, LANDBLOCK << 16 | 0xFFFE).buildings[0],
        library.load(EnvCell, Room.TAPROOM),
    )
    cells = np.arange(123, dtype=np.uint32) + (landblock << 16 | 0x100)
    sites = [(24.0 + 48 * (number % 4), 72.0 + 48 * (number // 4), 94.0) for number in range(12)]
    for number, cell in enumerate(cells.tolist()):
        site = sites[number % 12]
        room = taproom._replace(frame=frame_at(site), portals=(), visible_cells=cells[number % 12 :: 12])
        editor.add_to_cell_file(cell, room._replace(objects=scattered(furniture, *site[:2], 3)))
    buildings = [
        Building(inn.model, frame_at(site), 1, (inn.portals[0]._replace(cell=cells[at], visible_cells=cells[at::12]),))
        for at, site in enumerate(sites)
    ]
    land = library.load(LandBlock, LANDBLOCK << 16 | 0xFFFF)
    editor.add_to_cell_file(landblock << 16 | 0xFFFF, land)
    editor.add_to_cell_file(landblock << 16 | 0xFFFE, LandBlockInfo(123, scattered(114, 96, 96, 90), 0, buildings, {}))


def _copy_of(editor, mesh):
    """Returns the mesh's GfxObj, and a Setup with four parts."""
    stack = editor.model(*[mesh] * 4, pose=[(0, 0, 0.7 * level, 1, 0, 0, 0) for level in range(4)])
    setup = read_setup(Cursor(editor.portal[stack][4:]))
    return read_gfx_obj(Cursor(editor.portal[setup.parts[0]][4:])), setup


def _noisy_surface(editor, rng, side, kind):
    code, bits = ((PixelFormat.INDEX16, 16), (PixelFormat.DXT1, 4), (PixelFormat.A8R8G8B8, 32))[kind]
    data = rng.integers(8, 128, side * side, "<u2").tobytes() if kind == 0 else rng.bytes(side * side * bits // 8)
    image = editor.add(IMAGES, RenderSurface(0, side, side, code, data, BODY_PALETTE if kind == 0 else None))
    texture = editor.add(TEXTURES, SurfaceTexture(0, 2, (image,)))
    return editor.add(SURFACES, Surface(SurfaceType.IMAGE, texture, 0, None, 0.0, 0.0, 1.0))
