"""Numbers and strings as the wire holds them. Everything is little-endian."""

import codecs
import struct
from typing import Annotated, Any

from annotated_types import Interval

from protocol.codec.cursor import DecodeError, EncodeError, Kind, Reader, Siblings
from protocol.codec.marks import HEX, IS_GUID


class Numbers(Kind):
    """A fixed run of numbers, read as a tuple."""

    def __init__(self, code: str) -> None:
        self.code = code
        self._format = struct.Struct("<" + code)
        self._unpack = self._format.unpack_from
        self.size = self._format.size

    def read(self, reader: Reader, siblings: Siblings) -> Any:
        try:
            values = self._unpack(reader.data, reader.offset)
        except struct.error:
            raise reader.too_short(self.size) from None
        reader.offset += self.size
        return values

    def write(self, out: bytearray, value: Any, siblings: Siblings) -> None:
        try:
            out += self._format.pack(*value)
        except (struct.error, OverflowError) as error:
            raise EncodeError(f"{value} does not fit: {error}") from None


class Number(Numbers):
    def read(self, reader: Reader, siblings: Siblings) -> Any:
        return super().read(reader, siblings)[0]

    def write(self, out: bytearray, value: Any, siblings: Siblings) -> None:
        super().write(out, (value,), siblings)


_SHORT = Number("H")


class ThreeBytes(Kind):
    """A signed 24-bit number."""

    def read(self, reader: Reader, siblings: Siblings) -> int:
        return int.from_bytes(reader.take(3), "little", signed=True)

    def write(self, out: bytearray, value: int, siblings: Siblings) -> None:
        out += value.to_bytes(3, "little", signed=True)


class _ReadInFourBytes(int):
    """A packed number that came in four bytes though it fits in two. It is written back in four.

    The original servers do this for data-file ids from 0x4000 up, and ACE does not.
    """

    __slots__ = ()


class PackedId(Kind):
    """A number in two bytes up to 0x7FFF, otherwise four. A data-file id is sent minus `base`; 0 means none."""

    def __init__(self, base: int = 0) -> None:
        self.base = base

    def read(self, reader: Reader, siblings: Siblings) -> int:
        value: int = _SHORT.read(reader, siblings)
        if value & 0x8000:
            value = (value & 0x7FFF) << 16 | _SHORT.read(reader, siblings)
            if 0 < value <= 0x7FFF:
                return _ReadInFourBytes(value + self.base)
        return value + self.base if value else 0

    def write(self, out: bytearray, value: int, siblings: Siblings) -> None:
        packed = value - self.base if value else 0
        if not 0 <= packed <= 0x7FFFFFFF:
            raise EncodeError(f"0x{value:08X} cannot be packed against the base 0x{self.base:08X}")
        if packed > 0x7FFF or isinstance(value, _ReadInFourBytes):
            _SHORT.write(out, 0x8000 | packed >> 16, siblings)
        _SHORT.write(out, packed & 0xFFFF, siblings)


# Windows maps the five bytes that code page 1252 leaves undefined to themselves; Python's codec refuses them.
_WINDOWS_1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_TO_WINDOWS_1252 = codecs.charmap_build(_WINDOWS_1252)


def decode_windows_1252(data: bytes) -> str:
    return codecs.charmap_decode(data, "strict", _WINDOWS_1252)[0]


class WindowsText(Kind):
    """A u16 length, Windows-1252 text, and zeros up to a multiple of four counted from the length."""

    def read(self, reader: Reader, siblings: Siblings) -> str:
        length = _SHORT.read(reader, siblings)
        text = self._read_characters(reader, length)
        reader.take(-(2 + length) % 4)
        return text

    def write(self, out: bytearray, value: str, siblings: Siblings) -> None:
        length, data = self._encode(value)
        if length > 0xFFFF:
            raise EncodeError(f"text of {length} characters is over the limit of 65,535")
        _SHORT.write(out, length, siblings)
        out += data + bytes(-(2 + length) % 4)

    def _read_characters(self, reader: Reader, length: int) -> str:
        return decode_windows_1252(reader.take(length))

    def _encode(self, text: str) -> tuple[int, bytes]:
        data = codecs.charmap_encode(text, "replace", _TO_WINDOWS_1252)[0]
        return len(data), data


class _ReadAsWindows1252(str):
    """Text that the original client sent in Windows-1252. It is written back in that encoding."""

    __slots__ = ()


class TextForAce(WindowsText):
    """Text as ACE reads it: framed as `WindowsText`, but UTF-8, with length and padding counted in UTF-16 units."""

    def _read_characters(self, reader: Reader, length: int) -> str:
        window = reader.data[reader.offset : reader.offset + 3 * length]
        units = window.decode("utf-8", "surrogateescape").encode("utf-16-le", "surrogatepass")[: 2 * length]
        if len(units) < 2 * length:
            raise DecodeError(f"text of {length} characters at offset {reader.offset} runs past the end")
        try:
            text = units.decode("utf-16-le")
        except UnicodeDecodeError:
            return _ReadAsWindows1252(super()._read_characters(reader, length))
        reader.take(len(text.encode()))
        return text

    def _encode(self, text: str) -> tuple[int, bytes]:
        if isinstance(text, _ReadAsWindows1252):
            return super()._encode(text)
        return len(text.encode("utf-16-le", "replace")) // 2, text.encode("utf-8", "replace")


class Utf16Text(Kind):
    """A count of UTF-16 characters, in one byte or (high half first, top bit set) in two, then the characters."""

    def read(self, reader: Reader, siblings: Siblings) -> str:
        length = reader.take(1)[0]
        if length & 0x80:
            length = (length & 0x7F) << 8 | reader.take(1)[0]
        return reader.take(2 * length).decode("utf-16-le", "surrogatepass")

    def write(self, out: bytearray, value: str, siblings: Siblings) -> None:
        data = value.encode("utf-16-le", "surrogatepass")
        length = len(data) // 2
        if length > 0x7FFF:
            raise EncodeError(f"text of {length} characters is over the limit of 32,767")
        out += bytes([length]) if length < 0x80 else (0x8000 | length).to_bytes(2, "big")
        out += data


U8 = Annotated[int, Number("B"), Interval(ge=0, lt=1 << 8)]
U16 = Annotated[int, _SHORT, Interval(ge=0, lt=1 << 16)]
U32 = Annotated[int, Number("I"), Interval(ge=0, lt=1 << 32)]
U64 = Annotated[int, Number("Q"), Interval(ge=0, lt=1 << 64)]
I24 = Annotated[int, ThreeBytes(), Interval(ge=-(1 << 23), lt=1 << 23)]
I32 = Annotated[int, Number("i"), Interval(ge=-(1 << 31), lt=1 << 31)]
I64 = Annotated[int, Number("q"), Interval(ge=-(1 << 63), lt=1 << 63)]
F32 = Annotated[float, Number("f")]
F64 = Annotated[float, Number("d")]
Packed = Annotated[int, PackedId(), Interval(ge=0, lt=1 << 31)]
Bool = U32
"""A 32-bit boolean: 0 is false, anything else true."""

Id = Annotated[U32, HEX]
"""A cell, a data-file id or a bit set: anything that people read in hexadecimal."""
Guid = Annotated[Id, IS_GUID]

Vector = Annotated[tuple[float, float, float], Numbers("3f")]
Quaternion = Annotated[tuple[float, float, float, float], Numbers("4f")]
"""In the order w, x, y, z."""

Text = Annotated[str, WindowsText()]
"""A string that the server writes."""
ClientText = Annotated[str, TextForAce()]
"""A string that the client writes."""
WideText = Annotated[str, Utf16Text()]
