"""The Region's detail textures: a fine grain that is laid over buildings and cells."""

import numpy as np

from resources.library import Library
from ui.scene.assets.materials import texture_pixels
from ui.scene.assets.textures import Page, Slot, TextureAtlas, opaque

_ENTRIES = (1, 2)
"""The positions in the Region's terrain textures that name the detail for buildings, and for cells."""
_PAGE = Page(256, len(_ENTRIES))
_NO_GRAIN = np.zeros((1, 1, 4), np.uint8)


class DetailTextures:
    """A page with a layer for buildings and one for cells. A texel holds half the factor that it multiplies by."""

    def __init__(self, library: Library, atlas: TextureAtlas) -> None:
        self._library, self._atlas = library, atlas
        textures = library.region.terrain.textures
        self._entries = [textures[at] if at < len(textures) else None for at in _ENTRIES]
        self.page = atlas.add_page(_PAGE)
        self.tilings = [entry.detail_tiling if entry else 0 for entry in self._entries]

    def load(self) -> None:
        for layer, entry in enumerate(self._entries):
            pixels = texture_pixels(self._library, entry.detail_texture) if entry and entry.detail_texture else None
            grain = (_NO_GRAIN if pixels is None else pixels).astype(np.uint16)
            halves = (grain + 256 - grain[..., 3:]) // 2
            self._atlas.fill(Slot(self.page, layer), opaque(halves.astype(np.uint8)))
