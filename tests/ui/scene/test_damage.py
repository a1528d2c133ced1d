"""A damaged record affects only the object that is made from it."""

import random

import numpy as np
import pytest

from actors.messages.entity import Kind
from app.sandbox.village import GROUND, LANDBLOCK, Model
from resources.dat.meshes import GfxObj
from resources.dat.models import Setup
from resources.world import load_landblock
from tests.ui.factories import entity
from tests.ui.scene.harness import ME, At, HeadlessScene, bodies_shown
from tests.ui.scene.worlds import VillageEditor, village
from ui.scene.assets.landblocks import outdoors_of
from ui.scene.assets.materials import MaterialLoader
from ui.scene.assets.models import ModelSpec, model_of
from ui.scene.assets.placeholders import rubble
from ui.scene.assets.textures import TextureAtlas


def first_part(model):
    return village().load(Setup, model).parts[0]


def cut_short(editor, mesh_id):
    editor.portal[mesh_id] = editor.portal[mesh_id][:40]


def not_a_number(editor, mesh_id):
    mesh = village().load(GfxObj, mesh_id)
    editor.add(mesh_id, mesh._replace(vertices=mesh.vertices._replace(positions=mesh.vertices.positions * np.nan)))


def lost_vertices(editor, mesh_id):
    mesh = village().load(GfxObj, mesh_id)
    editor.add(mesh_id, mesh._replace(vertices=mesh.vertices._replace(keys=0xFFFF - mesh.vertices.keys)))


@pytest.mark.parametrize("harm", [cut_short, not_a_number, lost_vertices])
def test_an_entity_with_a_damaged_part_is_a_placeholder_and_is_listed_once(tmp_path, harm):
    editor = VillageEditor()
    harm(editor, first_part(Model.CHEST))
    library = editor.library(tmp_path)
    scene = HeadlessScene(library, landblock=0x1010)
    things = [entity(guid, Kind.OTHER, f"Chest {guid}", setup=Model.CHEST) for guid in (2, 3)]
    scene.place(*((each, At(9, 9, GROUND)) for each in (entity(ME, Kind.PLAYER, setup=Model.HUMAN), *things)))
    assert bodies_shown(scene.compose(settled=True)) == 3
    instances = scene.composer.assets.instances
    assert [bool(instances.meshes.model(instances.slot(guid)).geometry.textures) for guid in (ME, 2, 3)] == [
        True,
        False,
        False,
    ]
    assert [f"0x{first_part(Model.CHEST):08X}" in line for line in library.damage] == [True]


def test_a_damaged_building_is_a_simple_shape_and_the_rest_stands(tmp_path):
    def triangles(library):
        contents = outdoors_of(MaterialLoader(library, TextureAtlas()), load_landblock(library, LANDBLOCK))
        return sum(len(piece.indices) for piece in contents.pieces) // 3

    editor, hut = VillageEditor(), load_landblock(village(), LANDBLOCK).buildings[1].model
    del editor.portal[hut]
    library = editor.library(tmp_path)
    of_hut = len(model_of(MaterialLoader(village(), TextureAtlas()), ModelSpec(hut)).geometry.indices) // 3
    assert triangles(library) == pytest.approx(triangles(village()) - of_hut + len(rubble().triangles), abs=2)
    assert len(library.damage) == 1


def test_scrambled_records_never_raise(tmp_path):
    editor, rng = VillageEditor(), random.Random(4)
    for record_id, data in editor.portal.items():
        if record_id >> 24 <= 9 and rng.random() < 0.3:
            scrambled = bytearray(data)
            for _ in range(3):
                scrambled[rng.randrange(4, min(len(data), 400))] = rng.choice((0, 0x7F, 0x80, 0xFF))
            editor.portal[record_id] = bytes(scrambled)
    library, atlas = editor.library(tmp_path), TextureAtlas()
    models = [model_of(MaterialLoader(library, atlas), ModelSpec(model)) for model in Model]
    assert 0 < models.count(None) < len(models)
    assert all(np.isfinite(model.high).all() for model in models if model)
    assert outdoors_of(MaterialLoader(library, atlas), load_landblock(library, LANDBLOCK)).pieces
