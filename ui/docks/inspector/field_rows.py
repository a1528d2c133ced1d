"""Builds the rows of the Selection dock's field tree."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any, NamedTuple

from actors.messages.entity import Properties
from actors.messages.inspector import EVENTS, Inspected, Place
from actors.messages.movement import Outline
from physics.coordinates import map_label, to_wire
from protocol.messages.appraisal import IdentifyObjectResponse
from protocol.messages.objects import GameDescription
from ui.docks.inspector.formatting import place_text, text_of, title_of
from ui.world_view import WorldView

SECTIONS = ("Now", "Events", "Appraisal", "Properties", "Description", "Body", "Stamps")

_FIRST = ("state", "container", "wielder", "position", "movement")
_DESCRIBED = [f"game.{name}" for name in GameDescription.model_fields]
_ORDER = {field: at for at, field in enumerate([*_FIRST, *EVENTS, *_DESCRIBED])}
_TABLES = [table.name for table in fields(Properties)]
_APPRAISED_TABLES = [table for table in _TABLES if table in IdentifyObjectResponse.model_fields]
_APPRAISED_RECORDS = (
    "spells", "armor", "creature", "weapon", "hook", "armor_levels", "armor_highlights", "weapon_highlights",
    "resistance_highlights",
)  # fmt: skip


class Row(NamedTuple):
    section: str
    field: str
    title: str
    value: Any
    text: str
    history: str | None
    """The field whose history explains this row, or None for a value that the client computes."""


class FieldRows:
    """Builds an entity's rows. They are cached, so a value is formatted again only when it changes."""

    def __init__(self, world: WorldView) -> None:
        self._world = world
        self._cache: dict[tuple[str, str], Row] = {}

    def rows(self, inspected: Inspected) -> list[Row]:
        rows = [
            self._row(_section_of(field), field, inspected.value(field), field)
            for field in sorted(inspected.histories, key=_rank)
        ]
        if appraisal := inspected.value("appraisal"):
            rows += (self._row("Appraisal", field, value, "appraisal") for field, value in _appraised(appraisal))
        self._cache = {(row.section, row.field): row for row in rows}
        return [*rows[:1], *self._computed_rows(inspected), *rows[1:]]

    def _row(self, section: str, field: str, value: Any, history: str) -> Row:
        row = self._cache.get((section, field))
        if row and row.value is value:
            return row
        return Row(section, field, title_of(field), value, text_of(field, value, self._world.label), history)

    def _computed_rows(self, inspected: Inspected) -> Iterator[Row]:
        world, entity = self._world, inspected.entity
        if entity is None:
            return
        if pose := world.pose(entity.guid):
            wire = to_wire(pose)
            place = Place(wire.cell, wire.origin, wire.rotation)
            text = place_text(place).replace("\n", f" {map_label(pose) or 'indoors'}\n")
            yield Row("Now", "location", "Client position", place, text, None)
        if outline := next((each for each in world.shapes.shapes if each.guid == entity.guid), None):
            shape = {"kind": outline.kind, "solid": outline.solid}
            title = "Collision" if world.library else "Guessed shape"
            yield Row("Now", "collision", title, shape, _shape_text(outline, entity.guid == world.player), None)


def _shape_text(outline: Outline, ours: bool) -> str:
    lines = [
        *(f"cylinder, r {radius:.2f} m, h {height:.2f} m" for *_, radius, height in outline.cylinders.tolist()),
        *(f"sphere, r {radius:.2f} m" for *_, radius in outline.spheres.tolist()),
    ]
    if len(outline.edges):
        lines.append(f"mesh of {len(outline.edges):,} edges")
    effect = [] if ours else ["blocks you" if outline.solid else "lets you through"]
    return "\n".join([*effect, *lines]) if lines else "no shape"


def _section_of(field: str) -> str:
    table = field.partition(".")[0]
    if field in _FIRST:
        return "Now"
    if field in EVENTS:
        return "Events"
    if table in _TABLES:
        return "Properties"
    return {"game": "Description", "stamps": "Stamps", "appraisal": "Appraisal"}.get(table, "Body")


def _rank(field: str) -> tuple[int, str]:
    return _ORDER.get(field, len(_ORDER)), title_of(field)


def _appraised(appraisal: IdentifyObjectResponse) -> Iterator[tuple[str, Any]]:
    for table in _APPRAISED_TABLES:
        yield from ((f"{table}.{key}", value) for key, value in getattr(appraisal, table).items())
    yield from ((name, value) for name in _APPRAISED_RECORDS if (value := getattr(appraisal, name)))
