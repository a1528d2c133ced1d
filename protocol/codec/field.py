"""One field of a record's layout, and the runs of fields that generated code handles at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from protocol.codec.containers import Measured
from protocol.codec.cursor import EncodeError, Kind, Siblings
from protocol.codec.marks import ALIGN_AFTER, Condition, Counted, IfFlag, Mark, Switch
from protocol.codec.primitives import Number, Numbers, PackedId

Marks = tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    annotation: Any
    """The type inside any `Annotated` and `| None`."""
    marks: Marks
    default: Any
    kind: Kind
    condition: Condition | None
    counted: Counted | None
    switch: Switch | None
    followed_by: Mark | None
    """What comes after the field on the wire: padding, or the sub-opcode."""

    @property
    def source(self) -> str:
        """The expression for its value in generated code."""
        return f"values[{self.name!r}]"

    @property
    def struct_code(self) -> str:
        """Its format for the `struct` module, or "" if it is not a fixed run of numbers."""
        return self.kind.code if type(self.kind) is Number or type(self.kind) is Numbers else ""

    @property
    def can_be_absent(self) -> bool:
        return self.condition is not None or self.default is None or isinstance(self.kind, Measured)

    @property
    def is_plain_number(self) -> bool:
        """Whether it is always there, unpadded, and a number, a vector or a packed number."""
        return not (self.condition or self.followed_by) and (bool(self.struct_code) or type(self.kind) is PackedId)

    def is_present(self, values: Siblings) -> bool:
        return self.condition is None or self.condition.on_write(values[self.name] != self.default, values)

    def write(self, out: bytearray, values: Siblings) -> None:
        value = values[self.name]
        if self.is_present(values):
            if value is None and not isinstance(self.kind, Measured):
                raise EncodeError("is missing, though the other fields call for it")
            self.kind.write(out, value, values)
        elif value != self.default:
            raise EncodeError("has a value, though the other fields rule it out")

    def controlled_by(self) -> set[str]:
        """The earlier fields that say whether this one is present, or how long it is."""
        names = {self.condition.field} if isinstance(self.condition, IfFlag) else set()
        return names | ({self.counted.by} if self.counted and isinstance(self.counted.by, str) else set())

    def implied_bits(self, controller: str, value: Any) -> int:
        bits = 0
        if isinstance(self.condition, IfFlag) and self.condition.field == controller:
            bits |= self.condition.implied_bits(value != self.default)
        if self.counted and self.counted.by == controller and value is not None:
            bits |= (len(value) + self.counted.excess) << self.counted.shift
        return bits

    def owned_bits(self, controller: str) -> int:
        """The bits of the field named `controller` that describe this field."""
        bits = self.condition.bit if isinstance(self.condition, IfFlag) and self.condition.field == controller else 0
        return bits | (-1 << self.counted.shift if self.counted and self.counted.by == controller else 0)


def runs_of(fields: Iterable[Field]) -> list[list[Field]]:
    """Groups neighbouring numbers that are always present, with no padding between them. Other fields stand alone."""
    runs: list[list[Field]] = []
    is_open = False
    for field in fields:
        is_plain = bool(field.struct_code) and field.condition is None
        if is_open and is_plain:
            runs[-1].append(field)
        else:
            runs.append([field])
        is_open = is_plain and field.followed_by is not ALIGN_AFTER
    return runs
