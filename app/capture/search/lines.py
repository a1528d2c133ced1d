"""Formats the messages that match a filter as lines of text, JSON or CSV."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from app.capture.search.scanning import Visitor
from app.terminal import printable
from protocol.capture.log import LoggedMessage
from protocol.filter import parse_filter
from protocol.filter.columns import Cell, Column, parse_columns

CSV_COLUMNS = "file,connection,time,packet,direction,name,guid,entity,fields"
_FORMULA_SIGNS = ("=", "+", "-", "@")


class Form(Enum):
    TEXT = auto()
    JSON = auto()
    CSV = auto()


class Line(NamedTuple):
    text: str
    is_unreadable: bool


@dataclass(frozen=True)
class Listing:
    """What to print. It holds only text, so that it can be sent to a worker."""

    filter_text: str = ""
    form: Form = Form.TEXT
    fields: str | None = None
    only_path: str | None = None
    """The path that was given, if it was the only one. Plain lines from any other file start with that file."""

    def header(self) -> str | None:
        return _csv_line(each.title for each in self._columns()) if self.form is Form.CSV else None

    def make_visitor(self) -> Visitor[Line]:
        is_wanted, columns = parse_filter(self.filter_text, knows_stale=False), self._columns()
        return lambda logged: Line(self._line(logged, columns), bool(logged.error)) if is_wanted(logged) else None

    def _columns(self) -> list[Column]:
        fields = CSV_COLUMNS if self.fields is None and self.form is Form.CSV else self.fields
        return [] if fields is None else parse_columns(fields)

    def _line(self, logged: LoggedMessage, columns: list[Column]) -> str:
        if self.form is Form.JSON:
            values = {each.title: each.cell(logged).value for each in columns} or logged.as_json()
            return json.dumps(values, allow_nan=False)
        if self.form is Form.CSV:
            return _csv_line(_spreadsheet_text(each.cell(logged)) for each in columns)
        if columns:
            return "\t".join(printable(each.cell(logged).text) for each in columns)
        return ("" if logged.file == self.only_path else f"{printable(str(logged.file))}: ") + logged.as_text()


def _spreadsheet_text(cell: Cell) -> str:
    """Escapes control characters, and puts an apostrophe before anything that a spreadsheet would run as a formula."""
    text = printable(cell.text)
    could_run = unicodedata.normalize("NFKC", text).lstrip().startswith(_FORMULA_SIGNS)
    return f"'{text}" if could_run and not isinstance(cell.value, int | float) else text


def _csv_line(texts: Iterable[str]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="").writerow(texts)
    return line.getvalue()
