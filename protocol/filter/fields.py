"""Finds the fields whose path ends as typed, both in the declarations and in one message."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin

from protocol.capture.log import LoggedMessage
from protocol.codec import Message, Struct
from protocol.codec.layout import Marks, last_mark, layout_of, unwrap
from protocol.codec.marks import Named, Switch
from protocol.codec.primitives import Numbers
from protocol.codec.tree import Node, fields_of, names_for
from protocol.filter.names import Kinds, by_own_name, message_names, messages_called
from protocol.filter.tokens import Token, error_at, fold, resembling
from protocol.filter.values import ValueType, read_integer, values_by_name
from protocol.messages.ace_names import ACE_NAMES

_AXES = {3: "xyz", 4: "wxyz"}
_ROOT = "fields"
_folded = cache(fold)


class _Key(NamedTuple):
    """Stands for a list's index or a table's key in a declared path."""

    named: Named | None = None


_Path = tuple[str | _Key, ...]
_Route = tuple[str | int | None, ...]
"""The whole way from a message to a value. None is any index or key."""


class _Declared(NamedTuple):
    message: type[Message]
    path: _Path
    kind: ValueType


class FieldQuery:
    """A typed field path. It may leave out indexes and keys, and may start with a message's name or `fields`."""

    def __init__(self, token: Token, built_ins: Iterable[str], *, whole: bool = False) -> None:
        """`built_ins` may be suggested in its place. With `whole`, a list or table is one value, not several."""
        parts = tuple(part for part in re.split(r"[.\[\]]+", token.text) if part)
        found = _find(parts)
        if not found:
            owner = by_own_name().get(fold(parts[0])) if len(parts) > 1 else None
            reason = f"{owner.__name__} has no field {'.'.join(parts[1:])}." if owner else None
            raise error_at(reason or f"No message or field is called {token.text}.", token, _near(parts, built_ins))
        self.kinds = list(dict.fromkeys(declared.kind for declared, _ in found))
        self._routes: dict[type[Message] | None, dict[_Route, None]] = {}
        for declared, route in found:
            routes = self._routes.setdefault(declared.message, {})
            if not (whole and route[-1] is None and route[:-1] in routes):
                routes[route] = None

    def is_in(self, kind: type[Message]) -> bool:
        return kind in self._routes

    def nodes(self, logged: LoggedMessage) -> Iterator[Node]:
        """Yields what the path leads to. A message that cannot have the field is not decoded."""
        if (routes := self._routes.get(logged.declared_as)) and isinstance(logged.message, Message):
            for route in routes:
                yield from _follow(fields_of(logged.message), route)

    def values(self, logged: LoggedMessage) -> Iterator[tuple[Any, ValueType]]:
        for node in self.nodes(logged):
            for each in _axes(node) or (node,):
                yield each.value, ValueType.of(type(each.value), each.marks)


def has_text(kind: type[Message]) -> bool:
    return any(value.base is str for _, value in _declared_fields(kind, (), ()))


def _follow(nodes: Iterable[Node], route: _Route) -> Iterator[Node]:
    for node in nodes:
        if route[0] in (None, node.key):
            yield from _follow(_axes(node) or node.children(), route[1:]) if route[1:] else (node,)


def _axes(node: Node) -> list[Node]:
    if not (isinstance(node.value, tuple) and last_mark(Numbers, node.marks)):
        return []
    return [Node(axis, each, float, node.marks) for axis, each in zip(_AXES[len(node.value)], node.value, strict=True)]


@lru_cache(1024)
def _find(parts: tuple[str, ...]) -> list[tuple[_Declared, _Route]]:
    """Lists the declared fields that a path names. A field's name wins over one of ACE's names for a message."""
    start = fold(parts[0]) if len(parts) > 1 else ""
    if start == _ROOT:
        return _matching(parts[1:], (), from_top=True)
    in_message = _matching(parts[1:], kinds) if (kinds := messages_called(start)) else []
    return in_message if start in by_own_name() and in_message else _matching(parts, ()) or in_message


def _matching(parts: tuple[str, ...], only: Kinds, *, from_top: bool = False) -> list[tuple[_Declared, _Route]]:
    steps = [next(iter(read_integer(ValueType(int), part)), fold(part)) for part in parts]
    declared = (each for each in _declarations() if not only or each.message in only)
    return [(each, route) for each in declared if steps and (route := _route(each.path, steps, from_top))]


