"""What lies in the graphics card's memory."""

import numpy as np
from numpy.typing import NDArray

from ui.scene.assets.textures import Upload
from ui.scene.entities.animator import BANK_WIDTH, Bank
from ui.scene.entities.instances import SLOTS_PER_ROW
from ui.scene.gpu import gl as objects
from ui.scene.gpu.allocator import GpuAllocator
from ui.scene.gpu.shaders.common import SAMPLERS, SHADOW_MAP_SIDE

_PAGE, _SHADOWS, _NOISE, _BODIES, _BANK = range(len(SAMPLERS))
_NOISE_SIDE = 256


class Kit:
    """What every picture needs, whatever its game data."""

    def __init__(self) -> None:
        self.shadow_map = objects.DepthMap(_SHADOWS, SHADOW_MAP_SIDE)
        self.noise = objects.Picture(_NOISE, _noise())
        self.bodies = objects.Numbers(_BODIES, 4 * SLOTS_PER_ROW)
        self.scratch = objects.Buffers()


class GpuResources:
    """The card's copy of a store and a bank."""

    def __init__(self, store: GpuAllocator, *, fine: bool) -> None:
        self._store, self._fine = store, fine
        self.arenas: list[objects.Buffers] = []
        self.pages: dict[int, objects.Layers] = {}
        self.bank = objects.Numbers(_BANK, BANK_WIDTH)
        self._banked = (0, 0)

    def update(self, bank: Bank) -> None:
        for arena in self._store.arenas[len(self.arenas) :]:
            self.arenas.append(objects.Buffers(arena.vertices.size, arena.indices.size))
        for each in self._store.take_pending():
            if isinstance(each, Upload):
                if each.slot.page not in self.pages:
                    self.pages[each.slot.page] = objects.Layers(_PAGE, each.page, fine=self._fine)
                self.pages[each.slot.page].write(each)
            else:
                self.arenas[each.arena].write(*each[1:])
        if self._banked != (bank.edition, bank.used):
            edition, used = self._banked
            whole_rows = bank.texels[: -(-bank.used // BANK_WIDTH) * BANK_WIDTH]
            self.bank.write(whole_rows, unchanged_rows=used // BANK_WIDTH if edition == bank.edition else 0)
            self._banked = bank.edition, bank.used

    def delete(self) -> None:
        for arena in self.arenas:
            arena.delete()
        for texture in (*self.pages.values(), self.bank):
            texture.delete()


def _noise() -> NDArray[np.uint8]:
    """Two that tile: a fine one for the ground in red, and a soft one for clouds in green."""
    frequencies = np.hypot(*np.meshgrid(np.fft.rfftfreq(_NOISE_SIDE), np.fft.fftfreq(_NOISE_SIDE))) * _NOISE_SIDE
    white = np.fft.rfft2(np.random.default_rng(7).normal(size=(_NOISE_SIDE, _NOISE_SIDE)))
    pixels = np.zeros((_NOISE_SIDE, _NOISE_SIDE, 4), np.uint8)
    for channel, power in enumerate((1.3, 2.1)):
        layer = np.fft.irfft2(white / np.hypot(frequencies, 4) ** power)
        pixels[..., channel] = np.clip(128 + 40 * (layer - layer.mean()) / layer.std(), 0, 255)
    return pixels
