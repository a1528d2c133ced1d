"""The files of one folder, read as one set of records."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Self, TypeVar, cast

from resources.dat.arrays import Floats, frozen
from resources.dat.catalog import CELL_RECORDS, Record, parse, type_of
from resources.dat.container import DatFile, FileKind
from resources.dat.errors import DamagedRecordError, DatFileError, LayoutError, MissingRecordError
from resources.dat.land import LandBlock
from resources.dat.pixels import Pixels, decode_pixels
from resources.dat.region import Region
from resources.dat.surfaces import Palette, RenderSurface, SurfaceTexture

R = TypeVar("R", bound=Record)

PORTAL, CELL, HIGHRES = "client_portal.dat", "client_cell_1.dat", "client_highres.dat"
LANGUAGE = "client_local_english.dat"
HIGHRES_SUBSET = 0x69466948

_KINDS = {PORTAL: FileKind.PORTAL, CELL: FileKind.CELL, HIGHRES: FileKind.PORTAL}
_KIND_NAMES = {int(kind): kind.name.lower() for kind in FileKind}


def files_in(folder: Path, names: Iterable[str] = _KINDS) -> dict[str, Path]:
    """Returns the data files in a folder, by lower-case name. Of two spellings of a name, the lower-case one wins."""
    try:
        present = {path.name.lower(): path for path in sorted(folder.iterdir(), key=lambda path: path.name)}
    except OSError as error:
        raise DatFileError(f"The folder {folder} cannot be read: {error.strerror or error}.") from None
    return {name: present[name] for name in names if name in present}


class GameData:
    """Loads records from a folder's data files. Nothing is cached, and it is safe to share between threads."""

    def __init__(self, folder: Path, *, highres: bool = True, open_file: Callable[[Path], DatFile] = DatFile) -> None:
        self.folder = folder.absolute()
        paths = files_in(folder)
        if missing := [name for name in (PORTAL, CELL) if name not in paths]:
            raise DatFileError(f"The folder {folder} has no {' and no '.join(missing)}.")
        if not highres:
            paths.pop(HIGHRES, None)
        with ExitStack() as opened:
            self.files = {name: opened.enter_context(open_file(path)) for name, path in paths.items()}
            for name, file in self.files.items():
                _check_kind(name, file)
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def load(self, record: type[R], record_id: int) -> R:
        """Reads and parses a record. Its type selects the file, since the same id can be in two."""
        file = self._file_for(record, record_id)
        record_type = type_of(file, record_id)
        if record_type is None or record_type.record is not record:
            raise MissingRecordError(f"0x{record_id:08X} is not the id of any {record.__name__}.")
        return cast(R, parse(file, file.entry(record_id), record_type))

    def lacks(self, record: type[Record], record_id: int) -> bool:
        """Returns whether a record is absent. A damaged directory gives False, so that `load` reports the damage."""
        try:
            return self._file_for(record, record_id).find(record_id) is None
        except DamagedRecordError:
            return False

    def best_image(self, texture: SurfaceTexture) -> int:
        """Returns the id of a texture's best available image. The very best may need the highres file."""
        for image_id in texture.images:
            if self._file_for(RenderSurface, image_id).find(image_id):
                return image_id
        raise MissingRecordError(f"None of a texture's {len(texture.images)} images is in the files.")

    def pixels(self, image_id: int, colors: Pixels | None = None, *, clip_map: bool = False) -> Pixels:
        """Decodes an image to height x width x RGBA. `colors` replaces the image's own palette."""
        image = self.load(RenderSurface, image_id)
        if colors is None and image.palette is not None:
            colors = self.load(Palette, image.palette).colors
        try:
            return decode_pixels(image, colors, clip_map=clip_map)
        except LayoutError as error:
            raise self._file_for(RenderSurface, image_id).damaged(image_id, error) from None

    def heights(self, region: Region, landblock: int) -> Floats:
        """Returns the heights of a landblock's 9 x 9 vertices in metres, indexed east and then north."""
        return frozen(region.land.heights[self.load(LandBlock, landblock << 16 | 0xFFFF).height_indices])

    def _file_for(self, record: type[Record], record_id: int) -> DatFile:
        if record in CELL_RECORDS:
            return self.files[CELL]
        portal, highres = self.files[PORTAL], self.files.get(HIGHRES)
        if record is RenderSurface and highres and not portal.find(record_id) and highres.find(record_id):
            return highres
        return portal


def _check_kind(name: str, file: DatFile) -> None:
    header = file.header
    if header.kind != _KINDS[name]:
        found = _KIND_NAMES.get(header.kind, f"kind {header.kind}")
    elif name == PORTAL and header.subset == HIGHRES_SUBSET:
        found = "highres"
    else:
        return
    raise DatFileError(f"{file.path} is not what its name says: by its header it is a {found} file.")
