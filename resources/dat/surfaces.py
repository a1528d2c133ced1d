"""What a polygon looks like: a Surface names a SurfaceTexture, which lists RenderSurfaces, which hold the pixels."""

from enum import IntEnum, IntFlag
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from resources.dat.arrays import frozen
from resources.dat.cursor import Byte, Color, Cursor, Id

_BGRA = np.dtype(("u1", 4))


class SurfaceType(IntFlag):
    SOLID = 1
    IMAGE = 2
    CLIP_MAP = 4
    TRANSLUCENT = 0x10
    ALPHA = 0x100
    INVERSE_ALPHA = 0x200
    ADDITIVE = 0x10000


class PixelFormat(IntEnum):
    R8G8B8 = 20
    A8R8G8B8 = 21
    R5G6B5 = 23
    A4R4G4B4 = 26
    A8 = 28
    P8 = 41
    INDEX16 = 101
    LANDSCAPE_R8G8B8 = 243
    LANDSCAPE_ALPHA = 244
    JPEG = 500
    DXT1 = int.from_bytes(b"DXT1", "little")
    DXT3 = int.from_bytes(b"DXT3", "little")
    DXT5 = int.from_bytes(b"DXT5", "little")


_FORMATS = {each.value: each for each in PixelFormat}


class Surface(NamedTuple):
    """A polygon's material. It has either a texture and a palette, or a colour."""

    type: Id
    """`SurfaceType` bits."""
    texture: Id | None
    palette: Id | None
    color: Color | None
    translucency: float
    luminosity: float
    diffuse: float


class SurfaceTexture(NamedTuple):
    category: int
    kind: Byte
    images: tuple[Id, ...]
    """RenderSurfaces, the best first."""


class RenderSurface(NamedTuple):
    category: int
    width: int
    """It may be 0 for a JPEG, whose real size is in its data."""
    height: int
    format: int
    """A `PixelFormat`, or a plain number if the format is unknown."""
    data: bytes
    palette: Id | None


def _read_colors(cursor: Cursor) -> NDArray[np.uint8]:
    return frozen(cursor.array(_BGRA, cursor.u32())[:, [2, 1, 0, 3]])


class Palette(NamedTuple):
    colors: Annotated[NDArray[np.uint8], _read_colors]
    """Rows of red, green, blue and alpha."""


class PalSet(NamedTuple):
    palettes: tuple[Id, ...]


def read_surface(cursor: Cursor) -> Surface:
    bits = cursor.u32()
    textured = bits & (SurfaceType.IMAGE | SurfaceType.CLIP_MAP)
    return Surface(
        bits,
        texture=cursor.u32() if textured else None,
        palette=cursor.u32() if textured else None,
        color=None if textured else cursor.color(),
        translucency=cursor.f32(),
        luminosity=cursor.f32(),
        diffuse=cursor.f32(),
    )


def read_render_surface(cursor: Cursor) -> RenderSurface:
    category, width, height, code, size = cursor.repeat(Cursor.u32, 5)
    data = cursor.take(size)
    palette = cursor.u32() if code in (PixelFormat.P8, PixelFormat.INDEX16) else None
    return RenderSurface(category, width, height, _FORMATS.get(code, code), data, palette)
