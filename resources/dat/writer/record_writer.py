"""Writes a record's bytes, as the reverse of `Cursor`. A plain layout is written from its `NamedTuple` declaration."""

import struct
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from resources.dat.cursor import Color, Cursor, Frame

T = TypeVar("T")
Writer = Callable[["RecordWriter", T], None]


class RecordWriter(bytearray):
    def pack(self, layout: str, *values: float) -> None:
        self.extend(struct.pack("<" + layout, *values))

    def words(self, *values: int) -> None:
        self.pack(f"{len(values)}I", *values)

    def shorts(self, values: Iterable[int]) -> None:
        """Writes the low 16 bits of each value."""
        for value in values:
            self.pack("H", value & 0xFFFF)

    def align(self) -> None:
        self.extend(bytes(-len(self) % 4))

    def short_count(self, count: int) -> None:
        if count < 0x80:
            self.append(count)
        elif count < 0x4000:
            self.pack("2B", 0x80 | count >> 8, count & 0xFF)
        else:
            self.pack("2BH", 0xC0 | count >> 24, count >> 16 & 0xFF, count & 0xFFFF)

    def packed_id(self, offset: int) -> None:
        self.shorts((offset,) if offset < 0x8000 else (0x8000 | offset >> 16, offset))

    def text(self, text: str) -> None:
        self.pack("H", len(text))
        self.extend(text.encode("cp1252"))
        self.align()

    def write(self, *values: tuple[Any, ...]) -> None:
        for value in values:
            _writer(type(value))(self, value)

    def counted(self, values: tuple[tuple[Any, ...], ...]) -> None:
        self.words(len(values))
        self.write(*values)

    def table(self, values: Mapping[int, tuple[Any, ...]]) -> None:
        self.words(len(values))
        for key, value in values.items():
            self.words(key)
            self.write(value)


def _number(code: str) -> Writer[float]:
    return lambda out, value: out.pack(code, value)


_WRITERS: dict[object, Writer[Any]] = {
    int: _number("I"),
    bool: _number("I"),
    float: _number("f"),
    str: RecordWriter.text,
    Frame: lambda out, frame: out.pack("7f", *frame.origin, *frame.rotation),
    Color: lambda out, color: out.pack("4B", color.blue, color.green, color.red, color.alpha),
    np.ndarray: lambda out, array: out.extend(array.tobytes()),
    Cursor.u32: _number("I"),
    Cursor.i32: _number("i"),
    Cursor.u8: _number("B"),
    Cursor.f64: _number("d"),
    Cursor.vector: lambda out, vector: out.pack("3f", *vector),
}


def writes(layout: type[T]) -> Callable[[Writer[T]], Writer[T]]:
    """Registers the writer of a type whose layout is not plain."""

    def register(write: Writer[T]) -> Writer[T]:
        _WRITERS[layout] = write
        return write

    return register


@cache
def _writer(layout: Any) -> Writer[Any]:
    origin, arguments = get_origin(layout), get_args(layout)
    if origin is Annotated:
        return _WRITERS.get(arguments[-1], RecordWriter.write)
    if layout in _WRITERS:
        return _WRITERS[layout]

    def write_list(out: RecordWriter, values: tuple[Any, ...]) -> None:
        out.words(len(values))
        for value in values:
            _writer(arguments[0])(out, value)

    def write_table(out: RecordWriter, values: Mapping[int, Any]) -> None:
        out.words(len(values))
        for key, value in values.items():
            out.words(key)
            _writer(arguments[1])(out, value)

    if origin is not None:
        return write_list if origin is tuple else write_table
    fields = [_writer(field) for field in get_type_hints(layout, include_extras=True).values()]

    def write_fields(out: RecordWriter, values: tuple[Any, ...]) -> None:
        for write, value in zip(fields, values, strict=True):
            write(out, value)

    return write_fields
