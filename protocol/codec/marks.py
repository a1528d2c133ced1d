"""What an annotation can say about a field besides its type: when it is there, how long it is, how to show it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum, IntFlag, auto
from typing import Any

from protocol.codec.cursor import Reader, Siblings


class Mark(Enum):
    ALIGN_AFTER = auto()
    """Zeros up to a multiple of four from the message's start, whether or not the field is present."""
    SUB_OPCODE_AFTER = auto()
    """The code that picked the message's class lies after this field."""
    TO_END = auto()
    """A tuple with no count: its entries fill the rest of the message."""
    HEX = auto()
    IS_GUID = auto()


ALIGN_AFTER = Mark.ALIGN_AFTER
SUB_OPCODE_AFTER = Mark.SUB_OPCODE_AFTER
TO_END = Mark.TO_END
HEX = Mark.HEX
IS_GUID = Mark.IS_GUID


@dataclass(frozen=True)
class Named:
    """The names of a number's values or bits. The field stays a plain number, so unknown values survive."""

    names: type[IntEnum] | type[IntFlag]
    mask: int = -1
    """The bits of each named value that the field carries."""


@dataclass(frozen=True)
class NamedOnDemand:
    """Names that are slow to load. The field tree and filters use them; a printed line keeps the number."""

    load: Callable[[], type[IntEnum]]


@dataclass(frozen=True)
class Counted:
    """The length of a tuple, mapping or bytes: a number type that comes first, an earlier field, or a constant.

    An earlier field is filled in when left out. It may hold the length in its upper bits (`shift`), or count
    `excess` more than there are.
    """

    by: Any
    shift: int = 0
    excess: int = 0


@dataclass(frozen=True)
class Hashed:
    """A mapping behind a u16 count and a u16 number of buckets. `buckets` is what a new one is written with."""

    buckets: int


@dataclass(frozen=True)
class Sized:
    """A count of bytes comes first; 0 means None."""

    by: Any


@dataclass(frozen=True)
class SizeOfRest:
    """The bytes in the record's later fields, plus `excess`. Filled in when left out, and not checked on reading."""

    excess: int = 0


@dataclass(frozen=True, eq=False)
class Switch:
    """The value of an earlier field picks the annotation that this one is read by."""

    field: str
    choices: Mapping[int, Any]


class Condition(ABC):
    """When a field is on the wire. An absent field has its default."""

    @abstractmethod
    def holds(self, siblings: Siblings) -> bool: ...

    def on_read(self, reader: Reader, siblings: Siblings) -> bool:
        return self.holds(siblings)

    def on_write(self, has_value: bool, siblings: Siblings) -> bool:
        return self.holds(siblings)


@dataclass(frozen=True)
class IfFlag(Condition):
    """Present when an earlier field has the bit. When that field is left out, the bit is filled in."""

    bit: int
    field: str = "flags"

    def holds(self, siblings: Siblings) -> bool:
        return (siblings[self.field] or 0) & self.bit != 0

    def implied_bits(self, has_value: bool) -> int:
        return self.bit if has_value else 0


class UnlessFlag(IfFlag):
    def holds(self, siblings: Siblings) -> bool:
        return not super().holds(siblings)

    def implied_bits(self, has_value: bool) -> int:
        return super().implied_bits(not has_value)


@dataclass(frozen=True)
class IfEquals(Condition):
    field: str
    value: int

    def holds(self, siblings: Siblings) -> bool:
        return bool(siblings[self.field] == self.value)


@dataclass(frozen=True)
class IfPresent(Condition):
    field: str

    def holds(self, siblings: Siblings) -> bool:
        return siblings[self.field] is not None


@dataclass(frozen=True)
class IfPositive(Condition):
    field: str

    def holds(self, siblings: Siblings) -> bool:
        return bool(siblings[self.field] > 0)


class IfBytesRemain(Condition):
    """A last field that some senders leave off."""

    def holds(self, siblings: Siblings) -> bool:
        return True

    def on_read(self, reader: Reader, siblings: Siblings) -> bool:
        return reader.remaining > 0

    def on_write(self, has_value: bool, siblings: Siblings) -> bool:
        return has_value
