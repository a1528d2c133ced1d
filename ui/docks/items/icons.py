"""Composes and caches item icons, from the game data or else from placeholders."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap

from actors.messages.game_data import GameDataKnown
from actors.messages.session import WorldReset
from protocol.messages.objects import GameDescription
from resources.dat.errors import LayoutError
from resources.dat.pixels import decode_pixels
from resources.dat.surfaces import Palette, RenderSurface
from resources.library import Library
from ui.bus import UiBus
from ui.docks.items.placeholders import placeholder_svg

ICON_SIZE = 32
_DRAWN = QRect(0, 0, 2 * ICON_SIZE, 2 * ICON_SIZE)
_CACHE_SIZE = 1024
_OUTLINE, _MAGIC_OUTLINE = (0, 0, 0, 255), (70, 130, 255, 255)


class Icons:
    def __init__(self, bus: UiBus) -> None:
        self.library: Library | None = None
        self._composed = lru_cache(_CACHE_SIZE)(self._compose)
        bus.on(GameDataKnown, lambda known: self._use(known.library))
        bus.on(WorldReset, lambda _: self._use(None))

    def of(self, game: GameDescription) -> QPixmap:
        return self._composed(game.item_type, game.icon_underlay, game.icon, game.icon_overlay, bool(game.ui_effects))

    def _use(self, library: Library | None) -> None:
        self.library = library
        self._composed.cache_clear()

    def _compose(self, item_type: int, underlay: int | None, icon: int, overlay: int | None, is_magic: bool) -> QPixmap:
        picture = icon_image(self.library, icon, _MAGIC_OUTLINE if is_magic else _OUTLINE)
        layers = (
            icon_image(self.library, underlay),
            picture or QImage.fromData(placeholder_svg(item_type)),
            icon_image(self.library, overlay),
        )
        pixmap = QPixmap(_DRAWN.size())
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            for layer in filter(None, layers):
                painter.drawImage(_DRAWN, layer)
        pixmap.setDevicePixelRatio(2)
        return pixmap


def icon_image(library: Library | None, record_id: int | None, outline: tuple[int, ...] | None = None) -> QImage | None:
    """Decodes an icon, or returns None. `outline` replaces pure white, which marks the outline in an item's icon."""
    surface = library.find(RenderSurface, record_id) if library and record_id else None
    if library is None or surface is None:
        return None
    palette = library.find(Palette, surface.palette) if surface.palette else None
    try:
        pixels = np.array(decode_pixels(surface, palette.colors if palette else None), order="C")
    except LayoutError as error:
        library.report(f"Icon 0x{record_id:08X}: {error}")
        return None
    if outline:
        pixels[(pixels == 255).all(axis=2)] = outline
    height, width, _ = pixels.shape
    return QImage(pixels.tobytes(), width, height, QImage.Format.Format_RGBA8888).copy()
