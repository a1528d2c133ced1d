"""Arranges the docks by preset, and saves and restores the arrangement."""

import base64
import zlib
from collections.abc import Collection
from contextlib import suppress
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget

_Area, _Way = Qt.DockWidgetArea, Qt.Orientation


class Preset(StrEnum):
    PLAY = "Play"
    INSPECT = "Inspect"


class Slot(Enum):
    LEFT = auto()
    RIGHT_TOP = auto()
    RIGHT = auto()
    BOTTOM = auto()
    BOTTOM_RIGHT = auto()


_FORMAT = 1
_LARGEST_STATE = 1 << 20
_AREAS = {
    Slot.LEFT: _Area.LeftDockWidgetArea,
    Slot.RIGHT_TOP: _Area.RightDockWidgetArea,
    Slot.RIGHT: _Area.RightDockWidgetArea,
    Slot.BOTTOM: _Area.BottomDockWidgetArea,
    Slot.BOTTOM_RIGHT: _Area.RightDockWidgetArea,
}
_WIDTHS = {
    Preset.PLAY: {Slot.LEFT: 0.22, Slot.RIGHT: 0.23},
    Preset.INSPECT: {Slot.LEFT: 0.27, Slot.RIGHT: 0.27},
}
_HEIGHTS = {
    Preset.PLAY: {Slot.RIGHT_TOP: 0.34, Slot.RIGHT: 0.6, Slot.BOTTOM: 0.2},
    Preset.INSPECT: {Slot.RIGHT: 0.66, Slot.BOTTOM_RIGHT: 0.28, Slot.BOTTOM: 0.38},
}
"""Widths and heights are fractions of the window's size."""


class _Home(NamedTuple):
    slot: Slot
    shown_in: Collection[Preset]


class Layout:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._homes: dict[QDockWidget, _Home] = {}
        window.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        window.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)

    def add(self, dock: QDockWidget, slot: Slot, shown_in: Collection[Preset]) -> None:
        dock.setObjectName(dock.windowTitle())
        dock.setParent(self._window)
        self._homes[dock] = _Home(slot, shown_in)

    def apply(self, preset: Preset) -> None:
        """Arranges the docks as in the preset. In each slot, the first dock added that is shown goes in front."""
        window = self._window
        for dock in self._homes:
            dock.setFloating(False)
            window.removeDockWidget(dock)
        fronts: dict[Slot, QDockWidget] = {}
        for slot in Slot:
            docks = [dock for dock, home in self._homes.items() if home.slot is slot]
            for dock in docks:
                window.addDockWidget(_AREAS[slot], dock)
                if dock is not docks[0]:
                    window.tabifyDockWidget(docks[0], dock)
                dock.setVisible(shown := preset in self._homes[dock].shown_in)
                if shown:
                    fronts.setdefault(slot, dock)
        for dock in fronts.values():
            dock.raise_()
        for shares, whole, way in (
            (_WIDTHS, window.width(), _Way.Horizontal),
            (_HEIGHTS, window.height(), _Way.Vertical),
        ):
            sizes = {fronts[slot]: round(share * whole) for slot, share in shares[preset].items() if slot in fronts}
            window.resizeDocks(list(sizes), list(sizes.values()), way)

    def packed(self) -> str:
        parts = (self._window.saveGeometry(), self._window.saveState(_FORMAT))
        return ":".join(base64.b64encode(zlib.compress(part.data())).decode() for part in parts)

    def unpack(self, packed: str) -> None:
        """Restores the window's geometry and docks from saved text. Unreadable text changes nothing."""
        with suppress(ValueError, zlib.error):
            geometry, state = (_inflate(base64.b64decode(part)) for part in packed.split(":"))
            self._window.restoreGeometry(geometry)
            self._window.restoreState(state, _FORMAT)

    def lock(self, locked: bool) -> None:
        feature = QDockWidget.DockWidgetFeature
        loose = feature(0) if locked else feature.DockWidgetMovable | feature.DockWidgetFloatable
        for dock in self._homes:
            dock.setFeatures(feature.DockWidgetClosable | loose)

    def reveal_titled(self, title: str) -> None:
        self.reveal(next(dock for dock in self._homes if dock.windowTitle() == title))

    def reveal(self, dock: QDockWidget) -> None:
        dock.show()
        dock.raise_()

    def toggle(self, dock: QDockWidget) -> None:
        if dock.isVisible() and not dock.visibleRegion().isEmpty():
            dock.hide()
        else:
            self.reveal(dock)
            if dock.focusProxy():  # It is for typing in.
                dock.activateWindow()
                dock.setFocus()


def _inflate(data: bytes) -> bytes:
    return zlib.decompressobj().decompress(data, _LARGEST_STATE)
