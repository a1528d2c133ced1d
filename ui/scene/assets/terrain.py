"""Builds a landblock's terrain. Each square is drawn once for each texture that the merging rules put on it."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from resources.dat.land import ROAD, WATER_TYPES, LandBlock
from resources.dat.region import Mask, Terrain
from resources.library import Library
from resources.world import splits_southwest_to_northeast
from resources.world.landblocks import land_of
from resources.world.terrain import CELL_SIZE
from ui.scene.assets.geometry import VERTEX, Floats, Geometry, GeometryBuilder, Mesh, RenderPass, pack_normals
from ui.scene.assets.materials import texture_pixels
from ui.scene.assets.textures import LARGEST_SIDE, SMALLEST_SIDE, Page, Slot, TextureAtlas, opaque

_MAX_LAYERS = 64
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
"""A square's corners, anticlockwise from the south-west. They are bits 1, 2, 4 and 8 of a mask's code."""
_CORNER_UVS = _CORNERS * (1, -1) + (0, 1)
_TRIANGLES = np.array([[(0, 1, 3), (1, 2, 3)], [(0, 1, 2), (0, 2, 3)]])
"""A square's two triangles, indexed by whether its diagonal runs from south-west to north-east."""
_THREE_ROAD_CORNERS = {0xE: (6, 12), 0xD: (9, 12), 0xB: (9, 3), 0x7: (3, 6)}
_GRASS = np.array([[(96, 132, 70, 255)]], np.uint8)


class Layer(NamedTuple):
    terrain_type: int
    mask: int | None = None
    """The id of a SurfaceTexture whose alpha is 0 where this layer shows."""
    turns: int = 0
    """The mask's rotation, in quarter turns anticlockwise."""


def layers_of(terrain: Terrain, words: Sequence[int]) -> Iterator[Layer]:
    """Yields the texture layers, lowest first, of a square whose corners have these terrain words."""
    types, roads = [word >> 2 & 31 for word in words], [word & 3 for word in words]
    road_code = sum(1 << corner for corner, road in enumerate(roads) if road)
    if road_code == 0xF:
        yield Layer(ROAD)
        return
    seed = 1 << 28 | sum(roads[at] << 26 - 2 * at | types[at] << 15 - 5 * at for at in range(4))
    roll = (1379576222 * seed - 1372186442) % 2**32 / 2**32
    base = next((each for each in types if types.count(each) > 1), types[0])
    yield Layer(base)
    others = [corner for corner in range(4) if types[corner] != base]
    if len(others) == 2 and others[1] == others[0] + 1 and types[others[0]] == types[others[1]]:
        yield from _masked(types[others[0]], terrain.side_masks, 3 << others[0], roll)
    else:
        for corner in others:
            yield from _masked(types[corner], terrain.corner_masks, 1 << corner, roll)
    for code in _THREE_ROAD_CORNERS.get(road_code, (road_code,) if road_code else ()):
        yield from _masked(ROAD, terrain.road_masks, code, roll)


def _masked(terrain_type: int, masks: Sequence[Mask], code: int, roll: float) -> Iterator[Layer]:
    """Yields a layer with the first mask that can be rotated to fit, searching from the one that `roll` picks."""
    first = int(roll * len(masks))
    for mask, turns in product((*masks[first:], *masks[:first]), range(4)):
        if (mask.code << turns) % 15 == code:
            yield Layer(terrain_type, mask.texture, turns)
            return