def _route(path: _Path, steps: list[str | int], from_top: bool) -> _Route | None:
    """Returns the route along `path` if it ends with the typed steps, with the keys that those name filled in."""
    waiting = len(steps)
    route: list[str | int | None] = []
    for step in reversed(path):
        wanted = steps[waiting - 1] if waiting else None
        if isinstance(step, str):
            if _folded(step) != wanted and (waiting or from_top):
                return None
            route.append(step)
        elif isinstance(wanted, str):  # A key's name counts only after its table's, or `value` would be `ints.VALUE`.
            route.append(values_by_name(step.named).get(wanted) if step.named and waiting > 1 else None)
        else:
            route.append(wanted)
        waiting -= bool(waiting and route[-1] is not None)
    return None if waiting else tuple(reversed(route))


def _near(parts: tuple[str, ...], built_ins: Iterable[str]) -> Iterator[str]:
    """Yields paths that resemble a mistyped one."""
    typed, rest = ".".join(parts), ".".join(parts[1:])
    owners = messages_called(fold(parts[0])) if rest else ()
    paths, keyed = _typeable_paths(owners)
    if owners or (rest and fold(parts[0]) == _ROOT):
        yield from (f"{parts[0]}.{each}" for each in resembling(rest, paths | keyed))
        return
    yield from sorted(path for path in keyed if _folded(path).endswith(f".{fold(typed)}"))
    if rest:
        yield from resembling(typed, paths | keyed)
        yield from (f"{name}.{rest}" for name in resembling(parts[0], message_names()))
    else:
        yield from resembling(typed, {*paths, *built_ins, *message_names(), *ACE_NAMES})
        yield from sorted(_comparisons_with(fold(typed)), key=lambda each: (len(each), each))


def _comparisons_with(value_name: str) -> set[str]:
    """Returns comparisons such as `error == YOURE_TOO_BUSY`, for a value's name that was typed by itself."""
    fields = {(each.path[-1], each.kind.named) for each in _declarations() if isinstance(each.path[-1], str)}
    return {
        f"{field} == {name}"
        for field, named in fields
        if named and value_name in values_by_name(named)
        for name in named.names.__members__
        if fold(name) == value_name
    }


@cache
def _typeable_paths(only: Kinds) -> tuple[set[str], set[str]]:
    """Returns the ends of the fields' paths, and the tables' entries by name."""
    paths = {each.path for each in _declarations() if not only or each.message in only}
    return {end for path in paths for end in _endings(path)}, {key for path in paths for key in _named_keys(path)}


def _named_keys(path: _Path) -> list[str]:
    """Lists a table's entries by name, such as `ints.LEVEL`, if the path leads to the entries of one."""
    named = path[-1].named if isinstance(path[-1], _Key) else None
    return [f"{path[-2]}.{name}" for name in named.names.__members__] if named else []


def _endings(path: _Path) -> list[str]:
    names = [step for step in path if isinstance(step, str)]
    return [".".join(names[start:]) for start in range(len(names))]


@cache
def _declarations() -> list[_Declared]:
    kinds = by_own_name().values()
    return [_Declared(kind, path, value) for kind in kinds for path, value in _declared_fields(kind, (), ()) if path]


def _declared_fields(annotation: Any, marks: Marks, path: _Path) -> Iterator[tuple[_Path, ValueType]]:
    """Yields the path and type of the value at `path`, and of everything that it can contain."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if switch := last_mark(Switch, marks):
        for choice in switch.choices.values():
            yield from _declared_fields(*unwrap(choice), path)
    elif origin in (Union, UnionType):
        for choice in arguments:
            if choice is not NoneType:
                yield from _declared_fields(*unwrap(choice), path)
    elif origin is tuple and last_mark(Numbers, marks):
        for each in (path, *((*path, axis) for axis in _AXES[len(arguments)])):
            yield each, ValueType.of(float, marks)
    elif origin in (tuple, Mapping):
        yield path, ValueType(object)
        key = _Key(names_for(unwrap(arguments[0])[1]) if origin is Mapping else None)
        yield from _declared_fields(*unwrap(arguments[origin is Mapping]), (*path, key))
    elif origin is Literal:
        yield path, ValueType.of(int, marks)
    else:
        yield path, ValueType.of(annotation, marks)
        if issubclass(annotation, Struct):
            for field in layout_of(annotation).fields:
                yield from _declared_fields(field.annotation, field.marks, (*path, field.name))
