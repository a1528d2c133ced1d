"""Turns a message into the lines of the detail pane's field tree, each with its byte span."""

from collections.abc import Iterator
from enum import IntFlag
from typing import NamedTuple

from protocol.capture.log import LoggedMessage
from protocol.codec import Message, Struct, field_spans
from protocol.codec.cursor import FieldPath
from protocol.codec.display import format_node
from protocol.codec.message import code_spans
from protocol.codec.tree import Node, names_for, walk

MAX_LINES = 5_000
_MAX_VALUE_LENGTH = 1_000


class Line(NamedTuple):
    path: FieldPath
    label: str
    value: str
    span: range
    guid: int | None = None
    condition: str | None = None
    """The filter expression that matches messages with this same value."""


def outline(logged: LoggedMessage) -> list[Line]:
    """Returns the message's lines, with each record before its fields."""
    body = logged.body
    spans = {each.path: range(each.start, each.end) for each in field_spans(body, logged.direction)}
    lines = []
    for path, start, end in code_spans(body, logged.direction):
        code = f"0x{int.from_bytes(body[start:end], 'little'):04X}"
        lines.append(Line(path, str(path[0]), code, range(start, end), condition=f"{path[0]} == {code}"))
    if isinstance(logged.message, Message):
        for path, node in walk(logged.message)[:MAX_LINES]:
            lines += _lines_of(path, node, spans.get(path, range(0)))
    else:
        read = sorted(spans.items(), key=lambda each: (each[1].start, len(each[0])))[:MAX_LINES]
        lines += (_raw(body, (".".join(map(str, path)),), span) for path, span in read)
        rest = range(max((line.span.stop for line in lines), default=0), len(body))
        lines += [_raw(body, ("unread",), rest)] if rest else []
    return sorted(lines, key=lambda line: spans.get(line.path[:1], line.span).start)


def _raw(body: bytes, path: FieldPath, span: range) -> Line:
    return Line(path, str(path[0]), body[span.start : span.stop].hex(" ")[:_MAX_VALUE_LENGTH], span)


def _lines_of(path: FieldPath, node: Node, span: range) -> Iterator[Line]:
    label = node.key if isinstance(node.key, str) else f"[{format_node(node.key_node)}]"
    if isinstance(node.value, Struct):
        yield Line(path, label, type(node.value).__name__, span)
    elif next(node.children(), None) or node.value in ((), {}):
        yield Line(path, label, f"{len(node.value)} {'entry' if len(node.value) == 1 else 'entries'}", span)
    else:
        yield from _leaf(path, label, node, span)


def _leaf(path: FieldPath, label: str, node: Node, span: range) -> Iterator[Line]:
    text = format_node(node)
    name = ".".join(map(str, ("fields", *path)))
    condition = None if isinstance(node.value, tuple) else f"{name} == {text}"
    named = names_for(node.marks)
    if named and issubclass(named.names, IntFlag):
        yield Line(path, label, f"0x{node.value:08X}  {text if node.value else ''}", span, condition=condition)
        for flag in text.split("|") if "|" in text else ():
            yield Line((*path, flag), flag, "set", span, condition=f"{name} & {flag}")
    elif named and not text[0].isdigit():
        yield Line(path, label, f"{text} ({node.value})", span, condition=condition)
    elif node.is_guid and node.value:
        yield Line(path, label, text, span, node.value, f"guid == {text}")
    else:
        yield Line(path, label, text[:_MAX_VALUE_LENGTH], span, condition=condition)
