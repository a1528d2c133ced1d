"""Keeps a reader's place in a list whose rows come and go."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractItemView


@contextmanager
def holding_still(view: QAbstractItemView, keys: Callable[[], Sequence[Hashable]]) -> Iterator[None]:
    """If the view is scrolled, keeps its top row in place while the block changes the rows. `keys` identifies them."""
    bar, top = view.verticalScrollBar(), view.indexAt(QPoint(1, 1))
    shown = list(keys()[top.row() :]) if bar.value() and top.isValid() else []
    offset = view.visualRect(top).top()
    yield
    rows = {key: row for row, key in enumerate(keys())} if shown else {}
    row = next((rows[key] for key in shown if key in rows), None)
    if row is not None:
        view.doItemsLayout()
        view.scrollTo(view.model().index(row, max(top.column(), 0)), view.ScrollHint.PositionAtTop)
        if view.verticalScrollMode() is view.ScrollMode.ScrollPerPixel:
            bar.setValue(bar.value() - offset)
