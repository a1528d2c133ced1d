"""Marks: the annotations that say when a field is present, how long it is and how to show it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum, IntFlag, auto
from functools import cached_property
from typing import Any

from protocol.codec.cursor import Reader, Siblings


class Mark(Enum):
    ALIGN_AFTER = auto()
    """Pads with zeros to a multiple of four bytes from the message's start, even if the field is absent."""
    SUB_OPCODE_AFTER = auto()
    """The sub-opcode, which selects the message's class, follows this field."""
    TO_END = auto()
    """A tuple or bytes with no count, filling the rest of the message."""
    HEX = auto()
    IS_GUID = auto()
    MINOR = auto()
    """The field is seldom of interest, so a summary puts it last."""


ALIGN_AFTER = Mark.ALIGN_AFTER
SUB_OPCODE_AFTER = Mark.SUB_OPCODE_AFTER
TO_END = Mark.TO_END
HEX = Mark.HEX
IS_GUID = Mark.IS_GUID
MINOR = Mark.MINOR


@dataclass(frozen=True)
class Named:
    """The names of a number's values or bits. The field stays a plain number, so unknown values survive."""

    names: type[IntEnum] | type[IntFlag]
    mask: int = -1
    """The bits of each named value that the field carries."""


@dataclass(frozen=True)
class NamedOnDemand:
    """Like `Named`, for names that are slow to load. They are loaded when a value is first shown or filtered."""

    load: Callable[[], type[IntEnum] | type[IntFlag]]
    mask: int = -1

    @cached_property
    def named(self) -> Named:
        return Named(self.load(), self.mask)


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
    """A mapping preceded by a u16 count and a u16 bucket count. A new mapping is written with `buckets`."""

    buckets: int


@dataclass(frozen=True)
class Sized:
    """The value is preceded by its size in bytes. A size of 0 means None."""

    by: Any


@dataclass(frozen=True)
class SizeOfRest:
    """The field holds the size of all later fields, plus `excess`. Filled in if left out; not checked on reading."""

    excess: int = 0


@dataclass(frozen=True, eq=False)
class Switch:
    """A union: the value of an earlier field selects the annotation by which this one is read."""

    field: str
    choices: Mapping[int, Any]


class Condition(ABC):
    """Decides whether a field is present on the wire. An absent field has its default value."""

    @abstractmethod
    def holds(self, siblings: Siblings) -> bool: ...

    @property
    @abstractmethod
    def source(self) -> str:
        """`holds` as an expression for generated code, where the siblings are called `values`."""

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

    @property
    def source(self) -> str:
        return f"(values[{self.field!r}] or 0) & {self.bit:#x}"

    def implied_bits(self, has_value: bool) -> int:
        return self.bit if has_value else 0


class UnlessFlag(IfFlag):
    def holds(self, siblings: Siblings) -> bool:
        return not super().holds(siblings)

    @property
    def source(self) -> str:
        return f"not {super().source}"

    def implied_bits(self, has_value: bool) -> int:
        return super().implied_bits(not has_value)


@dataclass(frozen=True)
class IfEquals(Condition):
    field: str
    value: int

    def holds(self, siblings: Siblings) -> bool:
        return bool(siblings[self.field] == self.value)

    @property
    def source(self) -> str:
        return f"values[{self.field!r}] == {self.value:d}"


@dataclass(frozen=True)
class IfPresent(Condition):
    field: str

    def holds(self, siblings: Siblings) -> bool:
        return siblings[self.field] is not None

    @property
    def source(self) -> str:
        return f"values[{self.field!r}] is not None"


@dataclass(frozen=True)
class IfPositive(Condition):
    field: str

    def holds(self, siblings: Siblings) -> bool:
        return bool(siblings[self.field] > 0)

    @property
    def source(self) -> str:
        return f"values[{self.field!r}] > 0"


class IfBytesRemain(Condition):
    """Present when the message has bytes left: for a last field that some senders leave off."""

    def holds(self, siblings: Siblings) -> bool:
        return True

    @property
    def source(self) -> str:
        return "True"

    def on_read(self, reader: Reader, siblings: Siblings) -> bool:
        return reader.remaining > 0

    def on_write(self, has_value: bool, siblings: Siblings) -> bool:
        return has_value
