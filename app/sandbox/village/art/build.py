"""Putting the whole village into two data files."""

from pathlib import Path

from app.sandbox.village.art import creatures, dungeon, fixtures, gestures, green, icons, inn, items, land, people
from app.sandbox.village.ids import BODY_PALETTE, Motions
from app.sandbox.village.layout import DUNGEON, LANDBLOCK, Room
from app.sandbox.village.tables import TABLES
from resources.dat import CELL, PORTAL
from resources.dat.interiors import LandBlockInfo
from resources.dat.writer import with_iteration, write_cell_dat, write_dat
from resources.modelling.workshop import Workshop

_ITERATION = 1


def write_village(folder: Path) -> None:
    shop = Workshop(BODY_PALETTE)
    _add_places(shop)
    _add_entities(shop)
    for record_id, table in TABLES.items():
        shop.add(record_id, table)
    write_dat(folder / PORTAL, with_iteration(shop.portal, _ITERATION), block=1024)
    write_cell_dat(folder / CELL, with_iteration(shop.cell, _ITERATION))


def _add_places(shop: Workshop) -> None:
    land.add_region(shop)
    for landblock, record in land.landblocks():
        shop.add_to_cell_file(landblock << 16 | 0xFFFF, record)
    cell_count = sum(room >> 16 == LANDBLOCK for room in Room)
    village = LandBlockInfo(cell_count, tuple(green.place_objects(shop)), 0, (inn.add_inn(shop), inn.add_hut(shop)), {})
    shop.add_to_cell_file(LANDBLOCK << 16 | 0xFFFE, village)
    shop.add_to_cell_file(DUNGEON << 16 | 0xFFFE, dungeon.add_dungeon(shop))


def _add_entities(shop: Workshop) -> None:
    people.add_human(shop)
    motions = gestures.human_motions(shop)
    for table in (Motions.HUMAN, Motions.MONSTER):
        shop.add(table, motions)
    creatures.add_creatures(shop)
    fixtures.add_fixtures(shop)
    items.add_items(shop)
    icons.add_icons(shop)
