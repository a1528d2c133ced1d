"""`acdream dat list`: the records in a file, from its directory alone."""

import json
from collections.abc import Callable, Iterator

import typer

from resources.dat import DamagedRecordError, DatFile
from resources.dat.catalog import CELL_RECORDS, RECORDS, Iteration, Record, type_of
from resources.dat.container import Entry, FileKind

_ACE_NAMES = {
    "SetupModel": "Setup", "PaletteSet": "PalSet", "Texture": "RenderSurface", "RegionDesc": "Region",
    "CellLandblock": "LandBlock", "XpTable": "ExperienceTable",
}  # fmt: skip


def type_named(name: str) -> type[Record]:
    """Returns the record type with this name, or with this name in ACE, in any letter case."""
    types = {each.__name__: each for each in RECORDS}
    known = {**types, **{theirs: types[ours] for theirs, ours in _ACE_NAMES.items()}}
    for each, record in known.items():
        if each.lower() == name.strip().lower():
            return record
    raise typer.BadParameter(f"{name[:80]!r} is not a type of record. The types are {', '.join(sorted(types))}.")


def files_with(wanted: type[Record] | None, files: list[DatFile]) -> list[DatFile]:
    """Leaves out the files that cannot hold a type, which saves reading 800,000 entries to list the Setups."""
    if wanted in (None, Iteration):
        return files
    return [file for file in files if (file.header.kind == FileKind.CELL) == (wanted in CELL_RECORDS)]


def summary_of(file: DatFile, entry: Entry) -> dict[str, object]:
    """Returns what the directory says of a record, for JSON."""
    kind = type_of(file, entry.id)
    return {
        "id": entry.id,
        "type": kind and kind.record.__name__,
        "size": entry.size,
        "iteration": entry.iteration,
        "file": file.path.name.lower(),
    }


def listed(
    file: DatFile, wanted: type[Record] | None, on_damage: Callable[[DamagedRecordError], None], *, as_json: bool
) -> Iterator[str]:
    """Returns a line for each record, in id order."""
    entries = file.entries(on_damage)
    if wanted:
        entries = (each for each in entries if (kind := type_of(file, each.id)) and kind.record is wanted)
    return map(json.dumps if as_json else _line, (summary_of(file, each) for each in entries))


def _line(summary: dict[str, object]) -> str:
    return "0x{id:08X}  {type:20}{size:9}{iteration:6}  {file}".format_map(summary | {"type": summary["type"] or "-"})
