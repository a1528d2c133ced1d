"""`acdream dat check`: parses every supported record, and counts what the records hold."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from resources.dat import DamagedRecordError, DatError, DatFile
from resources.dat.catalog import Iteration, parse, type_of
from resources.dat.container import Entry
from resources.dat.errors import LayoutError
from resources.dat.interiors import Environment
from resources.dat.meshes import GfxObj
from resources.dat.models import Animation
from resources.dat.pixels import decode_pixels
from resources.dat.surfaces import PixelFormat, RenderSurface

MAX_LISTED = 50
"""Failures beyond this many in one file are not printed."""
MAX_KEPT = 10_000

Totals = Iterator[tuple[str, int]]
Progress = Callable[[DatFile, Iterable[Entry]], Iterable[Entry]]
"""Passes a file's entries through, to show progress."""


@dataclass
class FileReport:
    iteration: int | None = None
    entries: int = 0
    parsed: int = 0
    unsupported: int = 0
    failed: int = 0
    """The number of bad records and damaged parts of the directory."""
    failures: list[str] = field(default_factory=list)
    totals: Counter[str] = field(default_factory=Counter)

    def fail(self, error: DatError) -> None:
        self.failed += 1
        if len(self.failures) < MAX_KEPT:
            self.failures.append(str(error))

    def as_json(self) -> dict[str, int | None]:
        return {"iteration": self.iteration, "entries": self.entries, "parsed": self.parsed, "failed": self.failed}

    def __str__(self) -> str:
        iteration = "unknown" if self.iteration is None else self.iteration
        rest = f", {self.unsupported:,} of types not read yet" if self.unsupported else ""
        return f"iteration {iteration}, {self.entries:,} entries, {self.parsed:,} parsed, {self.failed:,} failed{rest}"


def check_file(file: DatFile, progress: Progress = lambda _, entries: entries) -> FileReport:
    report = FileReport()
    for entry in progress(file, file.entries(report.fail)):
        report.entries += 1
        try:
            _check_record(file, entry, report)
        except DamagedRecordError as error:
            report.fail(error)
    return report


def _check_record(file: DatFile, entry: Entry, report: FileReport) -> None:
    record_type = type_of(file, entry.id)
    if record_type is None:
        file.read(entry)  # This still checks its chain of blocks.
        report.unsupported += 1
        return
    record = parse(file, entry, record_type)
    if isinstance(record, RenderSurface):
        try:
            decode_pixels(record)  # The palette is left out, since it is checked as a record of its own.
        except LayoutError as error:
            raise file.damaged(entry.id, error) from None
    elif isinstance(record, Iteration):
        report.iteration = record.total
    report.parsed += 1
    report.totals[record_type.record.__name__] += 1
    if count_parts := _COUNTERS.get(record_type.record):
        for name, count in count_parts(record):
            report.totals[name] += count


def _count_mesh(mesh: GfxObj) -> Totals:
    yield "GfxObj vertices", len(mesh.vertices.keys)
    yield "GfxObj drawing polygons", len(mesh.drawing.polygons.keys) if mesh.drawing else 0
    yield "GfxObj physics polygons", len(mesh.physics.polygons.keys) if mesh.physics else 0


def _count_environment(environment: Environment) -> Totals:
    for structure in environment.structures.values():
        yield "Environment structures", 1
        yield "Environment drawing trees", int(structure.drawing_tree is not None)
        yield "Environment polygons", len(structure.polygons.keys)
        yield "Environment portals", len(structure.portal_polygons)


def _count_animation(animation: Animation) -> Totals:
    yield "Animation frames", len(animation.frames)
    yield "Animation hooks", sum(map(len, animation.hooks))


def _count_image(image: RenderSurface) -> Totals:
    yield f"{PixelFormat(image.format).name} images", 1


_COUNTERS: dict[type, Callable[[Any], Totals]] = {
    GfxObj: _count_mesh,
    Environment: _count_environment,
    Animation: _count_animation,
    RenderSurface: _count_image,
}
