"""A decoded record as a tree of values, each with its annotation and marks. Passwords are masked."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, get_args

from protocol.codec.cursor import FieldPath
from protocol.codec.layout import Marks, Struct, last_mark, layout_of, unwrap
from protocol.codec.marks import IS_GUID, Named, NamedOnDemand
from protocol.codec.primitives import Numbers


class Node(NamedTuple):
    key: str | int
    """A field's name, an index in a list, or a key in a table."""
    value: Any
    annotation: Any
    marks: Marks
    key_marks: Marks = ()
    """For an entry of a table, the marks of the table's key type."""

    @property
    def is_guid(self) -> bool:
        return IS_GUID in self.marks

    @property
    def key_node(self) -> "Node":
        """An entry's index or key as a value of its own."""
        return Node("", self.key, type(self.key), self.key_marks)

    def children(self) -> Iterator["Node"]:
        """Yields the parts of a record, table or list. A vector counts as one value, and has none."""
        value = self.value
        if isinstance(value, int | float | str):
            return
        if isinstance(value, Struct):
            yield from fields_of(value)
        elif isinstance(value, Mapping):
            (_, key_marks), item = map(unwrap, get_args(self.annotation))
            yield from (Node(key, each, *item, key_marks) for key, each in value.items())
        elif isinstance(value, tuple) and not last_mark(Numbers, self.marks):
            item = unwrap(get_args(self.annotation)[0])
            yield from (Node(index, each, *item) for index, each in enumerate(value))


def names_for(marks: Marks) -> Named | None:
    named: Named | NamedOnDemand | None = last_mark((Named, NamedOnDemand), marks)
    return named.named if isinstance(named, NamedOnDemand) else named


def fields_of(record: Struct) -> Iterator[Node]:
    """Yields a node for each field that is present on the wire."""
    values = record.redacted().__dict__
    for field in layout_of(type(record)).fields:
        value = values[field.name]
        if value is None or not field.is_present(values):
            continue
        if switch := field.switch:
            yield Node(field.name, value, *unwrap(switch.choices[values[switch.field]]))
        else:
            yield Node(field.name, value, field.annotation, field.marks)


def walk(record: Struct) -> list[tuple[FieldPath, Node]]:
    """Lists every value at every depth, each record before its parts. The paths are those of `field_spans`."""
    found: list[tuple[FieldPath, Node]] = []

    def descend(above: FieldPath, nodes: Iterator[Node]) -> None:
        for node in nodes:
            path = (*above, node.key)
            found.append((path, node))
            if not isinstance(node.value, int | float | str):
                descend(path, node.children())

    descend((), fields_of(record))
    return found


def guids_in(record: Struct) -> list[int]:
    """Lists the guids in a record in wire order, including those that are table keys."""
    guids = []
    for _, node in walk(record):
        if IS_GUID in node.key_marks:
            guids.append(int(node.key))
        if node.is_guid:
            guids.append(node.value)
    return guids
