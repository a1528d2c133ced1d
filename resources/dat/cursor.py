"""Reads a record's bytes in order. Nothing is allocated for a count until the bytes are known to be there.

A plain layout is declared once, as a `NamedTuple`, and read by `Cursor.read`: `int` is a u32, `float` an f32, `bool` a
u32, and `tuple[X, ...]` or `Mapping[int, X]` a u32 count and that many. Anything else is `Annotated` with its reader.
"""

import struct
from collections.abc import Callable, Mapping
from functools import cache
from types import MappingProxyType
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from resources.dat.errors import LayoutError

T = TypeVar("T")
Reader = Callable[["Cursor"], T]

U8, U16, U32 = np.dtype("u1"), np.dtype("<u2"), np.dtype("<u4")
FRAME = np.dtype(("<f4", 7))
"""A position and rotation: x, y, z, then the quaternion as w, x, y, z."""

_I32, _F32, _F64 = struct.Struct("<i"), struct.Struct("<f"), struct.Struct("<d")
_VECTOR, _FRAME = struct.Struct("<3f"), struct.Struct("<7f")


class Color(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: int


class Frame(NamedTuple):
    origin: tuple[float, float, float]
    rotation: tuple[float, float, float, float]
    """A quaternion, in the order w, x, y, z."""


class Cursor:
    __slots__ = ("data", "offset")

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.offset = 0

    @property
    def remaining(self) -> int:
        return len(self.data) - self.offset

    def take(self, size: int) -> bytes:
        start = self.offset
        end = start + size
        if end > len(self.data):
            raise LayoutError(f"it needs {size:,} bytes at offset {start:,}, but {self.remaining:,} remain")
        self.offset = end
        return self.data[start:end]

    def align(self) -> None:
        self.take(-self.offset % 4)

    def unpack(self, layout: struct.Struct) -> tuple[Any, ...]:
        return layout.unpack(self.take(layout.size))

    def array(self, dtype: np.dtype[Any], count: int) -> NDArray[Any]:
        return np.frombuffer(self.take(count * dtype.itemsize), dtype)

    def u8(self) -> int:
        return self.take(1)[0]

    def u16(self) -> int:
        return int.from_bytes(self.take(2), "little")

    def u32(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def i32(self) -> int:
        return int(self.unpack(_I32)[0])

    def f32(self) -> float:
        return float(self.unpack(_F32)[0])

    def f64(self) -> float:
        return float(self.unpack(_F64)[0])

    def boolean(self) -> bool:
        return self.u32() != 0

    def short_count(self) -> int:
        """Reads a count of one, two or four bytes. The top bits of the first byte give the length."""
        first = self.u8()
        if first < 0x80:
            return first
        if first < 0xC0:
            return (first & 0x7F) << 8 | self.u8()
        return (first & 0x3F) << 24 | self.u8() << 16 | self.u16()

    def packed_id(self, base: int) -> int:
        first = self.u16()
        return base + ((first & 0x3FFF) << 16 | self.u16() if first & 0x8000 else first)

    def text(self) -> str:
        text = self.take(self.u16()).decode("cp1252", "replace")
        self.align()
        return text

    def vector(self) -> tuple[float, float, float]:
        return self.unpack(_VECTOR)

    def frame(self) -> Frame:
        numbers = self.unpack(_FRAME)
        return Frame(numbers[:3], numbers[3:])

    def color(self) -> Color:
        blue, green, red, alpha = self.take(4)
        return Color(red, green, blue, alpha)

    def checked_range(self, count: int) -> range:
        """Returns `range(count)`, after checking that at least one byte remains for each item."""
        if count > self.remaining:
            raise LayoutError(f"it counts {count:,} things at offset {self.offset:,}, in {self.remaining:,} bytes")
        return range(count)

    def repeat(self, read: Reader[T], count: int) -> tuple[T, ...]:
        return tuple([read(self) for _ in self.checked_range(count)])

    def counted(self, read: Reader[T]) -> tuple[T, ...]:
        return self.repeat(read, self.u32())

    def table(self, read: Reader[T]) -> Mapping[int, T]:
        return MappingProxyType({self.u32(): read(self) for _ in self.checked_range(self.u32())})

    def read(self, layout: type[T]) -> T:
        return reader_of(layout)(self)


Vector = Annotated[tuple[float, float, float], Cursor.vector]
Signed = Annotated[int, Cursor.i32]
Byte = Annotated[int, Cursor.u8]
Double = Annotated[float, Cursor.f64]
Id = Annotated[int, Cursor.u32]
"""A u32 that is shown in hexadecimal: a record's id, a key or a set of flags."""

_SIMPLE: dict[object, Reader[Any]] = {
    int: Cursor.u32,
    float: Cursor.f32,
    bool: Cursor.boolean,
    str: Cursor.text,
    Frame: Cursor.frame,
    Color: Cursor.color,
}


def reader_of(layout: type[T]) -> Reader[T]:
    return _reader(layout)  # type: ignore[arg-type]  # mypy does not know that a class is hashable


@cache
def _reader(layout: Any) -> Reader[Any]:
    origin, arguments = get_origin(layout), get_args(layout)
    if origin is Annotated:
        own: Reader[Any] = arguments[-1]
        return own
    if origin is tuple:
        item = _reader(arguments[0])
        return lambda cursor: cursor.counted(item)
    if origin is Mapping:
        value = _reader(arguments[1])
        return lambda cursor: cursor.table(value)
    if layout in _SIMPLE:
        return _SIMPLE[layout]
    fields = [_reader(field) for field in get_type_hints(layout, include_extras=True).values()]
    return lambda cursor: layout._make([read(cursor) for read in fields])
