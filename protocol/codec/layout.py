"""Turns a model's annotations into the steps that read and write it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict

from protocol.codec.containers import Blob, FixedLength, HashTable, Items, LengthInField, Measured, OneOf, Pairs
from protocol.codec.cursor import EncodeError, Kind, Reader, Siblings
from protocol.codec.marks import ALIGN_AFTER, ALIGN_BEFORE, SUB_OPCODE_AFTER, Condition, Counted, Hashed, IfFlag, Sized


class Struct(BaseModel):
    """A record on the wire: its fields, in order.

    Flag and count fields are kept as they were read, so that a record encodes back to the same bytes. When building
    one, leave them out and they follow from the other fields.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, ser_json_bytes="hex")

    def model_post_init(self, context: Any, /) -> None:
        for name, governed in layout_of(type(self)).governors.items():
            if name not in self.__pydantic_fields_set__:
                bits = self.__dict__[name] or 0
                for field in governed:
                    bits |= field.implied_bits(name, self.__dict__[field.name])
                self.__dict__[name] = bits or self.__dict__[name]

    def replace(self, **changes: Any) -> Self:
        """A validated copy, with its flags and counts worked out afresh where a change bears on them."""
        stale = {
            name
            for name, governed in layout_of(type(self)).governors.items()
            if any(field.name in changes for field in governed)
        }
        return type(self)(**{name: value for name, value in self.__dict__.items() if name not in stale} | changes)


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    kind: Kind
    default: Any
    condition: Condition | None
    counted: Counted | None
    marks: tuple[Any, ...]

    def governed_by(self) -> set[str]:
        """The earlier fields that say whether this one is present, or how long it is."""
        names = {self.condition.field} if isinstance(self.condition, IfFlag) else set()
        return names | ({self.counted.by} if self.counted and isinstance(self.counted.by, str) else set())

    def implied_bits(self, governor: str, value: Any) -> int:
        bits = 0
        if isinstance(self.condition, IfFlag) and self.condition.field == governor:
            bits |= self.condition.implied_bits(value != self.default)
        if self.counted and self.counted.by == governor:
            bits |= len(value or ()) << self.counted.shift
        return bits


class Layout(Kind):
    def __init__(self, model: type[Struct]) -> None:
        self._model = model
        self.fields = tuple(
            _field(name, info.annotation, info.metadata, info.default) for name, info in model.model_fields.items()
        )
        # Last first, because one flag word can hang on a bit of an earlier one.
        self.governors = {
            governor.name: governed
            for governor in reversed(self.fields)
            if (governed := [field for field in self.fields if governor.name in field.governed_by()])
        }
        self._steps = [
            (field, ALIGN_BEFORE in field.marks, ALIGN_AFTER in field.marks, SUB_OPCODE_AFTER in field.marks)
            for field in self.fields
        ]

    def read(self, reader: Reader, siblings: Siblings) -> Any:
        values: Siblings = {}
        for field, align_before, align_after, sub_opcode_after in self._steps:
            if align_before:
                reader.take(-reader.offset % 4)
            if field.condition is None or field.condition.on_read(reader, values):
                values[field.name] = reader.read_part(field.name, field.kind, values)
            else:
                values[field.name] = field.default
            if align_after:
                reader.take(-reader.offset % 4)
            elif sub_opcode_after:
                reader.take(4)
        # What was read is in range by construction, so it needs no validation.
        record = self._model.__new__(self._model)
        object.__setattr__(record, "__dict__", values)
        object.__setattr__(record, "__pydantic_fields_set__", set(values))
        object.__setattr__(record, "__pydantic_extra__", None)
        object.__setattr__(record, "__pydantic_private__", None)
        return record

    def write(self, out: bytearray, value: Any, siblings: Siblings) -> None:
        values = value.__dict__
        for field, align_before, align_after, sub_opcode_after in self._steps:
            if align_before:
                out += bytes(-len(out) % 4)
            try:
                self._write_field(out, field, values)
            except EncodeError as error:
                raise EncodeError(f"{self._model.__name__}.{field.name}: {error}") from None
            if align_after:
                out += bytes(-len(out) % 4)
            elif sub_opcode_after:
                out += value.sub_opcode.to_bytes(4, "little")

    @staticmethod
    def _write_field(out: bytearray, field: Field, values: Siblings) -> None:
        value = values[field.name]
        has_value = value != field.default
        if field.condition is None or field.condition.on_write(has_value, values):
            if value is None and not isinstance(field.kind, Measured):
                raise EncodeError("is missing, though the other fields call for it")
            field.kind.write(out, value, values)
        elif has_value:
            raise EncodeError("has a value, though the other fields rule it out")


@cache
def layout_of(model: type[Struct]) -> Layout:
    return Layout(model)


def _field(name: str, annotation: Any, metadata: list[Any], default: Any) -> Field:
    core, marks = _unwrap(annotation, metadata)
    return Field(name, _kind(core, marks), default, _last(Condition, marks), _last(Counted, marks), marks)


def _unwrap(annotation: Any, outer: Any = ()) -> tuple[Any, tuple[Any, ...]]:
    """The type inside any `Annotated` and `| None`, and all the marks met on the way, innermost first."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _unwrap(arguments[0], (*arguments[1:], *outer))
    if origin in (Union, UnionType) and len(arguments) == 2 and NoneType in arguments:
        return _unwrap(next(argument for argument in arguments if argument is not NoneType), outer)
    return annotation, tuple(outer)


def _last(wanted: Any, marks: tuple[Any, ...]) -> Any:
    return next((mark for mark in reversed(marks) if isinstance(mark, wanted)), None)


def kind_of(annotation: Any) -> Kind:
    return _kind(*_unwrap(annotation))


def _kind(core: Any, marks: tuple[Any, ...]) -> Kind:
    kind: Kind = _last(Kind, marks) or _compound_kind(core, marks)
    sized = _last(Sized, marks)
    return Measured(kind_of(sized.by), kind) if sized else kind


def _compound_kind(core: Any, marks: tuple[Any, ...]) -> Kind:
    origin, arguments, counted = get_origin(core), get_args(core), _last(Counted, marks)
    if hashed := _last(Hashed, marks):
        return HashTable(hashed.buckets, kind_of(arguments[0]), kind_of(arguments[1]))
    if origin in (Union, UnionType):
        layouts = [layout_of(choice) for choice in arguments if choice is not NoneType]
        tag = layouts[0].fields[0]
        return OneOf(tag.name, tag.kind, {layout.fields[0].default: layout for layout in layouts})
    if counted and origin is tuple:
        return Items(_length(counted), kind_of(arguments[0]))
    if counted and origin is Mapping:
        return Pairs(_length(counted), kind_of(arguments[0]), kind_of(arguments[1]))
    if counted and core is bytes:
        return Blob(_length(counted))
    if origin is None and issubclass(core, Struct):
        return layout_of(core)
    raise TypeError(f"{core} has no wire layout: annotate it with a Kind or with Counted")


def _length(counted: Counted) -> Kind:
    if isinstance(counted.by, str):
        return LengthInField(counted.by, counted.shift)
    return FixedLength(counted.by) if isinstance(counted.by, int) else kind_of(counted.by)
