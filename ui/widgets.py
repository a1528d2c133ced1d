"""Builders for the layouts and small widgets that docks and dialogs share."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QTableView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

Box = TypeVar("Box", bound=QBoxLayout)
Index = QModelIndex | QPersistentModelIndex
Margins = int | tuple[int, int, int, int] | None
"""One margin for all sides, or left, top, right and bottom. None keeps the style's."""
LayoutItem = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, optionally with its stretch factor. None is a stretchable gap."""


def hbox(*items: LayoutItem, margins: Margins = None, spacing: int = -1) -> QHBoxLayout:
    return _fill(QHBoxLayout(), items, margins, spacing)


def vbox(*items: LayoutItem, margins: Margins = None, spacing: int = -1) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, margins, spacing)


def _fill(box: Box, items: tuple[LayoutItem, ...], margins: Margins, spacing: int) -> Box:
    box.setSpacing(spacing)
    if margins is not None:
        box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            box.addStretch()
        elif isinstance(part, QLayout):
            box.addLayout(part, stretch)
        else:
            box.addWidget(part, stretch)
    return box


def panel(layout: QLayout) -> QWidget:
    """Returns a plain widget that holds the layout."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout, kind: type[QScrollArea] = QScrollArea) -> QScrollArea:
    """Returns a frameless scroll area that holds the layout."""
    area = kind(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(panel(layout))
    return area


def style_table(table: QTableView) -> None:
    """Makes a table look like a list: striped rows that are selected whole, and no grid or frame."""
    table.setShowGrid(False)
    table.setAlternatingRowColors(True)
    table.setTabKeyNavigation(False)
    table.setFrameShape(QFrame.Shape.NoFrame)
    table.setSelectionBehavior(table.SelectionBehavior.SelectRows)
    table.verticalHeader().hide()
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)


def add_group(tree: QTreeWidget, title: str) -> QTreeWidgetItem:
    """Adds an expanded top-level item with a bold title."""
    group = QTreeWidgetItem(tree, [title])
    font = tree.font()
    font.setBold(True)
    group.setFont(0, font)
    group.setExpanded(True)
    return group


def add_action(view: QWidget, title: str, callback: Callable[[], object], shortcut: str = "") -> None:
    """Adds an action whose shortcut works only while the widget has the focus."""
    action = QAction(title, view, shortcut=QKeySequence(shortcut), shortcutContext=Qt.ShortcutContext.WidgetShortcut)
    action.triggered.connect(lambda: callback())
    view.addAction(action)
