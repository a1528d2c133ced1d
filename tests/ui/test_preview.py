"""The preview of a record, and which fields offer one."""

import numpy as np
from PySide6.QtWidgets import QWidget

from actors.messages.entity import Kind
from app.sandbox.village.ids import Icon, Model, Motions
from protocol.messages.objects import Appearance, PartSwap, TextureSwap
from tests.ui.bench import pixels_of
from tests.ui.factories import entity
from tests.ui.scene.worlds import village
from ui.docks.inspector.previewable import records_in
from ui.docks.preview.dialog import PreviewDialog
from ui.docks.preview.subjects import subjects_of

DOOR = entity(2, Kind.DOOR, setup=Model.DOOR, motion_table=Motions.DOOR)


def test_only_fields_that_hold_a_model_a_picture_or_motions_offer_a_preview():
    fields = {"setup": 0x02000001, "game.icon": Icon.KEY, "data_ids.2": 0x09000001}
    assert all(records_in(*each) == [each[1]] for each in fields.items())
    others = {"state": 0x02000001, "game.icon": 0x06000000, "data_ids.3": 0x20000001, "setup": None}
    assert not any(records_in(*each) for each in others.items())
    swaps = Appearance(
        parts=(PartSwap(part=0, model=0x01000001),), textures=(TextureSwap(part=0, old=0x05000001, new=0x05000002),)
    )
    assert records_in("appearance", swaps) == [0x01000001, 0x05000002]


def test_a_model_lists_its_parts_and_textures_and_a_table_its_motions():
    titles = [each.title for each in subjects_of(village(), [Model.DOOR, Motions.DOOR], DOOR)]
    assert [title.split()[0] for title in titles[:4]] == ["Setup", "GfxObj", "GfxObj", "SurfaceTexture"]
    assert titles[-2:] == ["Non combat: On", "Non combat: Off"]


def test_the_dialog_shows_motions_pictures_and_why_a_record_is_missing(qapp):
    parent = QWidget()
    dialog = PreviewDialog(parent, village(), subjects_of(village(), [Motions.DOOR, Icon.KEY, 0x02000BAD], DOOR))
    dialog.resize(500, 260)
    dialog.show()
    pictures = []
    for row in range(3):
        dialog.list.setCurrentRow(row)
        for _ in range(2):  # The first frame fits the camera to the model.
            dialog.view.compose(settled=True)
            picture = pixels_of(dialog.view.grab())
        pictures.append(picture)
    default, opened, shut = pictures
    assert np.array_equal(default, shut)
    assert not np.array_equal(opened, shut)
    dialog.list.setCurrentRow(3)
    assert "32 by 32" in dialog.caption.text()
    dialog.list.setCurrentRow(4)
    assert "0x02000BAD" in dialog.caption.text()
    dialog.close()
