"""The codec's basic types: the reader of a message's bytes, field spans, errors and `Kind`."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

MAX_ENTRIES = 250_000
"""The most entries in all of one message's lists and tables. Decoded, an entry can take fifty times its bytes."""

FieldPath = tuple[str | int, ...]
Siblings = dict[str, Any]
"""The other fields of the record that a value belongs to."""


class Span(NamedTuple):
    """Where one field lies in a message body."""

    path: FieldPath
    start: int
    end: int


class DecodeError(ValueError):
    """The received bytes do not fit the message's declaration."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.path: FieldPath = ()

    @property
    def field(self) -> str:
        return ".".join(map(str, self.path))


class EncodeError(ValueError):
    """A message's values cannot be encoded as its declaration requires."""


class Reader:
    __slots__ = ("data", "entries", "offset", "path", "spans")

    def __init__(self, data: bytes, offset: int = 0, spans: list[Span] | None = None) -> None:
        self.data = data
        self.offset = offset
        self.entries = 0
        self.spans = spans
        self.path: list[str | int] = []

    @property
    def remaining(self) -> int:
        return len(self.data) - self.offset

    def take(self, size: int) -> bytes:
        start = self.offset
        if size > len(self.data) - start:
            raise self.too_short(size)
        self.offset = start + size
        return self.data[start : self.offset]

    def too_short(self, size: int) -> DecodeError:
        return DecodeError(f"needs {size} bytes at offset {self.offset}, but {self.remaining} remain")

    def read_part(self, name: str | int, kind: "Kind", siblings: Siblings) -> Any:
        """Reads one entry of a list or table. Records its span if spans are wanted, and adds its name to any error."""
        self.entries += 1
        if self.entries > MAX_ENTRIES:
            raise DecodeError(f"takes the message over its limit of {MAX_ENTRIES:,} entries at offset {self.offset}")
        try:
            return kind.read(self, siblings) if self.spans is None else self.read_span(name, kind, siblings)
        except DecodeError as error:
            error.path = (name, *error.path)
            raise

    def read_span(self, name: str | int, kind: "Kind", siblings: Siblings) -> Any:
        assert self.spans is not None
        start = self.offset
        self.path.append(name)
        value = kind.read(self, siblings)
        self.spans.append(Span(tuple(self.path), start, self.offset))
        self.path.pop()
        return value


class Kind(ABC):
    """Reads and writes one type of value on the wire. Put an instance in a field's `Annotated`."""

    @abstractmethod
    def read(self, reader: Reader, siblings: Siblings) -> Any: ...

    @abstractmethod
    def write(self, out: bytearray, value: Any, siblings: Siblings) -> None: ...
