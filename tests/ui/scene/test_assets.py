"""The rules by which records become triangles and texture layers."""

import numpy as np
import pytest

from app.sandbox.village import LANDBLOCK, Model
from app.sandbox.village.looks import INNKEEPER
from protocol.messages.objects import SubPalette
from resources.dat.land import ROAD
from resources.dat.region import Mask, Terrain
from resources.world import ground_at, load_landblock
from tests.ui.scene.worlds import village
from ui.scene.assets import textures
from ui.scene.assets.materials import MaterialLoader
from ui.scene.assets.models import ModelSpec, model_of
from ui.scene.assets.terrain import Layer, TerrainBuilder, layers_of
from ui.scene.assets.textures import TextureAtlas

CORNER, SIDE, ROAD_SIDE, ROAD_DIAGONAL, ROAD_END = range(1, 6)
TERRAIN = Terrain((), 0, 0, (Mask(8, CORNER),), (Mask(9, SIDE),), (Mask(9, 3), Mask(10, 4), Mask(8, 5)), ())


@pytest.mark.parametrize(
    ("types", "roads", "layers"),
    [
        ((1, 1, 1, 1), "....", [Layer(1)]),
        ((2, 1, 1, 1), "....", [Layer(1), Layer(2, CORNER, 1)]),
        ((1, 2, 2, 1), "....", [Layer(1), Layer(2, SIDE, 2)]),
        ((1, 2, 1, 2), "....", [Layer(1), Layer(2, CORNER, 2), Layer(2, CORNER, 0)]),
        ((1, 2, 3, 4), "....", [Layer(1), Layer(2, CORNER, 2), Layer(3, CORNER, 3), Layer(4, CORNER, 0)]),
        ((1, 2, 3, 4), "####", [Layer(ROAD)]),
        ((1, 1, 1, 1), "##..", [Layer(1), Layer(ROAD, ROAD_SIDE, 1)]),
        ((1, 1, 1, 1), "#.#.", [Layer(1), Layer(ROAD, ROAD_DIAGONAL, 1)]),
        ((1, 1, 1, 1), "..#.", [Layer(1), Layer(ROAD, ROAD_END, 3)]),
        ((1, 1, 1, 1), ".###", [Layer(1), Layer(ROAD, ROAD_SIDE, 2), Layer(ROAD, ROAD_SIDE, 3)]),
    ],
)
def test_a_square_is_a_base_with_overlays_and_then_roads(types, roads, layers):
    words = [kind << 2 | (road == "#") for kind, road in zip(types, roads, strict=True)]
    assert list(layers_of(TERRAIN, words)) == layers


def test_the_drawn_terrain_is_the_walked_terrain():
    terrain, heights = (
        TerrainBuilder(village(), TextureAtlas()).of(LANDBLOCK),
        load_landblock(village(), LANDBLOCK).heights,
    )
    centres = terrain.vertices["position"][terrain.indices].reshape(-1, 3, 3).mean(axis=1)
    walked = [ground_at(heights.ravel().tolist(), LANDBLOCK, x, y)[0] for x, y, _ in centres.tolist()]
    assert centres[:, 2] == pytest.approx(walked, abs=1e-3)


def test_the_atlas_shares_textures_reuses_idle_layers_and_keeps_to_its_bound(monkeypatch):
    monkeypatch.setattr(textures, "MAX_BYTES", 400_000)
    atlas, pixels = TextureAtlas(), np.zeros((20, 32, 4), np.uint8)
    slots = [atlas.acquire(number, lambda: pixels) for number in range(65)]
    assert (len(set(slots[:64])), slots[64]) == (64, None)
    assert atlas.acquire(5, pytest.fail) == slots[5]
    atlas.release([slots[5], slots[9]])
    assert [atlas.acquire(key, lambda: pixels) for key in ("new", "newer")] == [slots[9], None]


def test_what_a_hole_hides_never_tints_a_mipmap():
    atlas, leaves = TextureAtlas(), np.tile(np.array([(255, 0, 255, 0), (0, 200, 0, 255)], np.uint8), (32, 16, 1))
    atlas.acquire("leaves", lambda: leaves)
    assert atlas.uploads[-1].levels[-1][0, 0].tolist() == [0, 100, 0, 128]


def test_a_base_palette_of_0_changes_nothing_and_nor_does_a_range_from_palette_0():
    def textures_of(appearance):
        atlas, before = TextureAtlas(), village().damage
        model_of(MaterialLoader(village(), atlas), ModelSpec(Model.HUMAN, appearance))
        assert village().damage == before
        return [upload.levels[0].tobytes() for upload in atlas.uploads]

    dyed = INNKEEPER.appearance
    with_nothing = (*dyed.sub_palettes, SubPalette(palette=0, offset=4, length=4))
    assert textures_of(dyed.replace(sub_palettes=with_nothing)) == textures_of(dyed)
    assert textures_of(dyed.replace(palette=0)) == textures_of(dyed.replace(sub_palettes=())) != textures_of(dyed)
