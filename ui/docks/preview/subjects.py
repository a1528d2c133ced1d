"""What there is to preview: the records that a field names, and those that they are made of."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from actors.messages.entity import Entity
from protocol import names
from protocol.enums import Command
from protocol.messages.objects import Appearance
from resources.dat import DatError
from resources.dat.meshes import GfxObj
from resources.dat.models import MotionTable, Setup
from resources.dat.surfaces import Surface
from resources.library import Library
from ui.docks.inspector.previewable import GFX_OBJ, MOTION_TABLE, SETUP, TYPE_NAMES


class Subject(NamedTuple):
    title: str
    record: int
    """A model or a picture. For a motion, it is the model that plays it."""
    appearance: Appearance = Appearance()
    motion_table: int | None = None
    stance: int = 0
    command: int = 0
    """With `stance`, the low 16 bits of the motion. 0 is the table's default."""
    problem: str = ""


def subjects_of(library: Library, records: Iterable[int], entity: Entity | None) -> list[Subject]:
    subjects: dict[str, Subject] = {}
    for record in records:
        try:
            subjects |= {each.title: each for each in _subjects(library, record, entity)}
        except DatError as error:
            subjects[_title(record)] = Subject(_title(record), record, problem=str(error))
    return list(subjects.values())


def _subjects(library: Library, record: int, entity: Entity | None) -> Iterator[Subject]:
    if record >> 24 == MOTION_TABLE:
        yield from _motions(library.load(MotionTable, record), record, entity)
        return
    is_its_own = entity and entity.setup == record
    yield Subject(_title(record), record, *((entity.appearance, entity.motion_table) if entity and is_its_own else ()))
    if record >> 24 == SETUP:
        parts = dict.fromkeys(library.load(Setup, record).parts)
        yield from (Subject(_title(part), part) for part in parts)
        meshes = [library.find(GfxObj, part) for part in parts]
    else:
        meshes = [library.load(GfxObj, record)] if record >> 24 == GFX_OBJ else []
    surfaces = (library.find(Surface, each) for mesh in meshes if mesh for each in mesh.surfaces)
    yield from (Subject(_title(each.texture), each.texture) for each in surfaces if each and each.texture)


def _motions(table: MotionTable, record: int, entity: Entity | None) -> Iterator[Subject]:
    """Yields each cycle and one-shot motion, those of the default stance first."""
    if not (entity and entity.setup):
        yield Subject(_title(record), record, problem="There is no model to play these motions.")
        return
    default, stances = table.default_style & 0xFFFF, {style & 0xFFFF for style in table.style_defaults}
    linked = {(key >> 16, command & 0xFFFF) for key, links in table.links.items() for command in links}
    found = {(key >> 16, key & 0xFFFF) for key in table.cycles} | {each for each in linked if each[1] not in stances}
    named = {each & 0xFFFF: each.name.replace("_", " ").capitalize() for each in (*names.MotionCommand, *Command)}
    yield Subject(f"{_title(record)}: default", entity.setup, entity.appearance, record)
    for stance, command in sorted(found, key=lambda each: (each[0] != default, each)):
        title = ": ".join(named.get(each, f"0x{each:04X}") for each in (stance, command))
        yield Subject(title, entity.setup, entity.appearance, record, stance, command)


def _title(record: int) -> str:
    return f"{TYPE_NAMES.get(record >> 24, 'Record')} 0x{record:08X}"
