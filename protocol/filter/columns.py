"""The columns of `acdream decode --fields`. They are named as in a filter."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from protocol.capture.log import LoggedMessage
from protocol.codec.display import format_node, json_value
from protocol.codec.message import identify
from protocol.filter.fields import FieldQuery
from protocol.filter.terms import built_in_name
from protocol.filter.tokens import FilterError, Token, TokenType, with_suggestions
from protocol.messages import redact


class Cell(NamedTuple):
    value: Any
    """As JSON has it: None if the message lacks the field, and a list if the path fits several values."""
    text: str


class Column(NamedTuple):
    title: str
    cell: Callable[[LoggedMessage], Cell]


_BUILT_INS: dict[str, tuple[Callable[[LoggedMessage], Any], str]] = {
    "file": (lambda logged: logged.file, "{}"),
    "connection": (lambda logged: logged.connection, "{}"),
    "time": (lambda logged: logged.time, "{:.3f}"),
    "packet": (lambda logged: logged.packet, "{}"),
    "direction": (lambda logged: logged.direction, "{}"),
    "name": (lambda logged: logged.name, "{}"),
    "guid": (lambda logged: logged.guid, "0x{:08X}"),
    "entity": (lambda logged: logged.entity and logged.entity.name, "{}"),
    "wcid": (lambda logged: logged.entity and logged.entity.wcid, "{}"),
    "landblock": (lambda logged: logged.landblock, "0x{:04X}"),
    "opcode": (lambda logged: identify(logged.body, logged.direction)[0], "0x{:04X}"),
    "sub_opcode": (lambda logged: identify(logged.body, logged.direction)[1], "0x{:04X}"),
    "length": (lambda logged: len(logged.body), "{}"),
    "hex": (lambda logged: redact(logged.body, logged.message).hex(), "{}"),
    "summary": (LoggedMessage.summary, "{}"),
}


def parse_columns(text: str) -> list[Column]:
    """Reads a list of names separated by commas, or raises `FilterError`."""
    tokens = [Token(TokenType.WORD, match[0], *match.span()) for match in re.finditer(r"[^,\s]+", text)]
    if not tokens:
        raise FilterError("Name at least one column, as in file,time,name.", 0, len(text))
    try:
        return [_column(token) for token in tokens]
    except FilterError as error:
        raise with_suggestions(error, _is_column) from None


def _is_column(name: str) -> bool:
    try:
        _column(Token(TokenType.WORD, name, 0, len(name)))
    except FilterError:
        return False
    return True


def _column(token: Token) -> Column:
    if (name := built_in_name(token)) == "fields":
        return Column(token.text, lambda logged: Cell(logged.as_json()["fields"], logged.details()))
    if name in _BUILT_INS:
        return Column(token.text, partial(_built_in_cell, *_BUILT_INS[name]))
    return Column(token.text, partial(_field_cell, FieldQuery(token, _BUILT_INS, whole=True)))


def _built_in_cell(read: Callable[[LoggedMessage], Any], form: str, logged: LoggedMessage) -> Cell:
    value = read(logged)
    return Cell(value, "" if value is None else form.format(value))


def _field_cell(query: FieldQuery, logged: LoggedMessage) -> Cell:
    nodes = list(query.nodes(logged))
    values = [json_value(each.value) for each in nodes]
    text = ", ".join(each.value if isinstance(each.value, str) else format_node(each) for each in nodes)
    return Cell(values if len(values) > 1 else next(iter(values), None), text)
