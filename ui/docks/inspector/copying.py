"""Copying a view's row as text or JSON, by key or from its context menu."""

import json
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from protocol.codec import Struct
from protocol.codec.display import json_fields
from ui.widgets import add_action


class CopyData(NamedTuple):
    cells: tuple[str, ...]
    data: Mapping[str, Any]


def add_copy_actions(view: QWidget, current: Callable[[], CopyData | None]) -> None:
    def copy(write: Callable[[CopyData], str]) -> None:
        if row := current():
            QGuiApplication.clipboard().setText(write(row))

    add_action(view, "Copy as text", lambda: copy(_as_text), "Ctrl+C")
    add_action(view, "Copy as JSON", lambda: copy(_as_json), "Ctrl+Shift+C")
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)


def _as_text(row: CopyData) -> str:
    return "\t".join(" ".join(cell.split()) for cell in row.cells)


def _as_json(row: CopyData) -> str:
    return json.dumps(_plain(row.data))


def _plain(value: Any) -> Any:
    match value:
        case Struct():
            return json_fields(value)
        case float() if not math.isfinite(value):
            return json.dumps(value)
        case Mapping():
            return {str(key): _plain(item) for key, item in value.items()}
        case tuple():
            return _plain(named()) if (named := getattr(value, "_asdict", None)) else [_plain(item) for item in value]
    return value
