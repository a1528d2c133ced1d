"""Finds the fields whose path ends as typed, both in the declarations and in one message."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

from protocol.codec import Message, Struct, declared_messages
from protocol.codec.cursor import FieldPath
from protocol.codec.layout import Marks, last_mark, layout_of, unwrap
from protocol.codec.marks import Switch
from protocol.codec.primitives import Numbers
from protocol.codec.tree import walk
from protocol.filter.tokens import Token, error_at, fold
from protocol.filter.values import ValueType, read_integer

_ANY_KEY = -1
"""The placeholder for a list index or a table key in a declared path."""
_AXES = {3: "xyz", 4: "wxyz"}
_ROOT = "fields"


class _Declared(NamedTuple):
    message: type[Message]
    path: FieldPath
    kind: ValueType


class FieldQuery:
    """A field path in a filter. It may leave out indexes and keys, and may start with a message's name or `fields`."""

    def __init__(self, token: Token) -> None:
        parts = [part for part in re.split(r"[.\[\]]+", token.text) if part]
        self._steps = [next(iter(read_integer(ValueType(int), part)), fold(part)) for part in parts]
        start = self._steps[0] if len(parts) > 1 else None
        self._only = messages_by_name().get(start) if isinstance(start, str) else None
        self._from_top = start == _ROOT
        if self._only or self._from_top:
            del self._steps[0]
        declared = [each for each in _declarations() if self._only in (None, each.message)]
        found = [each for each in declared if self._steps and self._matches(each.path, any_key=True)]
        if not found:
            raise self._unknown(token, parts, declared)
        self.messages = frozenset(each.message for each in found)
        self.kinds = list(dict.fromkeys(each.kind for each in found))

    def values(self, message: Struct) -> Iterator[tuple[Any, ValueType]]:
        for path, node in walk(message):
            value = node.value
            if isinstance(value, tuple) and last_mark(Numbers, node.marks):
                for axis, number in zip(_AXES[len(value)], value, strict=True):
                    if self._matches(path) or self._matches((*path, axis)):
                        yield number, ValueType.of(float, node.marks)
            elif self._matches(path):
                yield value, ValueType.of(type(value), node.marks)

    def _matches(self, path: FieldPath, *, any_key: bool = False) -> bool:
        waiting = len(self._steps)
        for step in reversed(path):
            wanted = self._steps[waiting - 1] if waiting else None
            if isinstance(step, str):
                if not waiting:
                    return not self._from_top
                if _folded(step) != wanted:
                    return False
                waiting -= 1
            elif isinstance(wanted, int):
                if step != wanted and not any_key:
                    return False
                waiting -= 1
        return not waiting

    def _unknown(self, token: Token, parts: list[str], declared: list[_Declared]) -> Exception:
        near = {each for one in declared for each in _suffixes(one.path)}
        if self._only:
            typed = ".".join(parts[1:])
            return error_at(f"{self._only.__name__} has no field {typed}.", token, near, typed)
        near |= {".".join([each.__name__, *parts[1:]]) for each in declared_messages()}
        return error_at(f"No message or field is called {token.text}.", token, near | set(_BUILT_IN_NAMES))


_folded = cache(fold)
_BUILT_IN_NAMES = ("direction", "opcode", "sub_opcode", "length", "time", "packet", "unknown", "malformed", "stale")


def _suffixes(path: FieldPath) -> list[str]:
    names = [step for step in path if isinstance(step, str)]
    return [".".join(names[start:]) for start in range(len(names))]


@cache
def messages_by_name() -> dict[str, type[Message]]:
    return {fold(each.__name__): each for each in declared_messages()}


@cache
def _declarations() -> list[_Declared]:
    return [_Declared(each, *field) for each in declared_messages() for field in _declared_fields(each, (), (), ())]


def _declared_fields(
    annotation: Any, marks: Marks, path: FieldPath, above: tuple[type, ...]
) -> Iterator[tuple[FieldPath, ValueType]]:
    """Yields the path and type of the value at `path`, and of everything that it can contain."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if switch := last_mark(Switch, marks):
        for choice in switch.choices.values():
            yield from _declared_fields(*unwrap(choice), path, above)
    elif origin in (Union, UnionType):
        for choice in arguments:
            if choice is not NoneType:
                yield from _declared_fields(*unwrap(choice), path, above)
    elif origin is tuple and last_mark(Numbers, marks):
        for each in (path, *((*path, axis) for axis in _AXES[len(arguments)])):
            yield each, ValueType.of(float, marks)
    elif origin in (tuple, Mapping):
        yield path, ValueType(object)
        yield from _declared_fields(*unwrap(arguments[origin is Mapping]), (*path, _ANY_KEY), above)
    elif origin is Literal:
        yield path, ValueType.of(int, marks)
    else:
        yield path, ValueType.of(annotation, marks)
        if issubclass(annotation, Struct) and annotation not in above:
            for field in layout_of(annotation).fields:
                yield from _declared_fields(field.annotation, field.marks, (*path, field.name), (*above, annotation))
