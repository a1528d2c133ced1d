"""The inspector's features that need game data, tested with the village's."""

import numpy as np
import pytest

from actors.messages.entity import Kind
from actors.messages.game_data import GameDataKnown
from actors.messages.world import EntityChanged
from app.sandbox.village import GROUND, LANDBLOCK, Model, Room, village_folder
from physics.coordinates import outdoor_pose
from physics.locations import parse_location
from resources.library import open_library
from resources.world import load_cell
from tests.ui.factories import ME, entity, frame
from ui.bus import UiBus
from ui.docks.inspector.go_to import destination
from ui.docks.inspector.visibility import reasons_unseen
from ui.world_view import WorldView

OUTDOORS = 0xA9B40023


@pytest.fixture(scope="module")
def library():
    return open_library(village_folder())


@pytest.mark.parametrize(
    ("ours", "theirs", "model", "reason"),
    [
        (OUTDOORS, Room.TAPROOM, Model.DOOR, None),
        (Room.TAPROOM, Room.INN_DOORWAY, Model.DOOR, None),
        (
            Room.CELLAR,
            Room.HUT,
            Model.DOOR,
            "It is in cell 0xA9B40109, which cannot be seen from your cell, 0xA9B40107.",
        ),
        (OUTDOORS, 0xA9B40777, Model.DOOR, "Its cell, 0xA9B40777, is not in the data files."),
        (OUTDOORS, OUTDOORS, 0x0200BEEF, "Its model, 0x0200BEEF, is missing from the data files or damaged."),
    ],
)
def test_cells_and_models_as_reasons(library, ours, theirs, model, reason):
    bus = UiBus(None)
    world = WorldView(bus)
    placed = frame({ME: (96, 60, 0), 7: (96, 70, 0)})
    bus.deliver(GameDataKnown(library=library))
    bus.deliver(EntityChanged(entity=entity(7, Kind.DOOR, setup=model)))
    bus.deliver(placed.model_copy(update={"cells": np.array([ours, theirs], np.uint32)}))
    assert reasons_unseen(world, 7, fog=500) == ([reason] if reason else [])


def test_go_to_finds_the_ground_and_the_floor_of_a_room(library):
    assert destination(parse_location("A9B4"), library, 0).point[2] == pytest.approx(GROUND, abs=0.5)
    x, y, z = destination(parse_location(f"0x{Room.CELLAR:08X}"), library, 0).point
    corner = outdoor_pose(LANDBLOCK, 0, 0, 0)
    assert load_cell(library, Room.CELLAR).holds(x - corner.x, y - corner.y, z + 1)
