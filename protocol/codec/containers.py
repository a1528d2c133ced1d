"""Readers and writers of compound values: lists, tables, byte strings and unions."""

from collections.abc import Mapping, Sequence
from typing import Any

from protocol.codec.cursor import DecodeError, EncodeError, Kind, Reader, Siblings
from protocol.codec.primitives import Numbers


class LengthInField(Kind):
    """A length that an earlier field has already given."""

    def __init__(self, field: str, shift: int, excess: int) -> None:
        self.field = field
        self.shift = shift
        self.excess = excess

    def read(self, reader: Reader, siblings: Siblings) -> int:
        return self._length(siblings)

    def write(self, out: bytearray, value: int, siblings: Siblings) -> None:
        if value != self._length(siblings):
            raise EncodeError(f"has {value} entries, which {self.field} contradicts")

    def _length(self, siblings: Siblings) -> int:
        return int(siblings[self.field] >> self.shift) - self.excess


class FixedLength(Kind):
    def __init__(self, length: int) -> None:
        self.length = length

    def read(self, reader: Reader, siblings: Siblings) -> int:
        return self.length

    def write(self, out: bytearray, value: int, siblings: Siblings) -> None:
        if value != self.length:
            raise EncodeError(f"has {value} entries, not {self.length}")


def _read_length(length: Kind, reader: Reader, siblings: Siblings) -> int:
    # No entry is smaller than a byte, so the message's own size bounds every list.
    count: int = length.read(reader, siblings)
    if not 0 <= count <= reader.remaining:
        raise DecodeError(f"claims {count} entries at offset {reader.offset}, but {reader.remaining} bytes remain")
    return count


class Items(Kind):
    def __init__(self, length: Kind, item: Kind) -> None:
        self.length = length
        self.item = item

    def read(self, reader: Reader, siblings: Siblings) -> tuple[Any, ...]:
        count = _read_length(self.length, reader, siblings)
        return tuple([reader.read_part(index, self.item, siblings) for index in range(count)])

    def write(self, out: bytearray, value: Sequence[Any], siblings: Siblings) -> None:
        self.length.write(out, len(value), siblings)
        for item in value:
            self.item.write(out, item, siblings)


class ItemsToEnd(Kind):
    def __init__(self, item: Kind) -> None:
        self.item = item

    def read(self, reader: Reader, siblings: Siblings) -> tuple[Any, ...]:
        items: list[Any] = []
        while reader.remaining:
            items.append(reader.read_part(len(items), self.item, siblings))
        return tuple(items)

    def write(self, out: bytearray, value: Sequence[Any], siblings: Siblings) -> None:
        for item in value:
            self.item.write(out, item, siblings)


class Table(dict[Any, Any]):
    """A decoded hash table. It keeps the sender's bucket count only so that it encodes back to the same bytes."""

    __slots__ = ("buckets",)
    buckets: int


class HashTable(Kind):
    _HEADER = Numbers("2H")

    def __init__(self, buckets: int, key: Kind, item: Kind) -> None:
        self._buckets = buckets
        self.key = key
        self.item = item

    def read(self, reader: Reader, siblings: Siblings) -> Table:
        table = Table()
        count, table.buckets = self._HEADER.read(reader, siblings)
        for _ in range(count):
            key = self.key.read(reader, siblings)
            table[key] = reader.read_part(key, self.item, siblings)
        if len(table) < count:
            raise DecodeError(f"repeats a key before offset {reader.offset}")
        return table

    def write(self, out: bytearray, value: Mapping[Any, Any], siblings: Siblings) -> None:
        self._HEADER.write(out, (len(value), value.buckets if isinstance(value, Table) else self._buckets), siblings)
        for key, item in value.items():
            self.key.write(out, key, siblings)
            self.item.write(out, item, siblings)


class Blob(Kind):
    def __init__(self, length: Kind) -> None:
        self.length = length

    def read(self, reader: Reader, siblings: Siblings) -> bytes:
        return reader.take(_read_length(self.length, reader, siblings))

    def write(self, out: bytearray, value: bytes, siblings: Siblings) -> None:
        self.length.write(out, len(value), siblings)
        out += value


class BytesToEnd(Kind):
    def read(self, reader: Reader, siblings: Siblings) -> bytes:
        return reader.take(reader.remaining)

    def write(self, out: bytearray, value: bytes, siblings: Siblings) -> None:
        out += value


class Measured(Kind):
    """A value that is preceded by its size in bytes."""

    def __init__(self, size: Kind, item: Kind) -> None:
        self.size = size
        self.item = item

    def read(self, reader: Reader, siblings: Siblings) -> Any:
        size = self.size.read(reader, siblings)
        if size == 0:
            return None
        start = reader.offset
        value = self.item.read(reader, siblings)
        if reader.offset - start != size:
            raise DecodeError(f"claims {size} bytes at offset {start}, but holds {reader.offset - start}")
        return value

    def write(self, out: bytearray, value: Any, siblings: Siblings) -> None:
        data = bytearray()
        if value is not None:
            self.item.write(data, value, siblings)
        self.size.write(out, len(data), siblings)
        out += data


class OneOf(Kind):
    """Records that all start with the same field, whose value says which one follows."""

    def __init__(self, tag_name: str, tag: Kind, choices: Mapping[int, Kind]) -> None:
        self._tag_name = tag_name
        self.tag = tag
        self.choices = choices

    def read(self, reader: Reader, siblings: Siblings) -> Any:
        tag = self.tag.read(Reader(reader.data, reader.offset), siblings)
        if tag not in self.choices:
            raise DecodeError(f"has the unknown {self._tag_name} {tag} at offset {reader.offset}")
        return self.choices[tag].read(reader, siblings)

    def write(self, out: bytearray, value: Any, siblings: Siblings) -> None:
        self.choices[getattr(value, self._tag_name)].write(out, value, siblings)


class ChosenByField(Kind):
    def __init__(self, field: str, choices: Mapping[int, Kind]) -> None:
        self.field = field
        self.choices = choices

    def read(self, reader: Reader, siblings: Siblings) -> Any:
        return self._choice(siblings, DecodeError).read(reader, siblings)

    def write(self, out: bytearray, value: Any, siblings: Siblings) -> None:
        self._choice(siblings, EncodeError).write(out, value, siblings)

    def _choice(self, siblings: Siblings, error: type[ValueError]) -> Kind:
        tag = siblings[self.field]
        if tag not in self.choices:
            raise error(f"has no known layout for the {self.field} 0x{tag:X}")
        return self.choices[tag]