class TerrainBuilder:
    """Builds terrain geometry. All its textures and masks share one page, and are decoded when first needed."""

    def __init__(self, library: Library, atlas: TextureAtlas, pause: Callable[[], object] = lambda: None) -> None:
        self._library, self._atlas, self._pause = library, atlas, pause
        self._terrain = terrain = library.region.terrain
        self._textures = {each.terrain_type: each for each in reversed(terrain.textures)}
        masks = (*terrain.corner_masks, *terrain.side_masks, *terrain.road_masks)
        textures = {each.texture for each in terrain.textures} | {each.texture for each in masks}
        side = min(max(1 << (terrain.base_size - 1).bit_length(), SMALLEST_SIDE), LARGEST_SIDE)
        self._page = Page(side, min(len(textures) + 1, _MAX_LAYERS))
        self._page_number = atlas.add_page(self._page)
        self._layers: dict[int, int] = {}
        self._rows = lru_cache(4096)(self._rows_of)

    def of(self, landblock: int) -> Geometry | None:
        land = land_of(self._library, landblock)
        if land is None:
            return None
        words = land.terrain.tolist()
        table = [
            (x, y, splits_southwest_to_northeast(8 * (landblock >> 8) + x, 8 * (landblock & 0xFF) + y), *row)
            for x, y in product(range(8), repeat=2)
            for row in self._rows(words[x][y], words[x + 1][y], words[x + 1][y + 1], words[x][y + 1])
        ]
        x, y, rising, layer, tiling, water, mask, is_masked, turns = np.array(table).T[..., None]
        east, north = x + _CORNERS[:, 0], y + _CORNERS[:, 1]
        heights = self._heights_with_margin(landblock, land)
        slopes = np.dstack([*np.gradient(-heights, CELL_SIZE), np.ones_like(heights)])

        vertices = np.zeros(east.shape, VERTEX)
        vertices["position"] = np.dstack([east * CELL_SIZE, north * CELL_SIZE, heights[east + 1, north + 1]])
        vertices["normal"][..., :3] = pack_normals(slopes[east + 1, north + 1])
        vertices["uv"] = _CORNER_UVS * tiling[..., None]
        vertices["color"][..., :2] = 255 * _CORNER_UVS[(np.arange(4) - turns) % 4]
        vertices["color"][..., 2] = mask
        vertices["finish"][..., 0], vertices["finish"][..., 3] = layer, 255 * water
        triangles = _TRIANGLES[rising[:, 0]] + 4 * np.arange(len(table))[:, None, None]
        builder = GeometryBuilder()
        passes = np.where(is_masked, RenderPass.MASKED_TERRAIN, RenderPass.TERRAIN).repeat(2)
        mesh = Mesh(vertices.ravel(), triangles.reshape(-1, 3), passes, np.full(len(passes), self._page_number))
        builder.add(mesh, [np.eye(4)], [0], divmod(landblock, 256))
        return builder.finish()

    def _rows_of(self, *words: int) -> list[tuple[int, ...]]:
        rows: list[tuple[int, ...]] = []
        for terrain_type, mask, turns in layers_of(self._terrain, words):
            entry = self._textures.get(terrain_type) or next(iter(self._terrain.textures), None)
            texture, tiling = (entry.texture, min(max(entry.tiling, 1), 64)) if entry else (0, 1)
            mask_layer = 0 if mask is None else self._layer(mask, is_mask=True)
            layer = self._layer(texture, is_mask=False)
            rows.append((layer, tiling, terrain_type in WATER_TYPES, mask_layer, mask is not None, turns))
        return rows

    def _layer(self, texture: int, *, is_mask: bool) -> int:
        if texture not in self._layers and len(self._layers) < self._page.layers:
            self._pause()
            slot, pixels = Slot(self._page_number, len(self._layers)), texture_pixels(self._library, texture)
            pixels = _GRASS if pixels is None else pixels
            self._atlas.fill(slot, pixels if is_mask else opaque(pixels), repeats=not is_mask)
            self._layers[texture] = len(self._layers)
        return self._layers.get(texture, 0)

    def _heights_with_margin(self, landblock: int, land: LandBlock) -> Floats:
        """Returns 11 x 11 heights, with a rim from the neighbours that keeps the shading even across borders."""
        table = self._library.region.land.heights.astype(np.float64)
        heights = np.pad(table[land.height_indices], 1, "reflect", reflect_type="odd")
        inner = slice(1, 10)
        for step, margin, theirs in (
            (-256, np.s_[0, inner], np.s_[7, :]),
            (256, np.s_[10, inner], np.s_[1, :]),
            (-1, np.s_[inner, 0], np.s_[:, 7]),
            (1, np.s_[inner, 10], np.s_[:, 1]),
        ):
            if neighbour := land_of(self._library, (landblock + step) & 0xFFFF):
                heights[margin] = table[neighbour.height_indices[theirs]]
        return heights
