"""Writes the whole village as two data files."""

from pathlib import Path

from app.sandbox.village.art import (
    creation,
    creatures,
    dungeon,
    effects,
    fixtures,
    human_motions,
    icons,
    inn,
    items,
    land,
    outdoors,
    people,
    sounds,
)
from app.sandbox.village.ids import BODY_PALETTE, Motions
from app.sandbox.village.layout import DUNGEON, LANDBLOCK, Room
from app.sandbox.village.tables import TABLES
from resources.dat import CELL, PORTAL
from resources.dat.interiors import LandBlockInfo
from resources.dat.writer import with_iteration, write_cell_dat, write_dat
from resources.modelling.dat_builder import DatBuilder

_ITERATION = 1


def write_village(folder: Path) -> None:
    dat = DatBuilder(BODY_PALETTE)
    _add_places(dat)
    _add_entities(dat)
    effects.add_effects(dat)
    sounds.add_sounds(dat)
    for record_id, table in TABLES.items():
        dat.add(record_id, table)
    write_dat(folder / PORTAL, with_iteration(dat.portal, _ITERATION), block=1024)
    write_cell_dat(folder / CELL, with_iteration(dat.cell, _ITERATION))


def _add_places(dat: DatBuilder) -> None:
    land.add_region(dat)
    for landblock, record in land.landblocks():
        dat.add_to_cell_file(landblock << 16 | 0xFFFF, record)
    cell_count = sum(room >> 16 == LANDBLOCK for room in Room)
    village = LandBlockInfo(cell_count, tuple(outdoors.place_objects(dat)), 0, (inn.add_inn(dat), inn.add_hut(dat)), {})
    dat.add_to_cell_file(LANDBLOCK << 16 | 0xFFFE, village)
    dat.add_to_cell_file(DUNGEON << 16 | 0xFFFE, dungeon.add_dungeon(dat))


def _add_entities(dat: DatBuilder) -> None:
    people.add_human(dat)
    creation.add_creation_table(dat)
    motions = human_motions.human_motions(dat)
    for table in (Motions.HUMAN, Motions.MONSTER):
        dat.add(table, motions)
    creatures.add_creatures(dat)
    fixtures.add_fixtures(dat)
    items.add_items(dat)
    icons.add_icons(dat)
